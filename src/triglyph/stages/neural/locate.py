"""Find the bands that may hold text."""

import numpy as np

from triglyph.stages.interface import Mapper
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.band_fitting import fit_bands
from triglyph.stages.neural.cores import follow_cores
from triglyph.stages.neural.joins import join_bands
from triglyph.stages.neural.looks import take_looks
from triglyph.stages.neural.networks import Locator
from triglyph.stages.neural.overlaps import drop_repeats


def locate(image: np.ndarray, locator: Locator, mapper: Mapper = map) -> LocatedBands:
    parts = []
    for index, look in enumerate(take_looks(image, locator, mapper)):
        found = join_bands(fit_bands(follow_cores(look.maps, locator.longest_gap), look), locator.widest_join)
        seen_height, depth = found.height * look.scale[1], found.rungs[found.starts[:-1], 0, 1]
        bands = LocatedBands(found.rungs, found.starts, found.chance, np.full(len(found), index), seen_height, depth)
        parts.append(bands.take(np.flatnonzero(seen_height > locator.shortest_coarse_text)) if index else bands)
    return drop_repeats(LocatedBands.concatenate(parts))
