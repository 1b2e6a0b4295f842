"""What the label formats share: decoding, checked regions, and errors that point at a line."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from triglyph.errors import LabelError
from triglyph.labelled import Region

IGNORE_MARK = "###"
MAX_COORDINATE = 10**7
MAX_POINTS = 10_000
# What decoding and converting untrusted values can raise.
BAD_VALUE = (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError)
_LINE_BREAK = re.compile(r"\r*\n|\r")  # not splitlines(), which also breaks inside a transcription
_UNSAFE_IN_A_LINE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Entry:
    """One image's regions, before the image is looked for."""

    name: str  # as the file gives it, perhaps without a suffix
    regions: tuple[Region, ...]
    source: Path
    line: int = 1
    size: tuple[int, int] | None = None  # width and height of the image that was labelled, if the file says
    is_named_for_image: bool = False  # the label file is, as in LabelMe

    @property
    def place(self) -> str:
        return f"{self.source}:{self.line}"


@contextmanager
def blame(path: Path, line: int) -> Iterator[None]:
    """Report a bad value met inside the block as a fault of this line."""
    try:
        yield
    except BAD_VALUE as error:
        raise LabelError(f"{path}:{line}: {_describe(error)}") from None


def _describe(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"invalid JSON at column {error.colno}: {error.msg}"
    if isinstance(error, KeyError):
        return f"{error} is missing"
    return str(error)[:300] if isinstance(error, ValueError) else f"a value is of the wrong kind ({error})"


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LabelError(f"{path}:{line}: not UTF-8 text; save the file as UTF-8") from None


def numbered_rows(path: Path) -> Iterator[tuple[int, str]]:
    """The rows that are not blank. Files that were joined carry a byte order mark at each seam."""
    for number, row in enumerate(_LINE_BREAK.split(read_text(path)), 1):
        if stripped := row.strip().lstrip("\ufeff").rstrip("\x1a"):
            yield number, stripped


class Document:
    """A file that holds one JSON value."""

    def __init__(self, path: Path) -> None:
        self.path, self._text = path, read_text(path)
        try:
            self.value = json.loads(self._text)
        except BAD_VALUE as error:
            raise LabelError(f"{path}:{getattr(error, 'lineno', 1)}: {_describe(error)}") from None

    def has(self, *keys: str) -> bool:
        return isinstance(self.value, dict) and all(key in self.value for key in keys)

    def convert(self, key: str, converter: Callable[[Any], Item]) -> list[Item]:
        """Convert each item of a top-level list."""
        if not isinstance(self.value[key], list):
            raise LabelError(f"{self.path}:1: {key!r} must be a list")
        converted: list[Item] = []
        try:
            for item in self.value[key]:
                converted.append(converter(item))
        except BAD_VALUE as error:
            index = len(converted)
            place = f"{self.path}:{self._line_of(key, index)}"
            raise LabelError(f"{place}: item {index + 1} of {key!r}: {_describe(error)}") from None
        return converted

    def _line_of(self, key: str, index: int) -> int:
        """The decoder keeps no positions, so step over the earlier items again."""
        text, position = self._text, 0
        if opening := re.search(rf'"{key}"\s*:\s*\[\s*', text):
            position = opening.end()
            for _ in range(index):
                if text[position] == "]":  # a nested list of the same name
                    return 1
                gap = _BETWEEN_ITEMS.match(text, json.JSONDecoder().raw_decode(text, position)[1])
                position = gap.end() if gap else position
        return text.count("\n", 0, position) + 1


def stated_size(width: Any, height: Any) -> tuple[int, int] | None:
    """Some tools write 0 or null for a size that they do not know."""
    return (width, height) if all(isinstance(side, int) and side > 0 for side in (width, height)) else None


def box_corners(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def to_points(values: Any) -> np.ndarray:
    """Pairs or a flat list of coordinates, as (n, 2)."""
    try:
        points = np.array(values, float)
    except (ValueError, TypeError):
        raise ValueError(f"points must be pairs of numbers, not {values!r:.60}") from None
    if not points.size or points.size % 2 or np.isnan(points).any() or (points.ndim != 1 and points.shape[-1] != 2):
        raise ValueError(f"points must be pairs of numbers, not {values!r:.60}")
    if np.abs(points).max() > MAX_COORDINATE or points.size > 2 * MAX_POINTS:
        raise ValueError(f"a region takes at most {MAX_POINTS:,} points, each within {MAX_COORDINATE:,} pixels")
    return points.reshape(-1, 2)


def _uncrossed(corners: np.ndarray) -> np.ndarray:
    """Four corners clicked in a Z make a bow tie, whose turns go two one way and two the other."""
    a, b, c, d = (complex(x, y) for x, y in corners.tolist())
    turns = [((q - p).conjugate() * (r - q)).imag for p, q, r in ((d, a, b), (a, b, c), (b, c, d), (c, d, a))]
    if sum(turn > 0 for turn in turns) != 2 or 0 in turns:
        return corners
    return corners[[0, 1, 3, 2] if turns[0] * turns[1] > 0 else [0, 2, 1, 3]]


def to_region(values: Any, text: Any = "", *, ignore: bool = False) -> Region:
    """Two points are opposite corners of a box."""
    points = to_points(values)
    if points.min() >= 0 and points.max() <= 1 and (points % 1).any():
        raise ValueError("the coordinates are fractions of the image; they must be pixels")
    if len(points) == 2:
        points = box_corners(*points.min(axis=0), *points.max(axis=0))
    if len(points) > 4 and points[0].tolist() == points[-1].tolist():
        points = points[:-1]
    if len(points) == 4:
        points = _uncrossed(points)
    if isinstance(text, list | dict):
        raise ValueError(f"a transcription must be text, not {text!r:.60}")
    text = "" if text is None else str(text).strip()
    return Region(points, text, ignore or text == IGNORE_MARK)


def to_json(value: Any) -> str:
    """Compact, legible in any script, and one line to any reader."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if text.isascii() else _UNSAFE_IN_A_LINE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def rounded(points: np.ndarray) -> list:
    """To a hundredth of a pixel."""
    return points.astype(float).round(2).tolist()


def whole_pixels(points: np.ndarray, width: int, height: int) -> np.ndarray:
    return np.clip(np.rint(points), 0, (width, height)).astype(int)
