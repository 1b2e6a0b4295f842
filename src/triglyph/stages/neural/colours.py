"""The colours of ink and ground along each strip, by regressing its pixels on the inspector's ink map.

They are local, so a line may change colour or be unevenly lit. The map settles polarity, and the ground that counts
most is that next to the ink, which for outlined letters is the outline.
"""

import numpy as np

from triglyph.runtime.answers import CHANCE
from triglyph.runtime.kernel import inner, kernel
from triglyph.stages.neural.strips import Strips

BLOCK = 4  # columns that share their colours
PALETTE = np.dtype([("axis", np.float32, 3), ("offset", np.float32)])
DECAY = 0.72  # of a block's influence on the next
_WEIGHT = np.minimum(0.1 + 10 * CHANCE, 1)
# The weighted sums of a regression: of 1, the ink's share s, s², the three colours, and each of them times s.
_ONE, _SHARE, _SQUARE, _COLOUR, _PRODUCT, _SUMS = 0, 1, 2, 3, 6, 9


@inner
def _sum_block(pixels: np.ndarray, ink: np.ndarray, edge_rows: int, block: int, sums: np.ndarray) -> None:
    one = share = square = red = green = blue = inked_red = inked_green = inked_blue = np.float32(0)
    for row in range(edge_rows, len(ink) - edge_rows):
        for step in range(BLOCK):
            column = np.uint64(BLOCK * block + step)
            weight, chance = _WEIGHT[ink[row, column]], CHANCE[ink[row, column]]
            one, share, square = one + weight, share + weight * chance, square + weight * chance * chance
            r = weight * pixels[row, column, 0]
            g = weight * pixels[row, column, 1]
            b = weight * pixels[row, column, 2]
            red, inked_red = red + r, inked_red + chance * r
            green, inked_green = green + g, inked_green + chance * g
            blue, inked_blue = blue + b, inked_blue + chance * b
    for index, value in enumerate((one, share, square, red, green, blue, inked_red, inked_green, inked_blue)):
        sums[block, index] = value


@inner
def _smooth(sums: np.ndarray, first: int, last: int) -> None:
    """Forwards, then backwards."""
    for step in range(2 * (last - first)):
        way = 1 if step < last - first else -1
        block = last - abs(last - first - step - 1)
        for index in range(_SUMS):
            sums[block, index] += DECAY * sums[block - way, index]


@inner
def _solve(total: np.ndarray, palette: np.record) -> None:
    mean_share = total[_SHARE] / total[_ONE]
    variation = total[_SQUARE] - mean_share * total[_SHARE] + 1e-3 * total[_ONE]
    squared, at_ground = 1.0, 0.0
    for channel in range(3):
        change = (total[_PRODUCT + channel] - mean_share * total[_COLOUR + channel]) / variation
        at_ground += change * (total[_COLOUR + channel] / total[_ONE] - change * mean_share)
        palette.axis[channel], squared = change, squared + change * change
    for channel in range(3):
        palette.axis[channel] /= squared
    palette.offset = -at_ground / squared


@kernel
def _fit(
    pixels: np.ndarray, ink: np.ndarray, edge_rows: int, starts: np.ndarray, palettes: np.ndarray, sums: np.ndarray
) -> None:
    for block in range(len(palettes)):
        _sum_block(pixels, ink, edge_rows, block, sums)
    for area in range(len(starts) - 1):
        _smooth(sums, starts[area] // BLOCK, starts[area + 1] // BLOCK - 1)
    for block in range(len(palettes)):
        _solve(sums[block], palettes[block])


def fit_palettes(strips: Strips, ink: np.ndarray) -> np.ndarray:
    """A `PALETTE` for each block of columns: axis · colour + offset is 0 on the ground and 1 on ink."""
    palettes = np.empty(ink.shape[1] // BLOCK, PALETTE)
    edge_rows = (len(ink) - strips.columns.band_rows) // 2 - 1  # left out, since they may show the next line
    _fit(strips.pixels, ink, edge_rows, strips.starts, palettes, np.empty((len(palettes), _SUMS)))
    return palettes
