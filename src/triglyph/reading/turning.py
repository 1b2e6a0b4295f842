"""Decide which lines are upside down, and turn them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from triglyph.result import Line

_NEIGHBOURS = 8  # lines before and after, in reading order, that have a say
_ENOUGH_LETTERS = 5  # for a line's own opinion to count in full; a lone letter's does not count at all
_NEIGHBOURS_WEIGHT = 0.6  # against a line's own opinion
_MAJORITY = 0.15  # of the weighted opinions, by which upside down must win: most text is upright


def weight_of(letters: int) -> float:
    return min(max(letters - 1, 0) / (_ENOUGH_LETTERS - 1), 1)


def run_of(polygon: np.ndarray) -> complex:
    """From the start of a band's top to its end."""
    return complex(*(polygon[len(polygon) // 2 - 1] - polygon[0]))


def neighbours_opinions(runs: Sequence[complex], opinions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each line, the mean opinion of those near it that run its way. 1 is upside down, and -1 upright."""
    directions, total, weight = np.exp(1j * np.angle(runs)), np.zeros(len(runs)), np.zeros(len(runs))
    for offset in range(1, min(_NEIGHBOURS + 1, len(runs))):
        alike = (directions[offset:] / directions[:-offset]).real ** 3
        for own, other in ((np.s_[offset:], np.s_[:-offset]), (np.s_[:-offset], np.s_[offset:])):
            total[own] += alike * (weights * opinions)[other]
            weight[own] += np.abs(alike) * weights[other]
    return total / np.maximum(weight, 1)


def is_upside_down(opinions: np.ndarray, weights: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """The clearer a line's own opinion, the less say its neighbours have."""
    own = weights * opinions
    is_turned: np.ndarray = own + _NEIGHBOURS_WEIGHT * (1 - np.abs(own)) * neighbours > _MAJORITY
    return is_turned


def turned(line: Line) -> Line:
    """The same line, with its words and characters, taken from its other end."""
    count = len(line.character_polygons)
    return replace(
        line,
        polygon=from_the_other_end(line.polygon),
        character_polygons=np.roll(line.character_polygons[::-1], 2, axis=1),
        word_polygons=tuple(map(from_the_other_end, line.word_polygons[::-1])),
        word_starts=tuple(count - stop for stop in [*line.word_starts, count][:0:-1]),
    )


def from_the_other_end(polygon: np.ndarray) -> np.ndarray:
    return np.roll(polygon, len(polygon) // 2, axis=0)
