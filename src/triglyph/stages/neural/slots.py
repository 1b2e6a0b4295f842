"""Divide each strip into one slot for each character, from the inspector's verdicts."""

from typing import NamedTuple

import numpy as np

from triglyph.stages.neural.networks import Verdicts
from triglyph.stages.neural.strips import Strips

LOWEST_PEAK, SURE_TEXT = -1.0, 3.0  # logits
_BODY_SHARE = 0.6  # of a character's width
_END_SLACK = 3.0  # columns


class Slots(NamedTuple):
    """In the order of the strips. Places are in their columns."""

    area: np.ndarray
    body_start: np.ndarray
    body_stop: np.ndarray
    start: np.ndarray
    stop: np.ndarray

    def mean_of_bodies(self, logits: np.ndarray) -> np.ndarray:
        """From a value for each column to one for each slot."""
        return np.add.reduceat(logits, self._body_bounds())[::2] / (self.body_stop - self.body_start)

    def peak_after_bodies(self, logits: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(logits, self._body_bounds())[1::2]

    def _body_bounds(self) -> np.ndarray:
        return np.column_stack([self.body_start, self.body_stop]).ravel()


def _find_bodies(verdicts: Verdicts[np.ndarray]) -> np.ndarray:
    """Where the logit is positive. A letter as narrow as "i" may show only as a peak that falls short of that."""
    is_body, middle = verdicts.body > 0, verdicts.body[1:-1]
    is_peak = (middle > LOWEST_PEAK) & (middle > verdicts.body[:-2]) & (middle >= verdicts.body[2:])
    is_body[1:-1] |= is_peak & (verdicts.text[1:-1] > SURE_TEXT)
    return is_body


def divide(strips: Strips, verdicts: Verdicts[np.ndarray]) -> Slots:
    """At least one slot for each area. Those of an area abut, so that no dot or comma falls between them."""
    margin = -strips.origin / strips.pitch
    band_start, band_stop = strips.starts[:-1] + margin, strips.starts[1:] - margin
    is_body = _find_bodies(verdicts)
    is_body[strips.starts[:-1]] = is_body[strips.starts[1:] - 1] = False
    start, stop = (np.flatnonzero(is_body[1:] != is_body[:-1]) + 1).reshape(-1, 2).T
    area, middle = np.searchsorted(strips.starts, start, "right") - 1, (start + stop) // 2
    beyond = np.maximum(band_start[area] - middle, middle - band_stop[area])
    kept = (beyond < -1) | ((beyond < 5) & (verdicts.text[middle] > 0))
    area, start, stop = area[kept], start[kept], stop[kept]
    if len(bare := np.flatnonzero(np.bincount(area, minlength=len(margin)) == 0)):
        at, inset = np.searchsorted(area, bare), (1 - _BODY_SHARE) / 2 * (band_stop - band_start)
        start = np.insert(start, at, np.floor(band_start + inset)[bare])
        stop = np.insert(stop, at, np.ceil(band_stop - inset)[bare])
        area = np.insert(area, at, bare)
    overhang = np.minimum((stop - start) * (1 / _BODY_SHARE - 1) / 2, 5)
    left, right = start - overhang, stop + overhang
    cuts, follows = np.clip((right[:-1] + left[1:]) / 2, stop[:-1], start[1:]), area[1:] == area[:-1]
    left = np.maximum(np.minimum(left, band_start[area]) - _END_SLACK, strips.starts[area])
    right = np.minimum(np.maximum(right, band_stop[area]) + _END_SLACK, strips.starts[area + 1])
    left[1:][follows] = right[:-1][follows] = cuts[follows]
    return Slots(area, start, stop, left, right)
