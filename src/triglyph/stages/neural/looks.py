"""Run the locator over an image, at every scale that text can have."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from triglyph.runtime.answers import padded_channels
from triglyph.runtime.layers import round_up
from triglyph.stages.interface import Mapper
from triglyph.stages.neural.detail import BLOCK
from triglyph.stages.neural.networks import LOCATOR_CELL, Locator
from triglyph.stages.neural.resample import border_colour, quarter, scale_window
from triglyph.stages.neural.windows import Span, Window, tiles_of, whole, windows_over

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


def _cells(start: int, stop: int) -> slice:
    return slice(start // LOCATOR_CELL, -(-stop // LOCATOR_CELL))


def _shown(span: Span, size: int, multiple: int) -> int:
    """How many of the image's rows or columns go in. They cost no more than padding would."""
    return min(round_up(span.seen_stop - span.seen_start, multiple), size - span.seen_start)


def run_locator(
    image: np.ndarray, scale: tuple[float, float], locator: Locator, mapper: Mapper, wanted: np.ndarray | None = None
) -> tuple[Maps, np.ndarray]:
    """The maps of a scaled image, and that image at a quarter of its size; or, given a flag for each block of the
    image, the maps alone, blank where they are not `wanted`.

    Tiles are joined before any text is followed, so their borders cut nothing.
    """
    size = height, width = round(image.shape[0] * scale[1]), round(image.shape[1] * scale[0])
    grid, multiple = (_cells(0, height).stop, _cells(0, width).stop), locator.multiple
    answer = np.zeros((*grid, padded_channels(len(locator.channels))), np.uint8)
    smaller = np.empty((*grid, 3) if wanted is None else 0, np.uint8)

    def run_tile(tile: Window) -> None:
        rows, columns = tile
        down, across = _shown(rows, height, multiple), _shown(columns, width, multiple)
        pixels = np.empty((round_up(down, multiple), round_up(across, multiple), 3), np.uint8)
        scale_window(image, scale, (columns.seen_start, rows.seen_start), (across, down), pixels)
        if pixels.shape[:2] != (down, across):
            fill = np.tile(border_colour(image), (pixels.shape[1], 1))  # a row: broadcasting a pixel is slow
            pixels[:down, across:], pixels[down:] = fill[across:], fill
        kept = tuple(_cells(it.start, it.stop) for it in tile)
        within = tuple(_cells(it.start - it.seen_start, it.stop - it.seen_start) for it in tile)
        answer[kept] = locator.run(pixels)[within]
        if wanted is None:
            smaller[kept] = quarter(pixels)[within]

    block = BLOCK * scale[1], BLOCK * scale[0]
    windows = [whole(*size)] if wanted is None else windows_over(wanted, block, size, LOCATOR_CELL)
    list(mapper(run_tile, (tile for window in windows for tile in tiles_of(window, multiple))))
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


def take_coarse_looks(image: np.ndarray, scale: float, locator: Locator, mapper: Mapper) -> Iterator[Look]:
    """Those that would follow a look at `scale`, without that look."""
    for maps, (scale_x, scale_y), (left, top) in take_looks(quarter(image), scale, locator, mapper):
        yield Look(maps, (scale_x / 4, scale_y / 4), (4 * left, 4 * top))


def look_at(wanted: np.ndarray, image: np.ndarray, scale: float, locator: Locator, mapper: Mapper) -> Look:
    """One look, round the `wanted` blocks of the image."""
    return Look(run_locator(image, (scale, scale), locator, mapper, wanted)[0], (scale, scale))
