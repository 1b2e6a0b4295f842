"""Encode a mask that another program will lay on the image's own file."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from triglyph.errors import ImageError
from triglyph.formats.images.failures import decoding
from triglyph.formats.images.orientation import orientation, turn_pixels
from triglyph.formats.images.png import encode_png

_LEFT_UNTURNED = ("JPEG", "PNG", "WEBP", "AVIF")  # by Pillow, which turns TIFF and HEIC as it loads them
_INVERSE = {6: 8, 8: 6}  # every other EXIF orientation undoes itself


def encode_mask_for(image: Path, mask: np.ndarray) -> bytes:
    """A PNG of a (height, width) bool mask as displayed, stored as the image is and with the same EXIF orientation.

    The two then fit both in a program that applies orientations and in one that ignores them, as IOPaint does.
    """
    turn = 1
    with suppress(ImageError):
        if image.is_file():  # a pipe cannot be read again
            with decoding(), Image.open(image, formats=_LEFT_UNTURNED) as opened:
                turn = orientation(opened)
    if turn == 1:
        return encode_png(mask)
    stored = turn_pixels(mask.astype(np.uint8) * np.uint8(255), _INVERSE.get(turn, turn))
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = turn
    Image.fromarray(stored).save(file, "PNG", exif=exif, compress_level=1)
    return file.getvalue()
