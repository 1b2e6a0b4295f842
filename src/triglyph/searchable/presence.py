"""Which of the words seen on a PDF's page it already has as text."""

from collections.abc import Sequence

import numpy as np
import shapely

from triglyph.formats.images.pdf_text import PageText
from triglyph.geometry.bands import Band
from triglyph.result import Line
from triglyph.searchable.placing import Run, ends_of

_SAMPLES = (np.arange(8) + 0.5) / 8  # shares of a word's length at which text is looked for
_LEAST_SHARE = 0.35  # of those; another program's OCR may lie well off its words
_REACH = 0.15  # line heights from a sample to a character
_LARGEST = 2.5  # line heights; a character that is larger both ways is a watermark's, and not this word's


class Presence:
    def __init__(self, text: PageText, size: tuple[int, int]) -> None:
        """`size` is the width and height of the page's pixels."""
        boxes = np.concatenate([text.characters, text.fields]) * (*size, *size)
        self._tree = shapely.STRtree(shapely.box(*boxes.T))
        self._sizes = (boxes[:, 2:] - boxes[:, :2]).min(axis=1)
        self._sizes[len(text.characters) :] = 0  # a field holds text of any size

    def has_line(self, line: Line) -> bool:
        """Whether every word of it is there, so that it need not be read."""
        if not len(self._sizes):
            return False
        ends = ends_of(line.word_polygons or [line.polygon]) @ (1, 1j)
        heights = np.full(len(ends), Band(line.polygon).height)
        return bool(self._are_there(ends[:, 0], ends[:, 1] - ends[:, 0], heights).all())

    def missing(self, runs: Sequence[Run]) -> list[Run]:
        if not (runs and len(self._sizes)):
            return list(runs)
        starts, spans, heights = np.array([(run.start, run.direction * run.length, run.height) for run in runs]).T
        are_there = self._are_there(starts, spans, heights.real)
        return [run for run, is_there in zip(runs, are_there, strict=True) if not is_there]

    def _are_there(self, starts: np.ndarray, spans: np.ndarray, heights: np.ndarray) -> np.ndarray:
        """For words that run from `starts` by `spans`, each x + iy."""
        points, heights = (starts[:, None] + spans[:, None] * _SAMPLES).ravel(), heights.repeat(len(_SAMPLES))
        x, y, reach = points.real, points.imag, _REACH * heights
        sample, character = self._tree.query(shapely.box(x - reach, y - reach, x + reach, y + reach))
        is_on_text = np.zeros(len(points), bool)
        is_on_text[sample[self._sizes[character] <= _LARGEST * heights[sample]]] = True
        are_there: np.ndarray = is_on_text.reshape(-1, len(_SAMPLES)).mean(axis=1) >= _LEAST_SHARE
        return are_there
