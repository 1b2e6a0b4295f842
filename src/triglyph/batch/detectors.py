"""The detector that a process uses for all of its files."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from triglyph.batch.tasks import Stamp, stamp
from triglyph.errors import OptionError
from triglyph.model import SHIPPED

if TYPE_CHECKING:
    from triglyph.detector import Detector

_PATIENCE_SECONDS = 90  # the first process may have been suspended


@dataclass(frozen=True)
class ModelChoice:
    """A model as a job carries it: valid from any working folder, and no longer equal once its file has changed."""

    name: str = "default"
    version: Stamp | None = None

    @classmethod
    def of(cls, model: str | Path) -> Self:
        if not isinstance(model, str | os.PathLike):
            raise OptionError(f"a batch takes a model's name or file, not {type(model).__name__}")
        if model in SHIPPED or not os.path.isfile(model):  # noqa: PTH113 (the detector says what is wrong with it)
            return cls(str(model))
        path = Path(model).absolute()
        return cls(str(path), stamp(path))

    def detector(self, threads: int = 1) -> Detector:
        return _load(self, threads)


@lru_cache(maxsize=1)
def _load(model: ModelChoice, threads: int) -> Detector:
    from triglyph.detector import Detector

    detector = Detector(model.name, threads=threads)
    with first_goes_alone(Path(__file__)):
        detector.detect(_sample())
    return detector


def _sample() -> np.ndarray:
    """Some text, to take the detector through its kernels."""
    image = Image.new("RGB", (192, 64), "white")
    ImageDraw.Draw(image).text((12, 12), "Triglyph 12", "black", ImageFont.load_default(30))
    return np.array(image)


@contextmanager
def first_goes_alone(lock: Path) -> Iterator[None]:
    """Hold back the machine's other processes until this one has left the block, then let them in together.

    One of them compiles the kernels, and the rest find them on disk. The system frees the lock of a process that dies.
    """
    with lock.open("rb") as file:
        if sys.platform != "win32":
            with suppress(OSError):  # some network disks have no locks
                _lead_or_wait(file)
        yield


def _lead_or_wait(file: BinaryIO) -> None:
    import fcntl

    with suppress(BlockingIOError):
        return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            return fcntl.flock(file, fcntl.LOCK_UN)
        time.sleep(0.01)
