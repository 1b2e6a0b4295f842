"""Scale a window of an image. OpenCV would do it, but on a thread pool that belongs to the whole process."""

from typing import NamedTuple

import numpy as np

from triglyph.runtime.kernel import kernel, read_only

# The locator learns from interpolated crops, and misjudges small type that is snapped to the pixels, as on a screen.
# So an image at its own size is interpolated too, by a shift of this many pixels.
_FULL_SIZE_SHIFT = 0.25


class _Row(NamedTuple):
    """Room for a row of pixels, with 16 bits to a value."""

    values: np.ndarray
    pixels: np.ndarray  # the same memory: each pixel as one number, so that one product weights its three colours


def _row(width: int) -> _Row:
    values = np.zeros(3 * width + 4, np.uint16)
    return _Row(values, np.ndarray(width + 1, "<u8", values, strides=6))


@kernel
def _blend(
    flat: np.ndarray, rows: np.ndarray, columns: np.ndarray, first: int, source: _Row, scaled: _Row, output: np.ndarray
) -> None:
    for y in range(rows.shape[1]):
        upper, lower, down = flat[rows[0, y], first:], flat[rows[1, y], first:], rows[2, y]
        for index in range(len(source.values) - 4):
            source.values[index] = np.uint16(upper[index] * (256 - down) + lower[index] * down + 128) >> 8
        for x in range(columns.shape[1]):
            left, right = source.pixels[columns[0, x]], source.pixels[columns[1, x]]
            scaled.pixels[x] = (left << np.uint64(8)) + (right - left) * columns[2, x]
        for index in range(3 * columns.shape[1]):
            output[y, index] = (scaled.values[index] + 128) >> 8


def _taps(first: int, count: int, scale: float, limit: int) -> np.ndarray:
    """For each output pixel: the input pixels before and after it, and the second's weight out of 256."""
    position = (np.arange(first, first + count) + 0.5) / scale - 0.5 + _FULL_SIZE_SHIFT * (scale == 1)
    position = np.minimum(np.maximum(position, 0), limit - 1)
    before = position.astype(int)
    return np.array([before, np.minimum(before + 1, limit - 1), (position - before) * 256], np.uint32)


def scale_window(
    image: np.ndarray, scale: tuple[float, float], corner: tuple[int, int], size: tuple[int, int], output: np.ndarray
) -> None:
    """Write a window of the bilinearly scaled RGB image to the top left of `output`. Pairs are x, y after scaling."""
    (left, top), (width, height) = corner, size
    rows, columns = _taps(top, height, scale[1], image.shape[0]), _taps(left, width, scale[0], image.shape[1])
    first = int(columns[0, 0])
    columns[:2] -= first
    flat, room = read_only(image.reshape(len(image), -1)), (_row(int(columns[1, -1]) + 1), _row(width))
    _blend(flat, rows, columns, 3 * first, *room, output.reshape(len(output), -1))


@kernel
def _average_squares(flat: np.ndarray, sums: np.ndarray, means: np.ndarray, output: np.ndarray) -> None:
    for y in range(len(output)):
        for at in range(len(sums)):
            sums[at] = flat[4 * y, at] + flat[4 * y + 1, at] + flat[4 * y + 2, at] + flat[4 * y + 3, at]
        for at in range(len(sums) - 9):  # at every place, which is quicker than at one in four
            means[at] = np.uint16(sums[at] + sums[at + 3] + sums[at + 6] + sums[at + 9] + 8) >> 4
        for x in range(output.shape[1]):
            for channel in range(3):
                output[y, x, channel] = means[12 * x + channel]


def quarter(image: np.ndarray) -> np.ndarray:
    """The mean of each 4 by 4 square of an RGB image. Rows and columns that fill no square are left out."""
    output = np.empty((image.shape[0] // 4, image.shape[1] // 4, 3), np.uint8)
    flat = read_only(image.reshape(len(image), -1))
    _average_squares(flat, np.empty(flat.shape[1], np.uint16), np.empty(flat.shape[1], np.uint8), output)
    return output


def border_colour(image: np.ndarray) -> np.ndarray:
    """What to take as lying beyond an image. Repeating its edge would draw out the strokes that touch it."""
    down, across = 1 + image.shape[0] // 32, 1 + image.shape[1] // 32
    border = np.concatenate([image[0, ::across], image[-1, ::across], image[::down, 0], image[::down, -1]])
    colour: np.ndarray = np.sort(border, axis=0)[len(border) // 2]
    return colour
