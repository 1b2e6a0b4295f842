"""Cut lines out of an image, straightened.

The interpolation is cubic. OpenCV's would run on its thread pool, which belongs to the whole process.
"""

import numpy as np

from triglyph.errors import OptionError
from triglyph.formats.images import ImageSource, read_image
from triglyph.geometry.bands import Band
from triglyph.geometry.straightening import place_columns
from triglyph.result import Shape
from triglyph.runtime.kernel import inner, kernel, read_only

_MOST_SAMPLES = 4  # to a side of a crop's pixel
_PHASE_BITS = 6  # places are rounded to a 64th of a pixel
_PHASES = 2**_PHASE_BITS
_SHARPNESS = -0.75  # of Keys's cubic, as in OpenCV, by which recognisers' training lines are scaled
_REACH = 3  # px beyond the image's edge that a tap may lie


def crop_line(image: ImageSource, line: Shape | np.ndarray, *, height: int | None = None) -> np.ndarray:
    """A line, a word or a polygon of their kind as a level RGB strip, at the image's scale or `height` rows high.

    A column is laid on its side with its first character on the left, as recognisers expect.
    """
    if height is not None and height < 1:
        raise OptionError(f"height must be 1 or more, not {height}")
    band = Band(line.polygon if isinstance(line, Shape) else line)
    rows = height or max(round(band.height), 1)
    return straightened(read_image(image), band, rows, columns_of(band, rows))


def columns_of(band: Band, rows: int) -> int:
    """The length of a crop that keeps the band's proportions."""
    return max(round(max(round(band.length), 1) * rows / max(round(band.height), 1)), 1)


def straightened(pixels: np.ndarray, band: Band, rows: int, columns: int) -> np.ndarray:
    """From a band of (height, width, 3) uint8 `pixels` to (rows, columns, 3)."""
    # Large text is sampled at a multiple of the size and averaged down, or thin strokes would be skipped.
    samples = min(max(round(band.height / rows), 1), _MOST_SAMPLES)
    along = band.in_rungs((np.arange(samples * columns) + 0.5) * (band.length / (samples * columns)))
    centre, down, _ = place_columns(band.alone, 0, along, samples * rows)
    crop = np.empty((rows, columns, 3), np.uint8)
    profile, sums = np.empty((max(pixels.shape[:2]) + 2 * _REACH, 3), np.float32), np.empty((rows, 3), np.float32)
    _sample(read_only(pixels.ravel()), pixels.shape[:2], _TAPS, centre, down, profile, sums, crop)
    return crop


def _cubic_taps() -> np.ndarray:
    """(phases, 4): the weights of the pixels around a place."""
    far = np.abs(np.arange(-1, 3) - np.arange(_PHASES)[:, None] / _PHASES)
    within = ((_SHARPNESS + 2) * far - (_SHARPNESS + 3)) * far**2 + 1
    return np.where(far <= 1, within, _SHARPNESS * (far - 1) * (far - 2) ** 2).astype(np.float32)


_TAPS = _cubic_taps()


@inner
def _in_phases(place: float, count: int) -> int:
    """A place on an axis of `count` pixels, from the middle of the first. Beyond the ends, the edge goes on."""
    return int((min(max(place - 0.5, 1.0 - _REACH), count) + _REACH) * _PHASES + 0.5) - _REACH * _PHASES


@inner
def _along_a_row(
    values: np.ndarray, taps: np.ndarray, start: int, stride: int, count: int, place: float
) -> tuple[np.float32, np.float32, np.float32]:
    """The colour at a place in a row of the image, or by its `stride` in a column."""
    fixed, red, green, blue = _in_phases(place, count), np.float32(0), np.float32(0), np.float32(0)
    for tap in range(4):
        weight = taps[np.uint64(fixed & (_PHASES - 1)), tap]
        at = start + stride * min(max((fixed >> _PHASE_BITS) + tap - 1, 0), count - 1)
        red += weight * np.float32(values[np.uint64(at)])
        green += weight * np.float32(values[np.uint64(at + 1)])
        blue += weight * np.float32(values[np.uint64(at + 2)])
    return red, green, blue


@inner
def _add_column(
    profile: np.ndarray, taps: np.ndarray, top: float, step: float, last: int, samples: int, sums: np.ndarray
) -> None:
    """Interpolate the profile at places that are in phases from its second entry, and at most `last`."""
    for row in range(len(sums)):
        red, green, blue = sums[row, 0], sums[row, 1], sums[row, 2]
        for sample in range(row * samples, (row + 1) * samples):
            fixed = min(max(int(top + sample * step), 0), last)
            for tap in range(4):
                weight, at = taps[np.uint64(fixed & (_PHASES - 1)), tap], np.uint64((fixed >> _PHASE_BITS) + tap)
                red += weight * profile[at, 0]
                green += weight * profile[at, 1]
                blue += weight * profile[at, 2]
        sums[row, 0], sums[row, 1], sums[row, 2] = red, green, blue


@kernel
def _sample(
    values: np.ndarray,
    size: tuple[int, int],
    taps: np.ndarray,
    centre: np.ndarray,
    down: np.ndarray,
    profile: np.ndarray,
    sums: np.ndarray,
    crop: np.ndarray,
) -> None:
    """Two passes for each column: its colour where it crosses each row of the image, and then between those.

    Where a column lies nearer to level than to upright, the image's columns serve as its rows.
    """
    rows, columns = crop.shape[:2]
    samples, counts, strides = len(centre) // columns, (size[1], size[0]), (3, 3 * size[1])
    share = np.float32(1 / samples**2)
    for column in range(columns):
        for row in range(rows):
            sums[row, 0] = sums[row, 1] = sums[row, 2] = 0
        for at in range(column * samples, (column + 1) * samples):
            axis = int(abs(down[at, 1]) >= abs(down[at, 0]))
            middle, step, other = centre[at, axis], down[at, axis], 1 - axis
            slope, half = down[at, other] / step if step else 0.0, step * (rows * samples - 1) / 2
            low, high = _in_phases(middle - abs(half), counts[axis]), _in_phases(middle + abs(half), counts[axis])
            first = (low >> _PHASE_BITS) - 1
            for row in range(first, (high >> _PHASE_BITS) + 3):
                start, entry = strides[axis] * min(max(row, 0), counts[axis] - 1), np.uint64(row - first)
                place = centre[at, other] + (row + 0.5 - middle) * slope
                colour = _along_a_row(values, taps, start, strides[other], counts[other], place)
                profile[entry, 0], profile[entry, 1], profile[entry, 2] = colour
            origin = (first + 1) * _PHASES
            top = (middle - half - 0.5) * _PHASES - origin + 0.5
            _add_column(profile, taps, top, step * _PHASES, high - origin, samples, sums)
        for row in range(rows):
            for channel in range(3):
                crop[row, column, channel] = min(max(int(sums[row, channel] * share + np.float32(0.5)), 0), 255)
