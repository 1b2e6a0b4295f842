"""Widen a line's strokes to all that was drawn with them: outline, shadow and soft edge.

A small network, fitted by `training/halo.py`, marks those pixels. It sees each line at about one size.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from onnxruntime import InferenceSession

from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask, window_of
from triglyph.hiding.canvas import grown
from triglyph.hiding.remnants import specks, with_rough_rim
from triglyph.hiding.spans import Span
from triglyph.result import Result
from triglyph.runtime import sessions
from triglyph.runtime.answers import VALUE

NETWORK_FILE = Path(__file__).parents[1] / "models" / "halo.onnx"
HEIGHTS = (24, 40)  # of the lines that it knows, in pixels
REACH = 0.15  # of a halo from its ink, in line heights
END_MARGIN, SIDE_MARGIN = 0.5, 0.08  # where a full stop or an accent may have been missed
TOUCHED, SURELY_INK, NOT_INK = 0.0, 3.0, -2.0  # logits
_MULTIPLE = 16


@cache
def _session() -> InferenceSession:
    return sessions.open_session(NETWORK_FILE.read_bytes())


def _logits(pixels: np.ndarray, scale: float) -> np.ndarray:
    height, width = pixels.shape[:2]
    size = [max(round(side * scale / _MULTIPLE), 1) * _MULTIPLE for side in (width, height)]
    scaled = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_CUBIC)
    cells = sessions.run(_session(), scaled)[..., :4]
    answer = cells.reshape(*cells.shape[:2], 2, 2).swapaxes(1, 2).reshape(size[::-1])
    return cv2.LUT(cv2.resize(answer, (width, height)), VALUE)


def halo_mask(image: np.ndarray, strokes: np.ndarray, spans: Iterable[Span]) -> np.ndarray:
    """True on the pixels that the text of the spans has touched. `strokes` is the detector's mask."""
    mask, surroundings = np.zeros(strokes.shape, bool), []
    for span in spans:
        height = span.band.height
        window = window_of(span.polygon(), 0.6 * height + 4, mask.shape)
        logits, corner = _logits(image[window], np.clip(height, *HEIGHTS) / height), (window[1].start, window[0].start)
        inside = polygon_mask([span.polygon(0, SIDE_MARGIN * height) - corner], logits.shape)
        ink = inside & ((logits > SURELY_INK) | (strokes[window] & (logits > NOT_INK)))
        near = grown(ink, REACH * height + 2)
        mask[window] |= ink | (near & (logits > TOUCHED))
        surroundings.append(
            (window, near | polygon_mask([span.polygon(END_MARGIN * height) - corner], near.shape), height)
        )
    for window, near, height in surroundings:  # only now does the next row not look like a busy ground
        mask[window] |= with_rough_rim(image[window], mask[window], near, height) & grown(near, 2)
        mask[window] |= grown(specks(image[window], mask[window], near, height), 1)
    return mask


def footprint(image: np.ndarray, result: Result) -> np.ndarray:
    """(height, width) bool, true on the pixels of an RGB image that the result's lines have touched."""
    return halo_mask(image, result.mask, [Span(Band(line.polygon)) for line in result.lines])
