"""What the stages hand to each other. Candidates are columns of arrays, not an object each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np


class Look(NamedTuple):
    """The locator's ink map for the whole image at one scale."""

    ink: np.ndarray  # (rows, columns) uint8 logits
    cell_width: float  # in image pixels
    cell_height: float


@dataclass(frozen=True, eq=False)
class Areas:
    """Bands that may hold text. An upright box is the two rungs [[left, top], [left, bottom]] and [[right, ...]]."""

    rungs: np.ndarray  # (points, 2, 2) float32: the x, y of a point on top of a band, and of the one below it
    starts: np.ndarray  # (areas + 1,) int64: area i has rungs[starts[i] : starts[i + 1]]
    evidence: Mapping[str, np.ndarray] = field(default_factory=dict)  # a learned locator's columns, one row an area
    looks: tuple[Look, ...] = ()

    def __len__(self) -> int:
        return len(self.starts) - 1

    def polygon(self, index: int) -> np.ndarray:
        band = self.rungs[self.starts[index] : self.starts[index + 1]]
        return np.concatenate([band[:, 0], band[::-1, 1]])

    def take(self, indices: np.ndarray) -> "Areas":
        counts = np.diff(self.starts)[indices]
        starts = np.concatenate([[0], np.cumsum(counts)])
        points = np.arange(starts[-1]) + np.repeat(self.starts[indices] - starts[:-1], counts)
        evidence = {name: column[indices] for name, column in self.evidence.items()}
        return Areas(self.rungs[points], starts, evidence, self.looks)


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
