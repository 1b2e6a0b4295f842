"""Straighten areas into strips of one height, side by side, so that later stages see all text at one scale."""

from typing import NamedTuple

import numpy as np

from triglyph.stages.columns import Areas, count_up
from triglyph.stages.kernel import inner, kernel
from triglyph.stages.maps import STRIP_MULTIPLE, STRIP_ROWS, STRIP_TEXT_ROWS
from triglyph.stages.resample import read_only

END_COLUMNS = 10  # beyond either end of a band, at least
BATCH_COLUMNS = 24_000


class Strips(NamedTuple):
    pixels: np.ndarray  # (rows, columns, 3) uint8
    starts: np.ndarray  # (areas + 1,) each area's first column
    origin: np.ndarray  # (areas,) where that column begins, in rungs
    pitch: np.ndarray  # (areas,) rungs to a column
    centre: np.ndarray  # (columns, 2) each column's middle in the image
    down: np.ndarray  # (columns, 2) the step from one of its rows to the next


@inner
def _lanes(colours: np.ndarray, index: int) -> int:
    """A pixel's red, blue and green in 16 bits each, so that one product weights all three."""
    packed = int(colours[np.uint64(min(index, len(colours) - 1))])
    return (packed | packed << 24) & 0xFF00FF00FF


@kernel
def _sample(
    colours: np.ndarray, height: int, width: int, centre: np.ndarray, down: np.ndarray, pixels: np.ndarray
) -> None:
    last_x, last_y = 16 * (width - 1), 16 * (height - 1)
    for column in range(len(centre)):
        centre_x, centre_y, down_x, down_y = centre[column, 0], centre[column, 1], down[column, 0], down[column, 1]
        # Four taps: next to each other for small text, and spread over the strip's pixel for large.
        spread = max(int(0.5 * np.sqrt(down_x**2 + down_y**2) + 0.5), 1)
        for row in range(STRIP_ROWS):
            offset = row + 0.5 - STRIP_ROWS / 2
            x = min(max(int(16 * (centre_x + offset * down_x) - 8 * spread + 0.5), 0), last_x)  # in sixteenths
            y = min(max(int(16 * (centre_y + offset * down_y) - 8 * spread + 0.5), 0), last_y)
            rightward, downward = (x & 15, y & 15) if spread == 1 else (8, 8)
            left, right = x >> 4, min((x >> 4) + spread, width - 1)
            top, bottom = (y >> 4) * width, min((y >> 4) + spread, height - 1) * width
            upper = _lanes(colours, top + left) * (16 - rightward) + _lanes(colours, top + right) * rightward
            lower = _lanes(colours, bottom + left) * (16 - rightward) + _lanes(colours, bottom + right) * rightward
            mixed, at = upper * (16 - downward) + lower * downward + 0x8000800080, np.uint64(column)
            pixels[row, at, 0], pixels[row, at, 1], pixels[row, at, 2] = mixed >> 8, mixed >> 40, mixed >> 24


def _packed_colours(image: np.ndarray) -> np.ndarray:
    """Each pixel, and the byte after it, as one number. The last pixel has no such byte and is left out."""
    data = image if image.size > 12 else np.resize(image, 12)
    return read_only(np.ndarray(data.size // 3 - 1, "<u4", data, strides=3))


def column_counts(areas: Areas) -> np.ndarray:
    needed = STRIP_TEXT_ROWS * areas.length / areas.height + 2 * END_COLUMNS
    counts: np.ndarray = np.ceil(needed / STRIP_MULTIPLE).astype(int) * STRIP_MULTIPLE
    return counts


def split_into_batches(areas: Areas) -> list[Areas]:
    """Groups of areas whose strips fit the processor's cache, so that memory does not grow with the page."""
    counts = column_counts(areas)
    if counts.sum() < BATCH_COLUMNS:
        return [areas]
    order = np.argsort(areas.evidence["depth"], kind="stable")
    depth = areas.evidence["depth"][order]
    batch = (np.cumsum(counts[order]) // BATCH_COLUMNS)[np.searchsorted(depth, depth)]
    return [areas.take(group) for group in np.split(order, np.flatnonzero(np.diff(batch)) + 1)]


def straighten(image: np.ndarray, areas: Areas) -> Strips:
    counts = column_counts(areas)
    pitch = areas.last_rung * areas.height / (STRIP_TEXT_ROWS * areas.length)
    origin = (areas.last_rung - counts * pitch) / 2
    area, place = count_up(counts)
    centre, below = areas.point(
        area, origin[area] + (place + 0.5) * pitch[area], np.array([[0], [1 / STRIP_TEXT_ROWS]])
    )
    pixels, down = np.empty((STRIP_ROWS, len(area), 3), np.uint8), below - centre
    _sample(_packed_colours(image), *image.shape[:2], centre, down, pixels)
    return Strips(pixels, np.concatenate([[0], np.cumsum(counts)]), origin, pitch, centre, down)
