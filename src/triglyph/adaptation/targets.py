"""What the locator should answer for a labelled picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from triglyph.adaptation.label_bands import SURE_GAP, bridge, find_joins, to_band
from triglyph.geometry.bands import length_of, thickness_of, to_pieces, to_polygon
from triglyph.geometry.polygons import polygon_mask
from triglyph.labelled import Region
from triglyph.runtime.kernel import kernel
from triglyph.stages.neural.networks import CORE_HALF_HEIGHT, CORE_STRIDE, CORE_TRIM

EXACT_END_WEIGHT = 2.0  # where labels are exact: the ends decide whether a minus sign is kept, and a gutter
_END_REACH = 0.9  # in text heights


@dataclass(frozen=True, eq=False)
class Example:
    """A picture with its labels in the form that crops are cut from."""

    image: np.ndarray  # (height, width, 3) uint8 RGB
    mask: np.ndarray | None  # (height, width) uint8: 255 on ink, 128 where unknown
    words: list[np.ndarray]  # bands
    pieces: np.ndarray  # (n, 2, 2, 2): neighbouring rungs of words and of the gaps within lines
    trims: np.ndarray  # (n, 2): the share of each piece that the core leaves out at either end
    ignored: list[np.ndarray]  # polygons
    end_weight: float = 1.0  # of the errors round the ends of lines


class Targets(NamedTuple):
    """Maps at the stride of the core."""

    core: np.ndarray
    core_weight: np.ndarray
    log_height: np.ndarray  # of pixels
    cos_double: np.ndarray
    sin_double: np.ndarray


def _trims(band: np.ndarray, opens: bool = True, closes: bool = True) -> np.ndarray:
    """For each piece of a band, as `Example` has them. It may be the start or the end of a line."""
    trim, trims = min(CORE_TRIM * thickness_of(band), 0.3 * length_of(band)), np.zeros((len(band) - 1, 2))
    trims[0, 0] = opens * min(trim / length_of(band[:2]), 0.9)
    trims[-1, 1] = closes * min(trim / length_of(band[-2:]), 0.9)
    return trims


def _stacked(bands: Sequence[np.ndarray], trims: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([np.empty((0, 2, 2, 2)), *map(to_pieces, bands)]), np.concatenate([np.empty((0, 2)), *trims])


def make_example(image: np.ndarray, regions: Sequence[Region], mask: np.ndarray | None = None) -> Example:
    """From labels that may be words. Those that continue each other are joined into lines."""
    ignored = [region.points for region in regions if region.ignore]
    words = [to_band(region) for region in regions if not region.ignore]
    spans, joined = [], set()
    for end, other, gap in find_joins(words):
        if gap > SURE_GAP:
            ignored.append(to_polygon(bridge(words, end, other)))
            continue
        joined |= {end, other}
        if gap > 0.1:
            spans.append(bridge(words, end, other))
    trims = [_trims(band, 2 * index not in joined, 2 * index + 1 not in joined) for index, band in enumerate(words)]
    return Example(image, mask, words, *_stacked(spans + words, [np.zeros((len(spans), 2)), *trims]), ignored)


def example_of_lines(
    image: np.ndarray,
    lines: list[np.ndarray],
    ignored: list[np.ndarray],
    mask: np.ndarray | None,
    *,
    exact: bool = False,
) -> Example:
    """From bands that are whole lines, and stay apart however close they lie."""
    pieces, trims = _stacked(lines, [_trims(line) for line in lines])
    return Example(image, mask, lines, pieces, trims, ignored, EXACT_END_WEIGHT if exact else 1.0)


@kernel
def _draw_pieces(pieces: np.ndarray, trims: np.ndarray, targets: Targets) -> None:
    rows, columns = targets.core.shape
    for index in range(len(pieces)):
        first, last = pieces[index, 0], pieces[index, 1]
        x0, y0 = (first[0, 0] + first[1, 0]) / 2, (first[0, 1] + first[1, 1]) / 2
        x1, y1 = (last[0, 0] + last[1, 0]) / 2, (last[0, 1] + last[1, 1]) / 2
        length = max(np.hypot(x1 - x0, y1 - y0), 1e-3)
        dx, dy = (x1 - x0) / length, (y1 - y0) / length
        first_height = max(abs((first[1, 1] - first[0, 1]) * dx - (first[1, 0] - first[0, 0]) * dy), 2.0)
        last_height = max(abs((last[1, 1] - last[0, 1]) * dx - (last[1, 0] - last[0, 0]) * dy), 2.0)
        # A lone character has a small core, and would otherwise be the cheapest thing to overlook.
        emphasis = 2.0 if trims[index, 0] and trims[index, 1] and length < 1.4 * first_height else 1.0
        reach = max(first_height, last_height)
        # Untrimmed ends overlap their neighbours, so that a bend leaves no notch in the core.
        start = trims[index, 0] * length if trims[index, 0] else -0.12 * first_height - 1
        stop = (1 - trims[index, 1]) * length if trims[index, 1] else length + 0.12 * last_height + 1
        top, bottom = int((min(y0, y1) - reach) / CORE_STRIDE), int((max(y0, y1) + reach) / CORE_STRIDE) + 1
        left, right = int((min(x0, x1) - reach) / CORE_STRIDE), int((max(x0, x1) + reach) / CORE_STRIDE) + 1
        for row in range(max(top, 0), min(bottom, rows)):
            for column in range(max(left, 0), min(right, columns)):
                x, y = (column + 0.5) * CORE_STRIDE - x0, (row + 0.5) * CORE_STRIDE - y0
                along, across = x * dx + y * dy, abs(y * dx - x * dy)
                height = first_height + (last_height - first_height) * min(max(along / length, 0.0), 1.0)
                if across > 0.65 * height + 1 or along < -0.3 * height or along > length + 0.3 * height:
                    continue
                if across < 0.5 * height and 0 <= along <= length:
                    # Scores count characters, and a large one covers many more cells than a small one.
                    weight = min(max((26 / height) ** 0.8, 0.45), 2.0, (height / 4.5) ** 2)
                    targets.core_weight[row, column] = emphasis * weight
                depth = min(max(CORE_HALF_HEIGHT * height, 1.3) - across, along - start, stop - along)
                cover = min(depth / CORE_STRIDE + 0.5, 1.0)
                if cover > targets.core[row, column]:
                    targets.core[row, column] = cover
                    targets.log_height[row, column] = np.log(height)
                    targets.cos_double[row, column] = dx * dx - dy * dy
                    targets.sin_double[row, column] = 2 * dx * dy


@kernel
def _mark_ends(pieces: np.ndarray, trims: np.ndarray, is_end: np.ndarray) -> None:
    for index in range(len(pieces)):
        for end in range(2):
            x0, y0 = pieces[index, end, 0, 0] / CORE_STRIDE, pieces[index, end, 0, 1] / CORE_STRIDE
            x1, y1 = pieces[index, end, 1, 0] / CORE_STRIDE, pieces[index, end, 1, 1] / CORE_STRIDE
            x, y, reach = (
                (x0 + x1) / 2,
                (y0 + y1) / 2,
                _END_REACH * np.hypot(x1 - x0, y1 - y0) * (trims[index, end] > 0),
            )
            for row in range(max(int(y - reach), 0), min(int(y + reach) + 1, is_end.shape[0])):
                for column in range(max(int(x - reach), 0), min(int(x + reach) + 1, is_end.shape[1])):
                    is_end[row, column] |= (column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2 < reach**2


def draw_targets(example: Example, affine: np.ndarray, side: int) -> np.ndarray:
    """The `Targets`, stacked, for a square crop. `affine` is (2, 3) and takes the picture to the crop."""
    cells = side // CORE_STRIDE
    stack = np.zeros((len(Targets._fields), cells, cells), np.float32)
    targets = Targets(*stack)
    ignored = ((polygon @ affine[:, :2].T + affine[:, 2]) / CORE_STRIDE for polygon in example.ignored)
    targets.core_weight[:] = ~polygon_mask(ignored, (cells, cells))
    pieces, is_end = example.pieces @ affine[:, :2].T + affine[:, 2], np.zeros((cells, cells), bool)
    _draw_pieces(pieces, example.trims, targets)
    if example.end_weight != 1:
        _mark_ends(pieces, example.trims, is_end)
        targets.core_weight[is_end] *= example.end_weight
    return stack
