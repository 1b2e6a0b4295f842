"""What the two networks' answers mean.

The locator answers on a grid of 4 px cells. Its core map has four channels, one for each quarter of a cell.
A line's core is the middle half of its band, so the cores of close rows stay apart.

The inspector reads areas straightened into strips of one height, and answers on cells of 4 by 4 of their
pixels: which of them are ink, and its verdicts on each column.
"""

from typing import NamedTuple

import numpy as np

ANSWER_STEP, ANSWER_ZERO = 1 / 16, 128  # an answer's byte b stands for (b - zero) * step
CHANNEL_MULTIPLE = 16  # an answer is padded to it
VALUE = (np.arange(256, dtype=np.float32) - ANSWER_ZERO) * np.float32(ANSWER_STEP)
CHANCE = 1 / (1 + np.exp(-VALUE))  # of a byte that holds a logit

COARSE_STRIDE, FINE_STRIDE = 4, 2
SIZE_MULTIPLE = 32
CORE_HALF_HEIGHT = 0.25  # in text heights
CORE_TRIM = 0.25  # how far the core stops short of a line's end, in text heights
REFERENCE_HEIGHT = 24.0  # px

CORE = 0  # the first of four logits
LOG_HEIGHT, COS_DOUBLE, SIN_DOUBLE = 4, 5, 6  # twice the angle, because a line has no front
CHANNELS = 7
GEOMETRY_GAIN = 3.0  # spreads the geometry over the 8-bit range that it shares with the logits

STRIP_ROWS, STRIP_TEXT_ROWS = 24, 16  # a strip's height, and the band's within it
STRIP_MULTIPLE = 8
BLOCK = 4  # columns that share their colours
INSPECTOR_STRIDE = 4
INSPECTOR_INK = INSPECTOR_STRIDE**2  # the first channels: a cell's ink logits, row by row
VERDICT_ROW = 3  # the row of cells whose other channels hold the `Verdicts`, column by column
INSPECTOR_CHANNELS = 32


class Verdicts(NamedTuple):
    """The inspector's logits for each column."""

    text: np.ndarray
    body: np.ndarray  # within a character, not between two
    space: np.ndarray  # between words
    right_to_left: np.ndarray
