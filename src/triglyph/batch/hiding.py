"""Erasing and redacting as batch jobs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from triglyph.batch.detection import Search
from triglyph.batch.outputs import OutputFolder
from triglyph.batch.tasks import Task
from triglyph.formats.atomic import write_atomically
from triglyph.formats.images.copies import open_sheets, suffix_for
from triglyph.formats.images.png import encode_png
from triglyph.hiding.hider import Hider
from triglyph.result import Box


@dataclass(frozen=True)
class Hide:
    """A job that writes a file's copy, and returns the counts of a `Report`. Folders are absolute."""

    hider: type[Hider]
    search: Search
    regions: tuple[Box, ...]
    patterns: tuple[str, ...]
    copies: Path
    masks: Path | None = None

    @property
    def folders(self) -> list[OutputFolder]:
        return [OutputFolder(self.copies)] + ([OutputFolder(self.masks, frozenset({".png"}))] if self.masks else [])

    def __call__(self, task: Task) -> list[int]:
        detector, reader = self.search.model.detector(task.threads), self.search.reader
        recognizer = reader.recognizer() if reader else None
        hider = self.hider(self.regions or None, self.patterns or None, self.search.threshold, detector, recognizer)

        def write_mask(page: int, mask: np.ndarray) -> None:
            if self.masks:
                write_atomically(task.output(self.masks, ".png", page if count > 1 else None), encode_png(mask))

        with open_sheets(task.path, flatten=hider.is_cautious) as (kind, count, sheets):
            target = task.output(self.copies, suffix_for(task.path, kind, count))
            return list(hider.hide_sheets(sheets, count, target, write_mask))
