"""Draw a result over its image."""

from collections.abc import Iterable

import cv2
import numpy as np

from triglyph.formats.images.png import encode_png
from triglyph.result import Result

STROKE_COLOUR = (255, 214, 10)
LINE_COLOUR = (0, 229, 255)
WORD_COLOUR = (255, 110, 200)
BLOCK_COLOUR = (120, 255, 120)
_SHADE_COLOUR = (10, 14, 30)
_FRACTION_BITS = 4


def draw_overlay(result: Result) -> np.ndarray:
    """A new RGB array: the image dimmed, with strokes in yellow, lines in cyan and words in pink.

    Blocks of several lines are in green. A result loaded from a file has no image, and is drawn on a dark ground.
    """
    image = np.zeros((*result.mask.shape, 3), np.uint8) if result.image is None else result.image
    canvas = _tinted(image, _SHADE_COLOUR, 0.55)
    cv2.copyTo(_tinted(image, STROKE_COLOUR, 0.85), np.ascontiguousarray(result.mask).view(np.uint8), canvas)
    thickest = max(result.width, result.height) / 600
    _outline(canvas, [it.polygon for it in result.blocks if len(it.lines) > 1], BLOCK_COLOUR, max(1, round(thickest)))
    for line in result.lines:
        height = float(np.linalg.norm(line.polygon[0] - line.polygon[-1]))
        thickness = max(1, round(min(thickest, height / 16)))
        if len(line.word_polygons) > 1:
            _outline(canvas, line.word_polygons, WORD_COLOUR, max(1, thickness // 2))
        _outline(canvas, [line.polygon], LINE_COLOUR, thickness)
    return canvas


def overlay_png(result: Result) -> bytes:
    return encode_png(draw_overlay(result))


def _tinted(image: np.ndarray, colour: tuple[int, int, int], strength: float) -> np.ndarray:
    return cv2.transform(image, np.column_stack([np.eye(3) * (1 - strength), np.multiply(colour, strength)]))


def _outline(canvas: np.ndarray, polygons: Iterable[np.ndarray], colour: tuple[int, int, int], thickness: int) -> None:
    # OpenCV puts whole coordinates at pixel centres.
    points = [np.round((polygon - 0.5) * 2**_FRACTION_BITS).astype(np.int32) for polygon in polygons]
    cv2.polylines(canvas, points, True, colour, thickness, cv2.LINE_AA, _FRACTION_BITS)
