"""From lines to text."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from triglyph.crops import crop_line
from triglyph.errors import OptionError
from triglyph.formats.images import ImageSource, read_image
from triglyph.layout.orientation import lay_out
from triglyph.reading import turning
from triglyph.reading.letters import Attempt, Letter, spell
from triglyph.reading.network import PaddleReader, bundled_model
from triglyph.reading.words import with_words
from triglyph.result import Result, Shape

LEAST_CONFIDENCE = 0.5  # below it, a line is unread
_SURELY_UPRIGHT = 0.85  # a line that is less likely to be is tried upside down too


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
        self._reader = PaddleReader(bundled_model() if model_file is None else Path(model_file))

    def read(self, result: Result, image: ImageSource | None = None) -> Result:
        """The result with the text of its lines and words. A result loaded from a file needs its `image`.

        A line that was upside down is turned, so that its polygon starts where its text does.
        """
        if (source := result.image if image is None else image) is None:
            raise OptionError("this result does not hold its pixels; pass the image too")
        pixels = read_image(source)
        if pixels.shape[:2] != result.mask.shape:
            raise OptionError(f"the result is of another image, of {result.width}×{result.height} pixels")
        crops = [crop_line(pixels, line, height=self._reader.rows) for line in result.lines]
        attempts, were_turned = self._attempts(crops, [turning.run_of(line.polygon) for line in result.lines])
        lines = []
        for found, attempt, is_turned in zip(result.lines, attempts, were_turned, strict=True):
            line = turning.turned(found) if is_turned else found
            line = replace(line, text=None, word_texts=(), confidence=attempt.confidence)
            lines.append(with_words(line, attempt.letters) if attempt.confidence >= LEAST_CONFIDENCE else line)
        return lay_out(replace(result, lines=tuple(lines)))

    def read_line(self, image: ImageSource, line: Shape | np.ndarray) -> Reading:
        """Read a line, a word or a polygon of their kind. Its letters' places are along that polygon."""
        return self.read_crop(crop_line(image, line, height=self._reader.rows))

    def read_crop(self, crop: ImageSource) -> Reading:
        """Read a picture of one level line, which may be upside down."""
        (attempt,), (is_turned,) = self._attempts([read_image(crop)], [1])
        if attempt.confidence < LEAST_CONFIDENCE:
            return Reading(None, attempt.confidence)
        letters = [it._replace(start=1 - it.start, stop=1 - it.stop) if is_turned else it for it in attempt.letters]
        return Reading(spell(letters)[0], attempt.confidence, tuple(letters))

    def _attempts(self, crops: Sequence[np.ndarray], runs: Sequence[complex]) -> tuple[list[Attempt], list[bool]]:
        """Each line read the right way up, and whether it had to be turned."""
        attempts = list(map(self._reader.read, crops))
        inverted: dict[int, Attempt] = {}
        opinions = np.array([1 - 2 * attempt.upright for attempt in attempts])
        weights = np.array([turning.weight_of(len(attempt.letters)) for attempt in attempts])

        def try_inverted(are_suspect: np.ndarray) -> None:
            for index in set(np.flatnonzero(are_suspect).tolist()) - inverted.keys():
                inverted[index] = other = self._reader.read(np.ascontiguousarray(crops[index][::-1, ::-1]))
                opinions[index] = other.upright - attempts[index].upright
                weights[index] = turning.weight_of(len((other if opinions[index] > 0 else attempts[index]).letters))

        try_inverted(np.array([attempt.upright < _SURELY_UPRIGHT for attempt in attempts]))
        neighbours = turning.neighbours_opinions(runs, opinions, weights)
        try_inverted(neighbours > 0)
        were_turned = turning.is_upside_down(opinions, weights, neighbours).tolist()
        return [inverted[at] if is_turned else attempts[at] for at, is_turned in enumerate(were_turned)], were_turned
