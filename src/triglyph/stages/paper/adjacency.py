"""Which upright boxes stand side by side as characters do, in any direction."""

import numpy as np
import shapely


def character_sizes(boxes: np.ndarray) -> np.ndarray:
    """The longer side of each (left, top, right, bottom), within reason: one box may be a whole joined-up word."""
    sides = boxes[:, 2:] - boxes[:, :2]
    return np.minimum(sides.max(axis=1), np.where(sides[:, 0] > sides[:, 1], 2, 4) * sides.min(axis=1))


def side_by_side(boxes: np.ndarray, *, most_gap: float, most_ratio: float) -> tuple[np.ndarray, np.ndarray]:
    """(pairs, 2) indices, and each pair's gap in heights. Heights are taken across the line that joins the two."""
    pairs = _near_pairs(boxes, 1.2 * most_gap)
    ends = boxes[pairs]
    sides, offset = ends[..., 2:] - ends[..., :2], np.abs(np.diff(ends[..., 2:] + ends[..., :2], axis=1)) / 2
    distance = np.maximum(np.linalg.norm(offset, axis=2), 1e-6)
    widths, heights = (np.sum(sides * way, axis=2) / distance for way in (offset, offset[..., ::-1]))
    gap, height = distance[:, 0] - widths.mean(axis=1), heights.max(axis=1)
    fits = (gap < most_gap * height) & (gap > -0.6 * widths.min(axis=1)) & (height < most_ratio * heights.min(axis=1))
    return pairs[fits], gap[fits] / height[fits]


def _near_pairs(boxes: np.ndarray, reach: float) -> np.ndarray:
    """Boxes within `reach` sizes of the larger. Octave by octave, so that a large box never meets every speck in it."""
    sizes = character_sizes(boxes)
    plain, grown = shapely.box(*boxes.T), shapely.box(*(boxes + reach * np.outer(sizes, [-1, -1, 1, 1])).T)
    octaves = np.log2(sizes).astype(int)
    found = [np.empty((0, 2), int)]
    for octave in np.unique(octaves):
        seekers = np.flatnonzero(octaves == octave)
        sought = np.flatnonzero((octaves <= octave) & (octaves >= octave - 3))
        seeker, hit = shapely.STRtree(plain[sought]).query(grown[seekers])
        found.append(np.column_stack([seekers[seeker], sought[hit]]))
    pairs = np.concatenate(found)
    a, b = pairs.T
    return pairs[(sizes[a] > sizes[b]) | ((sizes[a] == sizes[b]) & (a < b))]
