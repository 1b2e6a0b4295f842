"""Turn an image as its EXIF orientation says."""

import struct

import numpy as np
from PIL import ExifTags, Image

ORIENTATIONS = range(1, 9)
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # OpenCV's codes; from 5 on, the flip follows a transposition


def orientation(image: Image.Image) -> int:
    """From 1 to 8. Like a viewer, this takes an image with damaged metadata to be upright."""
    try:
        value = image.getexif().get(ExifTags.Base.Orientation, 1)
    except SyntaxError, ValueError, TypeError, struct.error:
        return 1
    return int(value) if value in ORIENTATIONS else 1


def swaps_sides(turn: int) -> bool:
    return turn >= 5


def turn_pixels(pixels: np.ndarray, turn: int) -> np.ndarray:
    """A (height, width) or (height, width, channels) array as displayed. The one given may be overwritten."""
    if turn == 1:
        return pixels
    import cv2

    pixels = cv2.transpose(pixels) if swaps_sides(turn) else np.require(pixels, requirements=("C", "W"))
    return cv2.flip(pixels, _FLIPS[turn], pixels) if turn in _FLIPS else pixels
