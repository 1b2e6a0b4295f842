"""Which tiles are next to each other."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from triglyph.layout.tiles import Tile

# In heights.
_FARTHEST_BELOW = 1.7  # the gap of double spacing
_SAME_DISTANCE = 0.5
_TRIM = 0.25  # off each end of a line, since margins overlap
_LEVEL = 0.35  # between the middles of lines on one row
_SIMILAR_HEIGHT = 1.7  # as a ratio


class Neighbours:
    """`above` and `below` list the nearest row's tiles that overlap a tile. `before` and `after` are on its own row."""

    def __init__(self, tiles: Sequence[Tile]) -> None:
        self.above: dict[Tile, list[Tile]] = {}
        self.below: dict[Tile, list[Tile]] = {}
        self.before: dict[Tile, Tile] = {}
        self.after: dict[Tile, Tile] = {}
        downwards = sorted(tiles, key=lambda tile: tile.top + tile.bottom)
        pairs = _in_sight((tile, tile.left, tile.right, _TRIM * tile.height) for tile in downwards)
        gaps = [(gap_below(upper, lower), upper, lower) for upper, lower in pairs]
        nearest_above: dict[Tile, float] = {}
        nearest_below: dict[Tile, float] = {}
        for gap, upper, lower in sorted(gaps, key=lambda it: it[0]):
            height = min(upper.height, lower.height)
            if gap < _FARTHEST_BELOW * height:
                if gap - nearest_above.setdefault(lower, gap) < _SAME_DISTANCE * height:
                    self.above.setdefault(lower, []).append(upper)
                if gap - nearest_below.setdefault(upper, gap) < _SAME_DISTANCE * height:
                    self.below.setdefault(upper, []).append(lower)
        across = sorted(tiles, key=lambda tile: tile.left + tile.right)
        for first, second in _in_sight((tile, tile.top, tile.bottom, _TRIM * tile.height) for tile in across):
            if first not in self.after and second not in self.before and _are_level(first, second):
                self.after[first], self.before[second] = second, first


def gap_below(upper: Tile, lower: Tile) -> float:
    """In pixels, halfway along the stretch that they share: lines on a photographed page are not quite parallel."""
    twice_x = max(upper.left, lower.left) + min(upper.right, lower.right)
    rise = lower.slope * (twice_x - lower.left - lower.right) - upper.slope * (twice_x - upper.left - upper.right)
    return lower.top - upper.bottom + rise / 2


def _are_level(first: Tile, second: Tile) -> bool:
    small, large = (first, second) if first.height < second.height else (second, first)
    offset = abs(first.top + first.bottom - second.top - second.bottom) / 2
    is_alike = large.height < _SIMILAR_HEIGHT * small.height or small.right - small.left < large.height  # or a bullet
    return is_alike and offset < _LEVEL * large.height


def _in_sight(extents: Iterable[tuple[Tile, float, float, float]]) -> Iterator[tuple[Tile, Tile]]:
    """Each earlier tile that a later one faces with nothing between. An extent is a tile, its ends, and their trim."""
    edges: list[float] = [-math.inf]  # a skyline: from each edge to the next, the last tile that lay there
    owners: list[Tile | None] = [None]
    for tile, low, high, trim in extents:
        trim = min(trim, (high - low) / 4)
        low, high = low + trim, high - trim + 1e-3
        first, stop = bisect_right(edges, low), bisect_left(edges, high)
        hidden = owners[first - 1 : stop]
        for owner in dict.fromkeys(hidden):
            if owner:
                yield owner, tile
        edges[first:stop], owners[first:stop] = (low, high), (tile, hidden[-1])
