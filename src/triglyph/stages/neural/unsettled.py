"""Keep account of the detail in a large image that no look has yet explained."""

from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image, ImageDraw

from triglyph.geometry.bands import to_polygon
from triglyph.geometry.groups import count_up
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.detail import BLOCK, find_detail
from triglyph.stages.neural.networks import Locator
from triglyph.stages.neural.probes import are_lines

SURE_CHANCE = 0.85
# In text heights.
_SHORTEST = 2.0  # a shorter band may be a piece of something else
_INK_REACH, _INK_OVERHANG = 0.65, 0.4  # how far a line's ink may lie from its middle, and beyond its ends
_CLEAR_BEYOND = np.linspace(0.7, 1.3, 4)[:, None, None]  # detail so far past an end may be the rest of the line
_CLEAR_ACROSS = np.array([-0.25, 0, 0.25])[:, None]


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
    pen = ImageDraw.Draw(canvas := Image.new("1", (shape[1], shape[0])))
    for part in np.split(rungs, bands.starts[1:-1]):
        pen.polygon(to_polygon(part).ravel().tolist(), fill=1)
    return np.asarray(canvas)


class Unsettled:
    """`blocks` flags the detail that is left. A look settles no text that it sees less than `legible` px high."""

    def __init__(self, image: np.ndarray, locator: Locator, legible: float) -> None:
        self._image, self._locator, self._legible = image, locator, legible
        self.blocks = find_detail(image)
        self.settled: list[LocatedBands] = []
        self._within_settled = np.zeros_like(self.blocks)

    def _has_clear_ends(self, bands: LocatedBands) -> np.ndarray:
        beyond = _CLEAR_BEYOND * _rungs_per_height(bands)
        points = bands.point(np.arange(len(bands)), np.concatenate([-beyond, bands.last_rung + beyond]), _CLEAR_ACROSS)
        is_clear: np.ndarray = ~self.blocks[_index(self.blocks, points)].any(axis=(0, 1))
        return is_clear

    def apart_from(self, bands: LocatedBands) -> np.ndarray:
        """The blocks that would be left if these were settled."""
        left: np.ndarray = self.blocks & ~_covered(bands, _INK_REACH, _INK_OVERHANG, self.blocks.shape)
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
        self._within_settled |= _covered(sure, 0.35, 0, self.blocks.shape)
        return bands.take(np.flatnonzero(~is_sure))

    def suspect(self, bands: LocatedBands) -> None:
        """Count their middles as detail. Blurred or faint text may show no other."""
        counts = np.ceil(bands.length / BLOCK).astype(int)
        band, step = count_up(counts)
        self.blocks[_index(self.blocks, bands.point(band, step * (bands.last_rung / counts)[band], 0.0))] = True

    def among(self, bands: LocatedBands) -> LocatedBands:
        """Without the pieces of settled lines, which a look at something near them may find again."""
        if not self.settled:
            return bands
        middles = bands.point(np.arange(len(bands)), bands.last_rung / 2, 0.0)
        return bands.take(np.flatnonzero(~self._within_settled[_index(self.blocks, middles)]))
