"""A page as read, and the words on it that match a pattern."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from triglyph.geometry.bands import Band
from triglyph.hiding.flow import Flow
from triglyph.hiding.fragments import parted_at_gutters
from triglyph.hiding.misreadings import Misreadings
from triglyph.hiding.patterns import Pattern
from triglyph.hiding.spans import Span, whole_words
from triglyph.hiding.spellings import (
    NO_LETTER,
    Spelling,
    Wraps,
    joined,
    line_spellings,
    second_guesses,
    with_keys_whole,
)
from triglyph.reading.letters import Letter


class Transcript:
    """Lines come in reading order, and those that could not be read have no letters.

    `cautious` adds what might match: other letters, other spacings, and matches that run on into the next line.
    """

    def __init__(self, bands: Sequence[Band], lines: Sequence[Sequence[Letter]], *, cautious: bool) -> None:
        self.unread = [band for band, line in zip(bands, lines, strict=True) if not line]
        self._bands = [band for band, line in zip(bands, lines, strict=True) if line]
        self._lines = lines = [line for line in lines if line]
        self._starts = np.cumsum([0, *map(len, lines)])
        self._as_read, rows = line_spellings(lines, folded=False), line_spellings(lines, folded=True)
        self._likely, self._possible, self._misreadings = rows, [], None
        if cautious and lines:
            layouts, mended = [Wraps(rows, flow := Flow(self._bands, lines))], rows
            if (whole := list(map(with_keys_whole, lines))) != lines:
                layouts.append(Wraps(mended := line_spellings(whole, folded=True), flow))
            pieces = [piece for pair in zip(self._bands, lines, strict=True) for piece in parted_at_gutters(*pair)]
            if len(pieces) > len(lines):
                parted = [letters for _, letters in pieces]
                layouts.append(Wraps(line_spellings(parted, folded=True), Flow([band for band, _ in pieces], parted)))
            self._likely = _distinct(rows, mended, *map(Wraps.likely, layouts))
            self._possible = _distinct(second_guesses(lines), *map(Wraps.possible, layouts))
            self._misreadings = Misreadings(_distinct(rows, *map(Wraps.spaced, layouts)), lines)

    def matches(self, pattern: Pattern) -> list[Span]:
        """The words that a match touches."""
        chosen: set[int] = set()
        for expression, spellings in ((pattern.exact, self._as_read), (pattern.folded, self._likely)):
            chosen.update(*(found for spelling in spellings for found in _matches(expression, spelling)))
        for spelling in self._possible:  # these run words together, so they count only for what the others missed
            chosen.update(*[found for found in _matches(pattern.folded, spelling) if chosen.isdisjoint(found)])
        chosen.update(*self._misread_matches(pattern))
        is_chosen = np.isin(np.arange(self._starts[-1]), list(chosen))
        return [
            span
            for index, own in enumerate(np.split(is_chosen, self._starts[1:-1]))
            if own.any()
            for span in whole_words(self._bands[index], self._lines[index], own, pattern.name)
        ]

    def _misread_matches(self, pattern: Pattern) -> Iterator[set[int]]:
        """Put right each stretch that is nearly what the pattern spells out, and try the pattern there again."""
        if self._misreadings is None:
            return
        for literal in pattern.literals:
            for spelling, start, stop in self._misreadings.of(literal, ignore_case=bool(pattern.exact.flags & re.I)):
                if spelling.text[start:stop] == literal:
                    continue
                mended = joined([spelling.part(0, start), literal, spelling.part(stop)])
                for match in pattern.folded.finditer(mended.text):
                    if match.start() <= start and start + len(literal) <= match.end():
                        yield {*spelling.owners[start:stop], *mended.owners[match.start() : match.end()]} - {NO_LETTER}


def _distinct(*groups: Iterable[Spelling]) -> list[Spelling]:
    return list(dict.fromkeys(spelling for group in groups for spelling in group))


def _matches(expression: re.Pattern[str], spelling: Spelling) -> Iterator[set[int]]:
    for match in expression.finditer(spelling.text):
        yield set(spelling.owners[match.start() : match.end()]) - {NO_LETTER}
