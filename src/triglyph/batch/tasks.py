"""One input file's turn: what a job is given, and what comes of it."""

import errno
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from triglyph.batch.naming import page_stem
from triglyph.errors import ModelError, TriglyphError

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)

Stamp = tuple[str, int, int]  # a path, its size and its time of change


@dataclass
class Task:
    path: Path  # absolute
    name: str  # the path as the user gave it
    stem: PurePath  # where its outputs go inside an output folder, without a suffix; no other input shares it
    threads: int = 1
    outputs: list[Path] = field(default_factory=list)

    def output(self, folder: Path, suffix: str, page: int | None = None) -> Path:
        """Where to write in an (absolute) output folder. A run that resumes checks that the file is still there."""
        stem = self.stem.name if page is None else page_stem(self.stem.name, page)
        self.outputs.append(folder / self.stem.parent / (stem + suffix))
        return self.outputs[-1]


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
        value = job(task)
        return Outcome(task.name, value, files=(source, *map(stamp, task.outputs)))
    except ModelError:
        raise
    except TriglyphError as error:
        cause = str(error).removeprefix(f"{task.path}: ")
    except OSError as error:
        if error.errno in _DISK_ERRORS:
            raise
        cause = error.strerror or str(error)
        if error.filename not in (None, str(task.path)):
            cause += f": {error.filename}"
    except MemoryError:
        cause = "out of memory"
    except Exception as error:
        cause = f"internal error: {error!r}"
    return Outcome(task.name, error=" ".join(cause.splitlines()))
