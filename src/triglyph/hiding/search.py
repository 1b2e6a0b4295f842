"""Search harder than `detect` does, since a line that redaction misses is given away."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from triglyph.geometry.bands import Band
from triglyph.result import Line, Result

Detect = Callable[[np.ndarray, float], Result]

LEANING = 0.1  # the share of the usual threshold that small text must reach
SMALL = 24  # pixels of height; above it the bar rises, because a false cover hides more
ZOOM = 2.4
TALLEST_RETRIED = 40  # pixels; the copies add only false lines above it
_SLICE_PIXELS = 2_000_000  # copied at once


def thorough_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> tuple[list[Line], list[Line]]:
    """The lines of the image itself, in reading order, and those of copies of it, most of them the same."""

    def passes(line: Line) -> bool:
        return line.score > threshold * min(LEANING * max(Band(line.polygon).height / SMALL, 1) ** 2, 1)

    lines = detect(pixels, LEANING * threshold).lines
    return list(filter(passes, lines)), list(filter(passes, _retried_lines(detect, pixels, threshold)))


def _retried_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> Iterator[Line]:
    """One copy shows tiny text, and the other faint text. Only the lines' outlines are brought back to the image."""
    rows = max(_SLICE_PIXELS // pixels.shape[1], 4 * TALLEST_RETRIED)
    for top in range(0, max(len(pixels) - TALLEST_RETRIED, 1), rows):
        part = pixels[top : top + rows + TALLEST_RETRIED]
        zoomed = cv2.resize(part, None, None, ZOOM, ZOOM, cv2.INTER_CUBIC)
        for copy, scale, least in ((zoomed, ZOOM, LEANING * threshold), (_even_contrast(part), 1, threshold)):
            for line in detect(copy, least).lines:
                if Band(line.polygon).height < scale * TALLEST_RETRIED:
                    yield replace(line, polygon=line.polygon / scale + (0, top))


def _even_contrast(pixels: np.ndarray) -> np.ndarray:
    """What anyone could do to the output, to bring up text that is too faint to see."""
    around = (TALLEST_RETRIED + 1,) * 2
    detail = pixels - cv2.boxFilter(pixels, cv2.CV_32F, around)
    spread = cv2.blur(np.abs(detail), around)
    return cv2.addWeighted(detail / (spread + 0.25), 30, detail, 0, 128, dtype=cv2.CV_8U)
