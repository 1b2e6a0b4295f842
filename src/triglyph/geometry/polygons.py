"""The pixels that polygons cover."""

from collections.abc import Iterable

import cv2
import numpy as np

_FRACTION_BITS = 4
_BORDER = 4  # px; OpenCV bends and smears an edge where it leaves the canvas, so that happens outside the mask


def polygon_mask(polygons: Iterable[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """(height, width) bool, true on the pixels that any (n, 2) polygon holds or runs through.

    Pixel (0, 0) spans 0 to 1.
    """
    mask = np.zeros((shape[0] + 2 * _BORDER, shape[1] + 2 * _BORDER), np.uint8)
    for polygon in polygons:  # one at a time, or overlaps would cancel
        corners = np.rint((polygon + (_BORDER - 0.5)) * 2**_FRACTION_BITS)  # OpenCV counts from pixels' centres
        cv2.fillPoly(mask, [corners.astype(np.int32)], 1, cv2.LINE_8, _FRACTION_BITS)
    return mask[_BORDER:-_BORDER, _BORDER:-_BORDER].view(bool)


def window_of(polygon: np.ndarray, margin: float, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns of an image that lie around a polygon."""
    bounds = [polygon.min(axis=0) - margin, polygon.max(axis=0) + margin + 1]
    (left, top), (right, bottom) = np.clip(bounds, 0, shape[1::-1]).astype(int).tolist()
    return slice(top, bottom), slice(left, right)
