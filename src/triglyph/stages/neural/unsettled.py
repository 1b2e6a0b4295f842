"""Keep account of the detail in a large image that no look has yet explained."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from triglyph.geometry.groups import count_up
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.detail import (
    BLOCK,
    PLAIN_CONTRAST,
    count_round,
    edges_per_pixel,
    has_detail,
    measure_contrast,
)
from triglyph.stages.neural.networks import Locator
from triglyph.stages.neural.probes import are_lines

SURE_CHANCE = 0.85
# Small print beside a line shows as more edges to a pixel than this, and clearly more than nearly all of the line has.
_SMALL_PRINT_EDGES, _CLEARLY, _USUAL_PERCENTILE = 0.15, 1.3, 99
# In text heights.
_SHORTEST = 2.0  # a shorter band may be a piece of something else
_OWN_REACH = 0.35  # what lies so near a line's middle is its own
_INK_REACH, _INK_OVERHANG = 0.65, 0.4  # how far a line's ink may lie from its middle, and beyond its ends
_PAST_AN_END = np.linspace(0.7, 1.3, 4)  # detail there may be the rest of the line
_AT_AN_END = np.linspace(-1.0, 0.2, 5)  # small print there may have passed for a dash
_ACROSS = np.linspace(-0.35, 0.35, 9)
_LEAST_BUSY = 2  # of those places
_SUSPECT_SPACING = 4  # blocks; a window reaches over it


def _rungs_per_height(bands: LocatedBands) -> np.ndarray:
    return bands.last_rung * bands.height / bands.length


def _index(blocks: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the blocks at (..., 2) places in the image; beyond it, of those at its edge."""
    places = np.clip(points / BLOCK, 0, np.array(blocks.shape[::-1]) - 1).astype(int)
    return places[..., 1], places[..., 0]


def _covered(bands: LocatedBands, reach: float, overhang: float, shape: tuple[int, ...]) -> np.ndarray:
    """The blocks that widened bands touch. `polygon_mask` would import OpenCV, which detection does without."""
    band, rung = count_up(bands.last_rung + 1)
    outward = (rung == bands.last_rung[band]).astype(float) - (rung == 0)
    along = rung + overhang * outward * _rungs_per_height(bands)[band]
    rungs = bands.point(band[:, None], along[:, None], np.array([-reach, reach])) / BLOCK
    pen = ImageDraw.Draw(canvas := Image.new("L", (shape[1], shape[0])))
    tops, bottoms = ([*map(tuple, side)] for side in rungs.swapaxes(0, 1).tolist())
    for start, stop in pairwise(bands.starts.tolist()):
        pen.polygon(tops[start:stop] + bottoms[start:stop][::-1], fill=1)
    return np.asarray(canvas).view(bool)


class Unsettled:
    """`blocks` flags the detail that is left. A look settles no text that it sees less than `legible` px high."""

    def __init__(self, image: np.ndarray, locator: Locator, legible: float) -> None:
        self._image, self._locator, self._legible = image, locator, legible
        self._contrast = measure_contrast(image)
        self.blocks = has_detail(self._contrast)
        self.settled: list[LocatedBands] = []
        self._within_settled = np.zeros_like(self.blocks)

    def _near_ends(self, bands: LocatedBands, beyond: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The index of (places along, places across, bands) blocks."""
        outward = beyond[:, None, None] * _rungs_per_height(bands)
        along = np.concatenate([-outward, bands.last_rung + outward])
        return _index(self.blocks, bands.point(np.arange(len(bands)), along, _ACROSS[:, None]))

    def _edges(self, index: tuple[np.ndarray, ...]) -> np.ndarray:
        places = np.column_stack([it.ravel() for it in index])
        edges = edges_per_pixel(self._image, self._contrast, places).reshape(index[0].shape)
        return np.where(self._contrast[index] > PLAIN_CONTRAST, edges, 0)

    def _most_edges(self, bands: LocatedBands) -> float:
        middles = bands.point(np.arange(len(bands)), np.linspace(0.1, 0.9, 40)[:, None] * bands.last_rung, 0.0)
        usual = np.sort(self._edges(_index(self.blocks, middles)), axis=None)
        return max(_SMALL_PRINT_EDGES, _CLEARLY * usual[len(usual) * _USUAL_PERCENTILE // 100])

    def _has_clear_ends(self, bands: LocatedBands) -> np.ndarray:
        goes_on = self.blocks[self._near_ends(bands, _PAST_AN_END)].any(axis=(0, 1))
        is_busy = self._edges(self._near_ends(bands, _AT_AN_END)) > self._most_edges(bands)
        is_clear: np.ndarray = ~goes_on & (is_busy.sum(axis=(0, 1)) < _LEAST_BUSY)
        return is_clear

    def apart_from(self, bands: LocatedBands) -> np.ndarray:
        """The blocks that would be left if these were settled. Further out, only the detail that hangs together with
        a line is its own, as its descenders do: small print may lie just as near."""
        own = _covered(bands, _OWN_REACH, 0, self.blocks.shape)
        near = self.blocks & _covered(bands, _INK_REACH, _INK_OVERHANG, self.blocks.shape)
        ink = own & self.blocks
        for _ in range(round((_INK_REACH - _OWN_REACH) * np.median(bands.height) / BLOCK)):
            ink = near & (count_round(ink) > 0)
        left: np.ndarray = self.blocks & ~ink
        outer = np.unravel_index(np.flatnonzero(ink & ~own), ink.shape)
        left[outer] = self._edges(outer) > self._most_edges(bands)
        return left

    def settle(self, bands: LocatedBands) -> LocatedBands:
        """Take the bands that need no closer look, and return the others."""
        is_sure = (bands.chance > SURE_CHANCE) & (bands.seen_height > self._legible)
        is_sure &= bands.length > _SHORTEST * bands.height
        for holds in (self._has_clear_ends, partial(are_lines, self._image, locator=self._locator)):
            if is_sure.any():
                is_sure[is_sure] = holds(bands.take(np.flatnonzero(is_sure)))
        if not is_sure.any():
            return bands
        sure = bands.take(np.flatnonzero(is_sure))
        self.settled.append(replace(sure, look=np.zeros(len(sure), int)))  # no finer look will dispute them
        self.blocks = self.apart_from(sure)
        self._within_settled |= _covered(sure, _OWN_REACH, 0, self.blocks.shape)
        return bands.take(np.flatnonzero(~is_sure))

    def suspect(self, bands: LocatedBands) -> None:
        """Count their middles as detail. Blurred or faint text may show no other."""
        counts = np.ceil(bands.length / (_SUSPECT_SPACING * BLOCK)).astype(int) + 1
        band, step = count_up(counts)
        self.blocks[_index(self.blocks, bands.point(band, step * (bands.last_rung / (counts - 1))[band], 0.0))] = True

    def among(self, bands: LocatedBands) -> LocatedBands:
        """Without the pieces of settled lines, which a look at something near them may find again."""
        if not self.settled:
            return bands
        middles = bands.point(np.arange(len(bands)), bands.last_rung / 2, 0.0)
        return bands.take(np.flatnonzero(~self._within_settled[_index(self.blocks, middles)]))
