"""Choose the ground that shows what is drawn on a transparent image."""

import numpy as np
from PIL import Image

_SAMPLED_PIXELS = 2_000_000
_LEVELS = np.linspace(0, 255, 17).round()
_ENOUGH_RIM = 30  # pixels: about one small word's


def contrasting_ground(image: Image.Image) -> int | None:
    """The grey level farthest from those that border transparency in an RGBA image, or None if its alpha is even.

    Black text gets white, white text black, and both together mid-grey.
    """
    rows = max(1, min(image.height, _SAMPLED_PIXELS // image.width))
    low, high = image.getchannel("A").getextrema()
    if low == high:  # opaque, or written by a program that leaves alpha at zero
        return None
    sample = image.resize((image.width, rows), Image.Resampling.NEAREST)
    alpha = np.asarray(sample.getchannel("A"))
    grey = np.asarray(sample.convert("L"))

    # The rim is where alpha stops rising: the half-covered pixels outside it often carry a stray matte colour.
    before, here, after = alpha[:, :-2], alpha[:, 1:-1], alpha[:, 2:]
    rim = (here >= np.maximum(before, after)) & (here > np.minimum(before, after))
    on_rim = _histogram(grey[:, 1:-1][rim], here[rim])
    inside = _histogram(grey[alpha > 0], alpha[alpha > 0])

    # One white word counts nearly as much as a page of black ones. The inside matters for outlined letters.
    weight = np.minimum(on_rim / _ENOUGH_RIM, 1) + on_rim / max(on_rim.sum(), 1) + 0.1 * inside / max(inside.sum(), 1)
    hidden = (weight / (np.abs(_LEVELS[:, None] - _LEVELS) + 16) ** 2).sum(axis=1)
    return int(_LEVELS[::-1][hidden[::-1].argmin()])  # white on a tie


def _histogram(grey: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    return np.bincount((grey.astype(np.uint16) + 8) // 16, alpha / 255, minlength=len(_LEVELS))
