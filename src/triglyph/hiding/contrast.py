"""Raise the contrast of an image, as anyone could do to a redacted copy to bring up text that is too faint to see."""

import cv2
import numpy as np

from triglyph.runtime.kernel import kernel, read_only

WINDOW = 41  # pixels: the side of the neighbourhood that sets each pixel's ground and gain
_STEPS = 64  # to a level; the difference of any two values still fits in 16 bits
_QUIETEST = 0.25  # levels of mean deviation, added so that a flat ground is not raised without limit
_RAISED = 30  # levels of mean deviation in the result
_FEWEST_PIXELS = 16  # a smaller area holds no letter


def steepness(pixels: np.ndarray) -> np.ndarray:
    """The range of levels among each pixel and its eight neighbours, in the channel where it is widest."""
    ranges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    red, green, blue = cv2.split(ranges)
    return cv2.max(cv2.max(red, green), blue)


def raised(pixels: np.ndarray, is_calm: np.ndarray) -> np.ndarray:
    """The calm areas of (height, width, 3) pixels, with the same contrast everywhere, and grey between them."""
    around, detail = (WINDOW, WINDOW), _without_edges(pixels, is_calm)
    detail -= cv2.blur(detail, around)
    copy = np.empty(pixels.shape, np.uint8)
    _divide(detail.ravel(), cv2.blur(np.abs(detail), around).ravel(), copy.ravel())
    return copy


def _without_edges(pixels: np.ndarray, is_calm: np.ndarray) -> np.ndarray:
    """Each calm area less its mean, in `_STEPS`, and 0 between them. A marker's edge would drown what is under it."""
    count, labels = cv2.connectedComponents(is_calm.view(np.uint8), connectivity=4)
    areas, colours = labels.ravel(), read_only(np.ascontiguousarray(pixels).reshape(-1, 3))
    sums, values = np.zeros((count, 4), np.int64), np.zeros(colours.shape, np.int16)
    _add_up(areas, colours, sums)
    means = np.rint(_STEPS * sums[:, :3] / sums[:, 3:].clip(1)).astype(np.int16)
    _subtract(areas, colours, means, sums[:, 3] > _FEWEST_PIXELS, values)
    return values.reshape(pixels.shape)


@kernel
def _add_up(areas: np.ndarray, colours: np.ndarray, sums: np.ndarray) -> None:
    """Each area's sum in each channel, and its size. Area 0 is the edges, and stays empty."""
    for at in range(len(areas)):
        area = areas[at]
        if area > 0:
            for channel in range(3):
                sums[area, channel] += colours[at, channel]
            sums[area, 3] += 1


@kernel
def _subtract(areas: np.ndarray, colours: np.ndarray, means: np.ndarray, is_kept: np.ndarray, out: np.ndarray) -> None:
    for at in range(len(areas)):
        area = areas[at]
        if is_kept[area]:
            for channel in range(3):
                out[at, channel] = _STEPS * colours[at, channel] - means[area, channel]


@kernel
def _divide(detail: np.ndarray, deviation: np.ndarray, out: np.ndarray) -> None:
    for at in range(len(out)):
        ratio = np.float32(detail[at]) / (np.float32(deviation[at]) + np.float32(_STEPS * _QUIETEST))
        out[at] = np.int32(min(max(np.float32(_RAISED) * ratio + np.float32(128.5), np.float32(0)), np.float32(255)))
