"""Straighten areas into strips of one height, side by side, so that later stages see all text at one scale."""

from typing import NamedTuple

import numpy as np

from triglyph.geometry.bands import Bands
from triglyph.geometry.groups import count_up, starts_of
from triglyph.geometry.straightening import Columns, place_columns
from triglyph.runtime.answers import VALUE
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.networks import Inspector, Verdicts
from triglyph.stages.neural.sampling import sample_columns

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
    return Strips(sample_columns(image, columns, inspector.strip_rows), columns, starts_of(counts), origin, pitch)


def inspect(strips: Strips, inspector: Inspector) -> tuple[Verdicts[np.ndarray], np.ndarray]:
    """The verdicts on each column, and the ink map: a logit's byte for each pixel of the strips."""
    answer = inspector.run(strips.pixels)
    verdicts = Verdicts(*(VALUE.take(answer[inspector.verdict_row, :, it]).ravel() for it in inspector.verdicts))
    rows_of_cells = answer[..., inspector.ink].view(f"u{inspector.cell}")  # a cell's row is moved as one number
    return verdicts, np.ascontiguousarray(rows_of_cells.swapaxes(1, 2)).view(np.uint8).reshape(strips.pixels.shape[:2])
