"""What a label file says of one image, whatever its dialect."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from triglyph.formats.fields import box_corners, to_points
from triglyph.labelled import Region

IGNORE_MARK = "###"
IGNORE_CLASSES = {IGNORE_MARK, "ignore", "__ignore__", "_ignore_"}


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


def class_name(label: Any) -> str:
    """As it is meant, however it was typed."""
    return str(label).strip().lower()


def stated_size(width: Any, height: Any) -> tuple[int, int] | None:
    """Some tools write 0 or null for a size that they do not know."""
    return (width, height) if all(isinstance(side, int) and side > 0 for side in (width, height)) else None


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
    text = "" if text is None else unicodedata.normalize("NFC", str(text).strip())
    return Region(points, text, ignore or text == IGNORE_MARK)
