"""Draw and widen masks."""

import cv2
import numpy as np

from triglyph.geometry.polygons import polygon_mask, window_of


def grown(mask: np.ndarray, radius: float) -> np.ndarray:
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5) <= radius


def local_mask(polygon: np.ndarray, shape: tuple[int, ...]) -> tuple[tuple[slice, slice], np.ndarray]:
    """The window of an image that lies round a polygon, and the polygon's pixels within it."""
    rows, columns = window_of(polygon, 0, shape)
    size = (rows.stop - rows.start, columns.stop - columns.start)
    return (rows, columns), polygon_mask([polygon - (columns.start, rows.start)] * all(size), size)
