"""The colours of ink and ground along each strip, by regressing its pixels on the inspector's ink map.

They are local, so a line may change colour or be unevenly lit. The map settles polarity, and the ground that counts
most is that next to the ink, which for outlined letters is the outline.
"""

import numpy as np

from triglyph.runtime.kernel import kernel
from triglyph.stages.neural.maps import BLOCK, CHANCE, STRIP_ROWS
from triglyph.stages.neural.strips import Strips

PALETTE = np.dtype([("axis", np.float32, 3), ("offset", np.float32)])
DECAY = 0.72  # of a block's influence on the next
_WEIGHT = np.minimum(0.1 + 10 * CHANCE, 1)
_EDGE_ROWS = 3
# The weighted sums of a regression: of 1, the ink's share s, s², the three colours, and each of them times s.
_ONE, _SHARE, _SQUARE, _COLOUR, _PRODUCT, _SUMS = 0, 1, 2, 3, 6, 9


@kernel
def _fit(pixels: np.ndarray, ink: np.ndarray, starts: np.ndarray, palettes: np.ndarray, sums: np.ndarray) -> None:
    for block in range(len(palettes)):
        one = share = square = red = green = blue = inked_red = inked_green = inked_blue = np.float32(0)
        for row in range(_EDGE_ROWS, STRIP_ROWS - _EDGE_ROWS):
            for step in range(BLOCK):
                column = np.uint64(BLOCK * block + step)
                weight, chance = _WEIGHT[ink[row, column]], CHANCE[ink[row, column]]
                r, g, b = (
                    weight * pixels[row, column, 0],
                    weight * pixels[row, column, 1],
                    weight * pixels[row, column, 2],
                )
                one, share, square = one + weight, share + weight * chance, square + weight * chance * chance
                red, green, blue = red + r, green + g, blue + b
                inked_red, inked_green, inked_blue = (
                    inked_red + chance * r,
                    inked_green + chance * g,
                    inked_blue + chance * b,
                )
        for index, value in enumerate((one, share, square, red, green, blue, inked_red, inked_green, inked_blue)):
            sums[block, index] = value
    for area in range(len(starts) - 1):  # smooth forwards, then backwards
        first, last = starts[area] // BLOCK, starts[area + 1] // BLOCK - 1
        for step in range(2 * (last - first)):
            way = 1 if step < last - first else -1
            block = last - abs(last - first - step - 1)
            for index in range(_SUMS):
                sums[block, index] += DECAY * sums[block - way, index]
    for block in range(len(palettes)):
        palette, total = palettes[block], sums[block]
        mean_share = total[_SHARE] / total[_ONE]
        spread = total[_SQUARE] - mean_share * total[_SHARE] + 1e-3 * total[_ONE]
        squared, at_ground = 1.0, 0.0
        for channel in range(3):
            change = (total[_PRODUCT + channel] - mean_share * total[_COLOUR + channel]) / spread
            at_ground += change * (total[_COLOUR + channel] / total[_ONE] - change * mean_share)
            palette.axis[channel], squared = change, squared + change**2
        for channel in range(3):
            palette.axis[channel] /= squared
        palette.offset = -at_ground / squared


def fit_palettes(strips: Strips, ink: np.ndarray) -> np.ndarray:
    """A `PALETTE` for each block of columns: axis · colour + offset is 0 on the ground and 1 on ink."""
    palettes = np.empty(ink.shape[1] // BLOCK, PALETTE)
    _fit(strips.pixels, ink, strips.starts, palettes, np.empty((len(palettes), _SUMS)))
    return palettes
