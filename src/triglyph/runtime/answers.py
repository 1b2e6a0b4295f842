"""How a stored network's answer is held in bytes."""

import numpy as np

from triglyph.runtime.layers import round_up

ANSWER_STEP, ANSWER_ZERO = 1 / 16, 128  # a byte b stands for (b - zero) * step
CHANNEL_MULTIPLE = 16  # an answer is padded to it
VALUE = (np.arange(256, dtype=np.float32) - ANSWER_ZERO) * np.float32(ANSWER_STEP)
CHANCE = 1 / (1 + np.exp(-VALUE))  # of a byte that holds a logit


def padded_channels(channels: int) -> int:
    return round_up(channels, CHANNEL_MULTIPLE)
