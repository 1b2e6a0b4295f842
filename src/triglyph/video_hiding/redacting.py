"""Cover the text of every frame of a video."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import cv2
import numpy as np

from triglyph.formats.images import ImageSource
from triglyph.geometry.polygons import polygon_mask
from triglyph.hiding.hider import Options
from triglyph.hiding.redacting import Redactor
from triglyph.hiding.spans import UNREAD, Span
from triglyph.result import Line, Result
from triglyph.video.frames import Frame, Video
from triglyph.video_hiding.copies import Edit, Progress, intact_frames
from triglyph.video_hiding.covers import Coverer
from triglyph.video_hiding.hider import VideoHider, VideoReport
from triglyph.video_hiding.planes import Planes, as_stored

_SLACK = np.ones((3, 3), np.uint8)  # a pixel more round each cover, for text that has turned or grown a little


class VideoRedactor(VideoHider, Redactor):
    def edits(self, source: Path, frames: Iterator[Frame], open_planes: Callable[[Frame], Planes]) -> Iterator[Edit]:
        """Another reader goes ahead of `frames`, and finds their covers."""
        coverer = Coverer(self._spans_in, self.allowed.max(axis=1))
        with closing(Video(source)) as video:
            for frame, outlines in zip(frames, coverer.outlines(intact_frames(video)), strict=True):
                planes = open_planes(frame)
                if outlines:
                    mask = cv2.dilate(polygon_mask(outlines, self.allowed.shape).view(np.uint8), _SLACK)
                    planes.blacken(as_stored(mask.view(bool) & self.allowed, frame.turn))
                yield Edit(frame, planes)
        for find in coverer.finds:
            self.record(*find)
        self.unread = sum(cover.reason == UNREAD for cover in self.covers)

    def _spans_in(self, pixels: np.ndarray, is_wanted: Callable[[Line], bool] | None) -> list[Span]:
        """Regions are left to the caller, since the pixels may be any part of a frame."""

        def detect(image: ImageSource, threshold: float = self.threshold) -> Result:
            result = self._detect(image, threshold)
            return replace(result, lines=tuple(filter(is_wanted, result.lines)))

        searcher = copy(self)
        searcher._boxes, searcher._detect = None, detect
        spans, repeats = searcher.search(pixels, quickly=is_wanted is not None)
        return spans + repeats


def redact_video(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> VideoReport:
    """Cover the text of every frame, into a new file of picture and sound alone, of the kind that its suffix names.

    `progress` is told the seconds done and, if the file states it, their total.
    """
    return VideoRedactor.hide_video_file(source, target, options, progress)
