"""Cover the text of every frame of a video."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from triglyph.geometry.polygons import polygon_mask
from triglyph.hiding.hider import Options
from triglyph.hiding.redacting import Redactor
from triglyph.hiding.spans import UNREAD
from triglyph.video.frames import Frame, Video
from triglyph.video_hiding.copies import Edit, Progress, intact_frames
from triglyph.video_hiding.covers import Coverer
from triglyph.video_hiding.hider import VideoHider, VideoReport
from triglyph.video_hiding.planes import Planes, as_stored


class VideoRedactor(VideoHider, Redactor):
    def edits(self, source: Path, frames: Iterator[Frame], open_planes: Callable[[Frame], Planes]) -> Iterator[Edit]:
        """Another reader goes ahead of `frames`, and finds their covers."""
        coverer = Coverer(replace(self, region=None), self.allowed.max(axis=1))
        with closing(Video(source)) as video:
            for frame, outlines in zip(frames, coverer.outlines(intact_frames(video)), strict=True):
                planes = open_planes(frame)
                if outlines:
                    planes.blacken(as_stored(polygon_mask(outlines, self.allowed.shape) & self.allowed, frame.turn))
                yield Edit(frame, planes)
        for find in coverer.finds:
            self.record(*find)
        self.unread = sum(cover.reason == UNREAD for cover in self.covers)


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
