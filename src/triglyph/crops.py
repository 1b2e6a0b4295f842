"""Cut lines out of an image, straightened."""

import cv2
import numpy as np

from triglyph.errors import OptionError
from triglyph.formats.images import ImageSource, read_image
from triglyph.geometry.bands import Band
from triglyph.geometry.straightening import place_columns
from triglyph.result import Shape

_PIECE = 2048  # columns sampled at once: OpenCV addresses fewer than 32,767 pixels a side
_CUBIC_REACH = 3  # px round a place that its interpolation may read


def crop_line(image: ImageSource, line: Shape | np.ndarray, *, height: int | None = None) -> np.ndarray:
    """A line, a word or a polygon of their kind as a level RGB strip, at the image's scale or `height` rows high.

    A column is laid on its side with its first character on the left, as recognisers expect.
    """
    pixels, band = read_image(image), Band(line.polygon if isinstance(line, Shape) else line)
    rows, columns = max(round(band.height), 1), max(round(band.length), 1)
    if height is not None:
        if height < 1:
            raise OptionError(f"height must be 1 or more, not {height}")
        # Large text is sampled at a multiple of the size and averaged down, or thin strokes would be skipped.
        factor = min(max(round(rows / height), 1), 4)
        rows, columns = factor * height, factor * max(round(columns * height / rows), 1)
    along = band.in_rungs((np.arange(columns) + 0.5) * band.length / columns)
    centre, down, _ = place_columns(band.alone, 0, along, rows)
    step = max(round(_PIECE * min(columns / band.length, 1)), 1)
    pieces = [slice(first, first + step) for first in range(0, columns, step)]
    crop = np.hstack([_sample(pixels, centre[piece], down[piece], rows) for piece in pieces])
    if height is None or rows == height:
        return crop
    return cv2.resize(crop, (columns // factor, height), interpolation=cv2.INTER_AREA)


def _sample(pixels: np.ndarray, centre: np.ndarray, down: np.ndarray, rows: int) -> np.ndarray:
    ends, last = np.concatenate([centre - rows / 2 * down, centre + rows / 2 * down]), np.array(pixels.shape[1::-1]) - 1
    low, high = np.clip([ends.min(axis=0) - _CUBIC_REACH, ends.max(axis=0) + _CUBIC_REACH], 0, last).astype(int)
    window = pixels[low[1] : high[1] + 1, low[0] : high[0] + 1]
    steps = (np.arange(rows, dtype=np.float32) - (rows - 1) / 2)[:, None, None]
    places = (centre - low - 0.5).astype(np.float32) + steps * down.astype(np.float32)
    return cv2.remap(window, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
