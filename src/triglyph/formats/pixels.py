"""Flatten a page or an array of any mode, depth and transparency to 8-bit RGB."""

import numpy as np
from PIL import Image

from triglyph.errors import ImageError
from triglyph.formats.depth import to_bytes
from triglyph.formats.limits import check_size
from triglyph.formats.transparency import contrasting_ground

_STRIP_PIXELS = 2**18


def flatten_image(image: Image.Image) -> np.ndarray:
    """A PIL image as a new (height, width, 3) uint8 array."""
    if image.mode[0] in "IF":
        samples = np.asarray(image)
        if (clear := image.info.get("transparency")) is None:
            return flatten_array(samples)
        return flatten_array(np.dstack([to_bytes(samples), to_bytes(samples != clear)]))
    ground = None
    if image.has_transparency_data:
        image = image.convert("LA") if image.mode == "La" else image
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        ground = contrasting_ground(image)

    # Strip by strip, since converting and exporting the whole would each hold another copy.
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    rows = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if ground is not None:
            strip = Image.alpha_composite(Image.new("RGBA", strip.size, (ground, ground, ground)), strip)
        pixels[top : top + rows] = np.asarray(strip if strip.mode == "RGB" else strip.convert("RGB"))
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
