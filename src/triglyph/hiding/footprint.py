"""Mark every pixel that text has touched: its strokes, outline, shadow, glow and soft edge.

A network, fitted by `training/erasing/mask.py`, marks them. The detector only says where to look, and at what scale.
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
from triglyph.hiding.spans import Span
from triglyph.hiding.windows import Window, windows_of_squares
from triglyph.result import Result
from triglyph.runtime import sessions
from triglyph.runtime.answers import VALUE

NETWORK_FILE = Path(__file__).parents[1] / "models" / "mask.onnx"
HEIGHTS = (24, 56)  # px; lower lines are doubled, and higher ones shrunk
RIM = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))  # pixels that an edge covers only in part
# Margins past a line's ends and sides, in its heights.
NEAR = (0.5, 0.1)  # a mark that comes so close belongs to it, as a full stop or an accent does
REACH = (2.0, 0.9)  # and is followed this far: through a glow, a trailing dash or the readings beside Japanese
# Logits, chosen on captions over the training photos and by eye on real pictures.
_DOUBT_NEAR, _DOUBT_BEYOND = 1.5, 2.5  # taken off the network's for ink; it does not know where the line is
_SURE = 1.0  # the text's colours are learned from such pixels, and a mark must have one
_INK_COLOUR_WEIGHT, _FRINGE_COLOUR_WEIGHT = 1.5, 1.2
_LOWEST_BAR = -0.6
_DOUBT_FOR_HALVING = 3.0  # the network sees large text coarsely, and draws its fringe too wide
_LEAST_EVIDENCE = -2.0  # so that a sure shape can outvote its colour
_RARE = 0.002  # a share of the pixels that says nothing about a colour
_PLAIN = 0.4  # the share of a plain ground that its commonest colour has
_BUSY = 0.2  # the share of a busy ground's pixels that differ from their neighbours
_FRINGE = 6  # px round the ink, and more for large text: a soft edge, a shadow's tail and JPEG's ripples
_SQUARE, _LONGEST = 16, 64  # the network's sides are multiples of a square; it takes this many at once, to bound memory


@cache
def _session() -> InferenceSession:
    return sessions.open_session(NETWORK_FILE.read_bytes())


def _logits(pixels: np.ndarray, side: int) -> np.ndarray:
    """The network's answer, when it sees `side` pixels as one square."""
    height, width = pixels.shape[:2]
    padded = cv2.copyMakeBorder(pixels, 0, -height % side, 0, -width % side, cv2.BORDER_REPLICATE)
    zoom = _SQUARE / side
    scaled = cv2.resize(padded, None, None, zoom, zoom, cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    cells = sessions.run(_session(), scaled).view(np.uint16)  # the first two pairs of bytes are a cell's two rows
    logits = np.stack([cells[..., 0], cells[..., 1]], axis=1).view(np.uint8).reshape(scaled.shape[:2])
    return cv2.LUT(cv2.resize(logits, padded.shape[1::-1])[:height, :width], VALUE)


def _side_for(height: float) -> int:
    """Scales go in half octaves, so that neighbouring lines mostly share one."""
    if height < HEIGHTS[0]:
        return _SQUARE // 2
    return round(_SQUARE * 2 ** (max(np.ceil(2 * np.log2(height / HEIGHTS[1])), 0) / 2))


def _colour_bins(pixels: np.ndarray) -> np.ndarray:
    red, green, blue = (plane.astype(np.uint16) for plane in cv2.split(pixels >> 4))
    return (red << 8 | green << 4 | blue).astype(np.intp)


def _colour_evidence(bins: np.ndarray, is_text: np.ndarray, is_ground: np.ndarray) -> np.ndarray:
    """For each pixel, the logarithm of how much commoner its colour is in the text than in the ground."""
    text, ground = (np.bincount(bins[it], minlength=16**3) / max(it.sum(), 1) + _RARE for it in (is_text, is_ground))
    return np.log(text / ground).clip(_LEAST_EVIDENCE).astype(np.float32).take(bins)


def _busyness(pixels: np.ndarray, bins: np.ndarray, is_ground: np.ndarray) -> float:
    """From 1 down to 0, for a ground that is mostly of one colour or is smooth all over."""
    green, count = np.ascontiguousarray(pixels[..., 1]), max(int(is_ground.sum()), 1)
    commonest = np.bincount(bins[is_ground], minlength=1).max() / count
    rough = np.count_nonzero(cv2.absdiff(green, cv2.blur(green, (3, 3)))[is_ground] > 1) / count
    return float(np.clip(min(1 - commonest / _PLAIN, rough / _BUSY), 0, 1))


def _fringe_bar(evidence: np.ndarray, busyness: float, side: int) -> np.ndarray:
    """The logit that a pixel round the ink must pass. It is low on a plain ground, where a wide hole is harmless."""
    halvings = max(np.log2(side / _SQUARE) - 0.5, 0)
    lowest = _LOWEST_BAR * (1 - busyness) + _DOUBT_FOR_HALVING * halvings * busyness
    return np.float32(lowest) - np.float32(_FRINGE_COLOUR_WEIGHT * busyness) * evidence


def _touched(pixels: np.ndarray, side: int, is_near: np.ndarray, is_reached: np.ndarray) -> np.ndarray:
    """The network knows shapes, but sees neither the whole line nor, in large text, each pixel. Colours tell those."""
    bins, logits = _colour_bins(pixels), _logits(pixels, side)
    shapes = logits - np.where(is_near, np.float32(_DOUBT_NEAR), np.float32(_DOUBT_BEYOND))
    rough = _colour_evidence(bins, is_near & (shapes > _SURE), is_reached & (logits < 0))
    ink = shapes + _INK_COLOUR_WEIGHT * rough
    ink = shapes + _INK_COLOUR_WEIGHT * _colour_evidence(bins, is_near & (ink > _SURE), is_reached & (ink < 0))
    count, marks = cv2.connectedComponents((is_reached & (ink > 0)).view(np.uint8))
    text = (np.bincount(marks[is_near & (ink > _SURE)], minlength=count) > 0).view(np.uint8)[marks]
    fringe = cv2.dilate(text, np.ones((2 * max(round(_FRINGE * side / _SQUARE), _FRINGE) + 1,) * 2, np.uint8))
    is_fringe = logits > _fringe_bar(rough, _busyness(pixels, bins, is_near & (logits < 0)), side)
    return cv2.dilate(text, RIM).view(bool) | (fringe.view(bool) & is_fringe)


class _Zones:
    """The surroundings of some spans."""

    def __init__(self, spans: Sequence[Span], margins: tuple[float, float]) -> None:
        self.polygons = [span.polygon(*np.multiply(margins, span.band.height)) for span in spans]
        self._lows, self._highs = (np.array([end(it, axis=0) for it in self.polygons]) for end in (np.min, np.max))

    def within(self, window: Window) -> np.ndarray:
        rows, columns = window
        low, high = np.array([columns.start, rows.start]), np.array([columns.stop, rows.stop])
        met = np.flatnonzero(((self._lows < high) & (self._highs > low)).all(axis=1))
        return polygon_mask((self.polygons[index] - low for index in met), tuple(high - low)[::-1])


def footprint_of_spans(image: np.ndarray, spans: Iterable[Span]) -> np.ndarray:
    """As `footprint`, for lines or parts of them."""
    mask, by_side = np.zeros(image.shape[:2], bool), defaultdict(list)
    for span in spans:
        by_side[_side_for(span.band.height)].append(span)
    for side, alike in by_side.items():
        near, reach = _Zones(alike, NEAR), _Zones(alike, REACH)
        squares = polygon_mask(
            (it / side for it in reach.polygons), tuple(-(-size // side) for size in image.shape[:2])
        )
        for window, own in windows_of_squares(squares, side, mask.shape, 1, _LONGEST):
            mask[window] |= own & _touched(image[window], side, near.within(window), reach.within(window))
    return mask


def footprint(image: np.ndarray, result: Result) -> np.ndarray:
    """(height, width) bool, true on the pixels of an RGB image that the result's lines have touched."""
    return footprint_of_spans(image, (Span(Band(line.polygon)) for line in result.lines))
