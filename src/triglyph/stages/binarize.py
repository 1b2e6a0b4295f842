"""Mark the ink of each area at the image's full size, from its colours and the locator's ink map."""

import math
from typing import NamedTuple

import numpy as np

from triglyph.stages.colours import BLOCK
from triglyph.stages.columns import Areas, count_up
from triglyph.stages.kernel import inner, kernel
from triglyph.stages.maps import FINE_STRIDE, INK, VALUE
from triglyph.stages.resample import read_only
from triglyph.stages.strips import Strips

REACH = 0.75  # from a band's middle, in its heights
INK_LEVEL = 0.45  # between ground (0) and ink (1), where the map is undecided
MAP_WEIGHT = 0.08  # how far one logit of the map moves that level
LOWEST_LEVEL, HIGHEST_LEVEL = 0.15, 0.8
_GROUND = np.float32(-1000)
_SPAN_COLUMNS, _LONGEST_SPAN = 8, 1000  # of strip and of image, that take one palette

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


def _widen(areas: Areas, strips: Strips) -> _Quads:
    area, rung = count_up(areas.last_rung)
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
def _map_row(answer: np.ndarray, y: float, first: int, stop: int, logits: np.ndarray) -> None:
    """The ink map's logits at a height between two of its rows, for its columns from `first` to `stop`."""
    y = min(max(y / FINE_STRIDE - 0.5, 0.0), 2 * len(answer) - 1.001)
    top, downward = int(y), np.float32(y - int(y))
    upper, lower = answer[top >> 1], answer[(top + 1) >> 1]
    upper_channel, lower_channel = INK + 2 * (top & 1), INK + 2 * (~top & 1)
    for index in range(stop - first):
        column = min(max(first + index, 0), 2 * len(upper) - 1)
        above = VALUE[upper[column >> 1, upper_channel + (column & 1)]]
        logits[index] = above + downward * (VALUE[lower[column >> 1, lower_channel + (column & 1)]] - above)


@inner
def _mark(
    pixels: np.ndarray, palette: np.record, logits: np.ndarray, at: float, step: float, marks: np.ndarray
) -> None:
    """For pixels that share a palette, write the map's logit on ink and `_GROUND` elsewhere."""
    red, green, blue, offset = palette.axis[0], palette.axis[1], palette.axis[2], palette.offset
    for x in range(len(marks)):
        inkiness = red * pixels[3 * x] + green * pixels[3 * x + 1] + blue * pixels[3 * x + 2] + offset
        logit = logits[np.uint32(np.float32(at) + np.float32(x) * np.float32(step))]
        is_ink = min(inkiness, np.float32(HIGHEST_LEVEL)) + np.float32(MAP_WEIGHT) * logit > np.float32(INK_LEVEL)
        marks[x] = logit if is_ink & (inkiness > np.float32(LOWEST_LEVEL)) else _GROUND


@kernel
def _scan(
    flat: np.ndarray,
    answer: np.ndarray,
    frame: tuple[float, float, float, float],
    quads: _Quads,
    palettes: np.ndarray,
    buffers: np.ndarray,
    runs: np.ndarray,
) -> int:
    """Write runs while there is room, and return how many there are."""
    scale_x, scale_y, look_left, look_top = frame
    logits, marks, count, step = buffers[0], buffers[1], 0, scale_x / FINE_STRIDE
    for quad in range(len(quads.area)):
        top, bottom = 1e9, -1e9
        for corner in range(4):
            top, bottom = min(top, quads.corners[quad, corner, 1]), max(bottom, quads.corners[quad, corner, 1])
        for row in range(max(math.ceil(top - 0.5), 0), min(math.ceil(bottom - 0.5), len(flat))):
            left, column, across = _cross(quads, quad, row + 0.5, -1.0)
            right, right_column, right_across = _cross(quads, quad, row + 0.5, 1.0)
            first, stop = max(math.ceil(left - 0.5), 0), min(math.ceil(right - 0.5), flat.shape[1] // 3)
            if stop <= first:
                continue
            column_step, across_step = (
                (right_column - column) / (right - left),
                (right_across - across) / (right - left),
            )
            column, across = column + (first + 0.5 - left) * column_step, across + (first + 0.5 - left) * across_step
            at = (first + 0.5 - look_left) * step
            _map_row(
                answer, (row + 0.5 - look_top) * scale_y, math.floor(at), int(at + (stop - first) * step) + 3, logits
            )
            at, x, span = at - math.floor(at), 0, int(min(_SPAN_COLUMNS / (abs(column_step) + 1e-6), _LONGEST_SPAN)) + 1
            while x < stop - first:
                end = min(x + span, stop - first)
                palette = palettes[int((column + (x + end - 1) / 2 * column_step) / BLOCK)]
                _mark(flat[row, 3 * (first + x) :], palette, logits, at + x * step, step, marks[x:end])
                x = end
            marks[x], x = _GROUND, 0
            while x < stop - first:
                start, logit_sum = x, 0.0
                while marks[np.uint64(x)] != _GROUND:
                    logit_sum, x = logit_sum + marks[np.uint64(x)], x + 1
                if x > start and count < len(runs):
                    run = runs[count]
                    run.area, run.row, run.start, run.stop = quads.area[quad], row, first + start, first + x
                    run.column, run.column_step, run.logit_sum = column + start * column_step, column_step, logit_sum
                    run.across, run.across_step = across + start * across_step, across_step
                count, x = count + (x > start), x + 1
    return count


def binarize(image: np.ndarray, areas: Areas, strips: Strips, palettes: np.ndarray) -> np.ndarray:
    """The `RUN`s of ink, ordered by area, row and start."""
    quads, parts = _widen(areas, strips), []
    flat, buffers = read_only(image.reshape(len(image), -1)), np.empty((2, 2 * image.shape[1] + 8), np.float32)
    for index in np.unique(areas.evidence["look"]):
        look, chosen = areas.looks[index], areas.evidence["look"] == index
        own = _Quads(*(column[chosen[quads.area]] for column in quads))
        runs = np.empty(int((4 * areas.length + 4 * areas.height)[chosen].sum()), RUN)
        while (count := _scan(flat, look.answer, look.frame, own, palettes, buffers, runs)) > len(runs):
            runs = np.empty(count, RUN)
        parts.append(runs[:count])
    runs = parts[0] if len(parts) == 1 else np.concatenate([part.view(np.uint8) for part in parts]).view(RUN)
    if len(parts) > 1 or len(quads.area) > len(areas):
        place = (runs["area"].astype(int) * image.shape[0] + runs["row"]) * image.shape[1] + runs["start"]
        runs = runs.take(np.argsort(place, kind="stable"))
    return runs
