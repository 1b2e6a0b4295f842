"""Settle between areas that different looks found in one place."""

import numpy as np

from triglyph.stages.columns import Areas

_SAMPLES = np.linspace(0.1, 0.9, 5)
_BEST_SEEN_HEIGHT = 40.0  # px; the locator is less sure-footed far from it
_LOOK_PREFERENCE = 0.08


def _share_inside(points: np.ndarray, spine: np.ndarray, reach: float) -> np.ndarray:
    """For (areas, samples) complex points, the share of each row within `reach` of a spine and between its ends."""
    steps = np.diff(spine)
    local = (points[..., None] - spine[:-1]) / (steps + 1e-6)
    beside = (np.abs(local.real - 0.5) <= 0.5 + 0.2 * (len(steps) > 1)) & (np.abs(local.imag * np.abs(steps)) < reach)
    share: np.ndarray = beside.any(axis=2).mean(axis=1)
    return share


def drop_overlaps(areas: Areas) -> Areas:
    """Keep either a coarse area or the finer ones within it, whichever explains more of it with more certainty."""
    look = areas.evidence["look"]
    if not look.any():
        return areas
    everything = np.arange(len(areas))[:, None]
    points = areas.point(everything, areas.last_rung[:, None] * _SAMPLES, 0.0).view(np.complex64)[..., 0]
    oversize = np.abs(np.log(areas.evidence["seen_height"] / _BEST_SEEN_HEIGHT))
    merit = areas.evidence["chance"] - _LOOK_PREFERENCE * oversize
    spines, kept = areas.rungs.view(np.complex64)[..., 0].mean(axis=1), np.ones(len(areas), bool)
    for coarse in np.flatnonzero(look):
        height, length = areas.height[coarse], areas.length[coarse]
        near = np.flatnonzero(
            kept & (look < look[coarse]) & (np.abs(points[:, 2] - points[coarse, 2]) < length + height)
        )
        share = _share_inside(points[near], spines[areas.starts[coarse] : areas.starts[coarse + 1]], 0.45 * height)
        near, share = near[share > 0.3], share[share > 0.3]
        cover = share * areas.length[near] / length * np.minimum(2 * areas.height[near] / height, 1)
        # Fragments of large letters cover little and are unsure; real small text is sure, however little it covers.
        rival = merit[near] - 0.25 * (1 - min(cover.sum(), 1)) - 0.04 * (np.count_nonzero(cover > 0.15) > 1)
        if len(near) and np.average(rival, weights=cover) > merit[coarse]:
            kept[coarse] = False
        else:
            kept[near[(areas.height[near] > 0.3 * height) | (areas.evidence["chance"][near] < 0.85)]] = False
    return areas.take(np.flatnonzero(kept))
