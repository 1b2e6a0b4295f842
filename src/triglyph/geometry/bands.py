"""Measure and cut the bands that lines and words are: 2k points, of which point i faces point 2k - 1 - i."""

import numpy as np


class Band:
    """Places on a band are `along` it, in pixels of its middle line, and `across` it, from 0 (top) to 1 (bottom)."""

    def __init__(self, polygon: np.ndarray) -> None:
        points = np.asarray(polygon, float)
        if points.ndim != 2 or points.shape[1] != 2 or len(points) < 4 or len(points) % 2:
            raise ValueError(f"a band is an even number of x, y points, four or more, not an array of {points.shape}")
        self._top, self._bottom = points[: len(points) // 2], points[: len(points) // 2 - 1 : -1]
        steps = np.hypot(*np.diff((self._top + self._bottom) / 2, axis=0).T)
        self._rungs = np.concatenate([[0], np.cumsum(np.maximum(steps, 1e-6))])
        self.length = float(self._rungs[-1])
        self.height = max(float(np.hypot(*(self._bottom - self._top).T).mean()), 1e-6)

    def edges(self, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points of the top and of the bottom at these places. Past its ends, a band goes straight on."""
        inside = np.clip(along, 0, self.length)
        piece = np.searchsorted(self._rungs[1:-1], inside)
        extent = np.diff(self._rungs)[piece, None]
        share = (inside - self._rungs[piece])[:, None] / extent
        top_step, bottom_step = np.diff(self._top, axis=0)[piece], np.diff(self._bottom, axis=0)[piece]
        beyond = (along - inside)[:, None] * (top_step + bottom_step) / (2 * extent)
        return self._top[piece] + share * top_step + beyond, self._bottom[piece] + share * bottom_step + beyond

    def part(self, start: float, stop: float, margin: float = 0) -> np.ndarray:
        """The polygon between two places along, widened by `margin` pixels above and below."""
        between = self._rungs[1:-1][(self._rungs[1:-1] > start) & (self._rungs[1:-1] < stop)]
        top, bottom = self.edges(np.concatenate([[start], between, [stop]]))
        outward = (bottom - top) * margin / np.maximum(np.hypot(*(bottom - top).T), 1e-6)[:, None]
        return np.concatenate([top - outward, (bottom + outward)[::-1]])

    def widened(self, ends: float, sides: float) -> np.ndarray:
        """The polygon with margins, in pixels."""
        return self.part(-ends, self.length + ends, sides)
