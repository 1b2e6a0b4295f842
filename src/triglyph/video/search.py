"""Run the detector on parts of a frame, and keep the lines that hold still."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache, cached_property, partial

import numpy as np

from triglyph.detector import Detector
from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask
from triglyph.reading import Recognizer
from triglyph.reading.recognizer import Reading
from triglyph.result import Line, Result
from triglyph.video.frames import Frame
from triglyph.video.probes import Probes, place_probes
from triglyph.video.windows import Window, area, centre, cut_out, joined, overlap, sides, union, widened

_LARGE_WINDOWS = 0.4  # past this share of their common box, one run on that box is cheaper
_SURE = 0.9  # the confidence from which a letter is believed
# For evidence alone, so that the times of cues do not depend on who reads their text.
_own_reader = cache(partial(Recognizer, second_opinion=False))


@dataclass(frozen=True, eq=False)
class View:
    """A line as one frame showed it."""

    line: Line
    box: Window
    height: float  # px, across the line
    strip: np.ndarray  # the frame's rows round the line, RGB
    strip_top: int

    @property
    def length(self) -> float:
        return max(sides(self.box))

    @cached_property
    def is_legible(self) -> bool:
        return self._reading_at(self.line).text is not None

    def read(self, recognizer: Recognizer) -> Line:
        found = Result((_shifted(self.line, 0, -self.strip_top),), np.zeros(self.strip.shape[:2], bool))
        read = recognizer.read(found, self.strip).lines[0]
        return replace(self.line, text=read.text, confidence=read.confidence)

    def _reading_at(self, line: Line) -> Reading:
        return _own_reader().read_line(self.strip, line.polygon - (0, self.strip_top))

    def reads_like(self, other: View) -> bool | None:
        """Whether two frames have the same text in the place of the longer line. None if the reader cannot tell."""
        place = max(self, other, key=lambda view: view.length).line
        one, two = (view._reading_at(place).letters for view in (self, other))
        steps = SequenceMatcher(None, [it.character for it in one], [it.character for it in two]).get_opcodes()
        for kind, a, b, c, d in steps:
            # A letter that truly came or went within the line would have moved the rest, which the pixels show.
            is_change = kind == "replace" or (kind != "equal" and a in (0, len(one) - (b - a)))
            if one and two and is_change and all(it.confidence > _SURE for it in (*one[a:b], *two[c:d])):
                return False
        return True if [kind for kind, *_ in steps] == ["equal"] else None


def _shifted(line: Line, x: int, y: int) -> Line:
    step = np.array([x, y], np.float32)
    words = tuple(word + step for word in line.word_polygons)
    characters = line.character_polygons + step
    return replace(line, polygon=line.polygon + step, character_polygons=characters, word_polygons=words)


def _ink(mask: np.ndarray, line: Line) -> np.ndarray:
    """(n, 2) x, y of a line's strokes."""
    box = widened(line.box, 0, 0, (mask.shape[1], mask.shape[0]))
    strokes = cut_out(mask, box)
    rows, columns = np.nonzero(polygon_mask([line.polygon - box[:2]], strokes.shape) & strokes)
    return np.column_stack([columns + box[0], rows + box[1]])


@dataclass(frozen=True)
class Search:
    detector: Detector
    threshold: float
    region: Window

    def __call__(
        self, changes: Sequence[Window], known: Sequence[View], frame: Frame, earlier: Frame
    ) -> Iterator[tuple[View, Probes]]:
        """The lines at the changes that were there in the earlier frame too. `known` lines are not cut in two."""
        padded = [(it.box, widened(it.box, it.height + it.length / 3, it.height / 2, frame.size)) for it in known]
        windows = joined([union(it, *(wide for box, wide in padded if overlap(box, it))) for it in changes])
        if sum(map(area, windows)) > _LARGE_WINDOWS * area(union(*windows)):
            windows = [union(*windows)]
        image, (left, top, right, bottom) = frame.rgb(), self.region
        for window in windows:
            result = self.detector.detect(cut_out(image, window), self.threshold)
            for local in result.lines:
                line = _shifted(local, *window[:2])
                box, height = widened(line.box, 0, 0, frame.size), max(Band(line.polygon).height, 1.0)
                if not (left <= centre(box)[0] < right and top <= centre(box)[1] < bottom):
                    continue
                if probes := place_probes(_ink(result.mask, local) + window[:2], height, frame, earlier):
                    rows = widened(box, frame.size[0], height, frame.size)
                    yield View(line, box, height, cut_out(image, rows).copy(), rows[1]), probes
