"""Wipe the ripples that lossy compression spreads round text. They follow from the letters, and reach past a cover."""

import cv2
import numpy as np

from triglyph.geometry.polygons import polygon_mask, window_of
from triglyph.hiding.spans import Span

REACH = 16  # pixels: the side of JPEG's largest blocks
_STRONGEST = 32  # levels that a ripple differs from the ground by
_PLAIN = 8  # on a ground that typically varies more, its own texture drowns the ripples


def wipe_ringing(pixels: np.ndarray, span: Span, may_change: np.ndarray) -> None:
    """Smooth, in place, the faint detail around a span. Whatever stands out from the ground stays."""
    outline = span.polygon(REACH, REACH, REACH)
    window = window_of(outline, 0, pixels.shape)
    around = pixels[window]
    if not around.size:
        return
    fringe = polygon_mask([outline - (window[1].start, window[0].start)], around.shape) & may_change[window]
    if not fringe.any():
        return
    ground = np.median(around[fringe][::5], axis=0)
    difference = np.maximum.reduce(cv2.split(cv2.absdiff(around, np.append(ground, 0))))
    if np.median(difference[fringe]) > _PLAIN:
        return
    faint, size = fringe & (difference <= _STRONGEST), (2 * REACH + 1,) * 2
    total = cv2.boxFilter(cv2.copyTo(around, faint.view(np.uint8)), cv2.CV_32F, size)
    around[faint] = np.rint(total[faint] / cv2.boxFilter(faint.view(np.uint8), cv2.CV_32F, size)[faint][:, None])
