"""What a detection returns.

Coordinates are x, y in pixels of the image as displayed, from its top left corner: pixel (0, 0) spans 0 to 1.
A polygon is a band of 2k points, clockwise: k along the top of the text from left to right (for a column, down its
right side), then k back along the other side, so that point i faces point 2k - 1 - i.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

Box = tuple[float, float, float, float]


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

    @cached_property
    def characters(self) -> tuple[Character, ...]:
        return tuple(map(Character, self.character_polygons))

    @cached_property
    def words(self) -> tuple[Word, ...]:
        spans = pairwise([*self.word_starts, len(self.characters)])
        words = zip(self.word_polygons, spans, self.word_texts or [None] * len(self.word_starts), strict=True)
        return tuple(Word(polygon, self.characters[a:b], text) for polygon, (a, b), text in words)


@dataclass(frozen=True, eq=False)
class Result:
    lines: tuple[Line, ...]  # in reading order
    mask: np.ndarray = field(repr=False)  # (height, width) bool, true on strokes
    page: int = 1  # of a document or an animation, from 1
    image: np.ndarray | None = field(default=None, repr=False)  # the RGB pixels searched; None in a loaded result

    @property
    def width(self) -> int:
        return int(self.mask.shape[1])

    @property
    def height(self) -> int:
        return int(self.mask.shape[0])

    def _repr_png_(self) -> bytes:
        from triglyph.overlay import overlay_png

        return overlay_png(self)
