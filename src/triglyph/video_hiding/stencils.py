"""Work out which pixels each subtitle has touched, from several of the frames that show it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from triglyph.geometry.bands import Band
from triglyph.hiding.canvas import grown
from triglyph.hiding.footprint import footprint_of_spans
from triglyph.hiding.spans import Span
from triglyph.result import Result
from triglyph.video import Cue
from triglyph.video.frames import Frame
from triglyph.video.windows import Window, cut_out, widened
from triglyph.video_hiding.planes import on_colour_grid
from triglyph.video_hiding.plates import Plate, find_plate

FADE = 0.3  # seconds before and after a cue, in which it may still show faintly
_SAMPLES = 7  # frames of each cue
_SURROUNDINGS = 2.0, 1.2  # line heights beside a cue, and above and below it, that may hold a mark or a plate
_LEAST_SURROUNDINGS = 32  # pixels, in which the ground's motion is measured
_LEAST_OPACITY = 0.04  # at which a fading subtitle is erased; a ground's own edges pass for less
_LEAST_LIKENESS = 0.7  # the correlation with its usual looks, under which a subtitle has changed its shape or colour
_RINGING, _GAP = 1.0, 4.0  # pixels round the letters, and between them, that compression has spoilt

Detect = Callable[[np.ndarray], Result]


@dataclass(eq=False)
class Stencil:
    cue: Cue
    first_frame: int
    window: Window  # of the frame as displayed; the arrays are of this
    picture: np.ndarray  # RGB: the median of its frames, in which a moving ground is blurred and the text is not
    hole: np.ndarray
    plate: Plate | None

    def __post_init__(self) -> None:
        self._strokes = self._strokes_of(cv2.cvtColor(self.picture, cv2.COLOR_RGB2GRAY))

    def _strokes_of(self, luma: np.ndarray) -> np.ndarray:
        return cv2.Laplacian(luma, cv2.CV_32F, ksize=3)[self.hole]

    def is_due(self, frame: Frame) -> bool:
        return self.cue.start <= frame.start < self.cue.end

    def shows_faintly(self, frame: Frame) -> bool:
        there = self._strokes_of(cut_out(frame.luma, self.window))
        return bool(there @ self._strokes > _LEAST_OPACITY * (self._strokes @ self._strokes))

    def has_changed(self, frame: Frame) -> bool:
        there = self._strokes_of(cut_out(frame.luma, self.window))
        return bool(there @ self._strokes < _LEAST_LIKENESS * np.linalg.norm(there) * np.linalg.norm(self._strokes))


def touched(picture: np.ndarray, cue: Cue, window: Window) -> np.ndarray:
    """The pixels of a window's picture that a cue's lines have touched."""
    mask = footprint_of_spans(picture, (Span(Band(line.polygon - np.array(window[:2]))) for line in cue.lines))
    return ~grown(~grown(mask, _GAP / 2 + _RINGING), _GAP / 2)


@dataclass(eq=False)
class _Draft:
    cue: Cue
    first_frame: int
    window: Window
    samples: list[np.ndarray] = field(default_factory=list)

    def look_at(self, frame: Frame) -> None:
        """Samples are spread evenly over the cue."""
        next_time = self.cue.start + (len(self.samples) + 0.5) / _SAMPLES * (self.cue.end - self.cue.start)
        if self.cue.start <= frame.start < self.cue.end and next_time < frame.end:
            self.samples.append(cut_out(frame.rgb(), self.window).copy())

    def finished(self, detect: Detect) -> Stencil:
        picture = np.sort(self.samples, axis=0)[len(self.samples) // 2]
        hole = touched(picture, self.cue, self.window)
        lumas = np.array([cv2.cvtColor(sample, cv2.COLOR_RGB2GRAY) for sample in self.samples])
        boxes = [tuple(np.subtract(line.box, self.window[:2] * 2).tolist()) for line in self.cue.lines]
        if plate := find_plate(lumas, grown(hole & detect(picture).mask, 1), boxes):
            plate = plate._replace(is_opaque=plate.is_opaque | hole)
        return Stencil(self.cue, self.first_frame, self.window, picture, hole, plate)


def stencils_of(cues: Iterator[Cue], frames: Iterable[Frame], detect: Detect) -> Iterator[Stencil]:
    """In the order of the cues, which is that of their starts."""
    drafts: deque[_Draft] = deque()
    cue = next(cues, None)
    for frame in frames:
        while cue and cue.start < frame.end:
            height = max(Band(line.polygon).height for line in cue.lines)
            beside, above = (max(share * height, _LEAST_SURROUNDINGS) for share in _SURROUNDINGS)
            drafts.append(_Draft(cue, frame.number, on_colour_grid(widened(cue.box, beside, above, frame.size), frame)))
            cue = next(cues, None)
        for draft in drafts:
            draft.look_at(frame)
        while drafts and drafts[0].cue.end <= frame.end:
            yield drafts.popleft().finished(detect)
        if not (cue or drafts):
            return
    yield from (draft.finished(detect) for draft in drafts)
