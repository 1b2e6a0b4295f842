"""Choose what to hide: whole lines, or the words in them that match a pattern."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from triglyph.geometry.bands import Band
from triglyph.reading.letters import CLEAR_SPACE, DOUBTFUL, LIKELY_SPACE, Letter, is_wide, spell

_SPACE_CHANCES = (0.003, CLEAR_SPACE, 0.98)  # from every possible space to only the certain ones


class Span(NamedTuple):
    """A part of a line, between shares of its length."""

    band: Band
    start: float = 0.0
    stop: float = 1.0

    def polygon(self, ends: float = 0, sides: float = 0, cuts: float = 0) -> np.ndarray:
        """With margins in pixels: at the line's own ends, above and below, and where it is cut from its neighbours."""
        start = self.start * self.band.length - (cuts if self.start > 0 else ends)
        return self.band.part(start, self.stop * self.band.length + (cuts if self.stop < 1 else ends), sides)


Place = tuple[int, int]  # a line, and a letter in it
Spelling = tuple[str, list[Place | None]]  # a text, and where each of its characters is


def matching_spans(
    bands: Sequence[Band], lines: Sequence[Sequence[Letter]], patterns: Sequence[re.Pattern[str]], *, cautious: bool
) -> list[Span]:
    """The words that a match touches. Lines come in reading order.

    `cautious` adds what might match: other letters, other spacings, and matches that run on into the next line.
    """
    spellings = list(_spellings(lines, cautious))
    chosen: set[Place] = set()
    for pattern in patterns:
        own: set[Place] = set()
        for spelling in spellings:  # later ones run words together, so they count only for what earlier ones missed
            own.update(*[found for found in _matches(pattern, spelling) if own.isdisjoint(found)])
        chosen |= own
    spans: list[Span] = []
    for index, (band, line) in enumerate(zip(bands, lines, strict=True)):
        spans += _whole_words(band, line, [(index, place) in chosen for place in range(len(line))])
    return spans


def _spellings(lines: Sequence[Sequence[Letter]], cautious: bool) -> Iterator[Spelling]:
    """Each line as read and without variant forms, such as a full-width @; if cautious, then the looser ways."""
    plain = [[it._replace(character=unicodedata.normalize("NFKC", it.character)) for it in line] for line in lines]
    rows = [_spelling(index, line) for index, line in enumerate(plain)]
    yield from (_spelling(index, line) for index, line in enumerate(lines))
    yield from rows
    if cautious:
        yield from (_spelling(index, line, chance) for chance in _SPACE_CHANCES for index, line in enumerate(plain))
        yield from (_spelling(index, other) for index, line in enumerate(plain) for other in _second_guesses(line))
        for seam in (" ", ""):
            yield seam.join(text for text, _ in rows), [it for _, places in rows for it in places + [None] * len(seam)]


def _second_guesses(letters: list[Letter]) -> Iterator[list[Letter]]:
    """The line with each doubtful letter changed in turn, and then with all of them changed."""
    doubtful = [place for place, letter in enumerate(letters) if letter.confidence < DOUBTFUL]
    for changed in [{place} for place in doubtful] + [set(doubtful)] * (len(doubtful) > 1):
        yield [it._replace(character=it.runner_up) if place in changed else it for place, it in enumerate(letters)]


def _spelling(index: int, letters: Sequence[Letter], space: float = LIKELY_SPACE) -> Spelling:
    text, owners = spell(letters, space)
    return text, [None if character == " " else (index, owner) for character, owner in zip(text, owners, strict=True)]


def _matches(pattern: re.Pattern[str], spelling: Spelling) -> Iterator[set[Place]]:
    text, owners = spelling
    for match in pattern.finditer(text):
        yield {owner for owner in owners[match.start() : match.end()] if owner}


def _whole_words(band: Band, letters: Sequence[Letter], is_chosen: list[bool]) -> Iterator[Span]:
    """One misread letter can cut a match short, and the rest of its word must not stay."""
    wide = np.array([is_wide(letter.character) for letter in letters], bool)
    word = np.cumsum(np.array([letter.space > CLEAR_SPACE for letter in letters], bool) | wide | np.roll(wide, 1))
    for is_hidden, run in groupby(zip(np.isin(word, word[is_chosen]), letters, strict=True), lambda pair: pair[0]):
        if is_hidden:
            places = [place for _, letter in run for place in (letter.start, letter.stop)]
            yield Span(band, min(places), max(places))
