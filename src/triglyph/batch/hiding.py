"""Erasing and redacting as batch jobs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from triglyph.batch.detection import Finder
from triglyph.batch.outputs import OutputFolder
from triglyph.batch.tasks import Task
from triglyph.formats.images.copies import open_sheets
from triglyph.formats.images.kinds import suffix_for
from triglyph.formats.inpainting_masks import encode_mask_for
from triglyph.hiding.hider import Hider
from triglyph.result import Box


@dataclass(frozen=True)
class Hide:
    """A job that writes a file's copy, and returns the counts and the covers of a `Report`. Folders are absolute."""

    hider: type[Hider]
    finder: Finder
    regions: tuple[Box, ...]
    patterns: tuple[str, ...]
    copies: Path
    masks: Path | None = None
    find: tuple[str, ...] = ()

    @property
    def folders(self) -> list[OutputFolder]:
        return [OutputFolder(self.copies)] + ([OutputFolder(self.masks, frozenset({".png"}))] if self.masks else [])

    def __call__(self, task: Task) -> list:
        detector, reader = self.finder.model.detector(task.threads), self.finder.reader
        recognizer = reader.recognizer() if reader else None
        regions, patterns, find = self.regions or None, self.patterns or None, self.find or None
        hider = self.hider(regions, patterns, self.finder.threshold, detector, recognizer, find)

        def write_mask(page: int, mask: np.ndarray) -> None:
            if self.masks:
                output = task.place(self.masks, ".png", page if count > 1 else None)
                task.write(output, encode_mask_for(task.path, mask))

        with open_sheets(task.path, flatten=hider.is_cautious) as (kind, count, sheets):
            target = task.place(self.copies, suffix_for(task.path, kind, count))
            with task.writing(target, is_copy=True) as staged:
                report = hider.hide_sheets(sheets, count, staged, write_mask)
        return [*report, report.covers]
