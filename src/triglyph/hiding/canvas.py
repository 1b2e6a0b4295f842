"""Widen masks."""

import cv2
import numpy as np


def grown(mask: np.ndarray, radius: float) -> np.ndarray:
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5) <= radius
