"""What erasing and redacting share: their options, and the way through a file."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import ClassVar, NamedTuple, Self, TypedDict

import numpy as np

from triglyph.detector import Detector, detect
from triglyph.errors import ImageError, OptionError, OutputError
from triglyph.formats import written
from triglyph.formats.atomic import check_writable, is_stream
from triglyph.formats.images import FileSource, ImageSource
from triglyph.formats.images.copies import open_sheets, write_sheets
from triglyph.formats.images.sheets import Sheet
from triglyph.hiding.patterns import Pattern, compile_pattern
from triglyph.hiding.ready import READY_PATTERNS
from triglyph.hiding.spans import Span
from triglyph.hiding.transcript import Transcript
from triglyph.reading import Recognizer
from triglyph.result import Box

Expression = str | re.Pattern[str]
_NAME_OF_BYTES = "/"  # stands on record for an original that was no file; no file can have it
_default_recognizer = cache(Recognizer)


class Options(TypedDict, total=False):
    region: Box | Sequence[Box] | None  # left, top, right, bottom; nothing outside changes
    match: Expression | Sequence[Expression] | None  # hide only the words that match
    find: str | Sequence[str] | None  # likewise, by the names of ready patterns
    threshold: float
    detector: Detector | None
    recognizer: Recognizer | None


class Cover(NamedTuple):
    """A line or a part of one that was hidden. It says nothing of the text."""

    page: int  # from 1
    box: Box
    reason: str  # "text", "unread", the name of a ready pattern, or "match 1" for the first expression


class _Counts(NamedTuple):
    hidden: int  # lines, or parts of lines
    unread: int  # lines that `match` could not be tried on


class Report(_Counts):
    """Unpacks as its two counts."""

    covers: tuple[Cover, ...] = ()


class Hidden(NamedTuple):
    samples: np.ndarray
    mask: np.ndarray
    outlines: list[tuple[np.ndarray, str]]  # the polygon of each thing hidden, and the reason
    unread: int


def _checked_boxes(region: Box | Sequence[Box]) -> np.ndarray:
    try:
        boxes = np.atleast_2d(np.array(region, float))
    except TypeError, ValueError:
        boxes = np.empty((0, 0))
    if boxes.shape[1:] != (4,) or not len(boxes) or not (boxes[:, 2:] > boxes[:, :2]).all():
        given = " ".join(str(region).split())
        raise OptionError(f"a region is left, top, right, bottom, with some width and height, not {given}")
    return boxes


def _listed(given: object, what: str) -> list:
    if given is None:
        return []
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    if not items:
        raise OptionError(f"the list of {what} is empty")
    return items


@dataclass
class Hider(ABC):
    region: Box | Sequence[Box] | None = None
    match: Expression | Sequence[Expression] | None = None
    threshold: float = 0.5
    detector: Detector | None = None
    recognizer: Recognizer | None = None
    find: str | Sequence[str] | None = None

    is_cautious: ClassVar[bool]  # in doubt, hide; and write nothing but what was searched

    def __post_init__(self) -> None:
        if not (isinstance(self.threshold, int | float | np.number) and 0 <= self.threshold <= 1):
            raise OptionError(f"threshold must be from 0 to 1, not {self.threshold!r}")
        self._boxes = None if self.region is None else _checked_boxes(self.region)
        self._patterns = list(self._compiled())
        self._detect = self.detector.detect if self.detector else detect

    def _compiled(self) -> Iterator[Pattern]:
        for number, expression in enumerate(_listed(self.match, "patterns"), 1):
            yield compile_pattern(f"match {number}", expression, cautious=self.is_cautious)
        for name in _listed(self.find, "ready patterns"):
            if not isinstance(name, str) or name not in READY_PATTERNS:
                raise OptionError(f"there is no ready pattern {name!r}; choose from {', '.join(READY_PATTERNS)}")
            yield compile_pattern(name, READY_PATTERNS[name], cautious=self.is_cautious)

    @abstractmethod
    def hide(self, sheet: Sheet) -> Hidden: ...

    def hide_image(self, image: ImageSource) -> Hidden:
        with open_sheets(image, flatten=self.is_cautious) as (_, count, sheets):
            if count > 1:
                raise ImageError(f"the file has {count} pages or frames; use `redact_file` or `erase_file`")
            return self.hide(next(sheets))

    @classmethod
    def hide_file(cls, source: FileSource, target: str | os.PathLike[str], options: Options) -> Report:
        hider, writing = cls.prepare(source, target, options)
        with open_sheets(source, flatten=cls.is_cautious) as (_, count, sheets), writing as staged:
            return hider.hide_sheets(sheets, count, staged)

    @classmethod
    def prepare(
        cls, source: FileSource, target: str | os.PathLike[str], options: Options
    ) -> tuple[Self, AbstractContextManager[Path]]:
        """A hider, and the block in which to write its copy.

        A cautious copy is put on record, so that the next call can take it away before anything else can fail.
        """
        path, original = Path(target), Path(source) if isinstance(source, str | os.PathLike) else None
        has_original = original is None or os.path.exists(original)  # noqa: PTH110 (never raises)
        if original and has_original and path.exists() and path.samefile(original):
            raise OutputError(f"{target} is the input, and would be replaced")
        name, is_recorded = original.name if original else _NAME_OF_BYTES, cls.is_cautious and not is_stream(path)
        if is_recorded and has_original:  # without one, the copy may be all that is left
            written.withdraw_copy(path, name)
        hider = cls(**options)
        check_writable(target)
        return hider, written.recording(path, overwrite=True, original=name) if is_recorded else nullcontext(path)

    def hide_sheets(
        self,
        sheets: Iterator[Sheet],
        count: int,
        target: Path,
        on_mask: Callable[[int, np.ndarray], None] | None = None,
    ) -> Report:
        """`on_mask` gets each page's number and the pixels that were hidden there."""
        covers: list[Cover] = []
        unread: list[int] = []

        def hide_page(number: int, sheet: Sheet) -> Sheet:
            samples, mask, outlines, unread_here = self.hide(sheet)
            covers.extend(Cover(number, self._box_of(polygon, mask.shape), reason) for polygon, reason in outlines)
            unread.append(unread_here)
            if on_mask:
                on_mask(number, mask)
            return replace(sheet, samples=samples)

        write_sheets(starmap(hide_page, enumerate(sheets, 1)), count, target)
        report = Report(len(covers), sum(unread))
        report.covers = tuple(covers)
        return report

    def _box_of(self, polygon: np.ndarray, shape: tuple[int, ...]) -> Box:
        """The box round as much of a polygon as may change."""
        limits = np.array([(0, 0, *shape[1::-1])]) if self._boxes is None else self._boxes[self._touched(polygon)]
        corners = np.clip([polygon.min(axis=0), polygon.max(axis=0)], 0, shape[1::-1])
        if len(limits):
            corners = corners.clip(limits[:, :2].min(axis=0), limits[:, 2:].max(axis=0))
        left, top, right, bottom = corners.round().ravel().tolist()
        return left, top, right, bottom

    def _allowed(self, shape: tuple[int, ...]) -> np.ndarray:
        """The pixels that may change."""
        allowed = np.full(shape[:2], self._boxes is None)
        for box in () if self._boxes is None else self._boxes:
            left, top, right, bottom = box.clip(0, 2 * shape[1::-1]).round().astype(int)
            if left == right or top == bottom:
                where = ",".join(f"{side:g}" for side in box)
                raise ImageError(f"the region {where} lies outside the image of {shape[1]}×{shape[0]} pixels")
            allowed[top:bottom, left:right] = True
        return allowed

    def _touched(self, polygon: np.ndarray) -> np.ndarray:
        """For each region, whether a polygon's box meets it."""
        if self._boxes is None:
            return np.ones(1, bool)
        return ((polygon.min(axis=0) < self._boxes[:, 2:]) & (polygon.max(axis=0) > self._boxes[:, :2])).all(axis=1)

    def _in_regions(self, spans: Iterable[Span]) -> list[Span]:
        return [span for span in spans if self._boxes is None or self._touched(span.polygon()).any()]

    def _matches(self, transcript: Transcript) -> list[Span]:
        return self._in_regions(span for pattern in self._patterns for span in transcript.matches(pattern))

    @property
    def _reader(self) -> Recognizer:
        return self.recognizer or _default_recognizer()
