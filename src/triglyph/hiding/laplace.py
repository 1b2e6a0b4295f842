"""Fill holes with the smoothest surface that meets their edges."""

import cv2
import numpy as np

_NEIGHBOURS = np.array([[1, 4, 1], [4, 0, 4], [1, 4, 1]], np.float32) / 20
_SWEEPS = 6  # at each size: the size below has done the long-range work


def smooth_fill(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """A copy of float32 `values`, of up to four channels, that solves Laplace's equation where `known` is 0."""
    if known.all() or not known.any():
        return values.copy()
    height, width = known.shape
    weight = cv2.pyrDown(known.astype(np.float32))
    coarse = cv2.pyrDown(cv2.copyTo(values, known))
    coarse = coarse / np.maximum(weight, 1e-6).reshape(coarse.shape[:2] + (1,) * (coarse.ndim - 2))
    coarse = smooth_fill(coarse, (weight >= min(0.4, weight.max())).view(np.uint8)) if weight.size > 1 else coarse
    filled = cv2.copyTo(values, known, cv2.pyrUp(coarse, dstsize=(width, height)))
    for _ in range(_SWEEPS):
        filled = cv2.copyTo(values, known, cv2.filter2D(filled, -1, _NEIGHBOURS, borderType=cv2.BORDER_REPLICATE))
    return filled
