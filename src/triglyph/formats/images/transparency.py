"""Choose the ground that shows what is drawn on a transparent image."""

import numpy as np
from PIL import Image

from triglyph.formats.images.strips import strips

_LEVELS = np.linspace(0, 255, 17).round()
_ROW_STEP = 3
_ENOUGH_RIM = 10  # sampled pixels: about one small word's


def contrasting_ground(image: Image.Image) -> int | None:
    """The grey level farthest from those that border transparency, or None if the image's alpha is even.

    Black text gets white, white text black, and both together a grey between them.
    """
    on_rim, inside = np.zeros((2, len(_LEVELS)))
    alphas = set()
    for _, strip in strips(image, "RGBA"):
        alpha = np.asarray(strip.getchannel("A"))
        extremes = {alpha.min(), alpha.max()}
        alphas |= extremes
        if len(extremes) > 1:
            alpha, grey = alpha[::_ROW_STEP], np.asarray(strip.convert("L"))[::_ROW_STEP]
            # The rim is where alpha stops rising: half-covered pixels outside it often carry a stray matte colour.
            before, here, after = alpha[:, :-2], alpha[:, 1:-1], alpha[:, 2:]
            rim = (here >= np.maximum(before, after)) & (here > np.minimum(before, after))
            on_rim += _histogram(grey[:, 1:-1], here, rim)
            inside += _histogram(grey, alpha, alpha > 0)
    if len(alphas) == 1:  # opaque, or written by a program that leaves alpha at zero
        return None

    # One white word counts nearly as much as a page of black ones. The inside matters for outlined letters.
    weight = np.minimum(on_rim / _ENOUGH_RIM, 1) + on_rim / max(on_rim.sum(), 1) + 0.1 * inside / max(inside.sum(), 1)
    hidden = (weight / (np.abs(_LEVELS[:, None] - _LEVELS) + 16) ** 2).sum(axis=1)
    return int(_LEVELS[::-1][hidden[::-1].argmin()])  # white on a tie


def _histogram(grey: np.ndarray, alpha: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.bincount((grey[where].astype(np.uint16) + 8) // 16, alpha[where] / 255, minlength=len(_LEVELS))
