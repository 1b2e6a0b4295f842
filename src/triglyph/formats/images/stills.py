"""Encode one sheet as a picture."""

import io
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from triglyph.formats.images.pixels import flatten
from triglyph.formats.images.sheets import Sheet

_SETTINGS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 95, "subsampling": 0},
    "GIF": {"interlace": False},
    "WEBP": {"lossless": True, "quality": 25, "method": 1},
}


def storable(sheet: Sheet, kind: str) -> np.ndarray:
    """The sheet's samples in a form that the kind holds, and as one channel where that is smaller and loses nothing."""
    samples = sheet.samples
    if kind not in ("PNG", "TIFF") and (samples.ndim == 2 or kind not in ("GIF", "WEBP")):
        samples = flatten(samples)
    may_be_grey = kind in ("JPEG", "TIFF") and not sheet.profile and samples.shape[2:] == (3,)
    is_grey = may_be_grey and all(np.array_equal(samples[..., 0], samples[..., channel]) for channel in (1, 2))
    return samples[..., 0] if is_grey else samples


def write_still(sheet: Sheet, kind: str, file: BinaryIO, **settings: Any) -> None:
    known = {name: value for name, value in {"dpi": sheet.dpi, "icc_profile": sheet.profile}.items() if value}
    Image.fromarray(storable(sheet, kind)).save(file, kind, **_SETTINGS.get(kind, {}) | known | settings)


def encode_still(sheet: Sheet, kind: str, **settings: Any) -> bytes:
    file = io.BytesIO()
    write_still(sheet, kind, file, **settings)
    return file.getvalue()
