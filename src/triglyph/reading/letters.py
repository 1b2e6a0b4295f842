"""Turn a recogniser's answer into letters that know their place in the strip."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from triglyph.reading.scripts import MIRRORED, reordered

# The recogniser is shy of spaces: between words, a slight chance of one is more often right than not.
LIKELY_SPACE, CLEAR_SPACE = 0.03, 0.5
DOUBTFUL = 0.95  # a letter that is less sure has a runner-up


class Letter(NamedTuple):
    """Places are shares of the strip's length."""

    character: str
    confidence: float
    start: float  # in the gap before it
    stop: float  # in the gap after it
    space: float  # the chance of a space between it and the letter before
    runner_up: str = ""  # what else it might be, if it is doubtful; empty if it might be no letter

    @property
    def middle(self) -> float:
        return (self.start + self.stop) / 2


class Attempt(NamedTuple):
    """What a network made of a strip, taken as it lay."""

    letters: list[Letter]  # from left to right
    confidence: float
    upright: float  # the chance that the strip is the right way up
    foreign: float = 0.0  # the chance that some of it is in a script that the network lacks
    no_text: float = 0.0  # the chance that it shows no writing at all
    is_column: bool | None = None  # whether its CJK characters lie on their side, if the network can tell


def mean_confidence(letters: Sequence[Letter]) -> float:
    return sum(letter.confidence for letter in letters) / max(len(letters), 1)


def placed(letters: Sequence[Letter], start: float, stop: float) -> list[Letter]:
    """The letters of a stretch, in the places of its line."""
    width = stop - start
    return [Letter(it[0], it[1], start + it.start * width, start + it.stop * width, *it[4:]) for it in letters]


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character[0]) in "WF"


def spell(letters: Sequence[Letter], space: float = LIKELY_SPACE) -> tuple[str, list[int]]:
    """The text in reading order, and each character's letter. `space` is the chance that a space must pass."""
    pieces, owners = [], []
    for index, letter in enumerate(letters):
        if index and letter.space > space:
            pair = letters[index - 1].character, letter.character
            if letter.space > CLEAR_SPACE or all(it.isalnum() and not is_wide(it) for it in pair):
                pieces.append(" ")
                owners.append(index)
        pieces.append(letter.character)
        owners.append(index)
    order = reordered(pieces)
    text = "".join(pieces[place].translate(MIRRORED) if is_leftward else pieces[place] for place, is_leftward in order)
    return text, [owners[place] for place, _ in order for _ in pieces[place]]
