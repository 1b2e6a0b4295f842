"""Join level or plumb bands that continue each other. A faint or flat character can break a line's core."""

import numpy as np

from triglyph.geometry.groups import connected_groups, count_up
from triglyph.stages.neural.areas import CoreBands

# In text heights.
DEEPEST_OVERLAP, LARGEST_STEP = 0.9, 0.22
SHORTEST_ANCHOR = 3.0  # one of the two must be so long
LEAST_CHANCE, HEIGHT_RATIO, STEEPEST = 0.65, 1.35, 0.08


def _links(areas: CoreBands, start: np.ndarray, end: np.ndarray, widest_gap: float) -> np.ndarray:
    """(n, 2): a band, and one that follows it. `start` and `end` are complex."""
    is_level = (areas.last_rung == 1) & (np.abs((end - start).imag) < STEEPEST * (end - start).real)
    level = np.flatnonzero(is_level & (areas.chance > LEAST_CHANCE))
    if len(level) < 2:
        return np.empty((0, 2), int)
    level = level[np.argsort(start.imag[level])]
    reach = LARGEST_STEP * areas.height[level]
    low, high = np.searchsorted(start.imag[level], [end.imag[level] - reach, end.imag[level] + reach])
    owner, place = count_up(high - low)
    pairs = level[np.stack([owner, low[owner] + place])]
    heights = areas.height[pairs]
    gap = (start[pairs[1]] - end[pairs[0]]).real / heights.mean(axis=0)
    fits = (gap > -DEEPEST_OVERLAP) & (gap < widest_gap) & (heights.max(axis=0) < HEIGHT_RATIO * heights.min(axis=0))
    fits &= ((areas.length[pairs] / heights).max(axis=0) > SHORTEST_ANCHOR) & (pairs[0] != pairs[1])
    return pairs.T[fits]


def _join_along(areas: CoreBands, direction: complex, widest_gap: float) -> CoreBands:
    spines = areas.middles / direction
    start, end = spines[areas.starts[:-1]], spines[areas.starts[1:] - 1]
    if not len(links := _links(areas, start, end, widest_gap)):
        return areas
    parts, links = np.unique(links, return_inverse=True)
    group, weight = connected_groups(len(parts), links.reshape(-1, 2)), areas.length[parts]
    height, chance, row = (
        np.bincount(group, weight * column[parts]) / np.bincount(group, weight)
        for column in (areas.height, areas.chance, (start + end).imag / 2)
    )
    first, last = np.full(len(row), np.inf, complex), np.full(len(row), -np.inf, complex)
    np.minimum.at(first, group, start[parts])  # complex numbers are ordered by x
    np.maximum.at(last, group, end[parts])
    ends = np.column_stack([first, last])
    is_flat = np.abs((last - first).imag) < LARGEST_STEP * height
    ends.imag[is_flat] = row[is_flat, None]
    rungs = (direction * (ends[..., None] + height[:, None, None] * (-0.5j, 0.5j))).astype(np.complex64)
    joined = CoreBands(rungs.view(np.float32).reshape(-1, 2, 2), 2 * np.arange(len(row) + 1), chance)
    return CoreBands.concatenate([areas.take(np.delete(np.arange(len(areas)), parts)), joined])


def join_bands(areas: CoreBands, widest_gap: float) -> CoreBands:
    """Over gaps of up to `widest_gap` text heights. The `chance` of a joined band is its parts' mean."""
    return _join_along(_join_along(areas, 1, widest_gap), 1j, widest_gap) if widest_gap and len(areas) > 1 else areas
