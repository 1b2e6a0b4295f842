"""What erasing and redacting a video share."""

import os
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from triglyph.errors import ImageError, OutputError
from triglyph.formats.atomic import is_stream, replacing
from triglyph.hiding.hider import Cover, Hider, Options, Report
from triglyph.video.frames import Frame, Video
from triglyph.video_hiding.copies import Edit, Progress, container_for, write_copy
from triglyph.video_hiding.planes import Planes


class VideoReport(Report):
    """A cover's `page` is the frame in which its text was first found, from 1."""

    left_out: tuple[str, ...] = ()  # what should have been kept, but the copy could not hold


class VideoHider(Hider):
    """For one video."""

    @abstractmethod
    def edits(
        self, source: Path, frames: Iterator[Frame], open_planes: Callable[[Frame], Planes]
    ) -> Iterator[Edit]: ...

    @classmethod
    def hide_video_file(
        cls, source: str | os.PathLike[str], target: str | os.PathLike[str], options: Options, progress: Progress | None
    ) -> VideoReport:
        if not isinstance(source, str | os.PathLike):
            raise ImageError(f"expected the path of a video, not {type(source).__name__}")
        hider, writing = cls.prepare(source, target, options)
        with writing as path, replacing(path) as staged:
            return hider.hide_video(Path(source), staged, progress=progress)

    def hide_video(self, source: Path, target: Path, threads: int = 0, progress: Progress | None = None) -> VideoReport:
        """`threads` are the encoder's; with 0 it takes what the machine has."""
        container_for(target)
        if is_stream(source):
            raise ImageError(f"{source}: a video is read several times, so it must be a file, not a pipe")
        if is_stream(target):
            raise OutputError(f"{target} is a pipe or a device, but a video is written to a file")
        with closing(Video(source)) as video:
            self.allowed = self._allowed(next(iter(video)).size[::-1])
        self.covers: list[Cover] = []
        self.unread = 0
        editor = partial(self.edits, source)
        left_out = write_copy(source, target, editor, is_bare=self.is_cautious, threads=threads, progress=progress)
        report = VideoReport(len(self.covers), self.unread)
        report.covers, report.left_out = tuple(self.covers), tuple(left_out)
        return report

    def record(self, frame: int, polygon: np.ndarray, reason: str) -> None:
        if self._touched(polygon).any():
            self.covers.append(Cover(frame + 1, self._box_of(polygon, self.allowed.shape), reason))
