"""Detection as a batch, for Python callers and for `triglyph detect`."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path

import numpy as np

from triglyph.batch.detectors import ModelChoice
from triglyph.batch.outputs import OutputFolder
from triglyph.batch.recognizers import RecognizerChoice
from triglyph.batch.run import Batch, Paths
from triglyph.batch.spans import PagedJob
from triglyph.batch.spools import spooled
from triglyph.batch.tasks import Outcome, Task
from triglyph.errors import OutputError, check_threshold
from triglyph.formats import rle, written
from triglyph.formats.exports import FORMATS
from triglyph.formats.exports.links import link_to
from triglyph.formats.images import numbered_pages, read_pages
from triglyph.result import Result


@dataclass(frozen=True)
class Finder:
    """How a job finds text, and reads it."""

    model: ModelChoice
    threshold: float = 0.5
    reader: RecognizerChoice | None = None

    def __post_init__(self) -> None:
        check_threshold(self.threshold)

    def detect(self, pixels: np.ndarray, threads: int) -> Result:
        return self.model.detector(threads).detect(pixels, threshold=self.threshold)

    def read(self, result: Result) -> Result:
        return self.reader.recognizer().read(result) if self.reader else result

    def results(self, task: Task, numbers: range | None) -> Iterator[tuple[Result, int | None]]:
        """Each page's result, and the page number to put in its outputs' names: None in a file of one page."""
        for page in numbered_pages(task.path, numbers):
            result = self.read(self.detect(page.pixels, task.threads))
            yield replace(result, page=page.number), page.number if page.total > 1 else None


@dataclass(frozen=True)
class HasText:
    """A job that returns one row, the file's name, if any page holds text."""

    finder: Finder

    def __call__(self, task: Task) -> list[str]:
        for pixels in read_pages(task.path):
            if self.finder.model.detector(task.threads).has_text(pixels, threshold=self.finder.threshold):
                if "\n" in task.name or "\r" in task.name:
                    raise OutputError("holds text, but the line break in its name would read as two files")
                return [task.name + "\n"]
        return []


@dataclass(frozen=True)
class Export(PagedJob):
    """A job that writes a file's own outputs, and returns its records for the shared one. Folders are absolute."""

    finder: Finder
    format: str = "json"
    records: Path | None = None  # for the formats that have a file for each page or input
    masks: Path | None = None
    overlays: Path | None = None
    crops: Path | None = None

    @property
    def folders(self) -> list[OutputFolder]:
        suffixes = [(self.records, FORMATS[self.format].suffix)]
        suffixes += [(folder, ".png") for folder in (self.masks, self.overlays, self.crops)]
        return [OutputFolder(folder, frozenset({suffix})) for folder, suffix in suffixes if folder]

    def parts(self, task: Task, numbers: range | None) -> Iterator[str]:
        if not self._is_exported_page(task):
            for result, page in self.finder.results(task, numbers):
                yield from self._records(task, result, page)
                self._write_pictures(task, result, page)

    def finish(self, task: Task, parts: Iterable[str]) -> Iterable[str]:
        form = FORMATS[self.format]
        if not (self.records and form.layout == "pages"):
            return spooled(parts)
        with task.writing(task.place(self.records, form.suffix)) as staged, staged.open("wb") as file:
            file.writelines(record.encode() for record in parts)
        return []

    def _records(self, task: Task, result: Result, page: int | None) -> list[str]:
        form = FORMATS[self.format]
        if self.records is None or form.layout == "pages":
            if page and form.layout == "files":
                raise OutputError(f"{self.format} has a file for each page, so it needs -o DIR")
            return [form.record(result, str(task.path) if form.naming == "absolute" else task.name)]
        image = task.path
        if form.needs_picture and (page or image.suffix.lower() == ".pdf"):
            page = result.page
            image = self._export_page(task, result, self.records)
        path = task.place(self.records, form.suffix, page)
        name = link_to(image, path.parent.resolve()) if form.naming == "link" else task.name
        task.write(path, form.record(result, name))
        return []

    def _export_page(self, task: Task, result: Result, folder: Path) -> Path:
        from triglyph.formats.images.png import encode_png

        if any(other and other.resolve() == folder.resolve() for other in (self.masks, self.overlays)):
            raise OutputError(f"its pages and other outputs would replace each other in {folder}; give each a folder")
        if not task.overwrite:  # labels that were corrected keep the picture that they were drawn on
            written.check_replaceable(task.place(folder, FORMATS[self.format].suffix, result.page))
        assert result.image is not None
        path = task.place(folder, ".png", result.page)
        task.write(path, encode_png(result.image))
        return path.parent.resolve() / path.name

    def _is_exported_page(self, task: Task) -> bool:
        """Outputs may lie among the inputs, where a second run would give each page's picture a second record."""
        form = FORMATS[self.format]
        if not (self.records and form.needs_picture and written.is_recorded(task.path)):
            return False
        its_record = task.path.parent.resolve() / (task.path.stem + form.suffix)
        is_ours = its_record.is_relative_to(self.records.resolve()) and written.is_recorded(its_record)
        return is_ours and its_record != task.place(self.records, form.suffix).resolve()

    def _write_pictures(self, task: Task, result: Result, page: int | None) -> None:
        from triglyph.formats.images.png import encode_png
        from triglyph.overlay import overlay_png

        if self.masks:
            task.write(task.place(self.masks, ".png", page), encode_png(result.mask))
        if self.overlays:
            task.write(task.place(self.overlays, ".png", page), overlay_png(result))
        if self.crops:
            _write_crops(task, result, page, self.crops)


def _write_crops(task: Task, result: Result, page: int | None, folder: Path) -> None:
    from triglyph.crops import crop_line
    from triglyph.formats.images.png import encode_png

    assert result.image is not None
    for number, line in enumerate(result.lines, 1):
        task.write(task.place(folder, f"-line{number:04}.png", page), encode_png(crop_line(result.image, line)))
    further = (task.place(folder, f"-line{number:04}.png", page) for number in count(len(result.lines) + 1))
    stale = list(takewhile(lambda path: os.path.lexists(path) or written.is_recorded(path), further))
    for path in reversed(stale):  # an earlier run found more; from the end, so that a refusal leaves no gap
        task.remove(path)


@dataclass(frozen=True)
class _PackedResults(PagedJob):
    """Results wait their turn in memory, so they leave their image behind and their masks are run-length coded."""

    finder: Finder

    def parts(self, task: Task, numbers: range | None) -> Iterator[tuple]:
        for result, _ in self.finder.results(task, numbers):
            yield result.lines, rle.encode(result.mask), result.page


def detect_files(
    paths: Paths,
    *,
    model: str | Path = "default",
    threshold: float = 0.5,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Outcome]:
    """Detect text in files and folders. Each outcome's `value` is a list with a `Result` for each page.

    A file that cannot be read has an `error` and an empty list.
    """
    job = _PackedResults(Finder(ModelChoice.of(model), threshold))
    with Batch(job, paths, workers=workers, scheduler=scheduler) as batch:
        for outcome in batch:
            results = [Result(lines, rle.decode(mask), page) for lines, mask, page in outcome.value or ()]
            yield replace(outcome, value=results)
