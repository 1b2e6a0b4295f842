"""Prepare the picture of a line for the reader. Training prepares its lines with the same functions."""

import cv2
import numpy as np

ROWS = 32
STEP = 4  # columns for each step of the network
FRAME = 2  # columns for each of its answers
PAD = 6  # columns of ground at each end of a line
WIDE_TAPS = (-2, 0, 2)  # the steps around a CJK character from which it is told
GROUND, LEVELS_PER_DEVIATION = 128, 30  # of a standard strip: its mean, and its standard deviation
_LEAST_DEVIATION = 2.0  # grey levels; the noise of an empty strip is not blown up into strokes


def resized(crop: np.ndarray, rows: int) -> np.ndarray:
    columns = max(round(crop.shape[1] * rows / len(crop)), rows // 3)
    return cv2.resize(crop, (columns, rows), interpolation=cv2.INTER_AREA if len(crop) > rows else cv2.INTER_CUBIC)


def greyed(crop: np.ndarray) -> np.ndarray:
    """(rows, columns, 3) uint8 to (rows, columns) float32, along the colours' main axis, so that red on green shows."""
    colours = crop.astype(np.float32)
    _, axes = cv2.PCACompute(colours[::2, ::2].reshape(-1, 3), np.empty(0), maxComponents=1)
    return cv2.transform(colours, axes / np.float32(np.sqrt(3)))


def standardised(grey: np.ndarray) -> np.ndarray:
    """(ROWS, columns) to uint8 of a fixed mean and deviation, with the ink light where the edges show the ground."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(grey))
    edges = (cv2.mean(grey[:2])[0] + cv2.mean(grey[-2:])[0]) / 2
    gain = LEVELS_PER_DEVIATION / max(deviation, _LEAST_DEVIATION) * (1 if edges <= mean else -1)
    return cv2.addWeighted(grey, gain, grey, 0, GROUND - gain * mean, dtype=cv2.CV_8U)


def stood_up(strip: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """The characters of a column that lies on its side, set upright in a row: (ROWS, ROWS × characters)."""
    padded = cv2.copyMakeBorder(strip, 0, 0, ROWS // 2, ROWS // 2, cv2.BORDER_REPLICATE)
    firsts = np.rint(middles).astype(int).clip(0, strip.shape[1])
    return np.hstack([padded[::-1, first : first + ROWS].T for first in firsts])
