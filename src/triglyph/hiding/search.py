"""Search harder than `detect` does, since a line that redaction misses is given away."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from triglyph.bands import Band
from triglyph.result import Line, Result

Detect = Callable[[np.ndarray, float], Result]

LEANING = 0.1  # the share of the usual threshold that small text must reach
SMALL = 24  # pixels of height; above it the bar rises, because a false cover hides more
ZOOM, TALLEST_ZOOMED = 2.4, 40
_SLICE_PIXELS = 2_000_000  # enlarged at once


def thorough_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> tuple[list[Line], list[Line]]:
    """The lines at the image's own size, in reading order, and those of an enlarged copy, most of them the same."""

    def passes(line: Line) -> bool:
        return line.score > threshold * min(LEANING * max(Band(line.polygon).height / SMALL, 1) ** 2, 1)

    lines = detect(pixels, LEANING * threshold).lines
    return list(filter(passes, lines)), list(filter(passes, _zoomed_lines(detect, pixels, LEANING * threshold)))


def _zoomed_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> Iterator[Line]:
    """Only their outlines are brought back to the image's size."""
    rows = max(_SLICE_PIXELS // pixels.shape[1], 4 * TALLEST_ZOOMED)
    for top in range(0, max(len(pixels) - TALLEST_ZOOMED, 1), rows):
        zoomed = cv2.resize(pixels[top : top + rows + TALLEST_ZOOMED], None, None, ZOOM, ZOOM, cv2.INTER_CUBIC)
        for line in detect(zoomed, threshold).lines:
            if Band(line.polygon).height < ZOOM * TALLEST_ZOOMED:
                yield replace(line, polygon=line.polygon / ZOOM + (0, top))
