"""Mark the ink of each area at the image's full size, from its colours and the inspector's ink map."""

import math
from typing import NamedTuple

import numpy as np

from triglyph.runtime.kernel import inner, kernel
from triglyph.stages.columns import Areas, count_up
from triglyph.stages.neural.maps import BLOCK, STRIP_ROWS, STRIP_TEXT_ROWS, VALUE
from triglyph.stages.neural.resample import read_only
from triglyph.stages.neural.strips import Strips

REACH = 0.75  # from a band's middle, in its heights
INK_LEVEL = 0.38  # between ground (0) and ink (1), where the map is undecided
MAP_WEIGHT = 0.08  # how far one logit of the map moves that level
LOWEST_LEVEL, HIGHEST_LEVEL = 0.15, 0.8
_SPAN_COLUMNS = 8  # of the strip, that take one palette

# A run's first pixel has a place in its strip (`column`, `across`), and each next one adds the steps.
RUN = np.dtype(
    [(name, np.int32) for name in ("area", "row", "start", "stop")]
    + [(name, np.float32) for name in ("column", "column_step", "across", "across_step", "logit_sum")]
)


class _Quads(NamedTuple):
    """The pieces of the widened bands between neighbouring rungs."""

    corners: np.ndarray  # (n, 4, 2) clockwise from the top left
    columns: np.ndarray  # (n, 2) the strip columns of the left and right sides
    area: np.ndarray


def _widen(areas: Areas, strips: Strips, wanted: np.ndarray) -> _Quads:
    area, rung = count_up(areas.last_rung * wanted)
    origin, pitch, first = strips.origin[area], strips.pitch[area], strips.starts[area]
    along = np.stack(
        [np.where(rung, rung, origin), np.where(rung + 1 < areas.last_rung[area], rung + 1, rung + 1 - origin)], 1
    )
    corners = areas.point(area[:, None], along[:, [0, 1, 1, 0]], REACH * np.array([-1, -1, 1, 1]))
    columns = first[:, None] + np.clip((along - origin[:, None]) / pitch[:, None], 0.01, None) - 0.005
    return _Quads(np.ascontiguousarray(corners), np.ascontiguousarray(columns), area)


@inner
def _cross(quads: _Quads, quad: int, y: float, side: float) -> tuple[float, float, float]:
    """x, column and across where a row leaves a quad on the left (side -1) or right (1)."""
    found = (-side * 1e9, 0.0, 0.0)
    for corner in range(4):
        following = (corner + 1) & 3
        y0, y1 = quads.corners[quad, corner, 1], quads.corners[quad, following, 1]
        if (y0 <= y) != (y1 <= y):
            share, x0 = (y - y0) / (y1 - y0), quads.corners[quad, corner, 0]
            x = x0 + share * (quads.corners[quad, following, 0] - x0)
            if side * x > side * found[0]:
                rightward, downward = (share, 1.0, 1 - share, 0.0)[corner], (0.0, share, 1.0, 1 - share)[corner]
                column = quads.columns[quad, 0] + rightward * (quads.columns[quad, 1] - quads.columns[quad, 0])
                found = (x, column, REACH * (2 * downward - 1))
    return found


@inner
def _logit(ink: np.ndarray, column: float, across: float) -> float:
    """The ink map at a place in the strips, interpolated."""
    x = np.float32(min(max(column - 0.5, 0.0), ink.shape[1] - 1.01))
    y = np.float32(min(max(across * STRIP_TEXT_ROWS + (STRIP_ROWS - 1) / 2, 0.0), STRIP_ROWS - 1.01))
    left, top = np.uint32(x), np.uint32(y)
    right, bottom, rightward = left + np.uint32(1), top + np.uint32(1), x - np.float32(left)
    upper = VALUE[ink[top, left]] + rightward * (VALUE[ink[top, right]] - VALUE[ink[top, left]])
    lower = VALUE[ink[bottom, left]] + rightward * (VALUE[ink[bottom, right]] - VALUE[ink[bottom, left]])
    return upper + (y - np.float32(top)) * (lower - upper)


@inner
def _project(pixels: np.ndarray, palette: np.record, inkiness: np.ndarray) -> None:
    red, green, blue, offset = palette.axis[0], palette.axis[1], palette.axis[2], palette.offset
    for x in range(len(inkiness)):
        inkiness[x] = red * pixels[3 * x] + green * pixels[3 * x + 1] + blue * pixels[3 * x + 2] + offset


@kernel
def _scan(
    flat: np.ndarray, ink: np.ndarray, quads: _Quads, palettes: np.ndarray, inkiness: np.ndarray, runs: np.ndarray
) -> int:
    """Write runs while there is room, and return how many there are."""
    count = 0
    for quad in range(len(quads.area)):
        top, bottom = 1e9, -1e9
        for corner in range(4):
            top, bottom = min(top, quads.corners[quad, corner, 1]), max(bottom, quads.corners[quad, corner, 1])
        for row in range(max(math.ceil(top - 0.5), 0), min(math.ceil(bottom - 0.5), len(flat))):
            left, column, across = _cross(quads, quad, row + 0.5, -1.0)
            right, right_column, right_across = _cross(quads, quad, row + 0.5, 1.0)
            first = max(math.ceil(left - 0.5), 0)
            length = min(math.ceil(right - 0.5), flat.shape[1] // 3) - first
            if length <= 0:
                continue
            column_step, across_step = (
                (right_column - column) / (right - left),
                (right_across - across) / (right - left),
            )
            column, across = column + (first + 0.5 - left) * column_step, across + (first + 0.5 - left) * across_step
            span = int(min(_SPAN_COLUMNS / (abs(column_step) + 1e-6), length)) + 1
            for x in range(0, length, span):
                end = min(x + span, length)
                palette = palettes[int((column + (x + end - 1) / 2 * column_step) / BLOCK)]
                _project(flat[row, 3 * (first + x) :], palette, inkiness[x:end])
            inkiness[length], x = -1, 0
            while x < length:
                start, logit_sum = x, 0.0
                while inkiness[np.uint64(x)] > LOWEST_LEVEL:
                    logit = _logit(ink, column + x * column_step, across + x * across_step)
                    if min(inkiness[np.uint64(x)], HIGHEST_LEVEL) + MAP_WEIGHT * logit < INK_LEVEL:
                        break
                    logit_sum, x = logit_sum + logit, x + 1
                if x > start and count < len(runs):
                    run = runs[count]
                    run.area, run.row, run.start, run.stop = quads.area[quad], row, first + start, first + x
                    run.column, run.column_step, run.logit_sum = column + start * column_step, column_step, logit_sum
                    run.across, run.across_step = across + start * across_step, across_step
                count, x = count + (x > start), x + 1
    return count


def binarize(
    image: np.ndarray, areas: Areas, strips: Strips, ink: np.ndarray, palettes: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    """The `RUN`s of ink in the `wanted` areas, ordered by area, row and start."""
    quads, flat = _widen(areas, strips, wanted), read_only(image.reshape(len(image), -1))
    runs, inkiness = (
        np.empty(int(6 * (areas.length + areas.height).sum()), RUN),
        np.empty(image.shape[1] + 1, np.float32),
    )
    while (count := _scan(flat, ink, quads, palettes, inkiness, runs)) > len(runs):
        runs = np.empty(count, RUN)
    runs = runs[:count]
    if len(quads.area) == np.count_nonzero(wanted):
        return runs
    place = (runs["area"].astype(int) * image.shape[0] + runs["row"]) * image.shape[1] + runs["start"]
    return runs.take(np.argsort(place, kind="stable"))
