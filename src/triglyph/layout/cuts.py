"""Put blocks in reading order, by cutting the page along its gaps: the XY cut.

A gap that runs down the page is a gutter, whose sides are read one after the other, unless rows run across it.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import count, pairwise, takewhile

from triglyph.layout.gaps import SIDE_INSET, Gap, Group, across, down, first_line, split
from triglyph.layout.tiles import Tile

# In heights.
_LEVEL = 0.3  # between the first lines of cells in one row
_MARGINAL_GAP = 0.8  # sets a running head or foot apart from the columns
_PAGE_NUMBER = 2.0  # its length, at most
# Shares and counts.
_TABLE_SHARE = 0.6  # of the blocks beside a gap start level with one across it, in a table
_LABEL_SHARE = 0.75  # of the short blocks beside prose start level with its paragraphs, in a table
_FEWEST_ROWS = 3  # that show a table whose cells are all prose
_FEWEST_LISTED = 5  # lines that make a column, though they are not prose
_SHRINKS = (0.1, 0.2, 0.3, 0.4)  # shares taken off each side of blocks that interlock, until a gap opens


def _joined(groups: Sequence[Group]) -> Group:
    return [tile for group in groups for tile in group]


def _has_prose(tiles: Group) -> bool:
    return any(tile.is_prose for tile in tiles)


def _level_starts(left: Group, right: Group) -> int:
    """How many blocks on the left start level with one on the right."""
    middles = sorted(tile.top + tile.height / 2 for tile in right)
    level = 0
    for tile in left:
        middle, reach = tile.top + tile.height / 2, _LEVEL * tile.height
        level += bisect_left(middles, middle - reach) < bisect_left(middles, middle + reach)
    return level


def _is_gutter(left: Group, right: Group) -> bool:
    """Between these neighbouring columns."""
    if not _has_prose(left + right):
        lines = min(sum(len(tile.members) for tile in side) for side in (left, right))
        return lines >= _FEWEST_LISTED and _level_starts(left, right) < (1 - _TABLE_SHARE) * min(len(left), len(right))
    by_prose = {tile for tier in split(left + right, down)[0] if _has_prose(tier) for tile in tier}
    left, right = ([tile for tile in side if tile in by_prose] for side in (left, right))
    level = _level_starts(left, right)
    if _has_prose(left) and _has_prose(right):
        return level < max(_FEWEST_ROWS, _TABLE_SHARE * max(len(left), len(right)))
    labels = right if _has_prose(left) else left  # such as side headings, or prices, unless they are a sidebar
    is_listing = any(len(tile.members) >= _FEWEST_LISTED for tile in labels)
    return not labels or is_listing or level < _LABEL_SHARE * len(labels)


def _columns(tiles: Group) -> list[Group]:
    """The groups between gutters."""
    groups, _ = split(tiles, across)
    columns = [list(groups[0])]
    for left, right in pairwise(groups):
        if _is_gutter(left, right):
            columns.append([])
        columns[-1] += right
    return columns


def _narrowed(gaps: list[Gap], tiles: Group) -> list[Gap]:
    """What these tiles leave open of the gaps. Of a gap that one divides, the wider part remains."""
    remaining = []
    for low, high in gaps:
        for tile in tiles:
            if tile.right > low and tile.left < high:
                left, right = across(tile)
                low, high = (max(low, right), high) if left - low < high - right else (low, min(high, left))
        if low < high:
            remaining.append((low, high))
    return remaining


def _possible_gutters(tier: Group) -> list[Gap]:
    if len(tier) == 1:
        return []
    groups, gaps = split(tier, across)
    if not _has_prose(tier):
        return gaps if len(groups) < len(tier) else []
    return [gap for gap, sides in zip(gaps, pairwise(groups), strict=True) if any(map(_has_prose, sides))]


def _is_marginal(tier: Group, gap: Gap) -> bool:
    """Whether a page's first or last tier is its running head or foot."""
    is_apart = gap[1] - gap[0] > (_MARGINAL_GAP + 2 * SIDE_INSET) * min(tile.height for tile in tier)
    return not _has_prose(tier) and (is_apart or sum(tile.length for tile in tier) < _PAGE_NUMBER)


def _rows_across(tiers: list[Group], gap: Gap) -> int:
    """How many of the first tiers belong to a table as wide as the page, which happens to have a gap at the gutter."""
    rows = []
    for number, tier in enumerate(takewhile(lambda it: not _has_prose(it), tiers), 1):
        left, right = [it for it in tier if it.left < gap[0]], [it for it in tier if it.left >= gap[0]]
        if len(tier) > 2 and _level_starts(right, left) > _TABLE_SHARE * len(right):
            rows.append(number)
    return rows[-1] if len(rows) >= max(2, _TABLE_SHARE * max(rows, default=0)) else 0


def _sections(tiers: list[Group], spacings: list[Gap]) -> Iterator[tuple[Group, bool]]:
    """Tiers that share a gutter become their columns. Each part comes with whether it is a tier that has none."""
    done = seed = 0
    while seed < len(tiers):
        if not (gaps := _possible_gutters(tiers[seed])):
            seed += 1
            continue
        first, stop = seed, seed + 1
        while stop < len(tiers) and (narrowed := _narrowed(gaps, tiers[stop])):
            gaps, stop = narrowed, stop + 1
        while first > done and (narrowed := _narrowed(gaps, tiers[first - 1])):
            gaps, first = narrowed, first - 1
        if first == 0 < seed and _is_marginal(tiers[0], spacings[0]):
            first += 1
        if stop == len(tiers) > seed + 1 and _is_marginal(tiers[-1], spacings[-1]):
            stop -= 1
        first += _rows_across(tiers[first:seed], gaps[0])
        stop -= _rows_across(tiers[stop - 1 : seed : -1], gaps[0])
        if len(columns := _columns(_joined(tiers[first:stop]))) > 1:
            yield from ((tier, True) for tier in tiers[done:first])
            yield from ((column, False) for column in columns)
        else:
            yield from ((tier, True) for tier in tiers[done:stop])
        done = seed = stop
    yield from ((tier, True) for tier in tiers[done:])


def _disentangled(tiles: Group) -> list[Group]:
    """For blocks with no gap between them, such as columns that flow round a quotation."""
    for share in _SHRINKS:

        def shrunk(low: float, high: float, share: float = share) -> Gap:
            return low + share * (high - low), high - share * (high - low)

        for extent in (lambda it: shrunk(it.left, it.right), lambda it: shrunk(it.top, it.bottom)):
            if len(groups := split(tiles, extent)[0]) > 1:
                return groups
    return [[tile] for tile in sorted(tiles, key=lambda it: (it.top, it.left))]


def _vertical_script_parts(tiles: Group) -> list[Group]:
    """Comics and vertical print run in strips down the page, which in their frame lie across."""
    for extent in (across, down):
        if len(groups := split(tiles, extent)[0]) > 1:
            return groups
    return _disentangled(tiles)


def ordered(blocks: Group, *, is_vertical_script: bool) -> Iterator[tuple[Tile, int | None]]:
    """Each block, with the number of its row if it is a cell."""
    rows = count()
    pending: list[tuple[Group, bool, int | None]] = [(blocks, False, None)]
    while pending:
        tiles, is_tier, row = pending.pop()
        if len(tiles) == 1:
            yield tiles[0], row
        elif is_vertical_script:
            pending += [(part, False, None) for part in _vertical_script_parts(tiles)[::-1]]
        elif not is_tier:
            pending += [(part, is_tier, row) for part, is_tier in _sections(*split(tiles, down))][::-1]
        elif len(cells := split(tiles, across)[0]) == 1:
            pending += [(part, False, row) for part in _disentangled(tiles)[::-1]]
        elif len(cells) < len(tiles) and len(parts := split(tiles, first_line)[0]) > 1:
            pending += [(part, True, row) for part in parts[::-1]]  # a tall cell lies beside several rows
        else:
            row = next(rows) if row is None else row
            pending += [(cell, False, row) for cell in cells[::-1]]
