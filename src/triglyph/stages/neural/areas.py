"""The bands that the locator finds, with what is known of each."""

from dataclasses import dataclass

import numpy as np

from triglyph.geometry.bands import Bands


@dataclass(frozen=True, eq=False)
class CoreBands(Bands):
    """Those of one look."""

    chance: np.ndarray  # the mean along the core


@dataclass(frozen=True, eq=False)
class LocatedBands(CoreBands):
    """Those of all looks."""

    look: np.ndarray  # the one that found it, from 0 for the finest
    seen_height: np.ndarray  # in that look's pixels
    depth: np.ndarray  # orders them down the image, and is the same for those that dispute a place
