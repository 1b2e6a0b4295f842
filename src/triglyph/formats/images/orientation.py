"""Turn an image as its EXIF orientation says."""

import struct

import numpy as np
from PIL import ExifTags, Image

from triglyph.formats.images.limits import check_size, own_pixel_limit

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # OpenCV's codes; from 5 on, the flip follows a transposition
_STATING_ORIENTATION = ("exif", "Raw profile type exif", "xmp", "XML:com.adobe.xmp")


def orientation(image: Image.Image) -> int:
    """From 1 to 8. Like a viewer, this takes an image with damaged metadata to be upright."""
    try:
        value = image.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, TypeError, struct.error):
        return 1
    return value if value in _TURNS else 1


def load(image: Image.Image) -> int:
    """Decode the current frame, and return the orientation still to apply (Pillow turns a TIFF as it loads)."""
    check_size(*image.size)
    with own_pixel_limit:
        image.load()
    return orientation(image)


def as_displayed(image: Image.Image) -> Image.Image:
    """The current frame itself if it is upright, or else a turned copy without EXIF data."""
    turn = load(image)
    if turn == 1:
        return image
    turned = image.transpose(_TURNS[turn])
    turned.info = {key: value for key, value in image.info.items() if key not in _STATING_ORIENTATION}
    return turned


def turn_pixels(pixels: np.ndarray, turn: int) -> np.ndarray:
    """As `as_displayed`, for an array that may be overwritten. It is faster, and holds three bytes a pixel less."""
    if turn == 1:
        return pixels
    import cv2

    pixels = cv2.transpose(pixels) if turn >= 5 else pixels
    return cv2.flip(pixels, _FLIPS[turn], pixels) if turn in _FLIPS else pixels
