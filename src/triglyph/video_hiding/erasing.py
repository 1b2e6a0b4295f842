"""Erase the subtitles that are burnt into a video."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np

from triglyph.formats.images.sheets import Sheet
from triglyph.hiding.canvas import grown
from triglyph.hiding.erasing import Eraser
from triglyph.hiding.hider import Options
from triglyph.hiding.spans import TEXT
from triglyph.result import Result
from triglyph.video import find_cues
from triglyph.video.frames import Frame, Video
from triglyph.video.windows import Window, cut_out, joined, overlap
from triglyph.video_hiding.copies import Edit, Progress, intact_frames
from triglyph.video_hiding.ground import Holed, filled
from triglyph.video_hiding.hider import VideoHider, VideoReport
from triglyph.video_hiding.planes import Planes, as_stored, stored_window
from triglyph.video_hiding.plates import Plate
from triglyph.video_hiding.stencils import FADE, Stencil, stencils_of, touched

# The pixels in a frame, on average, that there is time to fill as in a photo. The flow takes them to the other frames.
_CAREFUL_PIXELS = 3000


class VideoEraser(VideoHider, Eraser):
    def edits(self, source: Path, frames: Iterator[Frame], open_planes: Callable[[Frame], Planes]) -> Iterator[Edit]:
        """Two more readers go ahead of `frames`: one finds the cues, and one draws their stencils."""
        waiting: deque[Frame] = deque()

        def holed(stencils: Iterator[Stencil]) -> Iterator[Holed]:
            near: list[Stencil] = []
            upcoming = next(stencils, None)
            for frame in frames:
                while upcoming and upcoming.cue.start - FADE <= frame.start:
                    near.append(upcoming)
                    upcoming = next(stencils, None)
                near = [stencil for stencil in near if frame.start < stencil.cue.end + FADE]
                waiting.append(frame)
                yield self._holed(frame, near, open_planes)

        region = None if self._boxes is None else (*self._boxes[:, :2].min(axis=0), *self._boxes[:, 2:].max(axis=0))
        cues = find_cues(source, detector=self.detector, threshold=self.threshold, region=region)
        with closing(cues), closing(Video(source)) as video:  # type: ignore[type-var]
            chosen = map(self._narrowed, stencils_of(cues, intact_frames(video), self._lines_in))
            for frame in filled(holed(stencil for stencil in chosen if stencil.hole.any())):
                yield Edit(waiting.popleft(), frame.planes)

    def _lines_in(self, picture: np.ndarray) -> Result:
        return self._detect(picture, self.threshold)

    def _narrowed(self, stencil: Stencil) -> Stencil:
        """To the words that match and to the regions. What is left goes on record."""
        outlines = [(line.polygon, TEXT) for line in stencil.cue.lines]
        if self._patterns:
            hidden = replace(self, region=None).hide(Sheet(stencil.picture, stencil.picture))
            stencil = replace(stencil, hole=stencil.hole & grown(hidden.mask, 1), plate=None)
            outlines = [(polygon + stencil.window[:2], reason) for polygon, reason in hidden.outlines]
            self.unread += hidden.unread
        stencil = replace(stencil, hole=stencil.hole & cut_out(self.allowed, stencil.window))
        for polygon, reason in outlines if stencil.hole.any() else ():
            self.record(stencil.first_frame, polygon, reason)
        return stencil

    def _holed(self, frame: Frame, near: list[Stencil], open_planes: Callable[[Frame], Planes]) -> Holed:
        due = [stencil for stencil in near if stencil.is_due(frame)]
        fading = [stencil for stencil in near if not any(overlap(stencil.cue.box, it.cue.box) for it in due)]
        fading = [stencil for stencil in fading if stencil.shows_faintly(frame)]
        if not (due or fading):
            return Holed(open_planes(frame))
        mask = np.zeros(self.allowed.shape, bool)
        for stencil in due + fading:
            part = cut_out(mask, stencil.window)
            part |= stencil.hole
            if stencil.plate:
                part |= stencil.plate.inside | stencil.plate.is_opaque
            if stencil in due and not self._patterns and stencil.has_changed(frame):
                picture = np.ascontiguousarray(cut_out(frame.rgb(), stencil.window))
                part |= touched(picture, stencil.cue, stencil.window)
        holed, hole = Holed(open_planes(frame)), as_stored(mask & self.allowed, frame.turn)
        glimpses = [_glimpse(it.plate, it.window, frame, holed.planes) for it in due if it.plate and it.plate.clarity]
        carefully = frame.number % max(round(np.count_nonzero(hole) / _CAREFUL_PIXELS), 1) == 0
        for window in joined([stored_window(stencil.window, frame) for stencil in due + fading]):
            holed.fill(window, cut_out(hole, window), carefully=carefully)
        for glimpse in glimpses:
            holed.consider(*glimpse)
        return holed


def _glimpse(plate: Plate, place: Window, frame: Frame, planes: Planes) -> tuple[Window, np.ndarray, np.ndarray]:
    """What shows through a plate, in stored pixels."""
    window = stored_window(place, frame)
    stored = Plate(as_stored(plate.inside, frame.turn), as_stored(plate.is_opaque, frame.turn), plate.clarity)
    return window, *stored.seen_through(planes.read(window)[..., 0])


def erase_video(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> VideoReport:
    """Write a video without its burnt-in subtitles, into a file of the kind that the target's suffix names.

    `progress` is told the seconds done and, if the file states it, their total.
    """
    return VideoEraser.hide_video_file(source, target, options, progress)
