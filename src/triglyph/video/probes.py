"""Tell whether a frame shows a line, from some of its pixels.

A probe is a pixel of ink and a pixel of the outline or ground beside it. It is lost when the two no longer differ, so
neither a picture that moves behind the text nor a change of the ink's colour loses any.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from triglyph.runtime.kernel import inner, kernel
from triglyph.video.frames import Frame

_PROBES_IN_SQUARE = 250  # pixels tried, at most, for each square of the line's height
_LEAST_FLAW = 0.035  # of a square's probes, lost close together: less than a full stop
_FEWEST = 12  # probes on a line
_NOISE = 12  # grey levels; ink has twice as much contrast
_FAINTEST = 0.2  # of its contrast: ink has changed when it is so far off, and is lost when it keeps less
_MOST = 0.6  # of the probes: as many must hold still for a line to be followed, and be lost for it to be gone
_SAMPLE, _GRACE = 100, 3  # probes tried in another pose, and how many may miss beyond the share allowed
_DIRECTIONS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
_X, _Y, _GROUND_X, _GROUND_Y, _INK, _CONTRAST, _CELL = range(7)  # columns; dark ink has a negative contrast


class Match(NamedTuple):
    """How well a frame shows a line."""

    lost: float  # share of the probes
    is_gone: bool
    is_flawed: bool  # a mark or more is missing
    is_steady: bool  # it is just as it was: neither dimmed nor shifted
    flags: np.ndarray  # (2, probes): which are lost, and whose ink has changed


@inner
def _compare(ink: int, ground: int, probe: np.ndarray) -> tuple[bool, bool]:
    """Whether a probe is lost, and whether its ink has changed."""
    faintest = max(_FAINTEST * abs(probe[_CONTRAST]), _NOISE)
    has_changed = abs(np.int64(ink) - probe[_INK]) > faintest
    contrast = (np.int64(ink) - np.int64(ground)) * np.sign(probe[_CONTRAST])
    return contrast < (faintest if has_changed else _NOISE), has_changed


@kernel
def _tally(luma: np.ndarray, probes: np.ndarray, flags: np.ndarray) -> tuple[int, int, int]:
    """Flag and count the probes that are lost and that have changed. Also the most lost in two cells side by side."""
    lost = changed = worst = in_cell = in_last = cell = 0
    for index, probe in enumerate(probes):
        if probe[_CELL] != cell:
            cell, in_last, in_cell = probe[_CELL], in_cell, 0
        is_lost, has_changed = _compare(luma[probe[_Y], probe[_X]], luma[probe[_GROUND_Y], probe[_GROUND_X]], probe)
        flags[0, index], flags[1, index] = is_lost, has_changed
        lost, changed, in_cell = lost + is_lost, changed + has_changed, in_cell + is_lost
        worst = max(worst, in_last + in_cell)
    return lost, changed, worst


@kernel
def _fits_a_pose(luma: np.ndarray, probes: np.ndarray, poses: np.ndarray, astray: float) -> bool:
    for pose in poses:
        misses = 0
        for tried, probe in enumerate(probes):
            x, y = round(pose[0] * probe[_X] + pose[1]), round(pose[0] * probe[_Y] + pose[2])
            u, v = x + probe[_GROUND_X] - probe[_X], y + probe[_GROUND_Y] - probe[_Y]
            is_inside = min(x, y, u, v) >= 0 and max(x, u) < luma.shape[1] and max(y, v) < luma.shape[0]
            misses += not is_inside or _compare(luma[y, x], luma[v, u], probe)[0]
            if misses > astray * tried + _GRACE:
                break
        else:
            return True
    return False


@dataclass(frozen=True, eq=False)
class Probes:
    table: np.ndarray  # (n, 7), in the order of their cells, which are a quarter of the line's height long
    squares: float  # the line's length over its height

    @property
    def light(self) -> float:
        """The level of the lighter of ink and outline, since a mask may hold either."""
        return float(np.median(self.table[:, _INK] - self.table[:, _CONTRAST].clip(max=0)))

    def match(self, frame: Frame) -> Match:
        flags = np.empty((2, count := len(self.table)), bool)
        lost, changed, worst = _tally(frame.luma, self.table, flags)
        is_flawed = worst >= max(_LEAST_FLAW * count / self.squares, _FEWEST / 3)
        return Match(lost / count, lost > _MOST * count, is_flawed, changed < _LEAST_FLAW * count, flags)

    def of_ink(self, still: Frame, bare: Frame | None) -> Probes:
        """Less those on the picture: they differ in a frame that shows the line, or hold in one that does not."""
        is_kept = ~self.match(still).flags[1] & (self.match(bare).flags[0] if bare else True)
        return Probes(self.table[is_kept], self.squares) if is_kept.sum() >= _FEWEST else self

    def fit(self, frame: Frame, poses: np.ndarray, astray: float) -> bool:
        """Whether the frame shows the line in one of the (n, 3) poses: scaled, and then shifted in x and y."""
        sample = self.table[np.random.default_rng(0).permutation(len(self.table))[:_SAMPLE]]
        return _fits_a_pose(frame.luma, sample, poses.astype(float), astray)


def place_probes(ink: np.ndarray, height: float, frame: Frame, earlier: Frame) -> Probes | None:
    """Probes on a line's (n, 2) ink pixels, or None if it was not already there in the earlier frame."""
    if len(ink) < _FEWEST:
        return None
    extents = np.ptp(ink, axis=0)
    squares = max(extents.max() / height, 1)
    ink = ink[np.linspace(0, len(ink) - 1, min(len(ink), round(_PROBES_IN_SQUARE * squares))).astype(int)]
    around = (ink + max(round(height / 16), 2) * _DIRECTIONS[:, None]).clip(0, np.array(frame.size) - 1)
    levels = frame.luma[ink[:, 1], ink[:, 0]].astype(int)
    steps = levels - frame.luma[around[..., 1], around[..., 0]]
    sign = 1 if steps.sum() > 0 else -1
    steepest = (sign * steps).argmax(axis=0), np.arange(len(ink))
    contrasts = sign * steps[steepest]
    # Soft edges mix with the picture, and a mask may take in some: the ink proper stands out, and is of one level.
    is_clear = contrasts > max(np.sort(contrasts)[-len(ink) // 4] / 2, 2 * _NOISE)
    if is_clear.any():
        is_clear &= sign * (np.median(levels[is_clear]) - levels) < _FAINTEST * contrasts
    if is_clear.sum() < _FEWEST:
        return None
    cells = ink[:, extents.argmax()] * 4 // height
    table = np.column_stack([ink, around[steepest], levels, sign * contrasts, cells]).astype(np.int32)[is_clear]
    probes = Probes(table[np.argsort(table[:, _CELL])], squares)
    return probes if probes.match(earlier).flags.any(axis=0).mean() < 1 - _MOST else None
