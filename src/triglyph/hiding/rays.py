"""Continue edges across a hole. Rays run from each of its pixels to the known ones round it, and a network weighs them.

The network, fitted by `training/erasing/fill.py`, only chooses among colours that are there. So it works for any
channels and depth, and its 8-bit arithmetic leaves no noise on a smooth ground.
"""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from onnxruntime import InferenceSession

from triglyph.runtime import sessions
from triglyph.runtime.answers import VALUE
from triglyph.runtime.kernel import kernel

NETWORK_FILE = Path(__file__).parents[1] / "models" / "fill.onnx"
MULTIPLE = 16  # of the sides of the network's input
_QUARTER = np.array([(1, 0), (4, 1), (2, 1), (1, 1), (1, 2), (1, 4)])
_HALF = np.vstack([_QUARTER, _QUARTER[:, ::-1] * (-1, 1)])
_STEPS = np.vstack([_HALF, -_HALF])  # x, y; opposite rays lie half the list apart
RAYS, CLUES = len(_STEPS), 3
_LONGEST = 64  # px; a ray that has met nothing by then stays on its own pixel
_STEP_LENGTHS = np.hypot(*_STEPS.T)
_MOST_STEPS = (_LONGEST / _STEP_LENGTHS).astype(np.int64)
_LOGARITHM = np.log(np.arange(1, 1025, dtype=np.float32) / 4)  # of a quarter, a half and so on

# A cell of the answer: a logit for each ray and for the smooth fill, each clue's weight, and two for softening.
SMOOTH, CLUE_WEIGHTS, SOFTENING, CHANNELS = RAYS, RAYS + 1, RAYS + 1 + CLUES, RAYS + 3 + CLUES
WEIGHT_SCALE = 0.4  # of the last five, so that they are stored finely enough


class Rays(NamedTuple):
    ends: np.ndarray  # (pixels, RAYS) flat indices
    clues: np.ndarray  # (pixels, CLUES, RAYS) logarithms: length, length with the opposite ray, their ends' contrast


@kernel
def _cast(holes: np.ndarray, grey: np.ndarray, places: np.ndarray, ends: np.ndarray, clues: np.ndarray) -> None:
    height, width = holes.shape
    for index in range(len(places)):
        row, column = divmod(places[index], width)
        for ray in range(RAYS):
            x, y, end, length = column, row, places[index], _LONGEST
            for step in range(1, _MOST_STEPS[ray] + 1):
                x, y = x + _STEPS[ray, 0], y + _STEPS[ray, 1]
                if not (0 <= x < width and 0 <= y < height):
                    break
                if not holes[y, x]:
                    end, length = y * width + x, step * _STEP_LENGTHS[ray]
                    break
            ends[index, ray], clues[index, 0, ray] = end, length
        for ray in range(RAYS // 2):
            back = ray + RAYS // 2
            span = clues[index, 0, ray] + clues[index, 0, back]
            contrast = abs(grey[ends[index, ray]] - grey[ends[index, back]])
            clues[index, 1, ray] = clues[index, 1, back] = _LOGARITHM[int(span)]
            clues[index, 2, ray] = clues[index, 2, back] = _LOGARITHM[min(int(contrast), 255) + 3]
        for ray in range(RAYS):
            clues[index, 0, ray] = _LOGARITHM[int(4 * clues[index, 0, ray]) - 1]


def grey_of(values: np.ndarray) -> np.ndarray:
    channels = values.shape[2]
    return cv2.transform(values, np.full((1, channels), 1 / channels))


def tint_of(values: np.ndarray) -> np.ndarray:
    """How warm the colour is; 0 for grey."""
    channels = values.shape[2]
    return cv2.transform(values, np.array([[0.7, -0.2, -0.5, 0][:channels]]) * (channels > 2))


def softened(values: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(values, (7, 7), 1.5).reshape(values.shape)


def cast(grey: np.ndarray, holes: np.ndarray, places: np.ndarray) -> Rays:
    """From the pixels at these flat indices."""
    rays = Rays(np.empty((len(places), RAYS), np.int32), np.empty((len(places), CLUES, RAYS), np.float32))
    _cast(np.ascontiguousarray(holes), grey.ravel(), places, *rays)
    return rays


def guide(values: np.ndarray, holes: np.ndarray) -> np.ndarray:
    """What the network sees of smoothly filled values: local contrast in brightness and in colour, and holes' depth."""
    planes = []
    for plane in (grey_of(values), tint_of(values)):
        contrast = plane - cv2.blur(plane, (15, 15))
        planes.append(128 + 16 * contrast / cv2.sqrt(np.abs(contrast) + 3))  # faint edges count too
    depth = cv2.distanceTransform(holes.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_3)
    return cv2.merge([*planes, 80 + 40 * cv2.sqrt(depth)]).clip(0, 255).astype(np.uint8)


@kernel
def _blend(
    sharp: np.ndarray,
    soft: np.ndarray,
    places: np.ndarray,
    cells: np.ndarray,
    ends: np.ndarray,
    clues: np.ndarray,
    colours: np.ndarray,
) -> None:
    for index in range(len(places)):
        cell = cells[index]
        total = math.exp(cell[SMOOTH])
        for channel in range(sharp.shape[1]):
            colours[index, channel] = total * sharp[places[index], channel]
        for ray in range(RAYS):
            logit = np.float64(cell[ray])
            for clue in range(CLUES):
                logit += (WEIGHT_SCALE * cell[CLUE_WEIGHTS + clue] - 1) * clues[index, clue, ray]
            weight, end = math.exp(logit), ends[index, ray]
            softening = WEIGHT_SCALE * (cell[SOFTENING] + cell[SOFTENING + 1] * clues[index, 0, ray])
            total += weight
            for channel in range(sharp.shape[1]):
                colour = sharp[end, channel] + softening * (soft[end, channel] - sharp[end, channel])
                colours[index, channel] += weight * colour
        for channel in range(sharp.shape[1]):
            colours[index, channel] /= total


@cache
def _session() -> InferenceSession:
    return sessions.open_session(NETWORK_FILE.read_bytes())


def continued(values: np.ndarray, holes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The colours of the `wanted` pixels of the holes, row by row.

    `values` are (height, width, channels) float32 from 0 to 255, and already smoothly filled.
    """
    (height, width, channels), places = values.shape, np.flatnonzero(wanted)
    padded = cv2.copyMakeBorder(guide(values, holes), 0, -height % MULTIPLE, 0, -width % MULTIPLE, cv2.BORDER_REFLECT)
    cells = cv2.LUT(sessions.run(_session(), padded)[places // width // 2, places % width // 2], VALUE)
    sharp, soft = (np.ascontiguousarray(it).reshape(-1, channels) for it in (values, softened(values)))
    colours = np.empty((len(places), channels))
    _blend(sharp, soft, places, cells, *cast(grey_of(values), holes, places), colours)
    return colours
