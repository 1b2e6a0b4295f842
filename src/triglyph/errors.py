"""The errors that bad input causes. Each message is one line that names the cause."""

import importlib
from types import ModuleType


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


class MissingExtraError(TriglyphError, ImportError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        remedy = f"in Triglyph's folder, run: pip install '.[{extra}]'"
        raise MissingExtraError(f"this needs the `{extra}` extra ({error.name} is missing); {remedy}") from error
