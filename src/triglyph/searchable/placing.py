"""Where each word's invisible text goes. Points and directions are x + iy, in pixels."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import shapely

from triglyph.formats.exports.words import words_as_read
from triglyph.geometry.bands import Band
from triglyph.reading.scripts import MIRRORED, reordered
from triglyph.result import Line, is_unspaced
from triglyph.searchable.font import width_of

_LEAST_GAP = 0.2  # line heights between words; Poppler takes less than 0.15 for no space
_LAST_GAP = 0.02  # line heights; with no space at their ends, PDFium takes columns from left to right
_MOST_DRIFT = 0.5  # line heights that a word may rise or bend and still be set as level, or as straight


class Run(NamedTuple):
    """Text on one straight baseline: a word, or part of a bent line of Chinese or Japanese."""

    text: str  # in the order on the page
    start: complex  # halfway up the line
    direction: complex  # of length 1
    length: float
    height: float
    gap: float = 0  # the length of the space after it

    @property
    def is_level(self) -> bool:
        """With an edge of the page."""
        return self.direction in (1, 1j, -1, -1j)


def runs_of(line: Line) -> list[Run]:
    """From the line's start to its end, which is from left to right in every script. An unread line has none."""
    if not (line.text or "").strip():
        return []
    band = Band(line.polygon)
    texts, starts, stops = _words_along(line, band)
    # Words keep a margin, so they may touch. Each gives up a share of the gap, but no more than a third of itself.
    lacking = (_LEAST_GAP * band.height - (starts[1:] - stops[:-1])).clip(0) / 2
    spare = (stops - starts) / 3
    starts[1:] += np.minimum(lacking, spare[1:])
    stops[:-1] -= np.minimum(lacking, spare[:-1])
    gaps = np.append((starts[1:] - stops[:-1]).clip(_LEAST_GAP * band.height), _LAST_GAP * band.height)
    runs: list[Run] = []
    for text, start, stop, gap, points in zip(
        texts, starts.tolist(), stops.tolist(), gaps.tolist(), _ends_and_middles(band, starts, stops), strict=True
    ):
        runs += _straight_runs(text, band, start, stop, gap, *points)
    return runs


def ends_of(polygons: Sequence[np.ndarray]) -> np.ndarray:
    """(n, 2, 2): the middles of each band's first and last rungs."""
    points, sizes = np.concatenate(polygons), np.array(list(map(len, polygons)))
    after = sizes.cumsum()
    half = after - sizes // 2
    ends: np.ndarray = (points[[after - sizes, half - 1]] + points[[after - 1, half]]).swapaxes(0, 1) / 2
    return ends


def _words_along(line: Line, band: Band) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each word's text as it lies on the page, and where along the band it starts and stops."""
    every_text = line.word_texts or [word.text for word in words_as_read(line)]
    words = [(text, polygon) for text, polygon in zip(every_text, line.word_polygons, strict=True) if text]
    texts, polygons = zip(*words or [(line.text or "", line.polygon)], strict=True)
    ends = ends_of(polygons)
    middle_line = shapely.linestrings(band.alone.rungs.mean(axis=1))
    starts, stops = np.sort(shapely.line_locate_point(middle_line, shapely.points(ends))).T
    order = np.argsort(starts)
    on_page = _as_on_the_page(texts)
    return [on_page[index] for index in order], starts[order], np.maximum(stops, starts + 1)[order]


def _as_on_the_page(words: tuple[str, ...]) -> list[str]:
    """A PDF holds right-to-left text as it is drawn, and a viewer turns it back."""
    characters = " ".join(words)
    if characters.isascii():
        return list(words)
    owners = [index for index, word in enumerate(words) for index in (*[index] * len(word), -1)]
    drawn = [""] * len(words)
    for place, is_leftward in reordered(characters):
        if owners[place] >= 0:
            drawn[owners[place]] += characters[place].translate(MIRRORED) if is_leftward else characters[place]
    return drawn


def _ends_and_middles(band: Band, starts: np.ndarray, stops: np.ndarray) -> list[list[complex]]:
    top, bottom = band.edges(np.concatenate([starts, (starts + stops) / 2, stops]))
    points: list[list[complex]] = ((top + bottom) @ (0.5, 0.5j)).reshape(3, -1).T.tolist()
    return points


def _straight_runs(
    text: str, band: Band, start: float, stop: float, gap: float, first: complex, middle: complex, last: complex
) -> Iterator[Run]:
    """A word of a spaced script stays in one piece however it bends, or a search could miss it."""
    bend, chord = middle - (first + last) / 2, last - first
    if abs(bend) > _MOST_DRIFT * band.height and len(text) > 1 and is_unspaced(text[half := len(text) // 2]):
        widths = list(accumulate(map(width_of, text)))
        cut = start + (stop - start) * widths[half - 1] / widths[-1]
        before, after = _ends_and_middles(band, np.array([start, cut]), np.array([cut, stop]))
        yield from _straight_runs(text[:half], band, start, cut, 0, *before)
        yield from _straight_runs(text[half:], band, cut, stop, gap, *after)
        return
    level = (1, 1j, -1, -1j)[round(cmath.phase(chord) / (math.pi / 2)) % 4]
    if abs((chord / level).imag) <= _MOST_DRIFT * band.height:  # Poppler ends a word where its baseline shifts
        direction, length = level, max((chord / level).real, 1)
    else:
        direction, length = chord / abs(chord), abs(chord)
    yield Run(text, middle - bend / 2 - direction * length / 2, direction, length, band.height, gap)
