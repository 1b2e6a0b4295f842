"""The detector that a process uses for all of its files."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from triglyph.batch.tasks import Stamp, stamp

if TYPE_CHECKING:
    from triglyph.detector import Detector

_SHIPPED = ("default", "paper")


@dataclass(frozen=True)
class ModelChoice:
    """A model as a job carries it: valid from any working folder, and no longer equal once its file has changed."""

    name: str = "default"
    version: Stamp | None = None

    @classmethod
    def of(cls, model: str | Path) -> Self:
        if model in _SHIPPED or not Path(model).is_file():  # the detector says what is wrong with a missing one
            return cls(str(model))
        path = Path(model).absolute()
        return cls(str(path), stamp(path))

    def detector(self, threads: int = 1) -> "Detector":
        return _load(self, threads)


@lru_cache(maxsize=1)
def _load(model: ModelChoice, threads: int) -> "Detector":
    from triglyph.detector import Detector

    with first_goes_alone(Path(__file__)):
        return Detector(model.name, threads=threads)


@contextmanager
def first_goes_alone(lock: Path) -> Iterator[None]:
    """Hold back the machine's other processes until this one has left the block, then let them in together.

    One of them compiles the kernels, and the rest find them on disk. The system frees the lock of a process that dies.
    """
    with lock.open("rb") as file:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # some network disks have no locks
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    fcntl.flock(file, fcntl.LOCK_SH)
                    fcntl.flock(file, fcntl.LOCK_UN)
        yield
