"""Where an image is not blank, and how fine its detail is. Paper, shading and level rules count as blank."""

import numpy as np

from triglyph.runtime.kernel import inner, kernel, read_only

BLOCK = 8  # px
# In levels out of 255. The locator sees nothing fainter than the first. Up to the second it sees only whole words, so
# a block needs company among the nine round it: alone, it is the paper's grain.
_FAINT, PLAIN_CONTRAST, _COMPANY = 14, 32, 4
_SAMPLE_SPACING = 200  # px
_COUNTED_BLOCKS = 5  # over which edges are counted
_BYTES = 3 * BLOCK
_APART = 3 * 3  # bytes between the columns that are compared; a blurred edge is about so wide


@inner
def _difference(first: np.uint8, second: np.uint8) -> np.uint8:
    return np.uint8(max(first, second) - min(first, second))


@kernel
def _measure(flat: np.ndarray, room: np.ndarray, contrast: np.ndarray) -> None:
    """For each block: how much nearby columns differ in their darkest or lightest. Blocks overlap a little."""
    low, high, steps, most = room[0], room[1], room[2], room[3]
    for y in range(len(contrast)):
        for at in range(flat.shape[1]):
            low[at], high[at] = 255, 0
        for row in range(max(BLOCK * y - 1, 0), min(BLOCK * (y + 1), len(flat))):
            line = flat[row]
            for at in range(len(line)):
                low[at], high[at] = min(low[at], line[at]), max(high[at], line[at])
        for at in range(flat.shape[1] - _APART):
            steps[at] = max(_difference(low[at], low[at + _APART]), _difference(high[at], high[at + _APART]))
        for at in range(flat.shape[1]):  # at every place, which is quicker than at each block's
            most[at] = max(max(steps[at], steps[at + 6]), max(steps[at + 12], steps[at + 18]))
        for x in range(contrast.shape[1]):
            found = most[_BYTES * x]
            for at in range(1, 6):
                found = max(found, most[_BYTES * x + at])
            contrast[y, x] = found


def count_round(flags: np.ndarray) -> np.ndarray:
    """How many flags are set in the three by three round each."""
    padded = np.zeros((flags.shape[0] + 2, flags.shape[1] + 2), np.uint8)
    padded[1:-1, 1:-1] = flags
    in_columns = padded[:-2] + padded[1:-1] + padded[2:]
    counts: np.ndarray = in_columns[:, :-2] + in_columns[:, 1:-1] + in_columns[:, 2:]
    return counts


def measure_contrast(image: np.ndarray) -> np.ndarray:
    """For each block of an RGB image, in levels."""
    contrast = np.empty((-(-image.shape[0] // BLOCK), -(-image.shape[1] // BLOCK)), np.uint8)
    room = np.zeros((4, _BYTES * (contrast.shape[1] + 1)), np.uint8)
    _measure(read_only(image.reshape(len(image), -1)), room, contrast)
    return contrast


def has_detail(contrast: np.ndarray) -> np.ndarray:
    is_faint = contrast > _FAINT
    flags: np.ndarray = (contrast > PLAIN_CONTRAST) | (is_faint & (count_round(is_faint) >= _COMPANY))
    return flags


def share_with_detail(image: np.ndarray) -> float:
    """Roughly, from a few of its rows."""
    rows = np.arange(0, len(image) - BLOCK, _SAMPLE_SPACING)[:, None] + np.arange(BLOCK)
    return float(np.mean(measure_contrast(image[rows.ravel()]) > _FAINT))


@kernel
def _count(image: np.ndarray, contrast: np.ndarray, places: np.ndarray, edges: np.ndarray) -> None:
    for index in range(len(places)):
        y, first = places[index, 0], max(places[index, 1] - _COUNTED_BLOCKS // 2, 0)
        row = image[min(BLOCK * y + BLOCK // 2, len(image) - 1), BLOCK * first : BLOCK * (first + _COUNTED_BLOCKS)]
        travelled, most = 0.0, np.uint8(1)
        for x in range(1, len(row)):
            step = max(_difference(row[x, 0], row[x - 1, 0]), _difference(row[x, 1], row[x - 1, 1]))
            travelled += float(max(step, _difference(row[x, 2], row[x - 1, 2])))
            most = max(most, contrast[y, first + x // BLOCK])
        edges[index] = travelled / most / (BLOCK * _COUNTED_BLOCKS)


def edges_per_pixel(image: np.ndarray, contrast: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Along the rows through some blocks, given as (n, 2) rows and columns."""
    edges = np.empty(len(places))
    _count(read_only(image), contrast, np.ascontiguousarray(places), edges)
    return edges
