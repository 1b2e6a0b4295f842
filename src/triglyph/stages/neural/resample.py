"""Scale a window of an image. OpenCV would do it, but on a thread pool that belongs to the whole process."""

import numpy as np

from triglyph.runtime.kernel import kernel, read_only


@kernel
def _blend(
    flat: np.ndarray, rows: np.ndarray, columns: np.ndarray, first: int, buffer: np.ndarray, output: np.ndarray
) -> None:
    for y in range(rows.shape[1]):
        upper, lower = flat[rows[0, y], first:], flat[rows[1, y], first:]
        down, up = np.uint16(rows[2, y]), np.uint16(256 - rows[2, y])
        for index in range(len(buffer)):
            buffer[index] = np.uint16(upper[index] * up) + np.uint16(lower[index] * down)
        line = output[y]
        for x in range(columns.shape[1]):
            left, right, share = np.uint64(columns[0, x]), np.uint64(columns[1, x]), columns[2, x]
            for channel in range(np.uint64(3)):
                mixed = buffer[left + channel] * (256 - share) + buffer[right + channel] * share
                line[np.uint64(3 * x) + channel] = (mixed + 32768) >> 16


def _taps(first: int, count: int, scale: float, limit: int) -> np.ndarray:
    """For each output pixel: the input pixels before and after it, and the second's weight out of 256."""
    position = np.minimum(np.maximum((np.arange(first, first + count) + 0.5) / scale - 0.5, 0), limit - 1)
    before = position.astype(int)
    return np.array([before, np.minimum(before + 1, limit - 1), (position - before) * 256], np.int32)


def scale_window(
    image: np.ndarray, scale: tuple[float, float], corner: tuple[int, int], size: tuple[int, int], output: np.ndarray
) -> None:
    """Write a window of the bilinearly scaled RGB image to the top left of `output`. Pairs are x, y after scaling."""
    (left, top), (width, height) = corner, size
    if scale == (1, 1):
        output[:height, :width] = image[top : top + height, left : left + width]
        return
    rows, columns = _taps(top, height, scale[1], image.shape[0]), _taps(left, width, scale[0], image.shape[1])
    first = int(columns[0, 0])
    columns[:2] = 3 * (columns[:2] - first)
    buffer = np.empty(columns[1, -1] + 3, np.uint16)
    _blend(read_only(image.reshape(len(image), -1)), rows, columns, 3 * first, buffer, output.reshape(len(output), -1))


@kernel
def _average_squares(flat: np.ndarray, sums: np.ndarray, output: np.ndarray) -> None:
    for y in range(len(output)):
        first, second, third, fourth = flat[4 * y], flat[4 * y + 1], flat[4 * y + 2], flat[4 * y + 3]
        for index in range(len(sums)):
            sums[index] = first[index] + second[index] + third[index] + fourth[index]
        for x in range(output.shape[1]):
            for channel in range(3):
                at = 12 * x + channel
                output[y, x, channel] = (sums[at] + sums[at + 3] + sums[at + 6] + sums[at + 9] + 8) >> 4


def quarter(image: np.ndarray) -> np.ndarray:
    """The mean of each 4 by 4 square of an RGB image whose sides are multiples of 4."""
    output = np.empty((image.shape[0] // 4, image.shape[1] // 4, 3), np.uint8)
    _average_squares(image.reshape(len(image), -1), np.empty(3 * image.shape[1], np.uint16), output)
    return output


def border_colour(image: np.ndarray) -> np.ndarray:
    """What to take as lying beyond an image. Repeating its edge would draw out the strokes that touch it."""
    down, across = 1 + image.shape[0] // 32, 1 + image.shape[1] // 32
    border = np.concatenate([image[0, ::across], image[-1, ::across], image[::down, 0], image[::down, -1]])
    colour: np.ndarray = np.sort(border, axis=0)[len(border) // 2]
    return colour
