"""Divide tiles at the gaps that run right across them."""

import math
from collections.abc import Callable
from itertools import count

from triglyph.layout.tiles import Tile

Group = list[Tile]
Gap = tuple[float, float]
Extent = Callable[[Tile], tuple[float, float]]

# In heights. The margins of close lines overlap; their ink does not.
_END_INSET, SIDE_INSET = 0.15, 0.3


def across(tile: Tile) -> Gap:
    inset = min(_END_INSET * tile.height, (tile.right - tile.left) / 2)
    return tile.left + inset, tile.right - inset


def down(tile: Tile) -> Gap:
    inset = min(SIDE_INSET * tile.height, (tile.bottom - tile.top) / 2)
    return tile.top + inset, tile.bottom - inset


def first_line(tile: Tile) -> Gap:
    return tile.top + SIDE_INSET * tile.height, tile.top + (1 - SIDE_INSET) * tile.height


def split(tiles: Group, extent: Extent) -> tuple[list[Group], list[Gap]]:
    """The groups along one axis, and the gaps between them."""
    groups: list[Group] = []
    gaps, reach = [], -math.inf
    for (low, high), _, tile in sorted(zip(map(extent, tiles), count(), tiles)):
        if low > reach or not groups:
            groups.append([])
            gaps.append((reach, low))
        groups[-1].append(tile)
        if high > reach:
            reach = high
    return groups, gaps[1:]
