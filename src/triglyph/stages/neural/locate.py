"""Find the bands that may hold text.

A small or busy image is searched whole, at each scale. A large one is searched from coarse to fine: a look that sees a
line surely and whole settles it, and finer looks go only where detail is left. So large type and blank paper cost less.
"""

from collections.abc import Iterable

import numpy as np

from triglyph.stages.interface import Mapper
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.band_fitting import fit_bands
from triglyph.stages.neural.cores import follow_cores
from triglyph.stages.neural.detail import BLOCK, share_with_detail
from triglyph.stages.neural.joins import join_bands
from triglyph.stages.neural.looks import Look, look_at, take_coarse_looks, take_looks
from triglyph.stages.neural.networks import Locator
from triglyph.stages.neural.overlaps import drop_repeats
from triglyph.stages.neural.unsettled import SURE_CHANCE, Unsettled
from triglyph.stages.neural.windows import cost_of

# A closer look costs up to four times as much, so it takes a good deal of small print: this many squares' length of it,
# and this share of all the text.
_LEAST_SMALL_PRINT, _SMALL_PRINT_SHARE = 60.0, 0.25
_CLOSER_HEIGHT = 1.5  # what a closer look enlarges small print to, in units of the locator's `smallest_text`
_MOST_ENLARGEMENT = 2.0
_LARGE_IMAGE, _NARROWEST = 2.0, 256  # a first look of this many times the locator's `usual_pixels`, and px across
_BUSY = 0.5  # with this share of detail, as in most photos, there is too little to leave out
_LEAST_PROMISE = 0.3  # of the detail; for less it is not worth reckoning what a look at half the scale would spare
_HALF_LOOK_COST = 0.55  # of such a look: a quarter of the pixels, and the work of settling its lines


def _bands_of(look: Look, index: int, locator: Locator) -> LocatedBands:
    found = join_bands(fit_bands(follow_cores(look.maps, locator.longest_gap), look), locator.widest_join)
    seen_height, depth = found.height * look.scale[1], found.rungs[found.starts[:-1], 0, 1]
    return LocatedBands(found.rungs, found.starts, found.chance, np.full(len(found), index), seen_height, depth)


def _tall(bands: LocatedBands, locator: Locator) -> LocatedBands:
    """Those of a coarse look that the look before may not have seen whole."""
    return bands.take(np.flatnonzero(bands.seen_height > locator.shortest_coarse_text))


def _coarse_bands(looks: Iterable[Look], first_index: int, locator: Locator) -> list[LocatedBands]:
    return [_tall(_bands_of(look, index, locator), locator) for index, look in enumerate(looks, first_index)]


def enlargement_for(bands: LocatedBands, smallest_text: float) -> float:
    """How much closer to look at an image whose finest look found these bands; 1 unless much of its print is small."""
    squares = bands.length / bands.height  # doubtful bands too: print that is too small is seen faintly
    small = squares * (bands.seen_height < smallest_text)
    if small.sum() < max(_LEAST_SMALL_PRINT, _SMALL_PRINT_SHARE * squares.sum()):
        return 1.0
    return min(_CLOSER_HEIGHT * smallest_text / float(np.average(bands.seen_height, weights=small)), _MOST_ENLARGEMENT)


def _search_whole(image: np.ndarray, scale: float, locator: Locator, mapper: Mapper) -> list[LocatedBands]:
    finest = _bands_of(next(looks := take_looks(image, scale, locator, mapper)), 0, locator)
    if (enlargement := enlargement_for(finest, locator.smallest_text)) > 1:
        finest = _bands_of(next(looks := take_looks(image, scale * enlargement, locator, mapper)), 0, locator)
    return [finest, *_coarse_bands(looks, 1, locator)]


def _worth_halving(unsettled: Unsettled, promising: LocatedBands, scale: float) -> np.ndarray | None:
    """The blocks of these bands, if to settle them at half the scale would spare the next look enough."""
    if (promising.length * promising.height).sum() <= _LEAST_PROMISE * BLOCK**2 * np.count_nonzero(unsettled.blocks):
        return None
    left = unsettled.apart_from(promising)
    theirs = unsettled.blocks & ~left
    now, then, own = (cost_of(it, BLOCK * scale) for it in (unsettled.blocks, left, theirs))
    return theirs if now - then > _HALF_LOOK_COST * own else None


def _search_coarse_to_fine(image: np.ndarray, scale: float, locator: Locator, mapper: Mapper) -> list[LocatedBands]:
    legible = _CLOSER_HEIGHT * locator.smallest_text
    unsettled, looks = Unsettled(image, locator, legible), take_coarse_looks(image, scale, locator, mapper)

    def search(blocks: np.ndarray, scale: float) -> LocatedBands:
        return unsettled.among(_bands_of(look_at(blocks, image, scale, locator, mapper), 0, locator))

    coarse = unsettled.settle(_bands_of(next(looks), 1, locator))
    visible = coarse.take(np.flatnonzero(coarse.seen_height > locator.smallest_text))
    unsettled.suspect(visible)
    promising = visible.take(np.flatnonzero(visible.chance > SURE_CHANCE))
    if (blocks := _worth_halving(unsettled, promising, scale)) is not None:
        unsettled.suspect(unsettled.settle(search(blocks, scale / 2)))
    finest = search(unsettled.blocks, scale)
    if (enlargement := enlargement_for(finest, locator.smallest_text)) > 1:
        finest = search(unsettled.blocks, scale * enlargement)
    return [finest, *unsettled.settled, _tall(coarse, locator), *_coarse_bands(looks, 2, locator)]


def locate(image: np.ndarray, locator: Locator, mapper: Mapper = map) -> LocatedBands:
    height, width = image.shape[:2]
    scale = locator.first_scale(height, width)
    is_large = height * width * scale**2 > _LARGE_IMAGE * locator.usual_pixels and min(height, width) >= _NARROWEST
    search = _search_coarse_to_fine if is_large and share_with_detail(image) < _BUSY else _search_whole
    return drop_repeats(LocatedBands.concatenate(search(image, scale, locator, mapper)))
