"""Straighten areas into strips of one height, side by side, so that later stages see all text at one scale."""

from typing import NamedTuple

import numpy as np

from triglyph.geometry.bands import Bands
from triglyph.geometry.groups import count_up, starts_of
from triglyph.geometry.straightening import Columns, place_columns
from triglyph.runtime.answers import VALUE
from triglyph.runtime.kernel import inner, kernel, read_only
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.networks import Inspector, Verdicts
from triglyph.stages.neural.resample import border_colour

END_COLUMNS = 10  # beyond either end of a band, at least
CHUNK_COLUMNS = 24_000


class Strips(NamedTuple):
    pixels: np.ndarray  # (rows, columns, 3) uint8
    columns: Columns  # where they lie in the image
    starts: np.ndarray  # (areas + 1,) each area's first column
    origin: np.ndarray  # (areas,) where that column begins, in rungs
    pitch: np.ndarray  # (areas,) rungs to a column

    def in_rungs(self, area: np.ndarray, column: np.ndarray) -> np.ndarray:
        return self.origin[area] + (column - self.starts[area]) * self.pitch[area]


@inner
def _lanes(colours: np.ndarray, index: int) -> int:
    """A pixel's red, blue and green in 16 bits each, so that one product weights all three."""
    packed = int(colours[np.uint64(min(index, len(colours) - 1))])
    return (packed | packed << 24) & 0xFF00FF00FF


@inner
def _interpolate(colours: np.ndarray, size: tuple[int, int], x: int, y: int) -> int:
    """256 times the lanes at a place."""
    (height, width), x, y = size, max(x - 8, 0), max(y - 8, 0)
    left, right, rightward = x >> 4, min((x >> 4) + 1, width - 1), x & 15
    top, bottom, downward = (y >> 4) * width, min((y >> 4) + 1, height - 1) * width, y & 15
    upper = _lanes(colours, top + left) * (16 - rightward) + _lanes(colours, top + right) * rightward
    lower = _lanes(colours, bottom + left) * (16 - rightward) + _lanes(colours, bottom + right) * rightward
    return upper * (16 - downward) + lower * downward


@inner
def _average(colours: np.ndarray, size: tuple[int, int], x: int, y: int, side: int, taps: int) -> int:
    """256 times the mean lanes of a square. `taps` to a side is 2 or 4."""
    (height, width), total, spacing = size, 0, side >> (taps >> 1)
    x, y = x - ((side - spacing) >> 1), y - ((side - spacing) >> 1)
    for down in range(taps):
        first = min(max((y + down * spacing) >> 4, 0), height - 1) * width
        for across in range(taps):
            total += _lanes(colours, first + min(max((x + across * spacing) >> 4, 0), width - 1))
    return total << (8 - taps)


@kernel
def _sample(
    colours: np.ndarray, size: tuple[int, int], fill: int, centre: np.ndarray, down: np.ndarray, pixels: np.ndarray
) -> None:
    """Places are in sixteenths of a pixel. `fill` is in lanes."""
    (height, width), middle = size, (len(pixels) - 1) / 2
    for column in range(len(centre)):
        down_x, down_y = 16 * down[column, 0], 16 * down[column, 1]
        top_x = 16 * centre[column, 0] - middle * down_x + 0.5
        top_y = 16 * centre[column, 1] - middle * down_y + 0.5
        # Small text is interpolated. Large text is averaged over a square of taps, or its hairlines would break up.
        step = int(np.sqrt(down_x**2 + down_y**2))
        taps = 0 if step < 28 else 2 if step < 64 else 4
        for row in range(len(pixels)):
            x, y, mixed = int(top_x + row * down_x), int(top_y + row * down_y), fill << 8
            if 0 <= x < 16 * width and 0 <= y < 16 * height:
                mixed = _average(colours, size, x, y, step, taps) if taps else _interpolate(colours, size, x, y)
                mixed += 0x8000800080
            pixel = pixels[row, column]
            pixel[0], pixel[1], pixel[2] = mixed >> 8, mixed >> 40, mixed >> 24


def _packed_colours(image: np.ndarray) -> np.ndarray:
    """Each pixel, and the byte after it, as one number. The last pixel has no such byte and is left out."""
    data = image if image.size > 12 else np.resize(image, 12)
    return read_only(np.ndarray(data.size // 3 - 1, "<u4", data, strides=3))


def column_counts(areas: Bands, inspector: Inspector) -> np.ndarray:
    needed = inspector.band_rows * areas.length / areas.height + 2 * END_COLUMNS
    counts: np.ndarray = np.ceil(needed / inspector.multiple).astype(int) * inspector.multiple
    return counts


def split_into_chunks(areas: LocatedBands, inspector: Inspector) -> list[LocatedBands]:
    """Groups of areas whose strips fit the processor's cache, so that memory does not grow with the page."""
    counts = column_counts(areas, inspector)
    if counts.sum() < CHUNK_COLUMNS:
        return [areas]
    order = np.argsort(areas.depth, kind="stable")
    depth = areas.depth[order]
    chunk = (np.cumsum(counts[order]) // CHUNK_COLUMNS)[np.searchsorted(depth, depth)]
    return [areas.take(group) for group in np.split(order, np.flatnonzero(np.diff(chunk)) + 1)]


def straighten(image: np.ndarray, areas: Bands, inspector: Inspector) -> Strips:
    """The strips that an inspector reads. `crop_line` interpolates more finely, but is slower."""
    counts = column_counts(areas, inspector)
    pitch = areas.last_rung * areas.height / (inspector.band_rows * areas.length)
    origin = (areas.last_rung - counts * pitch) / 2
    area, place = count_up(counts)
    columns = place_columns(areas, area, origin[area] + (place + 0.5) * pitch[area], inspector.band_rows)
    pixels = np.empty((inspector.strip_rows, len(area), 3), np.uint8)
    red, green, blue = border_colour(image).tolist()
    fill = red | blue << 16 | green << 32
    _sample(_packed_colours(image), image.shape[:2], fill, columns.centre, columns.down, pixels)
    return Strips(pixels, columns, starts_of(counts), origin, pitch)


def inspect(strips: Strips, inspector: Inspector) -> tuple[Verdicts[np.ndarray], np.ndarray]:
    """The verdicts on each column, and the ink map: a logit's byte for each pixel of the strips."""
    answer = inspector.run(strips.pixels)
    verdicts = Verdicts(*(VALUE.take(answer[inspector.verdict_row, :, it]).ravel() for it in inspector.verdicts))
    rows_of_cells = answer[..., inspector.ink].view(f"u{inspector.cell}")  # a cell's row is moved as one number
    return verdicts, np.ascontiguousarray(rows_of_cells.swapaxes(1, 2)).view(np.uint8).reshape(strips.pixels.shape[:2])
