"""Outlines in whole pixels."""

import numpy as np


def whole_pixels(points: np.ndarray, width: int, height: int) -> np.ndarray:
    return np.clip(np.rint(points), 0, (width, height)).astype(int)
