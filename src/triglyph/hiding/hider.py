"""What erasing and redacting share: their options, and the way through a file."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import ClassVar, NamedTuple, TypedDict

import numpy as np

from triglyph.detector import Detector, detect
from triglyph.errors import ImageError, TriglyphError
from triglyph.formats.images import ImageSource
from triglyph.formats.images.copies import Sheet, open_sheets, write_sheets
from triglyph.formats.images.documents import FileSource
from triglyph.geometry.bands import Band
from triglyph.hiding.spans import Span, matching_spans
from triglyph.reading import Recognizer
from triglyph.result import Box

Pattern = str | re.Pattern[str]
_default_recognizer = cache(Recognizer)


class Options(TypedDict, total=False):
    region: Box | Sequence[Box] | None  # left, top, right, bottom; nothing outside changes
    match: Pattern | Sequence[Pattern] | None  # hide only the words that match
    threshold: float
    detector: Detector | None
    recognizer: Recognizer | None


class Report(NamedTuple):
    hidden: int  # lines, or parts of lines
    unread: int  # lines that `match` could not be tried on


class Hidden(NamedTuple):
    samples: np.ndarray
    mask: np.ndarray
    report: Report


@dataclass
class Hider(ABC):
    region: Box | Sequence[Box] | None = None
    match: Pattern | Sequence[Pattern] | None = None
    threshold: float = 0.5
    detector: Detector | None = None
    recognizer: Recognizer | None = None

    is_cautious: ClassVar[bool]  # in doubt, hide; and write nothing but what was searched

    def __post_init__(self) -> None:
        self._boxes = None if self.region is None else np.atleast_2d(np.array(self.region, float))
        if self._boxes is not None and not (
            self._boxes.shape[1] == 4 and (self._boxes[:, 2:] > self._boxes[:, :2]).all()
        ):
            raise ValueError(f"a region is left, top, right, bottom, with some width and height, not {self.region}")
        patterns = [self.match] if isinstance(self.match, str | re.Pattern) else self.match
        if patterns is not None and not (patterns and all(patterns)):
            raise ValueError("the pattern to match is empty")
        self._patterns = [re.compile(pattern) for pattern in patterns or ()]
        self._detect = self.detector.detect if self.detector else detect

    @abstractmethod
    def hide(self, sheet: Sheet) -> Hidden: ...

    def hide_image(self, image: ImageSource) -> Hidden:
        with open_sheets(image, flatten=self.is_cautious) as (_, count, sheets):
            if count > 1:
                raise ImageError(f"the file has {count} pages or frames; use `redact_file` or `erase_file`")
            return self.hide(next(sheets))

    def hide_file(self, source: FileSource, target: str | os.PathLike[str]) -> Report:
        if isinstance(source, str | os.PathLike) and Path(target).exists() and Path(target).samefile(source):
            raise TriglyphError(f"{target} is the input, and would be replaced")
        with open_sheets(source, flatten=self.is_cautious) as (_, count, sheets):
            return self.hide_sheets(sheets, count, Path(target))

    def hide_sheets(
        self,
        sheets: Iterator[Sheet],
        count: int,
        target: Path,
        on_mask: Callable[[int, np.ndarray], None] | None = None,
    ) -> Report:
        """`on_mask` gets each page's number and the pixels that were hidden there."""
        reports = []

        def hide_page(number: int, sheet: Sheet) -> Sheet:
            samples, mask, report = self.hide(sheet)
            reports.append(report)
            if on_mask:
                on_mask(number, mask)
            return replace(sheet, samples=samples)

        write_sheets(starmap(hide_page, enumerate(sheets, 1)), count, target)
        return Report(*map(sum, zip(*reports, strict=True)))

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

    def _choose(self, pixels: np.ndarray, polygons: Sequence[np.ndarray]) -> tuple[list[Span], list[Span]]:
        """Of lines in reading order: what to hide, and the lines that `match` could not be tried on."""
        if self._boxes is not None:
            low, high = self._boxes[:, :2], self._boxes[:, 2:]
            polygons = [it for it in polygons if ((it.min(0) < high) & (it.max(0) > low)).all(axis=1).any()]
        bands = list(map(Band, polygons))
        if not self._patterns:
            return list(map(Span, bands)), []
        recognizer = self.recognizer or _default_recognizer()
        lines = [recognizer.read_line(pixels, polygon).letters for polygon in polygons]
        unread = [Span(band) for band, letters in zip(bands, lines, strict=True) if not letters]
        return matching_spans(bands, lines, self._patterns, cautious=self.is_cautious), unread
