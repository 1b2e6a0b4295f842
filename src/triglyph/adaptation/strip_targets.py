"""What the inspector should answer for each column of the strips of a labelled picture."""

from collections.abc import Sequence

import numpy as np

from triglyph.adaptation.targets import Example
from triglyph.formats import masks
from triglyph.geometry.bands import Bands, thickness_of, to_pieces
from triglyph.geometry.polygons import polygon_mask
from triglyph.geometry.straightening import Columns
from triglyph.runtime.kernel import kernel
from triglyph.stages.neural.networks import Inspector
from triglyph.stages.neural.strips import Strips, straighten

NO, YES, UNKNOWN = 0, 1, 2
FULL_INK, NO_MASK = 254, 255
_WORST_HEIGHT_RATIO = 2.2


@kernel
def _search(pieces: np.ndarray, columns: Columns, nearest: np.ndarray, found: np.ndarray, touches: np.ndarray) -> None:
    centre, down, band_rows = columns
    for index in range(len(pieces)):
        first, last = pieces[index, 0], pieces[index, 1]
        x0, y0 = (first[0, 0] + first[1, 0]) / 2, (first[0, 1] + first[1, 1]) / 2
        dx, dy = (last[0, 0] + last[1, 0]) / 2 - x0, (last[0, 1] + last[1, 1]) / 2 - y0
        length = max(np.hypot(dx, dy), 1e-3)
        dx, dy = dx / length, dy / length
        rung_x = (first[1, 0] - first[0, 0] + last[1, 0] - last[0, 0]) / 2
        rung_y = (first[1, 1] - first[0, 1] + last[1, 1] - last[0, 1]) / 2
        height = max(abs(rung_y * dx - rung_x * dy), 2.0)
        for column in range(len(centre)):
            x, y = centre[column, 0] - x0, centre[column, 1] - y0
            along, across = x * dx + y * dy, abs(y * dx - x * dy)
            if across > 0.5 * height or not -0.03 * height <= along <= length + 0.03 * height:
                continue
            step = np.hypot(down[column, 0], down[column, 1])
            ratio = band_rows * step / height
            touches[column] |= 0.4 < ratio < 3
            is_parallel = abs(down[column, 0] * dx + down[column, 1] * dy) < 0.6 * step or length < 1.3 * height
            across /= height * max(ratio, 1.0)
            if is_parallel and 1 / _WORST_HEIGHT_RATIO < ratio < _WORST_HEIGHT_RATIO and across < nearest[column]:
                found[column], nearest[column] = index, across


def find_pieces(pieces: np.ndarray, columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """For each column: the piece of band that it runs along, or -1; and whether it lies on any piece at all."""
    count = len(columns.centre)
    found, touches = np.full(count, -1), np.zeros(count, bool)
    _search(pieces, columns, np.full(count, 0.36), found, touches)
    return found, touches


def text_target(example: Example, columns: Columns) -> np.ndarray:
    found, touches = find_pieces(example.pieces, columns)
    x, y = np.clip(columns.centre, 0, np.array(example.image.shape[1::-1]) - 1).astype(int).T
    doubtful = touches | polygon_mask(example.ignored, example.image.shape)[y, x]
    return np.where(found >= 0, YES, np.where(doubtful, UNKNOWN, NO)).astype(np.uint8)


def ink_target(mask: np.ndarray | None, areas: Bands, inspector: Inspector, text: np.ndarray) -> np.ndarray:
    """(columns, rows): each pixel's ink from 0 to FULL_INK, or NO_MASK. `text` is the columns' `text_target`."""
    if mask is None:
        return np.full((len(text), inspector.strip_rows), NO_MASK, np.uint8)
    shades = np.dstack([mask == masks.INK, mask == masks.UNKNOWN, mask == 0]).astype(np.uint8) * FULL_INK
    ink, unknown, _ = straighten(shades, areas, inspector).pixels.T
    return np.where((unknown > 0) | (text == UNKNOWN)[:, None], NO_MASK, ink).astype(np.uint8)


def space_target(bands: Sequence[np.ndarray], strips: Strips) -> np.ndarray:
    """For the bands of single words: yes where one ends and the next begins, and no well within one."""
    target = np.full(strips.starts[-1], UNKNOWN, np.uint8)
    if not bands:
        return target
    pieces = np.concatenate([to_pieces(band) for band in bands])
    word_of_piece = np.repeat(np.arange(len(bands)), [len(band) - 1 for band in bands])
    found = find_pieces(pieces, strips.columns)[0]
    columns = np.flatnonzero(found >= 0)
    words, areas = word_of_piece[found[columns]], np.searchsorted(strips.starts, columns, "right")
    target[columns] = NO
    for index in np.flatnonzero((np.diff(words) != 0) & (np.diff(areas) == 0)):
        last, first = columns[index], columns[index + 1]
        ratio = thickness_of(bands[words[index]]) / thickness_of(bands[words[index + 1]])
        is_tight = first - last < 4
        target[max(last - 2, 0) : first + 3] = UNKNOWN
        if 0.4 < ratio < 2.5:
            target[last + 1 - is_tight : first + is_tight] = YES
    return target
