"""Run the detector on parts of a frame, and keep the lines that hold still."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from triglyph.detector import Detector
from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask
from triglyph.result import Line, Result
from triglyph.video.changes import Change
from triglyph.video.frames import Frame
from triglyph.video.probes import Probes, place_probes
from triglyph.video.windows import Window, area, centre, cut_out, is_centred, joined, overlap, sides, union, widened

_LARGE_WINDOWS = 0.4  # past this share of their common box, one run on that box is cheaper
_SMALLEST_GLYPH, _LARGEST_GLYPH = 0.02, 0.12  # of the frame's shorter side
_SHORT = 2.5  # heights


@dataclass(frozen=True, eq=False)
class View:
    """A line as one frame showed it."""

    line: Line
    box: Window
    time: float
    strip: np.ndarray  # the frame's rows round the line, RGB
    strip_top: int
    is_retry: bool = False  # found on a second try, which any knot of strokes may pass

    @property
    def quality(self) -> float:
        """A longer line is better: the detector more often misses part of one than adds to it."""
        return max(sides(self.box)) * self.line.score


Sighting = tuple[View, Probes]


def shifted(line: Line, x: int, y: int) -> Line:
    step = np.array([x, y], np.float32)
    words = tuple(word + step for word in line.word_polygons)
    characters = line.character_polygons + step
    return replace(line, polygon=line.polygon + step, character_polygons=characters, word_polygons=words)


def _ink(mask: np.ndarray, line: Line) -> np.ndarray:
    """(n, 2) x, y of a line's strokes."""
    box = widened(line.box, 0, 0, (mask.shape[1], mask.shape[0]))
    strokes = cut_out(mask, box)
    points = cv2.findNonZero(polygon_mask([line.polygon - box[:2]], strokes.shape).view(np.uint8) & strokes)
    return np.empty((0, 2), int) if points is None else points.reshape(-1, 2) + box[:2]


def _in_company(patch: np.ndarray, detector: Detector, threshold: float) -> Result:
    """Text that fills a patch, set on a plain ground. A short one is repeated: three characters are easier than one."""
    rows, columns = patch.shape[:2]
    copies = 3 if columns < _SHORT * rows else 1
    ground = cv2.mean(np.vstack([patch[0], patch[-1]])[None])
    canvas = cv2.copyMakeBorder(
        np.tile(patch, (1, copies, 1)), rows, rows, rows, rows, cv2.BORDER_CONSTANT, value=ground
    )
    result = detector.detect(canvas, threshold)
    left = rows + copies // 2 * columns
    scores = [line.score for line in result.lines if line.box[2] - line.box[0] > 0.7 * copies * columns]
    outline = np.array([[0, 0], [columns, 0], [columns, rows], [0, rows]], np.float32)
    lines = tuple(Line(outline, score, outline[None], (outline,), (0,)) for score in scores[:1])
    return Result(lines, result.mask[rows : 2 * rows, left : left + columns])


class Search:
    def __init__(self, detector: Detector, threshold: float, region: Window) -> None:
        self._detector, self._threshold, self.region = detector, threshold, region
        self._rows: deque[Window] = deque(maxlen=16)  # where long lines have been

    def __call__(
        self, changes: Sequence[Change], known: Sequence[Window], frame: Frame, earlier: Frame
    ) -> list[Sighting]:
        """The lines at the changes that were there in the earlier frame too. `known` lines are not cut in two."""
        if not (changes := [change for change in changes if self._deserves_search(change, known)]):
            return []
        padded = [widened(box, min(sides(box)), min(sides(box)) / 2, frame.size) for box in known]
        windows = [
            union(change.window, *(box for box in padded if overlap(box, change.strokes) > 0.5)) for change in changes
        ]
        windows = joined(windows)
        if len(windows) > 1 and sum(map(area, windows)) > _LARGE_WINDOWS * area(union(*windows)):
            windows = [union(*windows)]
        image = frame.rgb()
        found = [sighting for window in windows for sighting in self._in_window(window, image, frame, earlier)]
        self._rows.extend(view.box for view, probes in found if probes.elongation > _SHORT)
        for change in changes:
            if self._deserves_retry(change, [*known, *(view.box for view, _ in found)], frame):
                height = sides(change.strokes)[1]
                window = widened(change.strokes, 0.15 * height, 0.2 * height, frame.size)
                result = _in_company(cut_out(image, window), self._detector, self._threshold)
                retried = self._still_lines(result, window, image, frame, earlier)
                found += [(replace(view, is_retry=True), probes) for view, probes in retried]
        return found

    def _is_usual_place(self, box: Window) -> bool:
        return is_centred(box, self.region) or any(overlap(box, row) > 0.3 for row in self._rows)

    def _deserves_search(self, change: Change, known: Sequence[Window]) -> bool:
        """A small knot of dark lines in an odd place is part of a drawing."""
        width, height = sides(change.strokes)
        if change.is_light or max(width, height) > 2 * min(width, height) + 8:
            return True
        return self._is_usual_place(change.strokes) or any(overlap(change.strokes, box) for box in known)

    def _deserves_retry(self, change: Change, found: Sequence[Window], frame: Frame) -> bool:
        """Whether strokes that the detector passed over, wholly or in part, have a subtitle's size and place."""
        box, height = change.strokes, sides(change.strokes)[1]
        if not (change.is_light and _SMALLEST_GLYPH < height / min(frame.size) < _LARGEST_GLYPH):
            return False
        if on_it := [other for other in found if overlap(box, other) > 0.3 and sides(other)[1] < 2.5 * height]:
            left, top, right, bottom = union(*on_it)
            lacks_an_end = height <= 1.1 * (bottom - top) and max(left - box[0], box[2] - right) >= 0.5 * height
            is_part_of_a_character = sides(box)[0] < 1.2 * height and 0.6 * height < bottom - top < 0.85 * height
            if not (lacks_an_end or is_part_of_a_character):
                return False
        return self._is_usual_place(box)

    def _in_window(self, window: Window, image: np.ndarray, frame: Frame, earlier: Frame) -> list[Sighting]:
        def search_in(window: Window) -> list[Sighting]:
            result = self._detector.detect(cut_out(image, window), self._threshold)
            return self._still_lines(result, window, image, frame, earlier)

        found = search_in(window)
        needed = union(window, *(widened(view.box, probes.height / 2, 0, frame.size) for view, probes in found))
        if needed == window:
            return found
        # A line runs on outside the window.
        return search_in(widened(needed, frame.size[0], max(probes.height for _, probes in found) / 2, frame.size))

    def _still_lines(
        self, result: Result, window: Window, image: np.ndarray, frame: Frame, earlier: Frame
    ) -> list[Sighting]:
        found = []
        for local in result.lines:
            line = shifted(local, *window[:2])
            box, height = widened(line.box, 0, 0, frame.size), max(Band(line.polygon).height, 1.0)
            (x, y), (left, top, right, bottom) = centre(box), self.region
            if not (left <= x < right and top <= y < bottom):
                continue
            if probes := place_probes(_ink(result.mask, local) + window[:2], height, frame, earlier):
                rows = widened(box, frame.size[0], height, frame.size)
                found.append((View(line, box, frame.start, cut_out(image, rows).copy(), rows[1]), probes))
        return found
