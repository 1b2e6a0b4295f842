"""Divide a line that was read into words, where the recogniser saw them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from triglyph.geometry.bands import Band
from triglyph.reading.letters import Letter, spell
from triglyph.result import Line
from triglyph.runtime.kernel import inner, kernel, read_only

_MARGIN = 0.1  # line heights that a word keeps beyond its ink
_CORNERS_ALONG, _CORNERS_ACROSS = np.array([0, 1, 1, 0]), np.array([-0.5, -0.5, 0.5, 0.5])


def with_words(line: Line, letters: Sequence[Letter]) -> Line:
    """The line with its text, and with words in logical order that share out its characters."""
    (text, owners), band = spell(letters), Band(line.polygon)
    words = list(re.finditer(r"\S+", text))
    ends = [(letters[min(own)], letters[max(own)]) for own in (owners[word.start() : word.end()] for word in words)]
    places = band.length * np.array([(a.start, a.stop, b.start, b.stop) for a, b in ends])
    characters = read_only(np.ascontiguousarray(line.character_polygons, np.float32))
    word_of, middles = np.empty(len(characters), np.int64), np.empty(len(characters))
    spans = np.empty((2, len(words)))
    _share_out(band.alone.rungs, characters, places, _MARGIN * band.height, word_of, middles, spans)

    is_leftward = np.array([owners[word.start()] > owners[word.end() - 1] for word in words])
    order = np.lexsort((np.where(is_leftward[word_of], -middles, middles), word_of))
    return replace(
        line,
        text=text,
        character_polygons=line.character_polygons[order],
        word_polygons=_parts(band, spans),
        word_starts=tuple(word_of[order].searchsorted(np.arange(len(words))).tolist()),
        word_texts=tuple(word[0] for word in words),
    )


@inner
def _between(first: np.ndarray, second: np.ndarray) -> complex:
    return complex(first[0] + second[0], first[1] + second[1]) / 2


@inner
def _along(rungs: np.ndarray, point: complex) -> float:
    """How far along a band's middle line its nearest place to a point lies."""
    travelled, found, least = 0.0, 0.0, 1e30
    for at in range(len(rungs) - 1):
        start = _between(rungs[at, 0], rungs[at, 1])
        run, offset = _between(rungs[at + 1, 0], rungs[at + 1, 1]) - start, point - start
        length = np.sqrt(run.real**2 + run.imag**2) + 1e-9
        place = min(max((offset.real * run.real + offset.imag * run.imag) / length, 0.0), length)
        away = offset - run * (place / length)
        if away.real**2 + away.imag**2 < least:
            found, least = travelled + place, away.real**2 + away.imag**2
        travelled += length
    return found


@kernel
def _share_out(
    rungs: np.ndarray,
    characters: np.ndarray,
    places: np.ndarray,
    margin: float,
    word_of: np.ndarray,
    middles: np.ndarray,
    spans: np.ndarray,
) -> None:
    """Give each character to the word that starts last before its middle, and find each word's start and stop.

    `places` are where a word's first and last letters start and stop, in the middles of the gaps beside them.
    A word ends at its ink, but keeps half of those letters.
    """
    leftmost = 0
    for word in range(len(places)):
        spans[0, word], spans[1, word] = (
            (places[word, 0] + places[word, 1]) / 2,
            (places[word, 2] + places[word, 3]) / 2,
        )
        leftmost = word if places[word, 0] < places[leftmost, 0] else leftmost
    for at in range(len(characters)):
        corners, word = characters[at], leftmost
        left, right = _along(rungs, _between(corners[0], corners[3])), _along(rungs, _between(corners[1], corners[2]))
        middles[at] = (left + right) / 2
        for other in range(len(places)):
            word = other if places[word, 0] < places[other, 0] < middles[at] else word
        word_of[at] = word
        spans[0, word], spans[1, word] = min(spans[0, word], left, right), max(spans[1, word], left, right)
    for word in range(len(places)):
        spans[0, word] = max(spans[0, word] - margin, places[word, 0])
        spans[1, word] = min(spans[1, word] + margin, places[word, 3])


def _parts(band: Band, spans: np.ndarray) -> tuple[np.ndarray, ...]:
    if len(band.alone.rungs) > 2:
        return tuple(band.part(start, stop).astype(np.float32) for start, stop in spans.T)
    corners = spans.T[:, _CORNERS_ALONG] / band.length  # all at once, for speed
    return tuple(band.alone.point(0, corners, _CORNERS_ACROSS).astype(np.float32, order="C"))
