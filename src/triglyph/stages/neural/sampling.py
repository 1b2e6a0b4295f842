"""Read an image's colours down columns that lie anywhere in it, at any slant and scale.

Small text is interpolated. Large text is averaged over a square of 2 by 2 or 4 by 4 taps, or its hairlines would break
up. Each is a blend of four pixels, once or four times over. The work goes in short loops over a group of columns, which
the compiler turns into vector instructions. Places are in sixteenths of a pixel.
"""

import numpy as np

from triglyph.geometry.straightening import Columns
from triglyph.runtime.kernel import inner, kernel, read_only
from triglyph.stages.neural.resample import border_colour

_GROUP = 256  # columns
_TWO_TAPS, _FOUR_TAPS = 28, 64  # the steps between rows from which a square has so many taps to a side
_ALTERNATE_BYTES = 0x00FF00FF
_WORK = np.dtype(
    [(name, np.float32, _GROUP) for name in ("top_x", "top_y", "down_x", "down_y")]
    + [(name, np.int32, _GROUP) for name in ("step", "spacing")]
    + [(name, np.uint32, _GROUP) for name in ("rightward", "downward", "is_inside", "red_blue", "green")]
    + [("taps", np.uint32, 4 * _GROUP)],  # the numbers of four pixels for each column, and then their colours
    align=True,
)


@inner
def _begin_group(work: np.record, columns: Columns, first: int, rows: int) -> int:
    """Returns how many blends its pixels take."""
    blends, middle = 1, (rows - 1) / 2
    for at in range(_GROUP):
        column = min(first + at, len(columns.centre) - 1)
        down_x, down_y = 16 * columns.down[column, 0], 16 * columns.down[column, 1]
        work.top_x[at], work.down_x[at] = 16 * columns.centre[column, 0] - middle * down_x + 0.5, down_x
        work.top_y[at], work.down_y[at] = 16 * columns.centre[column, 1] - middle * down_y + 0.5, down_y
        work.step[at] = step = int(np.sqrt(down_x * down_x + down_y * down_y))
        work.spacing[at] = 16 if step < _TWO_TAPS else step >> 1 + (step >= _FOUR_TAPS)
        blends |= 4 * (step >= _FOUR_TAPS)
    return min(blends, 4)


@inner
def _axis(work: np.record, at: int, place: np.int32, is_second: int, size: int) -> tuple:
    """In one direction: two pixels, and the second's weight out of 16."""
    step, spacing = work.step[at], work.spacing[at]
    back = 8 if step < _TWO_TAPS else ((step - spacing) >> 1) - 2 * spacing * is_second * (step >= _FOUR_TAPS)
    place, zero, last = np.int32(place - back), np.int32(0), np.int32(size - 1)
    before, after = np.int32(place >> 4), np.int32(np.int32(place + spacing) >> 4)
    return min(max(before, zero), last), min(max(after, zero), last), place & 15 if step < _TWO_TAPS else 8


@inner
def _place_taps(work: np.record, row: int, blend: int, height: int, width: int) -> None:
    for at in range(_GROUP):
        x = np.int32(work.top_x[at] + np.float32(row) * work.down_x[at])
        y = np.int32(work.top_y[at] + np.float32(row) * work.down_y[at])
        work.is_inside[at] = (np.uint32(x) < np.uint32(16 * width)) & (np.uint32(y) < np.uint32(16 * height))
        left, right, work.rightward[at] = _axis(work, at, x, blend & 1, width)
        top, bottom, work.downward[at] = _axis(work, at, y, blend >> 1, height)
        work.taps[at], work.taps[at + _GROUP] = top * width + left, top * width + right
        work.taps[at + 2 * _GROUP], work.taps[at + 3 * _GROUP] = bottom * width + left, bottom * width + right


@inner
def _mixed(first: np.uint32, second: np.uint32, share: np.uint32) -> np.uint32:
    """16 times a mixture. Numba widens each result to 64 bits, which would halve the vectors."""
    return np.uint32(np.uint32(first << 4) + np.uint32(np.uint32(second - first) * share))


@inner
def _tap(work: np.record, at: int, shift: int) -> np.uint32:
    return np.uint32(work.taps[at] >> shift & _ALTERNATE_BYTES)


@inner
def _blended(work: np.record, at: int, shift: int) -> np.uint32:
    """64 times two of a pixel's colours, in 16 bits each."""
    upper = _mixed(_tap(work, at, shift), _tap(work, at + _GROUP, shift), work.rightward[at])
    lower = _mixed(_tap(work, at + 2 * _GROUP, shift), _tap(work, at + 3 * _GROUP, shift), work.rightward[at])
    return np.uint32(_mixed(upper, lower, work.downward[at]) >> 2 & 0x3FFF3FFF)


@inner
def _add_blend(work: np.record, colours: np.ndarray, weight: np.uint32) -> None:
    for at in range(4 * _GROUP):
        work.taps[at] = colours[min(work.taps[at], np.uint32(len(colours) - 1))]
    for at in range(_GROUP):
        work.red_blue[at] += weight * _blended(work, at, 0)
        work.green[at] += weight * _blended(work, at, 8)


@inner
def _write(work: np.record, fill: int, line: np.ndarray) -> None:
    for at in range(len(line) // 3):
        colour = work.red_blue[at] >> 8 & _ALTERNATE_BYTES | work.green[at] & 0xFF00 if work.is_inside[at] else fill
        line[3 * at], line[3 * at + 1], line[3 * at + 2] = colour, colour >> 8, colour >> 16


@kernel
def _sample(
    colours: np.ndarray, size: tuple[int, int], fill: int, columns: Columns, room: np.ndarray, flat: np.ndarray
) -> None:
    work = room[0]
    for first in range(0, len(columns.centre), _GROUP):
        blends = _begin_group(work, columns, first, len(flat))
        for row in range(len(flat)):
            for at in range(_GROUP):
                work.red_blue[at] = work.green[at] = 0x00800080  # rounds
            for blend in range(blends):
                _place_taps(work, row, blend, size[0], size[1])
                _add_blend(work, colours, np.uint32(4 // blends))
            _write(work, fill, flat[row, 3 * first : 3 * (first + _GROUP)])


def _packed_colours(image: np.ndarray) -> np.ndarray:
    """Each pixel, and the byte after it, as one number. The last pixel has no such byte and is left out."""
    data = image if image.size > 12 else np.resize(image, 12)
    return read_only(np.ndarray(data.size // 3 - 1, "<u4", data, strides=3))


def sample_columns(image: np.ndarray, columns: Columns, rows: int) -> np.ndarray:
    """(rows, columns, 3) from an RGB image. Beyond it lies the colour of its border."""
    flat, fill = np.empty((rows, 3 * len(columns.centre)), np.uint8), int.from_bytes(border_colour(image), "little")
    _sample(_packed_colours(image), image.shape[:2], fill, columns, np.empty(1, _WORK), flat)
    return flat.reshape(rows, -1, 3)
