"""Judge whether a line that was read badly, or not at all, could hold a match."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from triglyph.geometry.bands import Band
from triglyph.hiding.patterns import UNKNOWN, Pattern
from triglyph.hiding.spellings import spacings
from triglyph.reading import Reading
from triglyph.reading.letters import CLEAR_SPACE, DOUBTFUL, Letter

TRUSTED = 0.9  # confidence; where one character in ten may be wrong, a match could hide behind the errors
MOST_UNKNOWN = 4  # characters, as an icon or two make; a line with more may hold anything, or part of it
_CHARACTERS = 2  # that fit in a line's height


def _masked(word: Sequence[Letter], line_length: float) -> Sequence[Letter]:
    """Where one letter is doubted, its neighbours are often wrong or lost too. `line_length` is in heights."""
    if all(letter.confidence >= DOUBTFUL for letter in word):
        return word
    places = [place for letter in word for place in (letter.start, letter.stop)]
    spaces = (min(places) > 0) + (max(places) < 1)
    room = round(_CHARACTERS * line_length * (max(places) - min(places)) - spaces / 2)  # it has half of each space
    return [word[0]._replace(character=UNKNOWN * max(room, len(word)))]


class Doubt(NamedTuple):
    """A line that is not trusted. Its texts have `UNKNOWN` for each character that may be any."""

    band: Band
    texts: Sequence[str] | None  # None if too little is known

    @classmethod
    def of(cls, band: Band, reading: Reading) -> "Doubt":
        read = reading.letters or [Letter(UNKNOWN, 0, 0, 1, 0)]
        starts = [place for place, letter in enumerate(read) if not place or letter.space > CLEAR_SPACE]
        letters = [
            it for a, b in pairwise([*starts, len(read)]) for it in _masked(read[a:b], band.length / band.height)
        ]
        unknown = sum(letter.character.count(UNKNOWN) for letter in letters)
        errors = (1 - reading.confidence) * len(read)  # with more than are unknown, the sure letters are wrong too
        return cls(band, spacings(letters) if errors <= unknown <= MOST_UNKNOWN else None)

    def could_hold(self, pattern: Pattern) -> bool:
        return self.texts is None or any(map(pattern.loose.search, self.texts))
