"""From lines to text."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from triglyph.crops import crop_line
from triglyph.formats.images import ImageSource, read_image
from triglyph.reading import doubt
from triglyph.reading.letters import Letter, decode, ink_profile, skipped_share, spell
from triglyph.reading.network import Network, bundled_model
from triglyph.result import Result, Shape

LEAST_CONFIDENCE = 0.5  # below it, a line is unread
_SURE = 0.85  # below it, the line is tried upside down too; and that reading must reach it
_LONGEST = 40  # heights that the network is given at once: its time grows faster than the length


@dataclass(frozen=True)
class Reading:
    text: str | None  # None when the line could not be read
    confidence: float
    letters: tuple[Letter, ...] = field(default=(), repr=False)  # none when it could not be


class Recognizer:
    """Reads lines, offline. `model_file` is a PP-OCR recognition model as ONNX; the default needs the `ocr` extra.

    Reuse one, and share it between threads if you like.
    """

    def __init__(self, model_file: str | os.PathLike[str] | None = None) -> None:
        self._network = Network(bundled_model() if model_file is None else Path(model_file))

    def read(self, result: Result, image: ImageSource | None = None) -> Result:
        """The result with each line's `text` and `confidence`. A result loaded from a file needs its `image`."""
        if (source := result.image if image is None else image) is None:
            raise ValueError("this result does not hold its pixels; pass the image too")
        pixels = read_image(source)
        if pixels.shape[:2] != result.mask.shape:
            raise ValueError(f"the result is of another image, of {result.width}×{result.height} pixels")
        readings = (self.read_line(pixels, line) for line in result.lines)
        lines = (replace(a, text=b.text, confidence=b.confidence) for a, b in zip(result.lines, readings, strict=True))
        return replace(result, lines=tuple(lines))

    def read_line(self, image: ImageSource, line: Shape | np.ndarray) -> Reading:
        """Read a line, a word or a polygon of their kind."""
        return self.read_crop(crop_line(image, line, height=self._network.rows))

    def read_crop(self, crop: ImageSource) -> Reading:
        """Read a picture of one level line, which may be upside down."""
        pixels, rows = read_image(crop), self._network.rows
        columns = max(round(pixels.shape[1] * rows / len(pixels)), rows // 3)
        blend = cv2.INTER_AREA if len(pixels) > rows else cv2.INTER_CUBIC
        strip = cv2.resize(pixels, (columns, rows), interpolation=blend)
        letters, confidence = self._try(strip)
        if confidence < _SURE:
            turned, its_confidence = self._try(np.ascontiguousarray(strip[::-1, ::-1]))
            if its_confidence >= _SURE:
                letters = [letter._replace(start=1 - letter.start, stop=1 - letter.stop) for letter in turned]
                confidence = its_confidence
        if confidence < LEAST_CONFIDENCE:
            return Reading(None, confidence)
        return Reading(spell(letters)[0], confidence, tuple(letters))

    def _try(self, strip: np.ndarray) -> tuple[list[Letter], float]:
        letters: list[Letter] = []
        trust, (rows, length) = 1.0, strip.shape[:2]
        for first, last in _pieces(strip):
            left, right = max(first - 2 * rows, 0), min(last + 2 * rows, length)  # context, to see a space at the cut
            piece = strip[:, left:right]
            answer = self._network.run(piece)
            for letter in decode(answer, self._network.symbols, piece):
                start, stop = (left + place * (right - left) for place in (letter.start, letter.stop))
                if first <= (start + stop) / 2 < last:
                    letters.append(letter._replace(start=start / length, stop=stop / length))
            if doubt.is_fitted_to(self._network.checksum):
                trust = min(trust, 1 - doubt.doubt(answer))
            else:
                trust = min(trust, max(1 - 2 * skipped_share(answer, self._network.symbols, piece), 0))
        return letters, trust * sum(letter.confidence for letter in letters) / max(len(letters), 1)


def _pieces(strip: np.ndarray) -> Iterator[tuple[int, int]]:
    """The columns of pieces short enough to read, cut in the widest gaps."""
    rows, length = strip.shape[:2]
    first, longest = 0, _LONGEST * rows
    while length - first > longest:
        low, high = first + longest // 2, first + 3 * longest // 4
        ink = np.convolve(ink_profile(strip[:, low:high]), np.ones(rows // 4), "valid")
        cut = low + rows // 8 + int(ink.argmin())
        yield first, cut
        first = cut
    yield first, length
