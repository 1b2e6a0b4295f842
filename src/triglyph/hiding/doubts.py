"""Judge whether a line that was read badly, or not at all, could hold a match.

Only what may be icons, alone or beside clear words, is put to the test. A misread word may hold anything.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from triglyph.geometry.bands import Band
from triglyph.hiding.patterns import UNKNOWN, Pattern
from triglyph.hiding.spellings import spacings
from triglyph.reading import Reading
from triglyph.reading.letters import CLEAR_SPACE, DOUBTFUL, Letter

TRUSTED = 0.9  # confidence; where one character in ten may be wrong, a match could hide behind the errors
_ICON = 2  # letters that one may be read as
_ICON_WIDTH = 1.6  # line heights, with the spaces beside it
_MOST_UNKNOWN = 2 * _ICON  # characters in a line
_CLEAR_WORD = 4  # sure letters in a row, which show that the print is clean
_CHARACTERS = 2  # that fit in a line's height


class Doubt(NamedTuple):
    """A line that is not trusted. Its texts have `UNKNOWN` for each character that may be any."""

    band: Band
    texts: Sequence[str] | None  # None if too little is known

    @classmethod
    def of(cls, band: Band, reading: Reading) -> Doubt:
        length, read = band.length / band.height, reading.letters
        if not read:
            room = max(round(_CHARACTERS * length), 1)
            return cls(band, [UNKNOWN * room] if room <= _MOST_UNKNOWN else None)
        starts = [place for place, letter in enumerate(read) if not place or letter.space > CLEAR_SPACE]
        words = [_with_icons_unknown(read[first:after], length) for first, after in pairwise([*starts, len(read)])]
        letters = [letter for word in words for letter in word]
        unknown = sum(letter.character == UNKNOWN for letter in letters)
        errors = round((1 - reading.confidence) * len(read))  # with more than are unknown, sure letters are wrong too
        return cls(band, spacings(letters) if all(words) and errors <= unknown <= _MOST_UNKNOWN else None)

    def could_hold(self, pattern: Pattern) -> bool:
        return self.texts is None or any(map(pattern.loose.search, self.texts))


def _with_icons_unknown(word: Sequence[Letter], line_length: float) -> list[Letter]:
    """No letters, if an icon does not explain the doubt. `line_length` is in heights."""
    doubted = [place for place, letter in enumerate(word) if letter.confidence < DOUBTFUL]
    if not doubted or (doubted in ([0], [len(word) - 1]) and len(word) > _CLEAR_WORD):
        return [it._replace(character=UNKNOWN) if place in doubted else it for place, it in enumerate(word)]
    width = line_length * sum(abs(letter.stop - letter.start) for letter in word)
    return [it._replace(character=UNKNOWN) for it in word] if len(word) <= _ICON and width <= _ICON_WIDTH else []
