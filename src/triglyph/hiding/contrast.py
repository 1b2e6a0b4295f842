"""Raise the contrast of an image, as anyone could do to a redacted copy to bring up text that is too faint to see."""

import cv2
import numpy as np

WINDOW = 41  # pixels: the side of the neighbourhood that sets each pixel's ground and gain
_QUIETEST = 0.25  # levels of mean deviation, added so that a flat ground is not raised without limit
_RAISED = 30  # levels of mean deviation in the result
_FEWEST_SAMPLES = 4  # of every fourth pixel; a smaller area holds no letter


def raised(values: np.ndarray) -> np.ndarray:
    """(height, width, 3) values as uint8, with the same contrast everywhere."""
    around = (WINDOW, WINDOW)
    detail = cv2.subtract(values, cv2.boxFilter(values, cv2.CV_32F, around), dtype=cv2.CV_32F)
    deviation = cv2.blur(np.abs(detail), around)
    return cv2.addWeighted(detail / (deviation + _QUIETEST), _RAISED, detail, 0, 128, dtype=cv2.CV_8U)


def steepness(pixels: np.ndarray) -> np.ndarray:
    """The range of levels among each pixel and its eight neighbours, in the channel where it is widest."""
    ranges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return np.maximum.reduce(cv2.split(ranges))


def without_edges(pixels: np.ndarray, is_calm: np.ndarray) -> np.ndarray:
    """Each calm area less its mean, as float32, and 0 between them. A marker's edge would drown what is under it."""
    calm = is_calm.view(np.uint8)
    count, labels = cv2.connectedComponents(calm, connectivity=4)
    areas = labels.astype(np.intp)
    some, colours = areas[::2, ::2].ravel(), pixels[::2, ::2].reshape(-1, 3)
    sums = np.stack([np.bincount(some, channel, count) for channel in colours.T], axis=1)
    sizes = np.bincount(some, minlength=count)
    means = (sums / sizes.clip(1)[:, None]).astype(np.float32)
    sizes[0] = 0
    return cv2.copyTo(pixels - means.take(areas, axis=0), (sizes > _FEWEST_SAMPLES).take(areas).view(np.uint8))
