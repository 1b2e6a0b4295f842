"""Divide a stack of prose where a line stops short or is indented."""

from collections.abc import Sequence
from itertools import pairwise

from triglyph.layout.tiles import Tile
from triglyph.result import Line

_MARGIN_LINES = 3  # before and after a line, that show where the margin is: it moves round a picture
# In heights.
_FLUSH = 0.5  # ends that differ by less are aligned
_RAG = 1.5  # that a wrapped line may leave, beyond the room for the next word
_LONGEST_WORD = 5.0  # a longer one is a run of Chinese or an address, which may be broken anywhere


def wraps(stack: Sequence[Tile], lines: Sequence[Line]) -> list[bool]:
    """For each line but the last: did it end because the next word would not fit?"""
    rights, answers = [tile.right for tile in stack], []
    for at, (tile, following) in enumerate(pairwise(stack)):
        around = rights[max(at - _MARGIN_LINES, 0) : at + _MARGIN_LINES + 1]
        room = (max(around) - tile.right) / tile.height - _RAG
        answers.append(
            room < 0
            or (room < _LONGEST_WORD and room * tile.height < _first_word_length(lines[following.members[0]]))
            or sum(abs(right - tile.right) < _FLUSH * tile.height for right in around) > 2
        )
    return answers


def _first_word_length(line: Line) -> float:
    if not line.word_polygons:
        return 0.0
    return float(abs(complex(*(line.word_polygons[0][len(line.word_polygons[0]) // 2 - 1] - line.word_polygons[0][0]))))


def paragraphs(stack: list[Tile], lines: Sequence[Line]) -> list[list[Tile]]:
    if _is_centred(stack):
        return [stack]
    parts = [stack[:1]]
    for at, is_wrapped in enumerate(wraps(stack, lines), 1):
        if not is_wrapped or _is_set_off(stack, at, len(parts[-1])):
            parts.append([])
        parts[-1].append(stack[at])
    return parts


def _is_centred(stack: Sequence[Tile]) -> bool:
    votes = 0
    for upper, lower in pairwise(stack):
        left, right, flush = lower.left - upper.left, lower.right - upper.right, _FLUSH * upper.height
        if max(abs(left), abs(right)) > flush:
            votes += 1 if abs(left + right) < flush else -1
    return votes > 0


def _is_set_off(stack: Sequence[Tile], at: int, lines_so_far: int) -> bool:
    """Whether a line opens a paragraph by its indent, or an item of a list by hanging out."""
    previous, tile, flush = stack[at - 1], stack[at], _FLUSH * stack[at].height
    if lines_so_far < 2 or abs(tile.left - previous.left) < flush:
        return False
    if previous.right < min(tile.right, stack[at - 2].right) - flush:
        return True
    # After a full line, the margin must come back: beside a picture or a large initial it does not.
    return at + 1 < len(stack) and abs(stack[at + 1].left - previous.left) < flush
