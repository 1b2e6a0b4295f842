"""Follow the cores in the locator's answer, strongest first, and fit a band to each.

Following, unlike labelling connected cells, keeps touching rows apart, steps over gaps and goes round any curve.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from triglyph.runtime.kernel import inner, kernel
from triglyph.stages.columns import Areas
from triglyph.stages.neural.maps import (
    ANSWER_STEP,
    ANSWER_ZERO,
    CHANCE,
    COARSE_STRIDE,
    CORE,
    CORE_TRIM,
    COS_DOUBLE,
    FINE_STRIDE,
    GEOMETRY_GAIN,
    LOG_HEIGHT,
    REFERENCE_HEIGHT,
    SIN_DOUBLE,
    VALUE,
)

SEED_CHANCE, FOLLOW_CHANCE = 0.35, 0.25
LONGEST_GAP = 0.6  # in text heights
_STEP = 0.2  # in text heights
_PROBE_SPACING = 0.085  # in text heights
_PROBES = 4  # to either side of the path
_STRAIGHT_TOLERANCE = 0.09  # root mean square distance from a straight line, in text heights
_LEVEL_TOLERANCE = 0.12  # from one end to the other, in text heights
_HEIGHT = REFERENCE_HEIGHT * np.exp(VALUE / GEOMETRY_GAIN)


class Look(NamedTuple):
    """The locator's answer at one scale."""

    answer: np.ndarray  # (rows, columns, channels) uint8, as `maps` describes
    scale_x: float  # the network's pixels to one of the image's
    scale_y: float
    left: float = 0.0  # where the answer starts in the image
    top: float = 0.0


class _Path(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    height: np.ndarray
    chance: np.ndarray


@inner
def _core_byte(answer: np.ndarray, x: float, y: float) -> float:
    """At a point in the network's pixels, interpolated."""
    x = min(max(x / FINE_STRIDE - 0.5, 0.0), 2 * answer.shape[1] - 1.001)
    y = min(max(y / FINE_STRIDE - 0.5, 0.0), 2 * answer.shape[0] - 1.001)
    left, top = int(x), int(y)
    total = 0.0
    for row in range(top, top + 2):
        for column in range(left, left + 2):
            byte = answer[row >> 1, column >> 1, CORE + 2 * (row & 1) + (column & 1)]
            total += byte * (1 - abs(x - column)) * (1 - abs(y - row))
    return total


@inner
def _heading(answer: np.ndarray, x: float, y: float) -> tuple[float, float]:
    row, column = int(y / COARSE_STRIDE), int(x / COARSE_STRIDE)
    angle = 0.5 * math.atan2(VALUE[answer[row, column, SIN_DOUBLE]], VALUE[answer[row, column, COS_DOUBLE]])
    return math.cos(angle), math.sin(angle)


@inner
def _is_inside(taken: np.ndarray, x: float, y: float) -> bool:
    return 0 <= x < FINE_STRIDE * taken.shape[1] and 0 <= y < FINE_STRIDE * taken.shape[0]


@inner
def _follow(answer: np.ndarray, taken: np.ndarray, x: float, y: float, way: Any, path: _Path, index: int) -> int:
    """Walk from a seed, writing points from `index` on in steps of `way`. Returns the index after the last.

    Pass `way` as np.int64: Numba would compile a copy for each literal.
    """
    dx, dy = _heading(answer, x, y)
    dx, dy, gap, turned = way * dx, way * dy, 0.0, 0.0
    height = float(_HEIGHT[answer[int(y / COARSE_STRIDE), int(x / COARSE_STRIDE), LOG_HEIGHT]])
    while 0 <= index < len(path.x) and abs(turned) < 6.0 and _is_inside(taken, x, y):
        spacing, total, moment, peak = max(_PROBE_SPACING * height, 0.5), 1e-6, 0.0, 0.0
        for probe in range(-_PROBES, _PROBES + 1):
            chance = CHANCE[int(_core_byte(answer, x - dy * probe * spacing, y + dx * probe * spacing))]
            pull = chance**3 * (1 - (probe / (_PROBES + 1)) ** 2)
            total, moment = total + pull, moment + pull * probe * spacing
            peak = max(peak, chance * (abs(probe) <= 2))
        on_x, on_y = x - dy * moment / total, y + dx * moment / total
        if not _is_inside(taken, on_x, on_y) or taken[int(on_y / FINE_STRIDE), int(on_x / FINE_STRIDE)]:
            break
        here = float(_HEIGHT[answer[int(on_y / COARSE_STRIDE), int(on_x / COARSE_STRIDE), LOG_HEIGHT]])
        step = max(_STEP * height, 1.0)
        if peak < FOLLOW_CHANCE:
            gap += step
            if gap > LONGEST_GAP * height:
                break
        else:
            field_x, field_y = _heading(answer, on_x, on_y)
            agreement = field_x * dx + field_y * dy
            if gap and (abs(agreement) < 0.8 or max(here / height, height / here) > 1.6):
                break
            if abs(agreement) > 0.7:
                turn = 0.5 * math.copysign(1.0, agreement) * (dx * field_y - dy * field_x)
                dx, dy = dx * math.cos(turn) - dy * math.sin(turn), dy * math.cos(turn) + dx * math.sin(turn)
                turned += turn
            x, y, height, gap = on_x, on_y, 0.75 * height + 0.25 * here, 0.0
            path.x[index], path.y[index], path.height[index], path.chance[index] = x, y, here, peak
            index += way
        x, y = x + step * dx, y + step * dy
    return index


@inner
def _open_ring(path: _Path, first: int, seed: int, stop: int) -> tuple[int, int]:
    """Cut a path that nearly closes at its weakest point, keeping the seed's side: a seal holds two lines, not one."""
    chord = math.hypot(path.x[stop - 1] - path.x[first], path.y[stop - 1] - path.y[first])
    if stop - first < 30 or chord > 0.3 * (stop - first) * max(_STEP * path.height[seed], 1.0):
        return first, stop
    cut = first + (stop - first) // 4
    for index in range(cut, stop - (stop - first) // 4):
        if path.chance[index] < path.chance[cut]:
            cut = index
    return (first, cut) if seed < cut else (cut, stop)


@inner
def _take_cells(taken: np.ndarray, path: _Path, first: int, stop: int) -> None:
    for index in range(first, stop):
        x, y = path.x[index] / FINE_STRIDE - 0.5, path.y[index] / FINE_STRIDE - 0.5
        reach = max(0.42 * path.height[index] / FINE_STRIDE, 1.3)
        for row in range(max(int(y - reach) + 1, 0), min(int(y + reach) + 1, taken.shape[0])):
            half = math.sqrt(max(reach**2 - (row - y) ** 2, 0.0))
            for column in range(max(int(x - half + 1), 0), min(int(x + half) + 1, taken.shape[1])):
                taken[row, column] = True


@inner
def _regress(path: _Path, along: np.ndarray, first: int, stop: int, at: float, reach: float) -> tuple[float, ...]:
    """Position, height and their slopes at `at`, from a line fitted to the points within `reach` of it."""
    total = u = uu = x = xu = y = yu = height = height_u = 0.0
    for index in range(first, stop):
        offset = along[index] - at
        if abs(offset) < reach:
            weight = path.chance[index] * (1 - (offset / reach) ** 2)
            total, u, uu = total + weight, u + weight * offset, uu + weight * offset**2
            x, xu = x + weight * path.x[index], xu + weight * path.x[index] * offset
            y, yu = y + weight * path.y[index], yu + weight * path.y[index] * offset
            height, height_u = height + weight * path.height[index], height_u + weight * path.height[index] * offset
    total += 1e-9
    u, spread = u / total, uu - u * u / total + 1e-6
    dx, dy = (xu - x * u) / spread, (yu - y * u) / spread
    # Letters differ in height, so only a long run of them is trusted to show perspective.
    growth = (height_u - height * u) / (spread + 1.5 * height**2 / total)
    return x / total - dx * u, y / total - dy * u, height / total - growth * u, dx, dy, growth


@inner
def _fit_band(answer: np.ndarray, path: _Path, along: np.ndarray, first: int, stop: int, rungs: np.ndarray) -> int:
    """Write a path's rungs, two if it is straight, and return how many."""
    along[first] = 0
    for index in range(first + 1, stop):
        along[index] = along[index - 1] + math.hypot(
            path.x[index] - path.x[index - 1], path.y[index] - path.y[index - 1]
        )
    length = along[stop - 1]
    x, y, mean_height, dx, dy, growth = _regress(path, along, first, stop, length / 2, 1e9)
    stray = 0.0
    for index in range(first, stop):
        stray += ((path.y[index] - y) * dx - (path.x[index] - x) * dy) ** 2 / (dx * dx + dy * dy + 1e-9)
    is_straight = length < 2 * mean_height or stray < (stop - first) * (_STRAIGHT_TOLERANCE * mean_height) ** 2
    if length < 2 * mean_height:
        # A short core has too little shape to tell its direction.
        field_x, field_y = _heading(answer, x, y) if _is_inside(answer[:, :, 0], x / 2, y / 2) else (dx, dy)
        sign = math.copysign(1.0, field_x * dx + field_y * dy)
        dx, dy = sign * field_x, sign * field_y
    # Most text is level and of one size; a slope within the locator's noise would only make its boxes crooked.
    drift = _LEVEL_TOLERANCE * mean_height / max(length, 1.5 * mean_height)
    dx, dy, growth = (
        dx * (abs(dx) > drift * abs(dy)),
        dy * (abs(dy) > drift * abs(dx)),
        growth * (abs(growth) > 2 * drift),
    )
    trim = (CORE_TRIM + _STEP / 2) * mean_height
    count = 2 if is_straight else min(3 + int(length / mean_height), len(rungs))
    for rung in range(count):
        at = -trim + rung * (length + 2 * trim) / (count - 1)
        near = length / 2
        if not is_straight:
            near = min(max(at, 0.0), length)
            x, y, height, dx, dy, growth = _regress(path, along, first, stop, near, 1.3 * mean_height)
            height, growth = _regress(path, along, first, stop, near, 4 * mean_height)[2], 0.0
        else:
            height = mean_height
        half = max(height + growth * (at - near), 0.5 * mean_height) / (2 * math.hypot(dx, dy) + 1e-9)
        for side in range(2):
            rungs[rung, side, 0] = x + dx * (at - near) - (2 * side - 1) * half * dy
            rungs[rung, side, 1] = y + dy * (at - near) + (2 * side - 1) * half * dx
    (start_x, start_y), (end_x, end_y) = rungs[0, 0], rungs[count - 1, 0]
    if (end_y - start_y if abs(end_y - start_y) > 2 * abs(end_x - start_x) else end_x - start_x) < 0:
        for point in range(count):  # turn the band round: rows start at the left, columns at the top
            rung, side = point // 2, point % 2
            for axis in range(2):
                kept = rungs[rung, side, axis]
                rungs[rung, side, axis] = rungs[count - 1 - rung, 1 - side, axis]
                rungs[count - 1 - rung, 1 - side, axis] = kept
    return count


class _Found(NamedTuple):
    rungs: np.ndarray
    starts: np.ndarray
    chance: np.ndarray


@kernel
def _follow_all(
    answer: np.ndarray, seeds: np.ndarray, taken: np.ndarray, path: _Path, along: np.ndarray, found: _Found
) -> int:
    count, middle = 0, len(along) // 2
    for seed in seeds:
        cell, quarter = seed // 4, seed % 4
        row, column = 2 * (cell // answer.shape[1]) + quarter // 2, 2 * (cell % answer.shape[1]) + quarter % 2
        if taken[row, column] or found.starts[count] + 2 > len(found.rungs):
            continue
        x, y = (column + 0.5) * FINE_STRIDE, (row + 0.5) * FINE_STRIDE
        stop = _follow(answer, taken, x, y, np.int64(1), path, middle)
        if stop == middle:
            continue
        first = min(_follow(answer, taken, x, y, np.int64(-1), path, middle) + 1, middle)
        first, stop = _open_ring(path, first, middle, stop)
        _take_cells(taken, path, first, stop)
        taken[row, column] = True
        start = found.starts[count]
        found.starts[count + 1] = start + _fit_band(answer, path, along, first, stop, found.rungs[start:])
        for index in range(first, stop):
            found.chance[count] += path.chance[index] / (stop - first)
        count += 1
    return count


def follow_cores(look: Look) -> Areas:
    """The bands of one look, in the image's pixels, each with the mean `chance` along its core."""
    answer = look.answer
    rows, columns = answer.shape[:2]
    cores = answer[:, :, CORE : CORE + 4].view(np.uint32).ravel().view(np.uint8)
    seeds = np.flatnonzero(cores > ANSWER_ZERO + math.log(SEED_CHANCE / (1 - SEED_CHANCE)) / ANSWER_STEP)
    seeds = seeds[np.argsort(~cores[seeds], kind="stable")]
    along, *path = np.empty((5, 16 * (rows + columns)))
    found = _Found(np.empty((2 * len(seeds), 2, 2), np.float32), np.zeros(len(seeds) + 1, int), np.zeros(len(seeds)))
    count = _follow_all(answer, seeds, np.zeros((2 * rows, 2 * columns), bool), _Path(*path), along, found)
    rungs = found.rungs[: found.starts[count]] / (look.scale_x, look.scale_y) + (look.left, look.top)
    return Areas(rungs.astype(np.float32), found.starts[: count + 1], {"chance": found.chance[:count]})
