"""Mark the ink of each area at the image's full size, from its colours and the locator's ink map."""

import math
from typing import NamedTuple

import numpy as np

from triglyph.stages.colours import BLOCK
from triglyph.stages.columns import Areas, count_up
from triglyph.stages.cores import fine_logit
from triglyph.stages.kernel import inner, kernel
from triglyph.stages.maps import ANSWER_STEP, ANSWER_ZERO, INK
from triglyph.stages.resample import read_only
from triglyph.stages.strips import Strips

REACH = 0.75  # from a band's middle, in its heights
INK_LEVEL = 0.45  # between ground (0) and ink (1), where the map is undecided
MAP_WEIGHT = 0.08  # how far one logit of the map moves that level
LOWEST_LEVEL = 0.15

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


@kernel
def _scan(
    image: np.ndarray,
    answer: np.ndarray,
    frame: tuple[float, float, float, float],
    quads: _Quads,
    palettes: np.ndarray,
    runs: np.ndarray,
) -> int:
    """Write runs while there is room, and return how many there are."""
    scale_x, scale_y, look_left, look_top = frame
    count = 0
    for quad in range(len(quads.area)):
        top, bottom = 1e9, -1e9
        for corner in range(4):
            top, bottom = min(top, quads.corners[quad, corner, 1]), max(bottom, quads.corners[quad, corner, 1])
        for row in range(max(math.ceil(top - 0.5), 0), min(math.ceil(bottom - 0.5), image.shape[0])):
            left, left_column, left_across = _cross(quads, quad, row + 0.5, -1.0)
            right, right_column, right_across = _cross(quads, quad, row + 0.5, 1.0)
            column_step = (right_column - left_column) / max(right - left, 1e-3)
            across_step = (right_across - left_across) / max(right - left, 1e-3)
            line, look_y, start, logit_sum = image[row], (row + 0.5 - look_top) * scale_y, -1, 0.0
            stop = min(math.ceil(right - 0.5), len(line))
            for x in range(max(math.ceil(left - 0.5), 0), stop + 1):
                is_ink = False
                if x < stop:
                    palette = palettes[np.uint64((left_column + (x + 0.5 - left) * column_step) / BLOCK)]
                    pixel, axis = line[np.uint64(x)], palette.axis
                    inkiness = axis[0] * pixel[0] + axis[1] * pixel[1] + axis[2] * pixel[2] + palette.offset
                    if inkiness > LOWEST_LEVEL:
                        logit = (
                            fine_logit(answer, INK, (x + 0.5 - look_left) * scale_x, look_y) - ANSWER_ZERO
                        ) * ANSWER_STEP
                        is_ink = min(inkiness, 0.8) + MAP_WEIGHT * logit > INK_LEVEL
                        logit_sum += logit * is_ink
                if is_ink and start < 0:
                    start = x
                elif start >= 0 and not is_ink:
                    if count < len(runs):
                        run = runs[count]
                        run.area, run.row, run.start, run.stop, run.logit_sum = (
                            quads.area[quad],
                            row,
                            start,
                            x,
                            logit_sum,
                        )
                        run.column, run.column_step = left_column + (start + 0.5 - left) * column_step, column_step
                        run.across, run.across_step = left_across + (start + 0.5 - left) * across_step, across_step
                    count, start, logit_sum = count + 1, -1, 0.0
    return count


def binarize(image: np.ndarray, areas: Areas, strips: Strips, palettes: np.ndarray) -> np.ndarray:
    """The `RUN`s of ink, ordered by area, row and start."""
    quads, parts = _widen(areas, strips), []
    for index in np.unique(areas.evidence["look"]):
        look, chosen = areas.looks[index], areas.evidence["look"] == index
        own = _Quads(*(column[chosen[quads.area]] for column in quads))
        runs = np.empty(int((4 * areas.length + 4 * areas.height)[chosen].sum()), RUN)
        while (count := _scan(read_only(image), look.answer, look.frame, own, palettes, runs)) > len(runs):
            runs = np.empty(count, RUN)
        parts.append(runs[:count])
    runs = parts[0] if len(parts) == 1 else np.concatenate([part.view(np.uint8) for part in parts]).view(RUN)
    if len(parts) > 1 or len(quads.area) > len(areas):
        place = (runs["area"].astype(int) * image.shape[0] + runs["row"]) * image.shape[1] + runs["start"]
        runs = runs.take(np.argsort(place, kind="stable"))
    return runs
