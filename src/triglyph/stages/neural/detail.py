"""Where an image is not blank. Paper, flat colour, smooth shading and level or plumb rules all count as blank."""

import numpy as np

from triglyph.runtime.kernel import kernel, read_only

BLOCK = 8  # px
# In levels out of 255. The locator sees nothing fainter than the first. Up to the second it sees only whole words, so
# a block needs company among the nine round it: alone, it is the paper's grain.
_FAINT, _PLAIN, _COMPANY = 10, 32, 4
_BYTES = 3 * BLOCK
_APART = 3 * 3  # bytes between the columns that are compared; a blurred edge is about so wide


@kernel
def _measure(flat: np.ndarray, room: np.ndarray, contrast: np.ndarray) -> None:
    """For each block: how much nearby columns differ in their range of values. Blocks overlap, so no edge is lost."""
    low, high, steps, most = room[0], room[1], room[2], room[3]
    for y in range(len(contrast)):
        for at in range(flat.shape[1]):
            low[at], high[at] = 255, 0
        for row in range(max(BLOCK * y - 1, 0), min(BLOCK * (y + 1), len(flat))):
            line = flat[row]
            for at in range(len(line)):
                low[at], high[at] = min(low[at], line[at]), max(high[at], line[at])
        for at in range(flat.shape[1] - _APART):
            here, there = np.uint8(high[at] - low[at]), np.uint8(high[at + _APART] - low[at + _APART])
            steps[at] = max(here, there) - min(here, there)
        for at in range(flat.shape[1]):  # at every place, which is quicker than at each block's
            most[at] = max(max(steps[at], steps[at + 6]), max(steps[at + 12], steps[at + 18]))
        for x in range(contrast.shape[1]):
            found = most[_BYTES * x]
            for at in range(1, 6):
                found = max(found, most[_BYTES * x + at])
            contrast[y, x] = found


def find_detail(image: np.ndarray) -> np.ndarray:
    """A flag for each block of an RGB image."""
    contrast = np.empty((-(-image.shape[0] // BLOCK), -(-image.shape[1] // BLOCK)), np.uint8)
    room = np.zeros((4, _BYTES * (contrast.shape[1] + 1)), np.uint8)
    _measure(read_only(image.reshape(len(image), -1)), room, contrast)
    faint = np.pad(contrast > _FAINT, 1).view(np.uint8)
    in_columns = faint[:-2] + faint[1:-1] + faint[2:]
    company = in_columns[:, :-2] + in_columns[:, 1:-1] + in_columns[:, 2:]
    has_detail: np.ndarray = (contrast > _PLAIN) | ((contrast > _FAINT) & (company >= _COMPANY))
    return has_detail
