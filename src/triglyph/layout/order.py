"""Group a page's lines into blocks, and put them in reading order. It takes their shapes alone, not their text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from triglyph.layout.blocks import find_blocks
from triglyph.layout.bubbles import bubbles
from triglyph.layout.cuts import ordered
from triglyph.layout.tiles import Axis, PageAxes, axis_of, frame_of, has_square_characters, level_tiles, tile_around
from triglyph.result import Line, Membership


def in_blocks(lines: Sequence[Line], orientation: int | None = None) -> tuple[Line, ...]:
    """The lines in reading order, each with its membership. `orientation` is the page's, if it is known."""
    return tuple(replace(lines[number], membership=it) for number, it in _memberships(lines, orientation))


def reading_order(lines: Sequence[Line]) -> tuple[Line, ...]:
    """The same lines, in reading order."""
    return tuple(lines[number] for number, _ in _memberships(lines, None))


def _memberships(lines: Sequence[Line], orientation: int | None) -> Iterator[tuple[int, Membership]]:
    if len(lines) < 2:
        yield from ((0, Membership(0)) for _ in lines)
        return
    axes = [axis_of(number, line) for number, line in enumerate(lines)]
    page = frame_of(axes, lines)
    tiles, others = level_tiles(axes, page)
    is_vertical_script = _is_vertical_script(axes, lines, page, orientation)
    blocks = find_blocks(tiles, lines, is_vertical_script=is_vertical_script)
    while others:  # text at other angles forms blocks in frames of its own
        frame, candidates = frame_of(others, lines), others
        tiles, others = level_tiles(candidates, frame)
        is_vertical = _is_vertical_script(candidates, lines, frame, orientation)
        for block in find_blocks(tiles, lines, is_vertical_script=is_vertical):
            blocks.append(tile_around([axes[number] for number in block.members], page))
            blocks[-1].runs_on = block.runs_on
    if is_vertical_script:
        blocks = bubbles(blocks)
    for index, (block, row) in enumerate(ordered(blocks, is_vertical_script=is_vertical_script)):
        runs_on = set(block.runs_on)
        yield from ((number, Membership(index, row, number in runs_on)) for number in block.members)


def _is_vertical_script(axes: Sequence[Axis], lines: Sequence[Line], frame: PageAxes, orientation: int | None) -> bool:
    """Whether the lines are columns of upright characters, and not the rows of a page that lies on its side."""
    along = frame.along / 1j ** ((orientation or 0) // 90)
    return abs(along.imag) > abs(along.real) and has_square_characters(
        [lines[axis.number] for axis in axes], sum(abs(axis.run) / axis.height for axis in axes)
    )
