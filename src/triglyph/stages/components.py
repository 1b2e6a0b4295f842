"""Candidate characters, as the stages hand them on: columns of arrays, not an object each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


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

    def __len__(self) -> int:
        return len(self.area)

    @property
    def measured(self) -> Mapping[str, np.ndarray]:
        """What a preset has measured beyond their shapes, by the names under which a model may use it as a feature."""
        return {}


def no_components() -> Components:
    index, size = np.empty(0, int), np.empty(0)
    runs = Runs(*np.empty((4, 0), np.int32))
    return Components(
        index, index, size, np.empty((0, 2)), np.empty((0, 4, 2)), size, size, runs, np.empty((0, 2), int)
    )
