"""Bring a PIL image or an array of any mode, depth and transparency to 8-bit RGB, or to what a copy can keep."""

import numpy as np
from PIL import Image

from triglyph.errors import ImageError
from triglyph.formats.images.depth import to_bytes
from triglyph.formats.images.limits import check_size
from triglyph.formats.images.strips import strips
from triglyph.formats.images.transparency import contrasting_ground


def flatten(picture: Image.Image | np.ndarray) -> np.ndarray:
    """As C-contiguous (height, width, 3) uint8. An array that is so already is not copied."""
    if isinstance(picture, np.ndarray) or picture.mode[0] in "IF":
        samples = _channels_to_bytes(_channels(picture))
        if samples.shape[2] == 3:
            return np.ascontiguousarray(samples)
        picture = Image.fromarray(samples[:, :, 0] if samples.shape[2] == 1 else samples)
    ground = contrasting_ground(picture) if picture.has_transparency_data else None
    pixels = np.empty((picture.height, picture.width, 3), np.uint8)
    for rows, strip in strips(picture, "RGBA" if picture.has_transparency_data else "RGB"):
        if ground is not None:
            strip = Image.alpha_composite(Image.new("RGBA", strip.size, (ground, ground, ground)), strip)
        pixels[rows] = np.frombuffer(strip.tobytes("raw", "RGB"), np.uint8).reshape(-1, picture.width, 3)
    return pixels


def richer_samples(picture: Image.Image | np.ndarray) -> np.ndarray | None:
    """As (height, width, 4) uint8 RGBA if it has alpha, as (height, width) uint16 if it is such grey, or else None."""
    if isinstance(picture, Image.Image) and picture.mode[0] not in "IF":
        if not picture.has_transparency_data:
            return None
        return np.concatenate([np.asarray(strip) for _, strip in strips(picture, "RGBA")])
    samples = _channels(picture)
    if samples.shape[2] == 1 and samples.dtype.kind == "u" and samples.itemsize == 2:
        return samples[:, :, 0].astype(np.uint16)
    if samples.shape[2] in (1, 3):
        return None
    samples = _channels_to_bytes(samples)
    return samples if samples.shape[2] == 4 else samples.take([0, 0, 0, 1], axis=2)


def _channels(picture: Image.Image | np.ndarray) -> np.ndarray:
    """An array, or a deep grey PIL image, as (height, width, channels): grey, grey with alpha, RGB or RGBA."""
    array = np.asarray(picture)
    if isinstance(picture, Image.Image) and (clear := picture.info.get("transparency")) is not None:
        return np.dstack([to_bytes(array), to_bytes(array != clear)])
    if array.ndim == 2:
        array = array[:, :, None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise ImageError(f"an image array has the shape (height, width) or (height, width, 1 to 4), not {array.shape}")
    check_size(array.shape[1], array.shape[0])
    return array


def _channels_to_bytes(samples: np.ndarray) -> np.ndarray:
    if samples.dtype == np.uint8 or samples.shape[2] in (1, 3):
        return to_bytes(samples)
    return np.dstack([to_bytes(samples[:, :, :-1]), to_bytes(samples[:, :, -1])])  # 12-bit colour has 16-bit alpha
