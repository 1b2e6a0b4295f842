"""Fit a band to each path along a core: a straight one where that will do, or else a smooth curve."""

import math
from typing import NamedTuple

import numpy as np

from triglyph.runtime.kernel import inner, kernel, squared, with_room
from triglyph.stages.neural.areas import CoreBands
from triglyph.stages.neural.cores import STEP, Paths, heading, is_inside
from triglyph.stages.neural.looks import Look, Maps
from triglyph.stages.neural.networks import CORE_TRIM

# In text heights.
_STRAIGHT_TOLERANCE = 0.09  # root mean square distance from a straight line
_LEVEL_TOLERANCE = 0.12  # from one end to the other
_SHORT = 2.0  # a shorter core has too little shape to tell its direction
_COURSE_REACH, _HEIGHT_REACH = 1.3, 4.0  # over which a curve's course and its height are smoothed


class _Trend(NamedTuple):
    """A place on a path, the text's height there, and how fast each changes along the path."""

    x: float
    y: float
    height: float
    dx: float
    dy: float
    growth: float


@inner
def _measure_along(path: np.ndarray, along: np.ndarray) -> float:
    """Write how far along the path each point lies, and return its length."""
    along[0] = 0
    for index in range(1, len(path)):
        before, point = path[index - 1], path[index]
        along[index] = along[index - 1] + math.hypot(point.x - before.x, point.y - before.y)
    return along[len(path) - 1]


@inner
def _regress(path: np.ndarray, along: np.ndarray, at: float, reach: float) -> _Trend:
    """From a line fitted to the points within `reach` of the place `at`."""
    total = u = uu = x = xu = y = yu = height = height_u = 0.0
    for index in range(len(path)):
        point, offset = path[index], along[index] - at
        if abs(offset) < reach:
            weight = point.chance * (1 - squared(offset / reach))
            total, u, uu = total + weight, u + weight * offset, uu + weight * offset * offset
            x, xu = x + weight * point.x, xu + weight * point.x * offset
            y, yu = y + weight * point.y, yu + weight * point.y * offset
            height, height_u = height + weight * point.height, height_u + weight * point.height * offset
    total += 1e-9
    u, variation = u / total, uu - u * u / total + 1e-6
    dx, dy = (xu - x * u) / variation, (yu - y * u) / variation
    # Letters differ in height, so only a long run of them is trusted to show perspective.
    growth = (height_u - height * u) / (variation + 1.5 * height * height / total)
    return _Trend(x / total - dx * u, y / total - dy * u, height / total - growth * u, dx, dy, growth)


@inner
def _is_straight(path: np.ndarray, line: _Trend) -> bool:
    stray = 0.0
    for index in range(len(path)):
        stray += squared((path[index].y - line.y) * line.dx - (path[index].x - line.x) * line.dy)
    return stray / (squared(line.dx) + squared(line.dy) + 1e-9) < len(path) * squared(_STRAIGHT_TOLERANCE * line.height)


@inner
def _as_the_map_heads(maps: Maps, line: _Trend) -> _Trend:
    if not is_inside(maps, line.x, line.y):
        return line
    dx, dy = heading(maps, line.x, line.y)
    sign = math.copysign(1.0, dx * line.dx + dy * line.dy)
    return _Trend(line.x, line.y, line.height, sign * dx, sign * dy, line.growth)


@inner
def _levelled(line: _Trend, length: float) -> _Trend:
    """Most text is level and of one size; a slope within the locator's noise would only make its boxes crooked."""
    drift = _LEVEL_TOLERANCE * line.height / max(length, 1.5 * line.height)
    dx, dy = line.dx * (abs(line.dx) > drift * abs(line.dy)), line.dy * (abs(line.dy) > drift * abs(line.dx))
    return _Trend(line.x, line.y, line.height, dx, dy, line.growth * (abs(line.growth) > 2 * drift))


@inner
def _place_rung(rung: np.ndarray, trend: _Trend, beyond: float, height: float) -> None:
    """Across the trend, `beyond` its place."""
    half = height / (2 * math.hypot(trend.dx, trend.dy) + 1e-9)
    for side in range(2):
        rung[side, 0] = trend.x + trend.dx * beyond - (2 * side - 1) * half * trend.dy
        rung[side, 1] = trend.y + trend.dy * beyond + (2 * side - 1) * half * trend.dx


@inner
def _fit_straight(line: _Trend, overhang: float, rungs: np.ndarray) -> None:
    for end in range(2):
        beyond = (2 * end - 1) * overhang
        _place_rung(rungs[end], line, beyond, max(line.height + line.growth * beyond, 0.5 * line.height))


@inner
def _fit_curve(path: np.ndarray, along: np.ndarray, height: float, trim: float, rungs: np.ndarray) -> None:
    length = along[len(path) - 1]
    for rung in range(len(rungs)):
        at = -trim + rung * (length + 2 * trim) / (len(rungs) - 1)
        near = min(max(at, 0.0), length)
        here = max(_regress(path, along, near, _HEIGHT_REACH * height).height, 0.5 * height)
        _place_rung(rungs[rung], _regress(path, along, near, _COURSE_REACH * height), at - near, here)


@inner
def _turn_forwards(rungs: np.ndarray) -> None:
    """Rows start at the left, and columns at the top."""
    last = len(rungs) - 1
    run, rise = rungs[last, 0, 0] - rungs[0, 0, 0], rungs[last, 0, 1] - rungs[0, 0, 1]
    if (rise if abs(rise) > 2 * abs(run) else run) < 0:
        for point in range(len(rungs)):
            rung, side = point // 2, point % 2
            for axis in range(2):
                kept = rungs[rung, side, axis]
                rungs[rung, side, axis] = rungs[last - rung, 1 - side, axis]
                rungs[last - rung, 1 - side, axis] = kept


@kernel
def _fit_all(maps: Maps, paths: Paths, along: np.ndarray, rungs: np.ndarray, starts: np.ndarray) -> None:
    for index in range(len(starts) - 1):
        path = paths.points[paths.starts[index] : paths.starts[index + 1]]
        length = _measure_along(path, along)
        line = _regress(path, along, length / 2, 1e9)
        is_short, trim = length < _SHORT * line.height, (CORE_TRIM + STEP / 2) * line.height
        is_straight = is_short or _is_straight(path, line)
        starts[index + 1] = starts[index] + (2 if is_straight else 3 + int(length / max(line.height, 1.0)))
        if starts[index + 1] > len(rungs):
            continue
        band = rungs[starts[index] : starts[index + 1]]
        if is_straight:
            line = _levelled(_as_the_map_heads(maps, line) if is_short else line, length)
            _fit_straight(line, length / 2 + trim, band)
        else:
            _fit_curve(path, along, line.height, trim, band)
        _turn_forwards(band)


def fit_bands(paths: Paths, look: Look) -> CoreBands:
    """The bands of a look's paths, in the image's pixels."""
    starts = np.zeros_like(paths.starts)

    def fit(room: int) -> tuple[int, np.ndarray]:
        rungs = np.empty((room, 2, 2), np.float32)
        _fit_all(look.maps, paths, np.empty(len(paths.points)), rungs, starts)
        return starts[-1], rungs[: starts[-1]]

    rungs = with_room(fit, 2 * len(paths.points)) / look.scale + look.corner
    chance = np.add.reduceat(paths.points["chance"], paths.starts[:-1]) / np.diff(paths.starts)
    return CoreBands(rungs.astype(np.float32), starts, chance)
