"""Find the bands that may hold text."""

from collections.abc import Iterator

import numpy as np

from triglyph.stages.interface import Mapper
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.band_fitting import fit_bands
from triglyph.stages.neural.cores import follow_cores
from triglyph.stages.neural.joins import join_bands
from triglyph.stages.neural.looks import take_looks
from triglyph.stages.neural.networks import Locator
from triglyph.stages.neural.overlaps import drop_repeats

# A closer look costs up to four times as much, so it takes a good deal of small print: this many squares' length of it,
# and this share of all the text.
_LEAST_SMALL_PRINT, _SMALL_PRINT_SHARE = 60.0, 0.25
_CLOSER_HEIGHT = 1.5  # what a closer look enlarges small print to, in units of the locator's `smallest_text`
_MOST_ENLARGEMENT = 2.0


def _bands_of_looks(image: np.ndarray, scale: float, locator: Locator, mapper: Mapper) -> Iterator[LocatedBands]:
    for index, look in enumerate(take_looks(image, scale, locator, mapper)):
        found = join_bands(fit_bands(follow_cores(look.maps, locator.longest_gap), look), locator.widest_join)
        seen_height, depth = found.height * look.scale[1], found.rungs[found.starts[:-1], 0, 1]
        bands = LocatedBands(found.rungs, found.starts, found.chance, np.full(len(found), index), seen_height, depth)
        yield bands.take(np.flatnonzero(seen_height > locator.shortest_coarse_text)) if index else bands


def enlargement_for(bands: LocatedBands, smallest_text: float) -> float:
    """How much closer to look at an image whose finest look found these bands; 1 unless much of its print is small."""
    squares = bands.length / bands.height  # doubtful bands too: print that is too small is seen faintly
    small = squares * (bands.seen_height < smallest_text)
    if small.sum() < max(_LEAST_SMALL_PRINT, _SMALL_PRINT_SHARE * squares.sum()):
        return 1.0
    return min(_CLOSER_HEIGHT * smallest_text / float(np.average(bands.seen_height, weights=small)), _MOST_ENLARGEMENT)


def locate(image: np.ndarray, locator: Locator, mapper: Mapper = map) -> LocatedBands:
    scale = locator.first_scale(*image.shape[:2])
    finest = next(looks := _bands_of_looks(image, scale, locator, mapper))
    if (enlargement := enlargement_for(finest, locator.smallest_text)) > 1:
        finest = next(looks := _bands_of_looks(image, scale * enlargement, locator, mapper))
    return drop_repeats(LocatedBands.concatenate([finest, *looks]))
