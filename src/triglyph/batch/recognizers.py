"""The recogniser that a process uses for all of its files."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from triglyph.batch.tasks import Stamp, stamp
from triglyph.errors import ModelError

if TYPE_CHECKING:
    from triglyph.reading import Recognizer


@dataclass(frozen=True)
class RecognizerChoice:
    """A recogniser as a job carries it, in the manner of `ModelChoice`."""

    file: Stamp | None  # None for the bundled one

    @classmethod
    def of(cls, model_file: str | Path | None) -> Self:
        """This loads it, so that a bad file or a missing extra stops a run before it starts."""
        try:
            choice = cls(None if model_file is None else stamp(Path(model_file).absolute()))
        except OSError as error:
            raise ModelError(f"{model_file}: {error.strerror}") from error
        choice.recognizer()
        return choice

    def recognizer(self) -> Recognizer:
        return _load(self)


@lru_cache(maxsize=1)
def _load(choice: RecognizerChoice) -> Recognizer:
    from triglyph.reading import Recognizer

    return Recognizer(choice.file and choice.file[0])
