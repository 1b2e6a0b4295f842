"""Follow the cores in the locator's maps, strongest first. Places are in the network's pixels.

Following, unlike labelling connected cells, keeps touching rows apart, steps over gaps and goes round any curve.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from triglyph.runtime.answers import ANSWER_STEP, ANSWER_ZERO, CHANCE, VALUE
from triglyph.runtime.kernel import inner, kernel, squared, with_room
from triglyph.stages.neural.looks import Maps
from triglyph.stages.neural.networks import CORE_STRIDE, LOCATOR_CELL

SEED_CHANCE, FOLLOW_CHANCE = 0.35, 0.25
STEP = 0.2  # in text heights
_PROBES, _PROBE_SPACING = 4, 0.085  # to either side of the path, and in text heights
_MOST_TURN = 6.0  # radians; nearly a full circle
# Cosines of the angle between the path and the map's direction: to go on after a gap, and to be steered by the map.
_RESUMING_AGREEMENT, _STEERING_AGREEMENT = 0.8, 0.7
_RESUMING_HEIGHT_RATIO = 1.6
_SHORTEST_RING, _WIDEST_RING_OPENING = 30, 0.3  # points, and a share of the path's length
_TAKEN_REACH = 0.42  # in text heights; past the core, and short of the next row's

POINT = np.dtype([(name, float) for name in ("x", "y", "height", "chance")])


class Paths(NamedTuple):
    points: np.ndarray  # `POINT`s
    starts: np.ndarray  # (paths + 1,) path i has points[starts[i] : starts[i + 1]]


@inner
def is_inside(maps: Maps, x: float, y: float) -> bool:
    return 0 <= x < LOCATOR_CELL * maps.core.shape[1] and 0 <= y < LOCATOR_CELL * maps.core.shape[0]


@inner
def heading(maps: Maps, x: float, y: float) -> tuple[float, float]:
    """A unit vector along the text, either way."""
    row, column = np.uint32(y / LOCATOR_CELL), np.uint32(x / LOCATOR_CELL)
    sine, cosine = VALUE[maps.sin_double[row, column]], VALUE[maps.cos_double[row, column]] + 1e-9
    half = 0.5 * cosine / math.sqrt(sine * sine + cosine * cosine)
    return math.sqrt(max(0.5 + half, 0.0)), math.copysign(math.sqrt(max(0.5 - half, 0.0)), sine)


@inner
def _height(maps: Maps, x: float, y: float) -> float:
    return np.float64(maps.heights[maps.log_height[np.uint32(y / LOCATOR_CELL), np.uint32(x / LOCATOR_CELL)]])


@inner
def _core_byte(core: np.ndarray, x: int, y: int) -> float:
    return float(core[np.uint64(y >> 1), np.uint64(x >> 1), np.uint64(2 * (y & 1) + (x & 1))])


@inner
def _core_chance(core: np.ndarray, x: float, y: float) -> float:
    """Interpolated."""
    x = min(max(x / CORE_STRIDE - 0.5, 0.0), 2 * core.shape[1] - 1.001)
    y = min(max(y / CORE_STRIDE - 0.5, 0.0), 2 * core.shape[0] - 1.001)
    left, top = int(x), int(y)
    upper, lower = _core_byte(core, left, top), _core_byte(core, left, top + 1)
    upper += (_core_byte(core, left + 1, top) - upper) * (x - left)
    lower += (_core_byte(core, left + 1, top + 1) - lower) * (x - left)
    return CHANCE[np.uint8(upper + (lower - upper) * (y - top))]


@inner
def _centre_on_core(core: np.ndarray, x: float, y: float, dx: float, dy: float, height: float) -> tuple[float, ...]:
    """The middle of the core across a place, and the core's highest chance near that place."""
    spacing, total, moment, peak = max(_PROBE_SPACING * height, 0.5), 1e-6, 0.0, 0.0
    for probe in range(-_PROBES, _PROBES + 1):
        chance = _core_chance(core, x - dy * probe * spacing, y + dx * probe * spacing)
        pull = chance * chance * chance * (1 - squared(probe / (_PROBES + 1)))
        total, moment = total + pull, moment + pull * probe * spacing
        peak = max(peak, chance * (abs(probe) <= _PROBES // 2))
    return x - dy * moment / total, y + dx * moment / total, peak


@inner
def _walk(
    maps: Maps, longest_gap: float, taken: np.ndarray, x: float, y: float, way: Any, path: np.ndarray, index: int
) -> int:
    """Walk from a seed, writing points from `index` on in steps of `way`. Returns the index after the last."""
    dx, dy = heading(maps, x, y)
    dx, dy, gap, turned, height = way * dx, way * dy, 0.0, 0.0, _height(maps, x, y)
    while 0 <= index < len(path) and abs(turned) < _MOST_TURN and is_inside(maps, x, y):
        on_x, on_y, peak = _centre_on_core(maps.core, x, y, dx, dy, height)
        if not is_inside(maps, on_x, on_y) or taken[int(on_y / CORE_STRIDE), int(on_x / CORE_STRIDE)]:
            break
        here, step = _height(maps, on_x, on_y), max(STEP * height, 1.0)
        if peak < FOLLOW_CHANCE:
            gap += step
            if gap > longest_gap * height:
                break
        else:
            map_x, map_y = heading(maps, on_x, on_y)
            agreement, height_ratio = map_x * dx + map_y * dy, max(here / height, height / here)
            if gap and (abs(agreement) < _RESUMING_AGREEMENT or height_ratio > _RESUMING_HEIGHT_RATIO):
                break
            if abs(agreement) > _STEERING_AGREEMENT:
                turn = 0.5 * math.copysign(1.0, agreement) * (dx * map_y - dy * map_x)
                cosine = math.sqrt(1 - turn * turn)  # so small an angle is its own sine
                dx, dy = dx * cosine - dy * turn, dy * cosine + dx * turn
                turned += turn
            x, y, height, gap = on_x, on_y, 0.75 * height + 0.25 * here, 0.0
            point = path[index]
            point.x, point.y, point.height, point.chance = x, y, here, peak
            index += way
        x, y = x + step * dx, y + step * dy
    return index


@inner
def _open_ring(path: np.ndarray, first: int, seed: int, stop: int) -> tuple[int, int]:
    """Cut a path that nearly closes at its weakest point, keeping the seed's side: a seal holds two lines, not one."""
    opening = math.hypot(path[stop - 1].x - path[first].x, path[stop - 1].y - path[first].y)
    length = (stop - first) * max(STEP * path[seed].height, 1.0)
    if stop - first < _SHORTEST_RING or opening > _WIDEST_RING_OPENING * length:
        return first, stop
    cut = first + (stop - first) // 4
    for index in range(cut, stop - (stop - first) // 4):
        if path[index].chance < path[cut].chance:
            cut = index
    return (first, cut) if seed < cut else (cut, stop)


@inner
def _take_disc(taken: np.ndarray, point: np.record) -> None:
    x, y = point.x / CORE_STRIDE - 0.5, point.y / CORE_STRIDE - 0.5
    reach = max(_TAKEN_REACH * point.height / CORE_STRIDE, 1.3)
    for row in range(max(int(y - reach) + 1, 0), min(int(y + reach) + 1, taken.shape[0])):
        half = math.sqrt(max(reach * reach - (row - y) * (row - y), 0.0))
        for column in range(max(int(x - half + 1), 0), min(int(x + half) + 1, taken.shape[1])):
            taken[np.uint64(row), np.uint64(column)] = True


@kernel
def _follow_all(
    maps: Maps, longest_gap: float, seeds: np.ndarray, taken: np.ndarray, path: np.ndarray, found: Paths
) -> int:
    """Returns the number of paths. `path` is scratch, with room to walk both ways from its middle."""
    count, middle, columns = 0, len(path) // 2, maps.core.shape[1]
    for seed in seeds:
        cell, quarter = seed // 4, seed % 4
        row, column = 2 * (cell // columns) + quarter // 2, 2 * (cell % columns) + quarter % 2
        if taken[row, column]:
            continue
        x, y = (column + 0.5) * CORE_STRIDE, (row + 0.5) * CORE_STRIDE
        stop = _walk(maps, longest_gap, taken, x, y, np.int64(1), path, middle)
        if stop == middle:
            continue
        first = min(_walk(maps, longest_gap, taken, x, y, np.int64(-1), path, middle) + 1, middle)
        first, stop = _open_ring(path, first, middle, stop)
        taken[row, column], end = True, found.starts[count]
        for index in range(first, stop):
            _take_disc(taken, path[index])
            if end < len(found.points):
                found.points[end] = path[index]
            end += 1
        count += 1
        found.starts[count] = end
    return count


def follow_cores(maps: Maps, longest_gap: float) -> Paths:
    """A path steps over gaps in its core of up to `longest_gap` text heights."""
    rows, columns = maps.log_height.shape
    cores = maps.core.view(np.uint32).ravel().view(np.uint8)  # four bytes at a time
    seeds = np.flatnonzero(cores > ANSWER_ZERO + math.log(SEED_CHANCE / (1 - SEED_CHANCE)) / ANSWER_STEP)
    seeds = seeds[np.argsort(~cores[seeds], kind="stable")]

    def follow(room: int) -> tuple[int, Paths]:
        found = Paths(np.empty(room, POINT), np.zeros(len(seeds) + 1, int))
        taken, path = np.zeros((2 * rows, 2 * columns), bool), np.empty(16 * (rows + columns), POINT)
        count = _follow_all(maps, float(longest_gap), seeds, taken, path, found)
        return found.starts[count], Paths(found.points[: found.starts[count]], found.starts[: count + 1])

    return with_room(follow, 2 * len(seeds))
