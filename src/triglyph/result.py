"""What a detection returns.

Coordinates are x, y in pixels of the image as displayed, from its top left corner: pixel (0, 0) spans 0 to 1.
A polygon is a band of 2k points, clockwise: k along the top of the text from left to right (for a column, down its
right side), then k back along the other side, so that point i faces point 2k - 1 - i.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

Box = tuple[float, float, float, float]

_HYPHENATED = re.compile(r"\W*[^\W\d_]{2,}[-‐\u00ad]")  # a word of letters alone: an address or a key keeps its hyphen


@dataclass(frozen=True, eq=False)
class Shape:
    polygon: np.ndarray  # (2k, 2) float32

    @property
    def box(self) -> Box:
        """Left, top, right, bottom."""
        (left, top), (right, bottom) = self.polygon.min(axis=0).tolist(), self.polygon.max(axis=0).tolist()
        return left, top, right, bottom


@dataclass(frozen=True, eq=False)
class Character(Shape):
    """A rectangle around one character's ink, turned with its line. Joined-up letters may share one."""


@dataclass(frozen=True, eq=False)
class Word(Shape):
    characters: tuple[Character, ...]
    text: str | None = None  # None until its line is read


class Membership(NamedTuple):
    """What a line is part of. Lines carry this, so a result that is made from some of them still has its blocks."""

    block: int
    row: int | None = None  # of a table, numbered through the page
    runs_on: bool = False  # from the line before, with no break meant


@dataclass(frozen=True, eq=False)
class Line(Shape):
    """A band of the line's full height with a small margin. Words and characters run the way that its top does."""

    score: float
    character_polygons: np.ndarray = field(repr=False)  # (characters, 4, 2)
    word_polygons: tuple[np.ndarray, ...] = field(repr=False)
    word_starts: tuple[int, ...] = field(repr=False)  # each word's first character
    text: str | None = None  # None until read, and when it could not be
    confidence: float | None = None  # None until a recogniser has tried
    word_texts: tuple[str, ...] = field(default=(), repr=False)  # one for each word of a line that was read
    membership: Membership | None = field(default=None, repr=False)  # with none, the line is a block by itself
    is_column: bool | None = field(default=None, repr=False)  # of upright CJK characters; None unless the reader knows

    @cached_property
    def characters(self) -> tuple[Character, ...]:
        return tuple(map(Character, self.character_polygons))

    @cached_property
    def words(self) -> tuple[Word, ...]:
        spans = pairwise([*self.word_starts, len(self.characters)])
        words = zip(self.word_polygons, spans, self.word_texts or [None] * len(self.word_starts), strict=True)
        return tuple(Word(polygon, self.characters[a:b], text) for polygon, (a, b), text in words)


@dataclass(frozen=True, eq=False)
class Block(Shape):
    """A paragraph, a heading, a table's cell or a speech bubble. Its polygon is a rectangle, turned with its lines."""

    lines: tuple[Line, ...] = field(repr=False)
    row: int | None = None  # the cells of a table's row share this number

    @property
    def text(self) -> str:
        """Wrapped lines are joined, and words that were hyphenated there. Unread lines are left out."""
        pieces: list[str] = []
        for line in self.lines:
            if not line.text:
                continue
            if pieces:
                runs_on = line.membership and line.membership.runs_on
                pieces[-1] = _leading_into(pieces[-1], line.text) if runs_on else pieces[-1] + "\n"
            pieces.append(line.text)
        return "".join(pieces)


def is_unspaced(character: str) -> bool:
    """Whether it is Chinese or Japanese, which have no spaces. Korean is as wide, but has them."""
    return unicodedata.east_asian_width(character) in "WF" and not "가" <= character <= "힣"


def _leading_into(text: str, following: str) -> str:
    if _HYPHENATED.fullmatch(text.rpartition(" ")[2]) and following[0].islower():
        return text[:-1]
    ends_in_dash = text[-1] in "-‐–—" and text[-2:-1].strip()
    return text if ends_in_dash or is_unspaced(text[-1]) or is_unspaced(following[0]) else text + " "


def _rectangle_around(lines: Sequence[Line]) -> np.ndarray:
    if len(lines) == 1 and len(lines[0].polygon) == 4:
        return lines[0].polygon
    outlines = [line.polygon @ np.array([1, 1j]) for line in lines]
    runs = [points[len(points) // 2 - 1] + points[len(points) // 2] - points[0] - points[-1] for points in outlines]
    along = np.exp(1j * np.angle(sum(run * abs(run) for run in runs)))  # long lines know their direction best
    level = np.concatenate(outlines) / along
    left, top, right, bottom = level.real.min(), level.imag.min(), level.real.max(), level.imag.max()
    corners = np.array([left + 1j * top, right + 1j * top, right + 1j * bottom, left + 1j * bottom]) * along
    return np.column_stack([corners.real, corners.imag]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Result:
    lines: tuple[Line, ...]  # in reading order
    mask: np.ndarray = field(repr=False)  # (height, width) bool, true on strokes
    page: int = 1  # of a document or an animation, from 1
    image: np.ndarray | None = field(default=None, repr=False)  # the RGB pixels searched; None in a loaded result
    orientation: int | None = None  # degrees clockwise from upright: 0, 90, 180 or 270; None until text is read

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """In reading order. Their lines, one after another, are `lines`."""
        blocks = []
        for _, group in groupby(self.lines, lambda line: line.membership[:2] if line.membership else object()):
            lines = tuple(group)
            polygon = _rectangle_around(lines).clip(0, (self.width, self.height)).astype(np.float32)
            blocks.append(Block(polygon, lines, lines[0].membership.row if lines[0].membership else None))
        return tuple(blocks)

    @property
    def text(self) -> str:
        """What was read: paragraphs with an empty line between, and a table's row on one line, with tabs."""
        pieces, was_row = [], False
        for row, group in groupby(self.blocks, lambda block: object() if block.row is None else block.row):
            is_row = isinstance(row, int)
            text = "\t".join(block.text.replace("\n", " ") if is_row else block.text for block in group)
            if text.strip():
                pieces += ["\n" if is_row and was_row else "\n\n", text]
                was_row = is_row
        return "".join(pieces[1:])

    @property
    def width(self) -> int:
        return int(self.mask.shape[1])

    @property
    def height(self) -> int:
        return int(self.mask.shape[0])

    def _repr_png_(self) -> bytes:
        from triglyph.overlay import overlay_png

        return overlay_png(self)
