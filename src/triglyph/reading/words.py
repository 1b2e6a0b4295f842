"""Divide a line that was read into words, where the recogniser saw them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from triglyph.geometry.bands import Band
from triglyph.reading.letters import Letter, spell
from triglyph.result import Line

_MARGIN = 0.1  # line heights that a word keeps beyond its ink
_CORNERS_ACROSS = np.array([-0.5, -0.5, 0.5, 0.5])


def with_words(line: Line, letters: Sequence[Letter]) -> Line:
    """The line with its text, and with words in logical order that share out its characters."""
    (text, owners), band = spell(letters), Band(line.polygon)
    words = list(re.finditer(r"\S+", text))
    ends = [(letters[min(own)], letters[max(own)]) for own in (owners[word.start() : word.end()] for word in words)]
    places = band.length * np.array([(a.start, a.stop, b.start, b.stop) for a, b in ends])
    starts, stops = places[:, 0], places[:, 3]

    middle_line = shapely.linestrings((line.polygon + line.polygon[::-1])[: len(line.polygon) // 2] / 2)
    sides = (line.character_polygons + line.character_polygons[:, ::-1])[:, :2] / 2
    lows, highs = np.sort(shapely.line_locate_point(middle_line, shapely.points(sides))).T
    middles, on_page = (lows + highs) / 2, np.argsort(starts)
    word_of = on_page[np.searchsorted(starts[on_page][1:], middles)]
    is_leftward = np.array([owners[word.start()] > owners[word.end() - 1] for word in words])
    order = np.lexsort((np.where(is_leftward[word_of], -middles, middles), word_of))
    firsts = np.searchsorted(word_of[order], np.arange(len(words)))

    # A letter's place reaches to the middle of the gap beside it; a word ends at its ink, but keeps its end letters.
    ink_starts, ink_stops = places[:, :2].mean(axis=1), places[:, 2:].mean(axis=1)
    np.minimum.at(ink_starts, word_of, lows)
    np.maximum.at(ink_stops, word_of, highs)
    margin = _MARGIN * band.height
    polygons = _parts(band, np.maximum(starts, ink_starts - margin), np.minimum(stops, ink_stops + margin))
    return replace(
        line,
        text=text,
        character_polygons=line.character_polygons[order],
        word_polygons=tuple(polygon.astype(np.float32) for polygon in polygons),
        word_starts=tuple(firsts.tolist()),
        word_texts=tuple(word[0] for word in words),
    )


def _parts(band: Band, starts: np.ndarray, stops: np.ndarray) -> list[np.ndarray]:
    if len(band.alone.rungs) > 2:
        return list(map(band.part, starts, stops))
    corners = np.stack([starts, stops, stops, starts], axis=1) / band.length  # all at once, for speed
    return list(band.alone.point(0, corners, _CORNERS_ACROSS))
