"""Turn a recogniser's answer into letters that know their place in the strip."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from triglyph.reading.scripts import MIRRORED, reordered

# The recogniser is shy of spaces: between words, a slight chance of one is more often right than not.
LIKELY_SPACE, CLEAR_SPACE = 0.03, 0.5
DOUBTFUL = 0.95  # a letter that is less sure has a runner-up
_BETWEEN = np.linspace(0.25, 0.75, 17)  # nearer to a letter's middle, a gap might lie between its own strokes


class Letter(NamedTuple):
    """Places are shares of the strip's length."""

    character: str
    confidence: float
    start: float  # in the gap before it
    stop: float  # in the gap after it
    space: float  # the chance of a space between it and the letter before
    runner_up: str = ""  # what else it might be, if it is doubtful; empty if it might be no letter


class Attempt(NamedTuple):
    """What a network made of a strip, taken as it lay."""

    letters: list[Letter]  # from left to right
    confidence: float
    upright: float  # the chance that the strip is the right way up
    foreign: float = 0.0  # the chance that some of it is in a script that the network lacks
    no_text: float = 0.0  # the chance that it shows no writing at all


def mean_confidence(letters: Sequence[Letter]) -> float:
    return sum(letter.confidence for letter in letters) / max(len(letters), 1)


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character[0]) in "WF"


def ink_profile(strip: np.ndarray) -> np.ndarray:
    """For each column of a grey or RGB strip, how much edge its middle rows have there."""
    middle = cv2.GaussianBlur(strip[len(strip) // 6 : -len(strip) // 6], (0, 0), 1.0)
    edges = cv2.morphologyEx(middle, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    profile: np.ndarray = np.atleast_3d(edges).mean(axis=(0, 2))
    return profile


def gaps(ink: np.ndarray, middles: np.ndarray) -> list[float]:
    """The strip's start, the emptiest place between each two letters' middles, and its end, as shares of its length."""
    before, after = middles[:-1, None], middles[1:, None]
    places = before + _BETWEEN * (after - before)
    amounts = np.interp(places, np.arange(len(ink)) + 0.5, ink)
    least, most = amounts.min(axis=1, keepdims=True), amounts.max(axis=1, keepdims=True)
    is_empty = amounts <= 0.9 * least + 0.1 * most + 1e-6
    ranks = is_empty.cumsum(axis=1)
    medians = places[np.arange(len(places)), (2 * ranks > ranks[:, -1:]).argmax(axis=1)]
    return [0.0, *(medians / len(ink)).tolist(), 1.0]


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
