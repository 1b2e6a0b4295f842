"""Settle between an area from a coarse look and the finer ones in the same place.

The finer ones may be the same line, fragments of its large letters, or real small text that from afar looked like one
line. Plain cases are settled at once, which saves work; the rest wait for the scores.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from triglyph.geometry.groups import count_up
from triglyph.stages.neural.areas import LocatedBands

SURE_CHANCE, SAME_HEIGHT = 0.8, 0.9
SHORTFALL_COST, SIZE_COST, BIAS = 4.0, 2.0, 1.0  # in logits
_LONGEST_STUB = 2.5  # in heights
_SAMPLES = np.linspace(0.1, 0.9, 5)
_BEST_SEEN_HEIGHT = 40.0  # px; the locator is less sure-footed far from it


def _share_inside(points: np.ndarray, spine: np.ndarray, reach: float) -> np.ndarray:
    """For (areas, samples) complex points, the share of each row within `reach` of a spine and between its ends."""
    steps = np.diff(spine)
    local = (points[..., None] - spine[:-1]) / (steps + 1e-6)
    beside = (np.abs(local.real - 0.5) <= 0.5 + 0.2 * (len(steps) > 1)) & (np.abs(local.imag * np.abs(steps)) < reach)
    share: np.ndarray = beside.any(axis=2).mean(axis=1)
    return share


def _disputes(areas: LocatedBands, kept: np.ndarray) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each coarse area that is still kept, the finer ones kept within it, and the share of its length that each has."""
    look = areas.look
    if not look[kept].any():
        return
    everything = np.arange(len(areas))[:, None]
    points = areas.point(everything, areas.last_rung[:, None] * _SAMPLES, 0.0).view(np.complex64)[..., 0]
    spines = areas.middles
    for coarse in sorted(np.flatnonzero(kept & (look > 0)).tolist(), key=look.__getitem__):
        height, length = areas.height[coarse], areas.length[coarse]
        is_near = np.abs(points[:, 2] - points[coarse, 2]) < length + height
        near = np.flatnonzero(kept & (look < look[coarse]) & is_near)
        share = _share_inside(points[near], spines[areas.starts[coarse] : areas.starts[coarse + 1]], 0.45 * height)
        if len(within := near[share > 0.3]):
            yield coarse, within, share[share > 0.3] * areas.length[within] / length


def drop_repeats(areas: LocatedBands) -> LocatedBands:
    """Drop the coarse areas that a finer look saw surely and whole, and give those that still dispute a place one
    `depth`."""
    kept, depth = np.ones(len(areas), bool), areas.depth.copy()
    for coarse, within, cover in _disputes(areas, kept):
        is_sure = areas.chance[within] > SURE_CHANCE
        if (is_sure & (cover > 0.8) & (areas.height[within] > SAME_HEIGHT * areas.height[coarse])).any():
            kept[coarse] = False
        else:
            depth[np.isin(depth, depth[within])] = depth[coarse]
    areas = replace(areas, depth=depth)
    return areas if kept.all() else areas.take(np.flatnonzero(kept))


def _find_stubs(areas: LocatedBands, kept: np.ndarray) -> np.ndarray:
    """The short areas whose middle lies on a longer one: letters that the locator's core showed twice."""
    short = np.flatnonzero(kept & (areas.length < _LONGEST_STUB * areas.height))
    if not len(short):
        return short
    host, rung = count_up(areas.last_rung * kept)
    spines, first = areas.middles, areas.starts[host] + rung
    middles = (spines[areas.starts[short]] + spines[areas.starts[short + 1] - 1])[:, None] / 2
    steps = spines[first + 1] - spines[first] + 1e-6
    local = (middles - spines[first]) / steps
    is_on = (np.abs(local.real - 0.5) < 0.5) & (np.abs(local.imag * np.abs(steps)) < 0.45 * areas.height[host])
    stubs: np.ndarray = short[(is_on & (areas.length[host] > areas.length[short, None])).any(axis=1)]
    return stubs


def settle(areas: LocatedBands, accepted: np.ndarray, certainty: np.ndarray) -> np.ndarray:
    """Which of the accepted areas stay: in each dispute, the side that explains more with more certainty (a logit)."""
    kept = accepted.copy()
    merit = certainty - SIZE_COST * np.maximum(np.log(areas.seen_height / _BEST_SEEN_HEIGHT), 0)
    for coarse, within, cover in _disputes(areas, kept):
        height = areas.height[within]
        is_small_print = (areas.length[within] > 3 * height) & (height < 0.3 * areas.height[coarse])
        rival = np.average(merit[within], weights=cover) + BIAS - SHORTFALL_COST * max(1 - cover.sum(), 0)
        if rival > merit[coarse] or cover[is_small_print].sum() > 1:
            kept[coarse] = False
        else:
            kept[within[~is_small_print]] = False
    kept[_find_stubs(areas, kept)] = False
    return kept
