"""Cut lines out of an image, straightened."""

import cv2
import numpy as np

from triglyph.formats.images import ImageSource, read_image
from triglyph.geometry.bands import Band
from triglyph.result import Shape

_PIECE = 2048  # columns sampled at once: OpenCV addresses fewer than 32,767 pixels a side


def crop_line(image: ImageSource, line: Shape | np.ndarray, *, height: int | None = None) -> np.ndarray:
    """A line, a word or a polygon of their kind as a level RGB strip, at the image's scale or `height` rows high.

    A column is laid on its side with its first character on the left, as recognisers expect.
    """
    pixels, band = read_image(image), Band(line.polygon if isinstance(line, Shape) else line)
    rows, columns = max(round(band.height), 1), max(round(band.length), 1)
    if height is not None:
        if height < 1:
            raise ValueError(f"height must be 1 or more, not {height}")
        # Large text is sampled at a multiple of the size and averaged down, or thin strokes would be skipped.
        factor = min(max(round(rows / height), 1), 4)
        rows, columns = factor * height, factor * max(round(columns * height / rows), 1)
    top, bottom = band.edges((np.arange(columns) + 0.5) * band.length / columns)
    across = ((np.arange(rows, dtype=np.float32) + 0.5) / rows)[:, None, None]
    step = max(round(_PIECE * min(columns / band.length, 1)), 1)
    pieces = [slice(first, first + step) for first in range(0, columns, step)]
    crop = np.hstack([_sample(pixels, top[piece], bottom[piece], across) for piece in pieces])
    if height is None or rows == height:
        return crop
    return cv2.resize(crop, (columns // factor, height), interpolation=cv2.INTER_AREA)


def _sample(pixels: np.ndarray, top: np.ndarray, bottom: np.ndarray, across: np.ndarray) -> np.ndarray:
    ends, last = np.concatenate([top, bottom]), np.array(pixels.shape[1::-1]) - 1
    low, high = np.clip([ends.min(axis=0) - 3, ends.max(axis=0) + 3], 0, last).astype(int)
    window = pixels[low[1] : high[1] + 1, low[0] : high[0] + 1]
    places = (top - low - 0.5).astype(np.float32) + across * (bottom - top).astype(np.float32)
    return cv2.remap(window, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
