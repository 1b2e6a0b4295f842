"""Encode arrays as PNG."""

import cv2
import numpy as np

from triglyph.formats.images.kinds import check_fits


def encode_png(pixels: np.ndarray) -> bytes:
    """An RGB or grey uint8 array, or a boolean mask as white on black."""
    check_fits("PNG", pixels)
    if pixels.dtype == bool:
        pixels = pixels.view(np.uint8) * np.uint8(255)
    # OpenCV's default settings encode several times faster than Pillow's fastest.
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR) if pixels.ndim == 3 else pixels)[1].tobytes()
