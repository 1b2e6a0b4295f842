"""Check a coarse look's bands from nearer. From afar, a table's column of small figures looks like a line."""

import numpy as np

from triglyph.geometry.bands import Bands
from triglyph.geometry.straightening import place_columns
from triglyph.runtime.answers import ANSWER_ZERO, CHANCE
from triglyph.runtime.layers import round_up
from triglyph.stages.neural.networks import LOCATOR_CELL, Locator
from triglyph.stages.neural.sampling import sample_columns

_BAND_ROWS, _LEAST_ROWS, _LEAST_COLUMNS = 24, 32, 64  # of a probe, in the network's pixels
_SHORTEST_TEXT = 0.65 * _BAND_ROWS  # what the locator must see there for it to be the band's own text
_MOST_AT_ONCE = 256  # probes; so memory does not grow with the page


def _agrees(image: np.ndarray, bands: Bands, chosen: np.ndarray, locator: Locator) -> np.ndarray:
    rows, columns = round_up(_LEAST_ROWS, locator.multiple), round_up(_LEAST_COLUMNS, locator.multiple)
    offsets = (np.arange(columns) - columns / 2) / _BAND_ROWS * (bands.height / bands.length)[chosen, None]
    along = bands.last_rung[chosen, None] * (0.5 + offsets)
    pixels = sample_columns(image, place_columns(bands, chosen.repeat(columns), along.ravel(), _BAND_ROWS), rows)
    answer, where = locator.run(pixels), locator.where
    fits = (locator.heights[answer[..., where.log_height]] > _SHORTEST_TEXT) & (
        answer[..., where.cos_double] > ANSWER_ZERO
    )
    votes = np.where(fits, 1, -1) * CHANCE[answer[..., where.core]].sum(axis=2)
    agrees: np.ndarray = votes.reshape(rows // LOCATOR_CELL, len(chosen), -1).sum(axis=(0, 2)) > 0
    return agrees


def are_lines(image: np.ndarray, bands: Bands, locator: Locator) -> np.ndarray:
    """For each band, whether the locator sees text of its height and direction in a straightened piece of it."""
    groups = np.split(np.arange(len(bands)), np.arange(_MOST_AT_ONCE, len(bands), _MOST_AT_ONCE))
    return np.concatenate([_agrees(image, bands, chosen, locator) for chosen in groups])
