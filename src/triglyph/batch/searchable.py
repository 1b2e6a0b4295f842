"""Searchable PDFs as a batch job."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from triglyph.batch.detection import Finder
from triglyph.batch.outputs import OutputFolder
from triglyph.batch.spans import PagedJob
from triglyph.batch.tasks import Task
from triglyph.searchable.files import assemble
from triglyph.searchable.pages import PagePart, page_parts


@dataclass(frozen=True)
class MakeSearchable(PagedJob):
    """A job that writes a file's PDF, and returns how many words it gained."""

    finder: Finder
    output: Path  # absolute
    is_folder: bool = True  # or else the file of the only input

    @property
    def folders(self) -> list[OutputFolder]:
        return [OutputFolder(self.output, frozenset({".pdf"}))] if self.is_folder else []

    def parts(self, task: Task, numbers: range | None) -> Iterator[PagePart]:
        return page_parts(task.path, partial(self.finder.detect, threads=task.threads), self.finder.read, numbers)

    def finish(self, task: Task, parts: Iterable[PagePart]) -> int:
        with task.writing(task.place(self.output, ".pdf") if self.is_folder else self.output) as staged:
            return assemble(task.path, parts, staged)
