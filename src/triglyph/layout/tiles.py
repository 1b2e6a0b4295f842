"""Lines as level boxes, in a frame where text runs towards +x and its lines follow each other towards +y.

Columns of Japanese, turned or skewed pages and right-to-left scripts differ only in their frame. Points are complex.
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from triglyph.result import Line

_STUBBY = 1.5  # heights; a shorter line, such as a lone character, has no direction to be trusted
_SQUARE_PITCH = 0.65  # heights to a character, at least, in Chinese and Japanese; alphabets take less
_SECTORS = 12  # into which a half turn is divided, to find the commonest direction
_PARALLEL = math.cos(2 * math.radians(25))  # lines within this angle of a direction share its frame


class Axis(NamedTuple):
    """A line's middle, from end to end."""

    number: int  # of the line
    start: complex
    run: complex
    height: float


class PageAxes(NamedTuple):
    along: complex  # of length 1: the way that the lines' polygons run
    is_mirrored: bool = False  # they are read from the other end


class Tile:
    """The box of a line, or of several. `height` is that of a line, and is the unit of every threshold."""

    __slots__ = ("bottom", "height", "is_prose", "left", "members", "right", "runs_on", "slope", "top")

    def __init__(self, left: float, top: float, right: float, bottom: float, height: float, members: list[int]) -> None:
        self.left, self.top, self.right, self.bottom, self.height = left, top, right, bottom, height
        self.members = members  # the numbers of its lines, in order
        self.runs_on: Sequence[int] = ()  # those that continue the one before
        self.slope = 0.0
        self.is_prose = False

    @property
    def length(self) -> float:
        """In heights."""
        return (self.right - self.left) / self.height


def axis_of(number: int, line: Line) -> Axis:
    points = line.polygon.tolist()
    half = len(points) // 2
    first, last, below_last, below_first = (complex(*points[at]) for at in (0, half - 1, half, -1))
    height = max(abs(below_first - first) + abs(below_last - last), 2.0) / 2
    return Axis(number, (first + below_first) / 2, (last + below_last - first - below_first) / 2, height)


def has_square_characters(lines: Iterable[Line], length: float) -> bool:
    """`length` is that of all the lines, in heights."""
    return length > _SQUARE_PITCH * sum(len(line.character_polygons) for line in lines)


def main_direction(axes: Sequence[Axis]) -> complex:
    """The way that most text runs. A line counts by its length in heights, so that a large title does not decide."""
    doubled, weights = [0j] * _SECTORS, [0.0] * _SECTORS  # doubling an angle makes opposite directions alike
    runs = [run / height for _, _, run, height in axes if abs(run) > _STUBBY * height]
    for run in runs:
        sector = round(cmath.phase(run) / math.pi * _SECTORS) % _SECTORS
        doubled[sector] += run * run / abs(run)
        weights[sector] += abs(run)
    if not runs:
        return 1
    best = max(range(_SECTORS), key=lambda at: weights[at - 2] + 1.5 * weights[at - 1] + weights[at])
    mean = doubled[best - 2] + doubled[best - 1] + doubled[best]
    along = cmath.exp(0.5j * cmath.phase(mean))
    return along if (sum(runs) / along).real >= 0 else -along


def frame_of(axes: Sequence[Axis], lines: Sequence[Line]) -> PageAxes:
    along, progress = main_direction(axes), 0j
    for axis in axes:
        if len(corners := lines[axis.number].character_polygons) > 1:
            item = corners.item
            step = complex(item(-1, 0, 0) - item(0, 0, 0), item(-1, 0, 1) - item(0, 0, 1))
            progress += (step / axis.run).real * abs(axis.run) if axis.run else 0
    return PageAxes(along, progress.real < 0)


def level_tiles(axes: Iterable[Axis], frame: PageAxes) -> tuple[list[Tile], list[Axis]]:
    """A tile for each line that lies along the frame, and the other lines."""
    tiles, others, turn = [], [], frame.along.conjugate()
    for axis in axes:
        number, start, run, height = axis
        run *= turn
        if (run * run).real > _PARALLEL * abs(run) ** 2:
            middle, reach = start * turn + run / 2, abs(run.real) / 2
            x, y, slope = middle.real, middle.imag, run.imag / run.real
            if frame.is_mirrored:
                x, slope = -x, -slope
            tiles.append(tile := Tile(x - reach, y - height / 2, x + reach, y + height / 2, height, [number]))
            tile.slope = slope
        elif abs(run) <= _STUBBY * height:
            tiles.append(tile := tile_around([axis], frame))
            tile.height = max(tile.bottom - tile.top, 1.0)
        else:
            others.append(axis)
    return tiles, others


def tile_around(axes: Sequence[Axis], frame: PageAxes) -> Tile:
    """For lines that lie at any angle to the frame."""
    corners = []
    for _, start, run, height in axes:
        across = 0.5j * height * (run / abs(run) if run else 1)
        corners += [(end + side) / frame.along for end in (start, start + run) for side in (across, -across)]
    xs, ys = [-it.real if frame.is_mirrored else it.real for it in corners], [it.imag for it in corners]
    return Tile(min(xs), min(ys), max(xs), max(ys), axes[0].height, [axis.number for axis in axes])


def merged(tiles: Sequence[Tile]) -> Tile:
    if len(tiles) == 1:
        return tiles[0]
    lefts, tops, rights, bottoms, heights = zip(
        *[(t.left, t.top, t.right, t.bottom, t.height) for t in tiles], strict=True
    )
    members = [member for tile in tiles for member in tile.members]
    whole = Tile(min(lefts), min(tops), max(rights), max(bottoms), sorted(heights)[len(tiles) // 2], members)
    whole.runs_on = [member for tile in tiles for member in tile.runs_on]
    return whole
