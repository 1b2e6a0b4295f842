"""Mark every pixel that text has touched: its strokes, outline, shadow, glow and soft edge.

The detector only says where to look, and at what scale. A network, fitted by `training/erasing/edges.py`, then judges
each pixel at the picture's own size, from its `outlook`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from onnxruntime import InferenceSession

from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask
from triglyph.hiding.outlook import MARGINS, SQUARE, Zones, outlook, pixel_logits, shapes_of, side_for
from triglyph.hiding.spans import Span
from triglyph.hiding.windows import Window, windows, windows_of_squares
from triglyph.result import Result
from triglyph.runtime import sessions
from triglyph.runtime.answers import VALUE

NETWORK_FILE = Path(__file__).parents[1] / "models" / "edges.onnx"
_TOUCHED, _SURE = -0.5, 2.0  # logits. A mark needs one sure pixel near its line
_LONGEST, _TILE = 64, 1024  # squares and pixels that the two networks take at once, to bound memory


@cache
def _session() -> InferenceSession:
    return sessions.open_session(NETWORK_FILE.read_bytes())


def _logits(planes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    logits = np.full(wanted.shape, -np.inf, np.float32)
    for window, own in windows(wanted, SQUARE, _TILE):
        height, width = own.shape
        padded = np.pad(planes[window], ((0, -height % SQUARE), (0, -width % SQUARE), (0, 0)), "edge")
        np.copyto(logits[window], cv2.LUT(pixel_logits(_session(), padded)[:height, :width], VALUE), where=own)
    return logits


def _touched(pixels: np.ndarray, side: int, zones: Zones) -> np.ndarray:
    logits = _logits(outlook(pixels, shapes_of(pixels, side), zones, side), zones.reached)
    count, labels = cv2.connectedComponents((logits > _TOUCHED).view(np.uint8))
    marks = labels.astype(int)
    return (np.bincount(marks[zones.near & (logits > _SURE)], minlength=count) > 0)[marks]


class Surroundings:
    """The zones of some spans."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._polygons = [[span.polygon(*np.multiply(it, span.band.height)) for span in spans] for it in MARGINS]
        self.reaches = self._polygons[-1]
        self._lows, self._highs = (np.array([end(it, axis=0) for it in self.reaches]) for end in (np.min, np.max))

    def within(self, window: Window) -> Zones:
        rows, columns = window
        low, high = np.array([columns.start, rows.start]), np.array([columns.stop, rows.stop])
        met, shape = np.flatnonzero(((self._lows < high) & (self._highs > low)).all(axis=1)), tuple(high - low)[::-1]
        return Zones(*(polygon_mask((zone[index] - low for index in met), shape) for zone in self._polygons))


def footprint_of_spans(image: np.ndarray, spans: Iterable[Span]) -> np.ndarray:
    """As `footprint`, for lines or parts of them."""
    mask, by_side = np.zeros(image.shape[:2], bool), defaultdict(list)
    for span in spans:
        by_side[side_for(span.band.height)].append(span)
    for side, alike in by_side.items():
        surroundings, grid = Surroundings(alike), tuple(-(-size // side) for size in mask.shape)
        squares = polygon_mask((it / side for it in surroundings.reaches), grid)
        for window, own in windows_of_squares(squares, side, mask.shape, 1, _LONGEST):
            mask[window] |= own & _touched(image[window], side, surroundings.within(window))
    return mask


def footprint(image: np.ndarray, result: Result) -> np.ndarray:
    """(height, width) bool, true on the pixels of an RGB image that the result's lines have touched."""
    return footprint_of_spans(image, (Span(Band(line.polygon)) for line in result.lines))
