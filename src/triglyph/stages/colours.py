"""The colours of ink and ground along each strip, estimated under the locator's ink map.

They are local, so a line may change colour or be unevenly lit; and the map settles polarity, outlines and shadows.
"""

import math

import numpy as np

from triglyph.stages.kernel import kernel
from triglyph.stages.maps import CHANCE, STRIP_ROWS
from triglyph.stages.strips import Strips

BLOCK = 4  # columns that share their colours
PALETTE = np.dtype([("axis", np.float32, 3), ("offset", np.float32), ("contrast", np.float32)])
_DECAY = 0.62  # of a block's influence on the next
_INK_WEIGHT, _GROUND_WEIGHT = CHANCE**2, (1 - CHANCE) ** 2
_EDGE_ROWS = 2


@kernel
def _fit(pixels: np.ndarray, prior: np.ndarray, starts: np.ndarray, palettes: np.ndarray, sums: np.ndarray) -> None:
    """`sums` is (3, blocks, 8): raw, smoothed forwards and backwards; of ink's R, G, B and weight, then ground's."""
    for attempt in range(2):
        for block in range(len(palettes)):
            palette = palettes[block]
            ink_r = ink_g = ink_b = ink = ground_r = ground_g = ground_b = ground = np.float32(1e-4)
            for row in range(_EDGE_ROWS, STRIP_ROWS - _EDGE_ROWS):
                for column in range(BLOCK * block + (row & 1), BLOCK * (block + 1), 2):
                    pixel = pixels[row, np.uint64(column)]
                    r, g, b = np.float32(pixel[0]), np.float32(pixel[1]), np.float32(pixel[2])
                    byte = prior[row, np.uint64(column >> 1)]
                    as_ink, as_ground = _INK_WEIGHT[byte], _GROUND_WEIGHT[byte]
                    if attempt:  # the map is blurred, so the first colours say which of its pixels to trust
                        inkiness = palette.axis[0] * r + palette.axis[1] * g + palette.axis[2] * b + palette.offset
                        inkiness = min(max(inkiness, np.float32(0)), np.float32(1))
                        as_ink, as_ground = CHANCE[byte] * inkiness**3, as_ground * (np.float32(1) - inkiness) ** 2
                    ink_r, ink_g, ink_b, ink = ink_r + as_ink * r, ink_g + as_ink * g, ink_b + as_ink * b, ink + as_ink
                    ground_r, ground_g = ground_r + as_ground * r, ground_g + as_ground * g
                    ground_b, ground = ground_b + as_ground * b, ground + as_ground
            for index, value in enumerate((ink_r, ink_g, ink_b, ink, ground_r, ground_g, ground_b, ground)):
                sums[0, block, index] = sums[1, block, index] = sums[2, block, index] = value
        for area in range(len(starts) - 1):
            first, last = starts[area] // BLOCK, starts[area + 1] // BLOCK - 1
            for step in range(1, last - first + 1):
                for index in range(8):
                    sums[1, first + step, index] += _DECAY * sums[1, first + step - 1, index]
                    sums[2, last - step, index] += _DECAY * sums[2, last - step + 1, index]
        for block in range(len(palettes)):
            palette, total = palettes[block], sums[0, block]
            for index in range(8):
                total[index] = sums[1, block, index] + sums[2, block, index] - total[index]
            squared = at_ground = 1e-3
            for channel in range(3):
                palette.axis[channel] = total[channel] / total[3] - total[4 + channel] / total[7]
                squared += palette.axis[channel] ** 2
                at_ground += palette.axis[channel] * total[4 + channel] / total[7]
            for channel in range(3):
                palette.axis[channel] /= squared
            palette.offset, palette.contrast = -at_ground / squared, math.sqrt(squared / 3)


def fit_palettes(strips: Strips) -> np.ndarray:
    """A `PALETTE` for each block of columns: axis · colour + offset is 0 on the ground and 1 on ink."""
    palettes = np.empty(len(strips.core) // BLOCK, PALETTE)
    _fit(strips.pixels, strips.ink, strips.starts, palettes, np.empty((3, len(palettes), 8), np.float32))
    return palettes
