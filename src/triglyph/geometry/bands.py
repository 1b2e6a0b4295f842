"""Bands: the shape of a line or a word, straight or curved.

A band is an (n, 2, 2) array of rungs, from its start to its end. A rung is the x, y of a point on top of the text and
of the point below it. As a polygon, a band is its n top points and then its n bottom points backwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from triglyph.errors import OptionError
from triglyph.geometry.groups import count_up, starts_of

_TINY = 1e-6  # px; keeps a band without extent from dividing by zero


def to_polygon(rungs: np.ndarray) -> np.ndarray:
    """From (n, 2, 2) rungs to (2n, 2) points."""
    return np.concatenate([rungs[:, 0], rungs[::-1, 1]])


def to_rungs(polygon: np.ndarray) -> np.ndarray:
    """From (2n, 2) points to (n, 2, 2) rungs."""
    if polygon.ndim != 2 or polygon.shape[1] != 2 or len(polygon) < 4 or len(polygon) % 2:
        raise OptionError(f"a band is an even number of x, y points, four or more, not an array of {polygon.shape}")
    return np.stack([polygon, polygon[::-1]], axis=1)[: len(polygon) // 2]


def to_pieces(rungs: np.ndarray) -> np.ndarray:
    """(n - 1, 2, 2, 2): each two neighbouring rungs, as a straight band."""
    return np.stack([rungs[:-1], rungs[1:]], axis=1)


def distances(rungs: np.ndarray) -> np.ndarray:
    """(n,) how far along the band's middle each rung lies."""
    steps = np.hypot(*np.diff(rungs[:, 0] + rungs[:, 1], axis=0).T, dtype=float) / 2
    return np.concatenate([[0], np.cumsum(steps)])


def length_of(rungs: np.ndarray) -> float:
    return max(float(distances(rungs)[-1]), _TINY)


def thickness_of(rungs: np.ndarray) -> float:
    """Area over length, and at least a pixel. Unlike the rungs' own length, it does not grow when they lean."""
    x, y = (to_polygon(rungs) - rungs[0, 0]).T
    return max(abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2 / length_of(rungs), 1.0)


def _rung_lengths(rungs: np.ndarray) -> np.ndarray:
    lengths: np.ndarray = np.hypot(*(rungs[:, 1] - rungs[:, 0]).T, dtype=float)
    return lengths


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
    def _ends(self) -> np.ndarray:
        """(rungs, 2) the top and the bottom of each rung, as x + iy."""
        return self.rungs.view(np.result_type(self.rungs.dtype, np.complex64))[..., 0]

    @cached_property
    def middles(self) -> np.ndarray:
        """The middle of each rung, as x + iy."""
        return self._ends.mean(axis=1)

    @cached_property
    def last_rung(self) -> np.ndarray:
        return np.diff(self.starts) - 1

    @cached_property
    def length(self) -> np.ndarray:
        """Along each band's middle, and at least a pixel."""
        travelled = distances(self.rungs)
        return np.maximum(travelled[self.starts[1:] - 1] - travelled[self.starts[:-1]], 1.0)

    @cached_property
    def height(self) -> np.ndarray:
        """The mean length of each band's rungs, and at least a pixel."""
        return np.maximum(np.add.reduceat(_rung_lengths(self.rungs), self.starts[:-1]) / (self.last_rung + 1), 1.0)

    def point(self, band: np.ndarray | int, along: np.ndarray, across: np.ndarray | float) -> np.ndarray:
        """(..., 2) x, y of places: `along` counts rungs, `across` runs from -0.5 on top to 0.5. All three broadcast."""
        rung = np.minimum(np.maximum(along, 0).astype(int), self.last_rung[band] - 1)
        index = self.starts[band] + rung
        top, bottom = (side[index] + (side[index + 1] - side[index]) * (along - rung) for side in self._ends.T)
        return (top + (bottom - top) * (across + 0.5)).astype(self._ends.dtype)[..., None].view(self.rungs.dtype)

    def take(self, indices: np.ndarray) -> Self:
        counts = np.diff(self.starts)[indices]
        band, rung = count_up(counts)
        columns = {it.name: getattr(self, it.name)[indices] for it in fields(self)[2:]}
        return replace(self, rungs=self.rungs[self.starts[indices][band] + rung], starts=starts_of(counts), **columns)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        starts = starts_of(np.concatenate([np.diff(part.starts) for part in parts]))
        columns = {it.name: np.concatenate([getattr(part, it.name) for part in parts]) for it in fields(cls)[2:]}
        return cls(np.concatenate([part.rungs for part in parts]), starts, **columns)


class Band:
    """One band, from its polygon. Places `along` it are in pixels of its middle line."""

    def __init__(self, polygon: np.ndarray) -> None:
        rungs = to_rungs(np.asarray(polygon, float))
        self.alone = Bands(rungs, np.array([0, len(rungs)]))
        self._distances = distances(rungs) + _TINY * np.arange(len(rungs))
        self.length = float(self._distances[-1])
        self.height = max(float(_rung_lengths(rungs).mean()), _TINY)

    def in_rungs(self, along: np.ndarray) -> np.ndarray:
        """Places as `Bands.point` counts them. Those beyond an end come to lie on it."""
        return np.interp(along, self._distances, np.arange(len(self._distances)))

    def edges(self, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The (n, 2) points of the top and of the bottom at these places. Past its ends, a band goes straight on."""
        top, bottom = self.alone.point(0, self.in_rungs(along), np.array([[-0.5], [0.5]]))
        beyond = along - np.clip(along, 0, self.length)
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
