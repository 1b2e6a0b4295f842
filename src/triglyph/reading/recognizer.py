"""From lines to text."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from triglyph.errors import OptionError
from triglyph.formats.images import ImageSource, read_image
from triglyph.geometry.bands import Band
from triglyph.layout.orientation import lay_out
from triglyph.reading import turning
from triglyph.reading.alphabets import alphabet_of, settled
from triglyph.reading.letters import Attempt, Letter, spell
from triglyph.reading.network import PaddleReader, bundled_model
from triglyph.reading.reader import Reader
from triglyph.reading.second_opinion import SecondOpinion
from triglyph.reading.strips import frame_of
from triglyph.reading.words import with_words
from triglyph.result import Result, Shape

LEAST_CONFIDENCE = 0.5  # below it, a line is unread
_SURELY_UPRIGHT = 0.85  # a line that is less likely to be is tried upside down too


@dataclass(frozen=True)
class Reading:
    text: str | None  # None when the line could not be read
    confidence: float
    letters: tuple[Letter, ...] = field(default=(), repr=False)  # none when it could not be
    no_text: float = field(default=0.0, repr=False)  # the chance that it is a picture of something else


class Recognizer:
    """Reads lines, offline. With the `ocr` extra, doubtful words get a `second_opinion` from PP-OCRv6 small.

    `model_file` is a PP-OCR recognition model as ONNX, to read with instead.
    Reuse one, and share it between threads if you like.
    """

    def __init__(self, model_file: str | os.PathLike[str] | None = None, *, second_opinion: bool = True) -> None:
        self._reader = Reader() if model_file is None else PaddleReader(Path(model_file))
        self._second: SecondOpinion | None = None
        if second_opinion and isinstance(self._reader, Reader) and (path := bundled_model()):
            self._second = SecondOpinion(path, self._reader.share_right)

    def read(self, result: Result, image: ImageSource | None = None) -> Result:
        """The result with the text of its lines and words. A result loaded from a file needs its `image`.

        A line that was upside down is turned, so that its polygon starts where its text does.
        """
        if (source := result.image if image is None else image) is None:
            raise OptionError("this result does not hold its pixels; pass the image too")
        pixels = read_image(source)
        if pixels.shape[:2] != result.mask.shape:
            raise OptionError(f"the result is of another image, of {result.width}×{result.height} pixels")

        attempts, were_turned = self._attempts(pixels, [line.polygon for line in result.lines])
        lines = []
        for found, attempt, is_turned in zip(result.lines, attempts, were_turned, strict=True):
            line = turning.turned(found) if is_turned else found
            line = replace(line, text=None, word_texts=(), confidence=attempt.confidence, is_column=attempt.is_column)
            lines.append(with_words(line, attempt.letters) if attempt.confidence >= LEAST_CONFIDENCE else line)
        return lay_out(replace(result, lines=tuple(lines)))

    def read_line(self, image: ImageSource, line: Shape | np.ndarray) -> Reading:
        """Read a line, a word or a polygon of their kind. Its letters' places are along that polygon."""
        polygon = line.polygon if isinstance(line, Shape) else np.asarray(line, float)
        (attempt,), (is_turned,) = self._attempts(read_image(image), [polygon])
        if attempt.confidence < LEAST_CONFIDENCE:
            return Reading(None, attempt.confidence, no_text=attempt.no_text)
        letters = [it._replace(start=1 - it.start, stop=1 - it.stop) if is_turned else it for it in attempt.letters]
        return Reading(spell(letters)[0], attempt.confidence, tuple(letters), attempt.no_text)

    def read_crop(self, crop: ImageSource) -> Reading:
        """Read a picture of one level line, which may be upside down."""
        pixels = read_image(crop)
        return self.read_line(pixels, frame_of(pixels))

    def _attempts(self, pixels: np.ndarray, polygons: Sequence[np.ndarray]) -> tuple[list[Attempt], list[bool]]:
        """Each line read the right way up, and whether it had to be turned."""
        bands = list(map(Band, polygons))
        attempts = [self._reader.read(pixels, band) for band in bands]

        def turned_band(index: int) -> Band:
            return Band(turning.from_the_other_end(polygons[index]))

        inverted: dict[int, Attempt] = {}
        opinions = np.array([1 - 2 * attempt.upright for attempt in attempts])
        weights = np.array([turning.weight_of(len(attempt.letters)) for attempt in attempts])

        def try_inverted(are_suspect: np.ndarray) -> None:
            for index in set(np.flatnonzero(are_suspect).tolist()) - inverted.keys():
                inverted[index] = other = self._reader.read(pixels, turned_band(index))
                opinions[index] = other.upright - attempts[index].upright
                weights[index] = turning.weight_of(len((other if opinions[index] > 0 else attempts[index]).letters))

        try_inverted(np.array([attempt.upright < _SURELY_UPRIGHT for attempt in attempts]))
        neighbours = turning.neighbours_opinions(list(map(turning.run_of, polygons)), opinions, weights)
        try_inverted(neighbours > 0)
        were_turned = turning.is_upside_down(opinions, weights, neighbours).tolist()
        attempts = [inverted[at] if is_turned else attempts[at] for at, is_turned in enumerate(were_turned)]
        bands = [turned_band(at) if is_turned else bands[at] for at, is_turned in enumerate(were_turned)]
        if isinstance(self._reader, Reader):
            attempts = [self._reader.look_again(it, pixels, band) for it, band in zip(attempts, bands, strict=True)]
            legible = [letter for it in attempts if it.confidence >= LEAST_CONFIDENCE for letter in it.letters]
            usual = alphabet_of(legible) or "LATIN"
            attempts = [it._replace(letters=settled(it.letters, usual)) for it in attempts]
        for index, attempt in enumerate(attempts):
            if self._second and self._second.is_wanted(attempt):
                attempts[index] = self._second.improved(attempt, pixels, bands[index])
        return attempts, were_turned
