"""What is hidden: whole lines, or words in them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from triglyph.geometry.bands import Band
from triglyph.reading.letters import CLEAR_SPACE, Letter, is_wide

TEXT, UNREAD = "text", "unread"  # the reasons for hiding a line, other than a pattern's name


class Span(NamedTuple):
    """A part of a line, between shares of its length."""

    band: Band
    start: float = 0.0
    stop: float = 1.0
    reason: str = TEXT

    def polygon(self, ends: float = 0, sides: float = 0, cuts: float = 0) -> np.ndarray:
        """With margins in pixels: at the line's own ends, above and below, and where it is cut from its neighbours."""
        start = self.start * self.band.length - (cuts if self.start > 0 else ends)
        return self.band.part(start, self.stop * self.band.length + (cuts if self.stop < 1 else ends), sides)


def whole_words(band: Band, letters: Sequence[Letter], is_chosen: np.ndarray, reason: str) -> Iterator[Span]:
    """One misread letter can cut a match short, and the rest of its word must not stay."""
    wide = np.array([is_wide(letter.character) for letter in letters], bool)
    word = np.cumsum(np.array([letter.space > CLEAR_SPACE for letter in letters], bool) | wide | np.roll(wide, 1))
    for is_hidden, run in groupby(zip(np.isin(word, word[is_chosen]), letters, strict=True), lambda pair: pair[0]):
        if is_hidden:
            places = [place for _, letter in run for place in (letter.start, letter.stop)]
            yield Span(band, min(places), max(places), reason)
