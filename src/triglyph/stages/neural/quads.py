"""The image's rows that a widened band covers, and where their pixels lie in the band's strip."""

import math
from typing import NamedTuple

import numpy as np

from triglyph.geometry.bands import Bands
from triglyph.geometry.groups import count_up
from triglyph.runtime.kernel import inner
from triglyph.stages.neural.strips import Strips

REACH = 0.75  # from a band's middle, in its heights


class Quads(NamedTuple):
    """The pieces of the widened bands between neighbouring rungs."""

    corners: np.ndarray  # (n, 4, 2) clockwise from the top left
    columns: np.ndarray  # (n, 2) the strip columns of the left and right sides
    area: np.ndarray


class Stretch(NamedTuple):
    """Pixels of one row. The first has a place in its strip (`column`, `across`), and each next one adds the steps."""

    first: int
    length: int
    column: float
    column_step: float
    across: float
    across_step: float


def widen(areas: Bands, strips: Strips, wanted: np.ndarray) -> Quads:
    """The quads of the `wanted` areas, as long as their strips."""
    area, rung = count_up(areas.last_rung * wanted)
    origin, pitch, first = strips.origin[area], strips.pitch[area], strips.starts[area]
    is_last = rung + 1 == areas.last_rung[area]
    along = np.stack([np.where(rung, rung, origin), np.where(is_last, rung + 1 - origin, rung + 1)], 1)
    corners = areas.point(area[:, None], along[:, [0, 1, 1, 0]], REACH * np.array([-1, -1, 1, 1]))
    columns = first[:, None] + np.clip((along - origin[:, None]) / pitch[:, None], 0.01, None) - 0.005
    return Quads(np.ascontiguousarray(corners), np.ascontiguousarray(columns), area)


@inner
def rows_of(quads: Quads, quad: int, image_height: int) -> tuple[int, int]:
    """The first row whose middle crosses a quad, and the one after the last."""
    top, bottom = 1e9, -1e9
    for corner in range(4):
        top, bottom = min(top, quads.corners[quad, corner, 1]), max(bottom, quads.corners[quad, corner, 1])
    return max(math.ceil(top - 0.5), 0), min(math.ceil(bottom - 0.5), image_height)


@inner
def _cross(quads: Quads, quad: int, y: float, side: float) -> tuple[float, float, float]:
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
def stretch_of(quads: Quads, quad: int, row: int, image_width: int) -> Stretch:
    """The pixels of a row whose centres lie in a quad. If there are none, its length is 0 or less."""
    left, column, across = _cross(quads, quad, row + 0.5, -1.0)
    right, right_column, right_across = _cross(quads, quad, row + 0.5, 1.0)
    first = max(math.ceil(left - 0.5), 0)
    length, inset = min(math.ceil(right - 0.5), image_width) - first, first + 0.5 - left
    column_step, across_step = (right_column - column) / (right - left), (right_across - across) / (right - left)
    return Stretch(first, length, column + inset * column_step, column_step, across + inset * across_step, across_step)
