"""From lines to text."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from triglyph.crops import crop_line
from triglyph.formats.images import ImageSource, read_image
from triglyph.reading.network import Network, bundled_model
from triglyph.result import Result


@dataclass(frozen=True)
class Reading:
    text: str | None  # None when the line could not be read
    confidence: float


class Recognizer:
    """Reads lines, offline. `model_file` is a PP-OCR recognition model as ONNX; the default needs the `ocr` extra."""

    def __init__(self, model_file: str | os.PathLike[str] | None = None) -> None:
        self._network = Network(bundled_model() if model_file is None else Path(model_file))

    def read(self, result: Result, image: ImageSource | None = None) -> Result:
        """The result with each line's `text` and `confidence`. A result loaded from a file needs its `image`."""
        if (source := result.image if image is None else image) is None:
            raise ValueError("this result does not hold its pixels; pass the image too")
        pixels = read_image(source)
        readings = (self.read_crop(crop_line(pixels, line, height=self._network.rows)) for line in result.lines)
        lines = (replace(a, text=b.text, confidence=b.confidence) for a, b in zip(result.lines, readings, strict=True))
        return replace(result, lines=tuple(lines))

    def read_crop(self, crop: ImageSource) -> Reading:
        """Read a picture of one level line."""
        pixels, rows = read_image(crop), self._network.rows
        strip = cv2.resize(pixels, (max(round(pixels.shape[1] * rows / len(pixels)), 8), rows))
        symbol, probability = self._network.run(strip)
        kept = (symbol > 0) & (np.diff(symbol, prepend=0) != 0)
        text = "".join(self._network.symbols[index] for index in symbol[kept]).strip()
        confidence = float(probability[kept].mean()) if text else 0.0
        return Reading(text if confidence > 0.8 else None, confidence)
