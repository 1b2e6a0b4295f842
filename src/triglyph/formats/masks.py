"""Read stroke masks."""

from pathlib import Path

import numpy as np

from triglyph.formats.images import read_image

INK, UNKNOWN = 255, 128


def read_mask(path: Path) -> np.ndarray:
    """A uint8 array of 0, UNKNOWN and INK. Colour marks ink, as does 1 in a mask of zeros and ones."""
    red, green, blue = np.moveaxis(read_image(path), -1, 0)
    ink = (red != green) | (red != blue) | (red > (0 if red.max() == 1 else UNKNOWN))
    return np.where(ink, np.uint8(INK), (red == UNKNOWN) * np.uint8(UNKNOWN))
