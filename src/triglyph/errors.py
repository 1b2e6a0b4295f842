"""The errors that bad input causes. Each message is one line that names the cause."""

import errno
import importlib
import re
from numbers import Real
from types import ModuleType

# OpenCV, ONNX Runtime, the loader and the threading module raise no MemoryError, and say it in these words.
_OUT_OF_MEMORY = re.compile(
    "bad_alloc|bad allocation|Insufficient memory|Failed to allocate|failed to map segment|can't start new thread"
)


class TriglyphError(Exception):
    """The base of every error that the user, not a bug, can put right."""


class ImageError(TriglyphError, ValueError):
    """An image or video cannot be read, or is past a limit."""


class LabelError(TriglyphError, ValueError):
    """A label or result file cannot be read."""


class ModelError(TriglyphError, ValueError):
    """A model file is missing, damaged, of another kind or from a newer release."""


class OptionError(TriglyphError, ValueError):
    """An argument, such as a pattern, a threshold or a region, has a value that cannot be used."""


class OutputError(TriglyphError, ValueError):
    """An output cannot go where it was asked to."""


class MissingExtraError(TriglyphError, ImportError):
    """An optional dependency is not installed."""


def check_threshold(threshold: float) -> float:
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise OptionError(f"threshold must be from 0 to 1, not {threshold!r}")
    return float(threshold)


def is_out_of_memory(error: BaseException) -> bool:
    """Whether memory ran out, whichever library noticed it and whatever error it was then wrapped in."""
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    if not isinstance(error, TriglyphError) and _OUT_OF_MEMORY.search(str(error)):
        return True
    inner = error.__cause__ or error.__context__
    return inner is not None and is_out_of_memory(inner)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        remedy = f"in Triglyph's folder, run: pip install '.[{extra}]'"
        raise MissingExtraError(f"this needs the `{extra}` extra ({error.name} is missing); {remedy}") from error
