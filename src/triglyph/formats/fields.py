"""The values in label and result files: points, JSON, and errors that point at a line."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from triglyph.errors import LabelError, OptionError

MAX_COORDINATE = 10**7
MAX_POINTS = 10_000
# What decoding and converting untrusted values can raise.
BAD_VALUE = (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError)
_UNSAFE_IN_A_LINE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


@contextmanager
def blame(path: Path, line: int) -> Iterator[None]:
    """Report a bad value met inside the block as a fault of this line."""
    try:
        yield
    except BAD_VALUE as error:
        raise LabelError(f"{path}:{line}: {describe(error)}") from None


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield the path, and report a file that cannot be opened inside the block as a `LabelError`."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise OptionError(f"expected a path, not {path!r:.60}")
    try:
        yield Path(path)
    except OSError as error:
        raise LabelError(f"{error.filename or path}: {error.strerror}") from error


def describe(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"invalid JSON at column {error.colno}: {error.msg}"
    if isinstance(error, KeyError):
        return f"{error} is missing"
    return str(error)[:300] if isinstance(error, ValueError) else f"a value is of the wrong kind ({error})"


def box_corners(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def to_points(values: Any) -> np.ndarray:
    """Pairs or a flat list of coordinates, as (n, 2)."""
    try:
        points = np.array(values, float)
    except ValueError, TypeError:
        raise ValueError(f"points must be pairs of numbers, not {values!r:.60}") from None
    if not points.size or points.size % 2 or np.isnan(points).any() or (points.ndim != 1 and points.shape[-1] != 2):
        raise ValueError(f"points must be pairs of numbers, not {values!r:.60}")
    if np.abs(points).max() > MAX_COORDINATE or points.size > 2 * MAX_POINTS:
        raise ValueError(f"a region takes at most {MAX_POINTS:,} points, each within {MAX_COORDINATE:,} pixels")
    return points.reshape(-1, 2)


def to_json(value: Any) -> str:
    """Compact, legible in any script, and one line to any reader."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if text.isascii() else _UNSAFE_IN_A_LINE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def rounded(points: np.ndarray) -> list:
    """To a hundredth of a pixel."""
    return points.astype(float).round(2).tolist()
