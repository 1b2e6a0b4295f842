"""What is known of each pixel round some lines, before the edges of their text are drawn.

A network, fitted by `training/erasing/mask.py`, knows the shapes of text at a scale where it sees whole letters. The
colours of what it marks tell the rest: they are the same all along a line, and as sharp as the picture.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from onnxruntime import InferenceSession

from triglyph.runtime import sessions
from triglyph.runtime.answers import VALUE

NETWORK_FILE = Path(__file__).parents[1] / "models" / "mask.onnx"
HEIGHTS = (24, 66)  # px; lower lines are doubled, and higher ones shrunk
SQUARE = 16  # px; the network's sides are multiples of it
PLANES = 8  # red, green, blue, the network's logit, the colour's share of text and of ground, the zone and the scale
_SURE = 2.0  # the logit above which a pixel shows a colour of the text
_RARE = 0.001  # a share of the pixels that says nothing about a colour
_COARSEST = 64  # the largest side that training shows


class Zones(NamedTuple):
    """Masks, each of which holds the one before."""

    line: np.ndarray
    near: np.ndarray
    reached: np.ndarray


# Their margins past a line's ends and sides, in its heights. A mark that comes near belongs to the line, as a full
# stop or an accent does, and is followed within reach: through a glow, a trailing dash or the readings beside Japanese.
MARGINS = ((0.0, 0.0), (0.5, 0.1), (2.0, 0.9))


@cache
def _session() -> InferenceSession:
    return sessions.open_session(NETWORK_FILE.read_bytes())


def side_for(height: float) -> int:
    """The pixels that the network sees as one square. They go in half octaves, so that lines mostly share a scale."""
    if height < HEIGHTS[0]:
        return SQUARE // 2
    return round(SQUARE * 2 ** (max(np.ceil(2 * np.log2(height / HEIGHTS[1])), 0) / 2))


def pixel_logits(session: InferenceSession, planes: np.ndarray) -> np.ndarray:
    """As bytes, from a network that answers for cells of 2×2 pixels."""
    cells = sessions.run(session, planes).view(np.uint16)  # the first two pairs of bytes are a cell's two rows
    return np.stack([cells[..., 0], cells[..., 1]], axis=1).view(np.uint8).reshape(planes.shape[:2])


def shapes_of(pixels: np.ndarray, side: int) -> np.ndarray:
    """For each pixel, the logit of text as a byte."""
    height, width = pixels.shape[:2]
    padded = cv2.copyMakeBorder(pixels, 0, -height % side, 0, -width % side, cv2.BORDER_REPLICATE)
    zoom = SQUARE / side
    scaled = cv2.resize(padded, None, None, zoom, zoom, cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    return np.ascontiguousarray(cv2.resize(pixel_logits(_session(), scaled), padded.shape[1::-1])[:height, :width])


def _colour_bins(pixels: np.ndarray) -> np.ndarray:
    red, green, blue = (plane.astype(np.uint16) for plane in cv2.split(pixels >> 4))
    return (red << 8 | green << 4 | blue).astype(np.intp)


def _commonness(bins: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each pixel, the logarithm of its colour's share of some pixels, as a byte."""
    shares = np.bincount(bins[among], minlength=16**3) / max(int(np.count_nonzero(among)), 1)
    return (240 + 32 * np.log(shares + _RARE)).astype(np.uint8).take(bins)


def outlook(pixels: np.ndarray, shapes: np.ndarray, zones: Zones, side: int) -> np.ndarray:
    """(height, width, PLANES) uint8."""
    bins, logits = _colour_bins(pixels), cv2.LUT(shapes, VALUE)
    colours = _commonness(bins, zones.near & (logits > _SURE)), _commonness(bins, zones.reached & (logits < 0))
    zone = np.sum(zones, axis=0, dtype=np.uint8) * np.uint8(80)
    scale = np.full_like(shapes, round(128 + 48 * np.log2(min(side, _COARSEST) / SQUARE)))
    return cv2.merge([*cv2.split(pixels), shapes, *colours, zone, scale])
