"""The pixels that polygons cover."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

_FRACTION_BITS = 4


def fill_polygon(canvas: np.ndarray, polygon: np.ndarray, value: float | Sequence[float]) -> None:
    """Set the pixels that an (n, 2) polygon holds or runs through, to within one. Pixel (0, 0) spans 0 to 1."""
    corners = np.rint((polygon - 0.5) * 2**_FRACTION_BITS).astype(np.int32)  # OpenCV counts from pixels' centres
    cv2.fillPoly(canvas, [corners], value, cv2.LINE_8, _FRACTION_BITS)


def polygon_mask(polygons: Iterable[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """(height, width) bool, true on the pixels that any of the polygons fills."""
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons:  # one at a time, or overlaps would cancel
        fill_polygon(mask, polygon, 1)
    return mask.view(bool)


def window_of(polygon: np.ndarray, margin: float, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns of an image that lie around a polygon."""
    bounds = [polygon.min(axis=0) - margin, polygon.max(axis=0) + margin + 1]
    (left, top), (right, bottom) = np.clip(bounds, 0, shape[1::-1]).astype(int).tolist()
    return slice(top, bottom), slice(left, right)
