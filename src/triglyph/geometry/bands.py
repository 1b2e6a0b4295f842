"""Bands: the shape of a line or a word, straight or curved.

A band is an (n, 2, 2) array of rungs, from its start to its end. A rung is the x, y of a point on top of the text and
of the point below it. As a polygon, a band is its n top points and then its n bottom points backwards.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from triglyph.errors import OptionError
from triglyph.geometry.groups import count_up, starts_of
from triglyph.runtime.kernel import inner, kernel

_TINY = 1e-6  # px; keeps a band without extent from dividing by zero


def to_polygon(rungs: np.ndarray) -> np.ndarray:
    """From (n, 2, 2) rungs to (2n, 2) points."""
    return np.concatenate([rungs[:, 0], rungs[::-1, 1]])


def to_rungs(polygon: np.ndarray) -> np.ndarray:
    """From (2n, 2) points to (n, 2, 2) rungs."""
    if polygon.ndim != 2 or polygon.shape[1] != 2 or len(polygon) < 4 or len(polygon) % 2:
        raise OptionError(f"a band is an even number of x, y points, four or more, not an array of {polygon.shape}")
    return np.concatenate([polygon, polygon[::-1]], axis=1)[: len(polygon) // 2].reshape(-1, 2, 2)


def to_pieces(rungs: np.ndarray) -> np.ndarray:
    """(n - 1, 2, 2, 2): each two neighbouring rungs, as a straight band."""
    return np.stack([rungs[:-1], rungs[1:]], axis=1)


def distances(rungs: np.ndarray) -> np.ndarray:
    """(n,) how far along the band's middle each rung lies."""
    return _alone(rungs).measures[0]


def length_of(rungs: np.ndarray) -> float:
    return max(float(distances(rungs)[-1]), _TINY)


def thickness_of(rungs: np.ndarray) -> float:
    """Area over length, and at least a pixel. Unlike the rungs' own length, it does not grow when they lean."""
    x, y = (to_polygon(rungs) - rungs[0, 0]).T
    return max(abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2 / length_of(rungs), 1.0)


@kernel
def _measure(rungs: np.ndarray, starts: np.ndarray, travelled: np.ndarray, heights: np.ndarray) -> None:
    """Write each rung's distance from its band's start, along the middle; and the mean length of each band's rungs."""
    for band in range(len(heights)):
        distance = total = last_x = last_y = 0.0
        for at in range(starts[band], starts[band + 1]):
            top_x, top_y, bottom_x, bottom_y = rungs[at, 0, 0], rungs[at, 0, 1], rungs[at, 1, 0], rungs[at, 1, 1]
            x, y = (top_x + bottom_x) / 2, (top_y + bottom_y) / 2
            distance += math.hypot(x - last_x, y - last_y) * (at > starts[band])
            travelled[at], last_x, last_y = distance, x, y
            total += math.hypot(bottom_x - top_x, bottom_y - top_y)
        heights[band] = total / (starts[band + 1] - starts[band])


@inner
def _broadcast(values: np.ndarray, i: int, j: int, k: int) -> Any:
    return values[i * (values.shape[0] > 1), j * (values.shape[1] > 1), k * (values.shape[2] > 1)]


@inner
def _locate(rungs: np.ndarray, along: float, down: float, point: np.ndarray) -> None:
    """In one band. `down` runs from 0 on top to 1."""
    at = np.int64(min(along, len(rungs) - 2)) if along > 0 else 0
    for axis in range(2):
        top = rungs[at, 0, axis] + (rungs[at + 1, 0, axis] - rungs[at, 0, axis]) * (along - at)
        bottom = rungs[at, 1, axis] + (rungs[at + 1, 1, axis] - rungs[at, 1, axis]) * (along - at)
        point[axis] = top + (bottom - top) * down


@kernel
def _locate_all(
    rungs: np.ndarray, starts: np.ndarray, bands: np.ndarray, along: np.ndarray, across: np.ndarray, points: np.ndarray
) -> None:
    for i in range(points.shape[0]):
        for j in range(points.shape[1]):
            for k in range(points.shape[2]):
                band = _broadcast(bands, i, j, k)
                own = rungs[starts[band] : starts[band + 1]]
                _locate(own, _broadcast(along, i, j, k), _broadcast(across, i, j, k) + 0.5, points[i, j, k])


def _in_three_dimensions(values: np.ndarray | float, dtype: type = float) -> np.ndarray:
    return np.array(values, dtype, order="C", ndmin=3)


@dataclass(frozen=True, eq=False)
class Bands:
    """Many bands in two arrays. The fields that a subclass adds are columns with a row for each band."""

    rungs: np.ndarray  # (rungs, 2, 2) float, C-contiguous
    starts: np.ndarray  # (bands + 1,) band i has rungs[starts[i] : starts[i + 1]]

    def __len__(self) -> int:
        return len(self.starts) - 1

    def polygon(self, index: int) -> np.ndarray:
        return to_polygon(self.rungs[self.starts[index] : self.starts[index + 1]])

    @cached_property
    def middles(self) -> np.ndarray:
        """The middle of each rung, as x + iy."""
        ends = self.rungs.view(np.result_type(self.rungs.dtype, np.complex64))
        return (ends[:, 0, 0] + ends[:, 1, 0]) / 2

    @cached_property
    def last_rung(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1] - 1

    @cached_property
    def measures(self) -> tuple[np.ndarray, np.ndarray]:
        """How far along its band each rung lies, and the mean length of each band's rungs."""
        travelled, heights = np.empty(len(self.rungs)), np.empty(len(self))
        _measure(self.rungs, self.starts, travelled, heights)
        return travelled, heights

    @cached_property
    def length(self) -> np.ndarray:
        """Along each band's middle, and at least a pixel."""
        return np.maximum(self.measures[0][self.starts[1:] - 1], 1.0)

    @cached_property
    def height(self) -> np.ndarray:
        """The mean length of each band's rungs, and at least a pixel."""
        return np.maximum(self.measures[1], 1.0)

    def point(self, band: np.ndarray | int, along: np.ndarray, across: np.ndarray | float) -> np.ndarray:
        """(..., 2) x, y of places: `along` counts rungs, `across` runs from -0.5 on top to 0.5.

        All three broadcast, to three dimensions at most.
        """
        points = np.empty((*np.broadcast(band, along, across).shape, 2), self.rungs.dtype)
        places = _in_three_dimensions(band, np.int64), _in_three_dimensions(along), _in_three_dimensions(across)
        _locate_all(self.rungs, self.starts, *places, points[(None,) * (4 - points.ndim)])
        return points

    def take(self, indices: np.ndarray) -> Self:
        counts = self.last_rung[indices] + 1
        band, rung = count_up(counts)
        columns = {it.name: getattr(self, it.name)[indices] for it in fields(self)[2:]}
        return replace(self, rungs=self.rungs[self.starts[indices][band] + rung], starts=starts_of(counts), **columns)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        starts = starts_of(np.concatenate([part.last_rung for part in parts]) + 1)
        columns = {it.name: np.concatenate([getattr(part, it.name) for part in parts]) for it in fields(cls)[2:]}
        return cls(np.concatenate([part.rungs for part in parts]), starts, **columns)


def _alone(rungs: np.ndarray) -> Bands:
    return Bands(np.array(rungs, float, order="C"), np.array([0, len(rungs)]))


class Band:
    """One band, from its polygon. Places `along` it are in pixels of its middle line."""

    def __init__(self, polygon: np.ndarray) -> None:
        self.alone = _alone(to_rungs(np.asarray(polygon)))
        travelled, heights = self.alone.measures
        self._distances = travelled + _TINY * np.arange(len(travelled))
        self.length, self.height = self._distances.item(-1), max(heights.item(), _TINY)

    def in_rungs(self, along: np.ndarray) -> np.ndarray:
        """Places as `Bands.point` counts them. Those beyond an end come to lie on it."""
        return np.interp(along, self._distances, np.arange(len(self._distances)))

    def edges(self, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The (n, 2) points of the top and of the bottom at these places. Past its ends, a band goes straight on."""
        top, bottom = self.alone.point(0, self.in_rungs(along), np.array([[-0.5], [0.5]]))
        if not (beyond := along - along.clip(0, self.length)).any():
            return top, bottom
        headings = np.diff(self.alone.rungs.mean(axis=1), axis=0) / np.diff(self._distances)[:, None]
        shift = beyond[:, None] * headings[np.where(beyond > 0, -1, 0)]
        return top + shift, bottom + shift

    def part(self, start: float, stop: float, margin: float = 0) -> np.ndarray:
        """The polygon between two places along, widened by `margin` pixels above and below."""
        inner = self._distances[1:-1]
        top, bottom = self.edges(np.concatenate([[start], inner[(inner > start) & (inner < stop)], [stop]]))
        outward = (bottom - top) * margin / np.maximum(np.hypot(*(bottom - top).T), _TINY)[:, None]
        return to_polygon(np.stack([top - outward, bottom + outward], axis=1))

    def widened(self, ends: float, sides: float) -> np.ndarray:
        """The polygon with margins, in pixels."""
        return self.part(-ends, self.length + ends, sides)
