"""Group level lines into blocks: join the pieces of a line, stack the lines, and divide each stack."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from triglyph.layout.neighbours import Neighbours, gap_below
from triglyph.layout.paragraphs import paragraphs, wraps
from triglyph.layout.tiles import Tile, has_square_characters, merged
from triglyph.result import Line

# In heights.
_WIDEST_SPACE = 2.0  # in a justified line, or after a list's marker
_LONE_SPACE = 0.8  # between pieces that have no line above or below to tell a space from a gutter
_MARKER_SPACE = 1.0
_LONGEST_MARKER = 2.0  # a bullet, or an item's number
_LONGEST_CELL = 7.0  # and the narrowest column of prose
_NARROWEST_PAIR = 11.0  # two lines are less evidence of prose than three
_LONGEST_BUBBLE = 14.0
_SINGLE_SPACING = 0.8  # the gap between lines
_DOUBLE_SPACED_LENGTH = 18.0  # shorter lines so far apart are a table's or a menu's
_EXTRA_SPACING = 0.35  # more than its stack's usual pitch: a new block
_RUBY_GAP = 0.3
# Ratios and shares.
_SIMILAR_HEIGHT = 1.5
_RUBY_HEIGHT = 0.7  # of the line that it annotates
_LEAST_OVERLAP = 0.4  # of the shorter line
_FEWEST_WORDS = 2.0  # to a line of prose; a column of codes or names has fewer
_WRAPPED_SHARE = 0.5  # of the lines of prose, and more
_LABELLING_SHARE = 0.75  # of a stack's lines have a cell beside them: they are the labels of a table's rows


def find_blocks(tiles: list[Tile], lines: Sequence[Line], *, is_vertical_script: bool) -> list[Tile]:
    """A tile for each block, in no order."""
    if len(tiles) < 2:
        return tiles
    near = Neighbours(tiles)
    ruby = _ruby(tiles, near) if is_vertical_script else {}
    if ruby:
        near = Neighbours(tiles := [tile for tile in tiles if tile not in ruby])
    if len(whole := _join_pieces(tiles, near)) < len(tiles):
        near = Neighbours(tiles := whole)
    stacks = [part for stack in _stacks(tiles, near) for part in _evenly_spaced(stack)]
    for stack in stacks:
        if _is_prose(stack, near, lines, _LONGEST_BUBBLE if is_vertical_script else _LONGEST_CELL):
            for tile in stack:
                tile.is_prose = True
    blocks = []
    for stack in stacks:
        if stack[0].is_prose:
            blocks += [_block(part, is_wrapped=True) for part in paragraphs(stack, lines)]
        elif is_vertical_script:
            blocks.append(_block(stack, is_wrapped=True))
        else:
            blocks += [_block(part, is_wrapped=False) for part in _cells(stack, near)]
    if ruby:  # it follows its block, so that the sentence stays whole
        block_of = {member: block for block in blocks for member in block.members}
        for tile in sorted(ruby, key=lambda it: (ruby[it].top, it.left)):
            block_of[ruby[tile].members[0]].members += tile.members
    return blocks


def _block(tiles: Sequence[Tile], *, is_wrapped: bool) -> Tile:
    block = merged(tiles)
    block.is_prose = tiles[0].is_prose
    if is_wrapped:
        block.runs_on = block.members[1:]
    return block


def _ruby(tiles: Sequence[Tile], near: Neighbours) -> dict[Tile, Tile]:
    """Furigana, and the line that each annotates."""
    bases = {
        tile: base
        for tile in tiles
        for base in near.below.get(tile, ())
        if tile.height < _RUBY_HEIGHT * base.height and gap_below(tile, base) < _RUBY_GAP * base.height
    }
    return {tile: base for tile, base in bases.items() if base not in bases}


def _chains(tiles: Sequence[Tile], following: dict[Tile, Tile]) -> Iterator[list[Tile]]:
    followers = set(following.values())
    for tile in tiles:
        if tile not in followers:
            chain = [tile]
            while chain[-1] in following:
                chain.append(following[chain[-1]])
            yield chain


def _join_pieces(tiles: list[Tile], near: Neighbours) -> list[Tile]:
    following = {first: second for first, second in near.after.items() if _is_one_line(first, second, near)}
    return [_block(chain, is_wrapped=True) for chain in _chains(tiles, following)] if following else tiles


def _is_one_line(first: Tile, second: Tile, near: Neighbours) -> bool:
    """A gutter, or the gap between cells, goes on in the next row. A space does not."""
    gap = (second.left - first.right) / max(first.height, second.height)
    if gap > _WIDEST_SPACE:
        return False
    if first.length < _LONGEST_MARKER and second.length > _LONGEST_CELL:
        earlier = near.before.get(first)  # with one, this may be the last cell of that one's row
        if not earlier or (gap < _MARKER_SPACE and first.left - earlier.right > second.left - first.right):
            return True
    is_bridged = False
    for side in (near.above, near.below):
        own, others = side.get(first, ()), side.get(second, ())
        if any(tile in others for tile in own):
            is_bridged = True
        elif own and others:
            return False
    return is_bridged or gap < _LONE_SPACE


def _stacks(tiles: Sequence[Tile], near: Neighbours) -> Iterator[list[Tile]]:
    """Lines that lie one under another. A line above two columns belongs to neither."""
    following = {}
    for upper, (lower, *others) in near.below.items():
        if not others and near.above.get(lower) == [upper] and _can_follow(upper, lower):
            following[upper] = lower
    return _chains(tiles, following)


def _can_follow(upper: Tile, lower: Tile) -> bool:
    low, high = sorted((upper.height, lower.height))
    overlap = min(upper.right, lower.right) - max(upper.left, lower.left)
    return (
        high < _SIMILAR_HEIGHT * low
        and overlap > _LEAST_OVERLAP * min(upper.right - upper.left, lower.right - lower.left)
        and (upper.length > _DOUBLE_SPACED_LENGTH or gap_below(upper, lower) < _SINGLE_SPACING * high)
    )


def _divided(stack: list[Tile], opens_part: Callable[[int], bool]) -> list[list[Tile]]:
    return [stack[a:b] for a, b in pairwise([0, *filter(opens_part, range(1, len(stack))), len(stack)])]


def _evenly_spaced(stack: list[Tile]) -> list[list[Tile]]:
    if len(stack) < 3:
        return [stack]
    pitches = [gap_below(upper, lower) + (upper.height + lower.height) / 2 for upper, lower in pairwise(stack)]
    usual = sorted(pitches)[len(pitches) // 4]
    return _divided(stack, lambda at: pitches[at - 1] > usual + _EXTRA_SPACING * stack[at].height)


def _is_prose(stack: Sequence[Tile], near: Neighbours, lines: Sequence[Line], narrowest: float) -> bool:
    if len(stack) < 2:
        return False
    lengths = sorted(tile.length for tile in stack[:-1])
    if median(lengths) < (narrowest if len(stack) > 2 else max(narrowest, _NARROWEST_PAIR)):
        return False
    own = [lines[member] for tile in stack[:-1] for member in tile.members]
    is_wordy = sum(len(line.word_polygons) for line in own) > _FEWEST_WORDS * len(lengths)
    if not is_wordy and not has_square_characters(own, sum(lengths)):
        return False
    for side in (near.before, near.after):
        cells = sum(side[tile].length < _LONGEST_CELL for tile in stack if tile in side)
        if cells >= _LABELLING_SHARE * len(stack):
            return False
    return sum(wraps(stack, lines)) > _WRAPPED_SHARE * (len(stack) - 1)


def _cells(stack: list[Tile], near: Neighbours) -> list[list[Tile]]:
    """A line with another beside it opens a cell. With none, as on a sign or in an address, the stack stays whole."""

    def is_in_row(at: int) -> bool:
        mates = near.before.get(stack[at]), near.after.get(stack[at])
        return any(mate and not mate.is_prose for mate in mates)

    if len(stack) == 1:
        return [stack]
    in_row = list(map(is_in_row, range(len(stack))))
    if sum(in_row) < 2 and not in_row[0]:
        return [stack]
    # A cell's second line follows a longer one; the heading of further rows need not.
    return _divided(stack, lambda at: in_row[at] or (in_row[at - 1] and stack[at].length > stack[at - 1].length))
