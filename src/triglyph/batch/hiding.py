"""Erasing and redacting as batch jobs."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from triglyph.batch.detection import Finder
from triglyph.batch.outputs import OutputFolder
from triglyph.batch.tasks import Task
from triglyph.formats.images import IMAGE_SUFFIXES
from triglyph.formats.images.copies import open_sheets
from triglyph.formats.images.kinds import suffix_for
from triglyph.formats.inpainting_masks import encode_mask_for
from triglyph.formats.videos import VIDEO_SUFFIXES, is_video, video_suffix_for
from triglyph.hiding.hider import Hider
from triglyph.result import Box
from triglyph.video_hiding.erasing import VideoEraser
from triglyph.video_hiding.hider import VideoHider
from triglyph.video_hiding.redacting import VideoRedactor


@dataclass(frozen=True)
class Hide:
    """A job that writes a file's copy, and returns a `Report`'s counts and covers, and what was left out.

    Folders are absolute.
    """

    hider: type[Hider]
    finder: Finder
    regions: tuple[Box, ...]
    patterns: tuple[str, ...]
    copies: Path
    masks: Path | None = None
    find: tuple[str, ...] = ()

    @property
    def folders(self) -> list[OutputFolder]:
        masks = [OutputFolder(self.masks, frozenset({".png"}))] if self.masks else []
        return [OutputFolder(self.copies, IMAGE_SUFFIXES | VIDEO_SUFFIXES), *masks]

    def __call__(self, task: Task) -> list:
        detector, reader = self.finder.model.detector(task.threads), self.finder.reader
        recognizer = reader.recognizer() if reader else None
        regions, patterns, find = self.regions or None, self.patterns or None, self.find or None
        settings = regions, patterns, self.finder.threshold, detector, recognizer, find
        if is_video(task.path):
            return self._hide_video((VideoRedactor if self.hider.is_cautious else VideoEraser)(*settings), task)
        hider = self.hider(*settings)

        def write_mask(page: int, mask: np.ndarray) -> None:
            if self.masks:
                output = task.place(self.masks, ".png", page if count > 1 else None)
                task.write(output, encode_mask_for(task.path, mask))

        with open_sheets(task.path, flatten=hider.is_cautious) as (kind, count, sheets):
            target = task.place(self.copies, suffix_for(task.path, kind, count))
            with task.writing(target, is_copy=True) as staged:
                report = hider.hide_sheets(sheets, count, staged, write_mask)
        return [*report, report.covers, []]

    def _hide_video(self, hider: VideoHider, task: Task) -> list:
        told = -1

        def tell(done: float, total: float | None) -> None:
            nonlocal told
            if total and int(done) > told:
                task.progress(told := int(done), math.ceil(max(total, done + 1)))

        with task.writing(task.place(self.copies, video_suffix_for(task.path)), is_copy=True) as staged:
            report = hider.hide_video(task.path, staged, 0 if task.threads > 1 else 1, tell)
        return [*report, report.covers, [*report.left_out, *["masks"] * bool(self.masks)]]
