"""The pixels that polygons cover."""

from collections.abc import Iterable

import cv2
import numpy as np

_FRACTION_BITS = 4


def polygon_mask(polygons: Iterable[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """True on the pixels that the polygons hold or run through."""
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons:  # one at a time, or overlaps would cancel
        corners = np.rint((polygon - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
        cv2.fillPoly(mask, [corners], 1, cv2.LINE_8, _FRACTION_BITS)
    return mask.view(bool)


def window_of(polygon: np.ndarray, margin: float, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns of an image that lie around a polygon."""
    bounds = [polygon.min(axis=0) - margin, polygon.max(axis=0) + margin + 1]
    (left, top), (right, bottom) = np.clip(bounds, 0, shape[1::-1]).astype(int).tolist()
    return slice(top, bottom), slice(left, right)
