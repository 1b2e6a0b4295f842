"""Where the pixels of a straightened band lie in the image. Crops, strips and their targets share this."""

from typing import NamedTuple

import numpy as np

from triglyph.geometry.bands import Bands


class Columns(NamedTuple):
    """Row r of a column that is n rows high lies at centre + (r - (n - 1) / 2) * down."""

    centre: np.ndarray  # (columns, 2) x, y
    down: np.ndarray  # (columns, 2)
    band_rows: int  # how many of the rows the band's height fills


def place_columns(bands: Bands, band: np.ndarray | int, along: np.ndarray, band_rows: int) -> Columns:
    """A column across each of these places, which are as `Bands.point` takes them."""
    centre, below = bands.point(band, along, np.array([[0], [1 / band_rows]]))
    return Columns(centre, below - centre, band_rows)
