"""What the stages hand to each other. Candidates are columns of arrays, not an object each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np


@dataclass(frozen=True, eq=False)
class Areas:
    """Bands that may hold text. An upright box is the two rungs [[left, top], [left, bottom]] and [[right, ...]]."""

    rungs: np.ndarray  # (points, 2, 2) float32: the x, y of a point on top of a band, and of the one below it
    starts: np.ndarray  # (areas + 1,) int64: area i has rungs[starts[i] : starts[i + 1]]
    evidence: Mapping[str, np.ndarray] = field(default_factory=dict)  # a learned locator's columns, one row an area

    def __len__(self) -> int:
        return len(self.starts) - 1

    def polygon(self, index: int) -> np.ndarray:
        return band_outline(self.rungs[self.starts[index] : self.starts[index + 1]])

    @cached_property
    def spines(self) -> np.ndarray:
        """The middle of each rung, as x + iy."""
        return self.rungs.view(np.complex64)[..., 0].mean(axis=1)

    @cached_property
    def last_rung(self) -> np.ndarray:
        return np.diff(self.starts) - 1

    @cached_property
    def length(self) -> np.ndarray:
        steps = np.hypot(*np.diff(self.rungs[:, 0] + self.rungs[:, 1], axis=0).T, dtype=float) / 2
        travelled = np.concatenate([[0], np.cumsum(steps)])
        return np.maximum(travelled[self.starts[1:] - 1] - travelled[self.starts[:-1]], 1.0)

    @cached_property
    def height(self) -> np.ndarray:
        """The mean over each band."""
        heights = np.hypot(*(self.rungs[:, 1] - self.rungs[:, 0]).T, dtype=float)
        return np.maximum(np.add.reduceat(heights, self.starts[:-1]) / (self.last_rung + 1), 1.0)

    def point(self, area: np.ndarray, along: np.ndarray, across: np.ndarray | float) -> np.ndarray:
        """x, y of places in bands: `along` counts rungs, `across` runs from -0.5 on top to 0.5. They broadcast."""
        rung = np.minimum(np.maximum(along, 0).astype(int), self.last_rung[area] - 1)
        flat, index = self.rungs.view(np.complex64)[..., 0], self.starts[area] + rung
        top, bottom = (side[index] + (side[index + 1] - side[index]) * (along - rung) for side in flat.T)
        return (top + (bottom - top) * (across + 0.5)).astype(np.complex64)[..., None].view(np.float32)

    def take(self, indices: np.ndarray) -> "Areas":
        counts = np.diff(self.starts)[indices]
        starts = np.concatenate([[0], np.cumsum(counts)])
        points = np.arange(starts[-1]) + np.repeat(self.starts[indices] - starts[:-1], counts)
        evidence = {name: column[indices] for name, column in self.evidence.items()}
        return Areas(self.rungs[points], starts, evidence)


def band_outline(rungs: np.ndarray) -> np.ndarray:
    """The polygon of (n, 2, 2) rungs: along the top, and back along the bottom."""
    return np.concatenate([rungs[:, 0], rungs[::-1, 1]])


def join_areas(parts: Sequence[Areas]) -> Areas:
    starts = np.concatenate([[0], *(np.diff(part.starts) for part in parts)]).cumsum()
    evidence = {name: np.concatenate([part.evidence[name] for part in parts]) for name in parts[0].evidence}
    return Areas(np.concatenate([part.rungs for part in parts]), starts, evidence)


def count_up(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For groups of these sizes laid end to end: each item's group, and its place within it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


class Runs(NamedTuple):
    """Ink as horizontal runs of image pixels; int32 columns."""

    row: np.ndarray
    start: np.ndarray
    stop: np.ndarray  # one past the last pixel
    owner: np.ndarray  # the blob that the run is part of


@dataclass(frozen=True, eq=False)
class Components:
    """Candidate characters. Each is made of blobs: one as binarised, or several that a closing joined."""

    area: np.ndarray  # (n,) the area that it lies in
    layer: np.ndarray  # (n,) the binary image that it lies in; neighbours share one
    pixels: np.ndarray  # (n,) how many it has
    centre: np.ndarray  # (n, 2) its centroid
    corners: np.ndarray  # (n, 4, 2) its rectangle, clockwise from the top left
    width: np.ndarray  # (n,) of that rectangle
    height: np.ndarray
    runs: Runs  # the blobs' ink
    members: np.ndarray  # (pairs, 2) int: a component, and a blob in it
    evidence: Mapping[str, np.ndarray] = field(default_factory=dict)  # further columns that only some parts measure

    def __len__(self) -> int:
        return len(self.area)


def no_components() -> Components:
    index, size = np.empty(0, int), np.empty(0)
    runs = Runs(*np.empty((4, 0), np.int32))
    return Components(
        index, index, size, np.empty((0, 2)), np.empty((0, 4, 2)), size, size, runs, np.empty((0, 2), int)
    )


class Scores(NamedTuple):
    """Pseudo-probabilities."""

    triples: np.ndarray  # (n, 3) components
    of_triples: np.ndarray
    of_components: np.ndarray
