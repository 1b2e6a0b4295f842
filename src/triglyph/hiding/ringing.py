"""Wipe the ripples that lossy compression leaves round text. They follow from the letters, and reach past a cover."""

import cv2
import numpy as np

from triglyph.hiding.canvas import local_mask
from triglyph.hiding.spans import Span

REACH = 16  # pixels: the side of JPEG's largest blocks
_STRONGEST = 32  # levels that a ripple differs from the ground by
_PLAIN = 8  # on a ground that typically varies more, its own texture drowns the ripples
_RIPPLED = 0.03  # a share of rough pixels that the corners of faint panels do not reach


def has_ripples(pixels: np.ndarray, covered: np.ndarray) -> bool:
    """Whether an image was once compressed with loss, or is as noisy, to judge by the ground under its covers.

    Ripples vary both across and down. Rules, panels and shading do not, and letters' soft edges lie by their ink.
    """
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    is_ground = covered & (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) <= _STRONGEST)
    mixed = cv2.filter2D(grey, cv2.CV_16S, np.array([[1, -1], [-1, 1]], np.float32))
    return bool(np.count_nonzero(mixed[is_ground]) > _RIPPLED * is_ground.sum())


def wipe_ringing(pixels: np.ndarray, span: Span, may_change: np.ndarray) -> None:
    """Smooth, in place, the faint detail around a span. Whatever stands out from the ground stays."""
    window, within = local_mask(span.polygon(REACH, REACH, REACH), pixels.shape)
    around, fringe = pixels[window], within & may_change[window]
    if not fringe.any():
        return
    ground = np.median(around[fringe][::5], axis=0)
    difference = np.maximum.reduce(cv2.split(cv2.absdiff(around, np.append(ground, 0))))
    if np.median(difference[fringe]) > _PLAIN:
        return
    faint, size = fringe & (difference <= _STRONGEST), (2 * REACH + 1,) * 2
    total = cv2.boxFilter(cv2.copyTo(around, faint.view(np.uint8)), cv2.CV_32F, size)
    around[faint] = np.rint(total[faint] / cv2.boxFilter(faint.view(np.uint8), cv2.CV_32F, size)[faint][:, None])
