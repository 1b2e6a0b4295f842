"""One input file's turn: what a job is given, and what comes of it."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from triglyph.batch.naming import page_stem
from triglyph.errors import ModelError, TriglyphError, is_out_of_memory
from triglyph.formats import written
from triglyph.formats.atomic import staging
from triglyph.formats.reads import check_not_read

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)

Stamp = tuple[str, int, int]  # a path, its size and its time of change


def _unheard(done: int, count: int) -> None:
    pass


@dataclass
class Task:
    path: Path  # absolute
    name: str  # the path as the user gave it
    stem: PurePath  # where its outputs go inside an output folder, without a suffix; no other input shares it
    threads: int = 1
    overwrite: bool = False  # whether outputs may replace files that Triglyph did not write
    reads: tuple[Path, ...] = ()  # the run's models, which no output may replace
    outputs: list[Stamp] = field(default_factory=list)  # those that are written and recorded
    promised: dict[Path, Stamp | None] = field(default_factory=dict)  # by `output`, with what lay there then
    progress: Callable[[int, int], None] = _unheard  # a long job tells it how much is done, and of how much

    def __getstate__(self) -> dict[str, Any]:
        """Whoever listens to its progress stays behind."""
        return self.__dict__ | {"progress": _unheard}

    def place(self, folder: Path, suffix: str, page: int | None = None) -> Path:
        """An output's path in an (absolute) output folder."""
        stem = self.stem.name if page is None else page_stem(self.stem.name, page)
        return folder / self.stem.parent / (stem + suffix)

    def output(self, folder: Path, suffix: str, page: int | None = None) -> Path:
        """`place`, for a file that the job writes by its own means. It is recorded when the job ends."""
        path = self.place(folder, suffix, page)
        if path not in self.promised:
            self._check_replaceable(path)
            self.promised[path] = stamp(path) if path.exists() else None
        return path

    @contextmanager
    def writing(self, output: Path, *, is_copy: bool = False) -> Iterator[Path]:
        """Yield a hidden path of the same name, which becomes `output` if the block succeeds."""
        self._check_replaceable(output)
        with staging(output) as staged:
            yield staged
            _, size, time = stamp(staged)  # now, since another run may replace it as soon as it is in place
            written.publish(staged, output, overwrite=self.overwrite, original=self.path.name if is_copy else "")
        self.outputs.append((str(output), size, time))

    def write(self, output: Path, content: bytes | str) -> None:
        """Write bytes, or text as UTF-8."""
        with self.writing(output) as staged:
            staged.write_bytes(content.encode() if isinstance(content, str) else content)

    def remove(self, path: Path) -> None:
        """Delete an earlier run's output, on the terms on which it could be replaced."""
        check_not_read(path, self.reads)
        written.remove(path, overwrite=self.overwrite)

    def _check_replaceable(self, path: Path) -> None:
        check_not_read(path, self.reads)
        if not self.overwrite:
            written.check_replaceable(path)


# Jobs travel to workers by pickle, so they must be importable. To be resumed, a job returns plain JSON data and has a
# repr that states its settings, as a dataclass does.
Job = Callable[[Task], Any]


@dataclass(frozen=True)
class Outcome:
    name: str
    value: Any = None  # what the job returned
    error: str | None = None  # one line, without the name
    files: tuple[Stamp, ...] = field(default=(), repr=False)  # the input, then the outputs
    resumed: bool = False


def stamp(path: str | Path) -> Stamp:
    status = Path(path).stat()
    return str(path), status.st_size, status.st_mtime_ns


def perform(job: Job, task: Task) -> Outcome:
    """Run a job. A failure costs only this file, unless every other file would meet it too."""
    try:
        source = stamp(task.path)
        try:
            value = job(task)
        finally:
            _record_promised(task)
        return Outcome(task.name, value, files=(source, *task.outputs, *map(stamp, task.promised)))
    except Exception as error:
        if _stops_the_run(error):
            raise
        return Outcome(task.name, error=" ".join(_cause(error, task).splitlines()))


def _record_promised(task: Task) -> None:
    for path, before in task.promised.items():
        with suppress(FileNotFoundError):
            if stamp(path) != before:
                written.adopt(path)


def _stops_the_run(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in _DISK_ERRORS
    return isinstance(error, ModelError) and not is_out_of_memory(error)


def _cause(error: Exception, task: Task) -> str:
    if is_out_of_memory(error):
        return "out of memory"
    if isinstance(error, TriglyphError):
        return str(error).removeprefix(f"{task.path}: ")
    if isinstance(error, OSError):
        place = "" if error.filename in (None, str(task.path)) else f": {error.filename}"
        return (error.strerror or str(error)) + place
    return f"internal error: {error!r}"
