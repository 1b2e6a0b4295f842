"""The rival: a PP-OCR text detector, run on one thread, with RapidOCR's default thresholds.

The network is of the Differentiable Binarization kind (Liao et al., 2020): it marks a shrunken core of each line, which
is traced and grown back. The outlines are kept as polygons, since RapidOCR's rectangles would lose on curved text.
"""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import shapely

from triglyph.runtime import sessions

SIDE = 640  # px: the longest side that the network is given, unless the image is smaller
SIDE_STEP = 32  # px: the network's coarsest stride

# `thresh`, `box_thresh` and `unclip_ratio` in RapidOCR's config.yaml.
CORE_PROBABILITY, MEAN_PROBABILITY, GROWTH = 0.3, 0.5, 1.6
THINNEST_CORE = 2  # px between the centres of its outer pixels
OUTLINE_TOLERANCE = 1  # px
LONGEST_CORNER = 1.5  # in units of the growth: a right angle stays square, and a spike is cut off

Forward = Callable[[np.ndarray], np.ndarray]


def _on_onnxruntime(model: Path) -> Forward:
    session = sessions.open_session(model.read_bytes())
    name = session.get_inputs()[0].name
    return lambda batch: session.run(None, {name: batch})[0]


def _on_openvino(model: Path) -> Forward:
    from openvino import Core

    network = Core().compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": 1})
    return lambda batch: network(batch)[0]


ENGINES = {"onnxruntime": _on_onnxruntime, "openvino": _on_openvino}


def network_size(width: int, height: int, side: int) -> tuple[int, int]:
    step = SIDE_STEP * max(1, max(width, height) / side)
    return SIDE_STEP * max(1, round(width / step)), SIDE_STEP * max(1, round(height / step))


def _filled(contour: np.ndarray) -> tuple[tuple[slice, slice], np.ndarray]:
    """The window round a contour of whole pixels, and in it a uint8 mask of the contour and what it encloses."""
    left, top, width, height = cv2.boundingRect(contour)
    mask = np.zeros((height, width), np.uint8)
    cv2.drawContours(mask, [contour], 0, 1, cv2.FILLED, offset=(-left, -top))
    return np.s_[top : top + height, left : left + width], mask


def _is_line(contour: np.ndarray, probability: np.ndarray) -> bool:
    _, sides, _ = cv2.minAreaRect(contour)
    if min(sides) < THINNEST_CORE:
        return False
    window, mask = _filled(contour)
    return cv2.mean(probability[window], mask)[0] >= MEAN_PROBABILITY


def _grown(contour: np.ndarray) -> shapely.Geometry:
    """Undo the shrinking that the network was taught: the offset is the area over the perimeter, times a ratio."""
    corners = cv2.approxPolyDP(contour, OUTLINE_TOLERANCE, closed=True).reshape(-1, 2)
    core = shapely.Polygon(corners if len(corners) > 2 else None).buffer(0)
    offset = GROWTH * core.area / (core.length or 1)
    return shapely.buffer(core, offset, join_style="mitre", mitre_limit=LONGEST_CORNER)


def trace_lines(probability: np.ndarray) -> list[np.ndarray]:
    """An (n, 2) outline for each line in the network's (height, width) map."""
    is_core = (probability > CORE_PROBABILITY).view(np.uint8)
    is_core = cv2.dilate(is_core, cv2.getStructuringElement(cv2.MORPH_RECT, (2, 2)))  # RapidOCR's `use_dilation`
    contours, _ = cv2.findContours(is_core, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    shapes = [_grown(contour) for contour in contours if _is_line(contour, probability)]
    whole = (shape for shape in shapes if isinstance(shape, shapely.Polygon) and not shape.is_empty)
    return [shapely.get_coordinates(shape.exterior)[:-1] for shape in whole]


def otsu_mask(rgb: np.ndarray, polygons: list[np.ndarray]) -> np.ndarray:
    """The (height, width) strokes that a detector's users get from its polygons, by Otsu's threshold inside each.

    A polygon's rim is mostly background, which tells whether the ink is the dark side or the light one.
    """
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    strokes, last_pixel = np.zeros(grey.shape, bool), (grey.shape[1] - 1, grey.shape[0] - 1)
    for polygon in polygons:
        window, mask = _filled(polygon.clip(0, last_pixel).astype(np.int32))
        interior = cv2.erode(mask, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)), borderValue=0).view(bool)
        inside = mask.view(bool)
        level, _ = cv2.threshold(grey[window][inside], 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
        is_dark = grey[window] <= level
        has_dark_ground = is_dark[inside & ~interior].mean() >= 0.5
        strokes[window] |= inside & (is_dark ^ has_dark_ground)
    return strokes


class Rival:
    def __init__(self, model: Path, side: int = SIDE, engine: str = "onnxruntime") -> None:
        """`model` is the detector's ONNX file; docs/data.md says where to get it."""
        cv2.setNumThreads(1)
        self.side, self._forward = side, ENGINES[engine](model)

    def detect_bgr(self, bgr: np.ndarray) -> list[np.ndarray]:
        """An (n, 2) polygon for each line of a (height, width, 3) image in the network's own channel order."""
        height, width = bgr.shape[:2]
        size = network_size(width, height, self.side)
        batch = cv2.dnn.blobFromImage(bgr, scalefactor=2 / 255, size=size, mean=(255 / 2,) * 3)  # from -1 to 1
        zoom = np.divide((width, height), size)
        return [zoom * outline for outline in trace_lines(self._forward(batch)[0, 0])]

    def detect(self, rgb: np.ndarray) -> list[np.ndarray]:
        return self.detect_bgr(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
