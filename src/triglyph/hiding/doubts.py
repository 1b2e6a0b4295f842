"""Judge whether a line that was read badly, or not at all, could hold a match."""

from collections.abc import Sequence
from typing import NamedTuple

from triglyph.geometry.bands import Band
from triglyph.hiding.patterns import UNKNOWN, Pattern
from triglyph.hiding.spellings import spacings
from triglyph.reading import Reading
from triglyph.reading.letters import Letter

TRUSTED = 0.9  # confidence; where one character in ten may be wrong, a match could hide behind the errors
MOST_UNKNOWN = 4  # characters, as an icon or two make; a line with more may hold anything, or part of it
_KNOWN = 0.8  # confidence from which a letter is what was read, or else its runner-up, which matching tries
_CHARACTERS = 2  # that fit in a line's height


class Doubt(NamedTuple):
    """A line that is not trusted. Its texts have `UNKNOWN` for each character that may be any."""

    band: Band
    texts: Sequence[str] | None  # None if too little is known

    @classmethod
    def of(cls, band: Band, reading: Reading) -> "Doubt":
        def masked(letter: Letter) -> Letter:
            if letter.confidence >= _KNOWN:
                return letter
            room = _CHARACTERS * abs(letter.stop - letter.start) * band.length / band.height
            return letter._replace(character=UNKNOWN * max(round(room), 1))

        letters = list(map(masked, reading.letters or [Letter("?", 0, 0, 1, 0)]))
        unknown = sum(letter.character.count(UNKNOWN) for letter in letters)
        errors = (1 - reading.confidence) * len(letters)  # with more than are unknown, the sure letters are wrong too
        return cls(band, spacings(letters) if errors <= unknown <= MOST_UNKNOWN else None)

    def could_hold(self, pattern: Pattern) -> bool:
        return self.texts is None or any(map(pattern.loose.search, self.texts))
