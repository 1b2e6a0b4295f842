"""Flatten a page or an array of any mode, depth and transparency to 8-bit RGB."""

import numpy as np
from PIL import Image

from triglyph.errors import ImageError
from triglyph.formats.images.depth import to_bytes
from triglyph.formats.images.limits import check_size
from triglyph.formats.images.strips import strips
from triglyph.formats.images.transparency import contrasting_ground


def flatten_image(image: Image.Image, *, out: np.ndarray | None = None) -> np.ndarray:
    """A PIL image as a (height, width, 3) uint8 array. An 8-bit one fills `out`, if given, from the top down."""
    if image.mode[0] in "IF":
        samples = np.asarray(image)
        if (clear := image.info.get("transparency")) is None:
            return flatten_array(samples)
        return flatten_array(np.dstack([to_bytes(samples), to_bytes(samples != clear)]))
    ground = contrasting_ground(image) if image.has_transparency_data else None
    pixels = np.empty((image.height, image.width, 3), np.uint8) if out is None else out
    for rows, strip in strips(image, "RGBA" if image.has_transparency_data else "RGB"):
        if ground is not None:
            strip = Image.alpha_composite(Image.new("RGBA", strip.size, (ground, ground, ground)), strip)
        pixels[rows] = np.frombuffer(strip.tobytes("raw", "RGB"), np.uint8).reshape(-1, image.width, 3)
    return pixels


def flatten_array(array: np.ndarray) -> np.ndarray:
    """Grey, grey with alpha, RGB or RGBA as C-contiguous (height, width, 3) uint8. Such an array is not copied."""
    if array.ndim == 2:
        array = array[:, :, None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise ImageError(f"an image array has the shape (height, width) or (height, width, 1 to 4), not {array.shape}")
    height, width, channels = array.shape
    check_size(width, height)
    if channels == 3:
        return np.ascontiguousarray(to_bytes(array))
    if channels == 1:
        return flatten_image(Image.fromarray(to_bytes(array[:, :, 0])))
    if array.dtype != np.uint8:  # 12-bit colour comes with 16-bit alpha
        array = np.dstack([to_bytes(array[:, :, :-1]), to_bytes(array[:, :, -1])])
    return flatten_image(Image.fromarray(array))
