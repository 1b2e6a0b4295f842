"""Straighten areas into strips of one height, side by side, so that later stages see all text at one scale."""

from typing import NamedTuple

import numpy as np

from triglyph.stages.columns import Areas, count_up
from triglyph.stages.cores import fine_logit
from triglyph.stages.kernel import kernel
from triglyph.stages.maps import CORE, INK, STRIP_MULTIPLE, STRIP_ROWS, STRIP_TEXT_ROWS
from triglyph.stages.resample import read_only

END_COLUMNS = 10  # beyond either end of a band, at least
BATCH_COLUMNS = 16_000


class Strips(NamedTuple):
    pixels: np.ndarray  # (rows, columns, 3) uint8
    ink: np.ndarray  # (rows, columns / 2) the locator's byte for each pixel whose row + column is even
    core: np.ndarray  # (columns,) the locator's byte on the middle line
    starts: np.ndarray  # (areas + 1,) each area's first column
    origin: np.ndarray  # (areas,) where that column begins, in rungs
    pitch: np.ndarray  # (areas,) rungs to a column
    centre: np.ndarray  # (columns, 2) each column's middle in the image
    down: np.ndarray  # (columns, 2) the step from one of its rows to the next


@kernel
def _sample(
    image: np.ndarray, answer: np.ndarray, frame: tuple[float, float, float, float], columns: np.ndarray, strips: Strips
) -> None:
    scale_x, scale_y, look_left, look_top = frame
    last_y, last_x = image.shape[0] - 1, image.shape[1] - 1
    for column in columns:
        centre_x, centre_y = strips.centre[column, 0], strips.centre[column, 1]
        down_x, down_y = strips.down[column, 0], strips.down[column, 1]
        strips.core[column] = fine_logit(
            answer, CORE, (centre_x - look_left) * scale_x, (centre_y - look_top) * scale_y
        )
        # Four taps: next to each other for small text, and spread over the strip's pixel for large.
        spread = max(int(0.5 * np.sqrt(down_x**2 + down_y**2) + 0.5), 1)
        for row in range(STRIP_ROWS):
            x, y = centre_x + down_x * (row + 0.5 - STRIP_ROWS / 2), centre_y + down_y * (row + 0.5 - STRIP_ROWS / 2)
            if (row + column) & 1 == 0:
                strips.ink[row, column >> 1] = fine_logit(
                    answer, INK, (x - look_left) * scale_x, (y - look_top) * scale_y
                )
            x, y = min(max(x - 0.5 * spread, 0.0), last_x), min(max(y - 0.5 * spread, 0.0), last_y)
            left, top = np.uint64(x), np.uint64(y)
            right, bottom = np.uint64(min(int(x) + spread, last_x)), np.uint64(min(int(y) + spread, last_y))
            rightward, downward = (int(256 * (x - left)), int(256 * (y - top))) if spread == 1 else (128, 128)
            for channel in range(3):
                upper = image[top, left, channel] * (256 - rightward) + image[top, right, channel] * rightward
                lower = image[bottom, left, channel] * (256 - rightward) + image[bottom, right, channel] * rightward
                strips.pixels[row, column, channel] = (upper * (256 - downward) + lower * downward + 32768) >> 16


def column_counts(areas: Areas) -> np.ndarray:
    needed = STRIP_TEXT_ROWS * areas.length / areas.height + 2 * END_COLUMNS
    counts: np.ndarray = np.ceil(needed / STRIP_MULTIPLE).astype(int) * STRIP_MULTIPLE
    return counts


def split_into_batches(areas: Areas) -> list[Areas]:
    """Groups of areas whose strips fit the processor's cache, so that memory does not grow with the page."""
    batch = np.cumsum(column_counts(areas)) // BATCH_COLUMNS
    if not batch.any():
        return [areas]
    return [areas.take(group) for group in np.split(np.arange(len(areas)), np.flatnonzero(np.diff(batch)) + 1)]


def straighten(image: np.ndarray, areas: Areas) -> Strips:
    counts = column_counts(areas)
    pitch = areas.last_rung * areas.height / (STRIP_TEXT_ROWS * areas.length)
    origin = (areas.last_rung - counts * pitch) / 2
    area, place = count_up(counts)
    centre, below = areas.point(
        area, origin[area] + (place + 0.5) * pitch[area], np.array([[0], [1 / STRIP_TEXT_ROWS]])
    )
    strips = Strips(
        pixels=np.empty((STRIP_ROWS, len(area), 3), np.uint8),
        ink=np.empty((STRIP_ROWS, len(area) // 2), np.uint8),
        core=np.empty(len(area), np.uint8),
        starts=np.concatenate([[0], np.cumsum(counts)]),
        origin=origin,
        pitch=pitch,
        centre=centre,
        down=below - centre,
    )
    look_of_column = areas.evidence["look"][area]
    for index in np.unique(areas.evidence["look"]):
        look = areas.looks[index]
        _sample(read_only(image), look.answer, look.frame, np.flatnonzero(look_of_column == index), strips)
    return strips
