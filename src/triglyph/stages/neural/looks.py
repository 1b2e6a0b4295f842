"""Run the locator over an image, at every scale that text can have."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from triglyph.runtime.answers import padded_channels
from triglyph.runtime.layers import round_up
from triglyph.stages.interface import Mapper
from triglyph.stages.neural.networks import LOCATOR_CELL, Locator
from triglyph.stages.neural.resample import border_colour, quarter, scale_window

TILE, TILE_MARGIN = 1280, 64  # in the network's pixels
# Text may fill a small look, and the locator wants some ground round it. Only the last look can be that small.
FRAME, FRAMED_BELOW = 12, 64


class Maps(NamedTuple):
    """The locator's answer, as bytes for each of its (rows, columns) cells."""

    core: np.ndarray  # (rows, columns, 4) a logit for each quarter
    log_height: np.ndarray
    cos_double: np.ndarray
    sin_double: np.ndarray
    heights: np.ndarray  # (256,) what each byte of `log_height` stands for


class Look(NamedTuple):
    """One pass of the locator, at one scale."""

    maps: Maps
    scale: tuple[float, float] = (1.0, 1.0)  # the network's pixels to one of the image's, in x and y
    corner: tuple[float, float] = (0.0, 0.0)  # where the maps start in the image


def _tile_spans(size: int, multiple: int) -> Iterable[tuple[int, int]]:
    step = round_up(math.ceil(size / math.ceil(size / TILE)), multiple)
    return pairwise([*range(0, size, step), size])


def _cells(start: int, stop: int) -> slice:
    return slice(start // LOCATOR_CELL, -(-stop // LOCATOR_CELL))


def run_locator(
    image: np.ndarray, scale: tuple[float, float], locator: Locator, mapper: Mapper
) -> tuple[Maps, np.ndarray]:
    """The maps of a scaled image, and that image at a quarter of its size. Tiles are joined before any text is
    followed, so their borders cut nothing."""
    width, height = round(image.shape[1] * scale[0]), round(image.shape[0] * scale[1])
    grid, multiple = (_cells(0, height).stop, _cells(0, width).stop), locator.multiple
    answer = np.empty((*grid, padded_channels(len(locator.channels))), np.uint8)
    smaller, margin = np.empty((*grid, 3), np.uint8), round_up(TILE_MARGIN, multiple)
    fill = np.tile(border_colour(image), (min(width, TILE) + 3 * margin, 1))  # a row: broadcasting a pixel is slow

    def run_tile(tile: tuple[tuple[int, int], tuple[int, int]]) -> None:
        (top, bottom), (left, right) = tile
        x, y = max(left - margin, 0), max(top - margin, 0)
        across, down = min(right + margin, width) - x, min(bottom + margin, height) - y
        pixels = np.empty((round_up(down, multiple), round_up(across, multiple), 3), np.uint8)
        scale_window(image, scale, (x, y), (across, down), pixels)
        pixels[:down, across:], pixels[down:] = fill[across : pixels.shape[1]], fill[: pixels.shape[1]]
        kept, within = (
            (_cells(top, bottom), _cells(left, right)),
            (_cells(top - y, bottom - y), _cells(left - x, right - x)),
        )
        answer[kept], smaller[kept] = locator.run(pixels)[within], quarter(pixels)[within]

    list(mapper(run_tile, product(_tile_spans(height, multiple), _tile_spans(width, multiple))))
    core, log_height, cos_double, sin_double = (answer[..., channels] for channels in locator.where)
    return Maps(core, log_height, cos_double, sin_double, locator.heights), smaller


def _fitted(size: int, scale: float, multiple: int) -> float:
    """A scale near the given one that leaves no padding to pay for."""
    fitted = round(size * scale / multiple) * multiple
    return fitted / size if scale < 1 and 8 * multiple <= fitted <= size else scale


def _framed(image: np.ndarray) -> np.ndarray:
    framed = np.tile(border_colour(image), (image.shape[0] + 2 * FRAME, image.shape[1] + 2 * FRAME, 1))
    framed[FRAME:-FRAME, FRAME:-FRAME] = image
    return framed


def take_looks(image: np.ndarray, scale: float, locator: Locator, mapper: Mapper = map) -> Iterator[Look]:
    """Looks from about `scale` to ever coarser ones, until one could hold a letter as large as the image."""
    height, width = image.shape[:2]
    step = scale_x, scale_y = _fitted(width, scale, locator.multiple), _fitted(height, scale, locator.multiple)
    while True:
        side = min(height * scale_y, width * scale_x)
        frame = FRAME if side < FRAMED_BELOW else 0
        maps, smaller = run_locator(_framed(image) if frame else image, step, locator, mapper)
        yield Look(maps, (scale_x, scale_y), (-frame * step[0] / scale_x, -frame * step[1] / scale_y))
        if side <= locator.tallest_text:
            return
        image, step, scale_x, scale_y = smaller, (1, 1), scale_x / 4, scale_y / 4
