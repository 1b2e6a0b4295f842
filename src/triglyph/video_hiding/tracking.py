"""Follow a cover's text from one frame to the next, or to the one before, by its looks."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import cv2
import numpy as np

from triglyph.geometry.polygons import window_of
from triglyph.video.windows import Window

# Correlations of upright edges. Those of two different lines of one font stay under 0.4.
_SURE, _ALIKE = 0.9, 0.5
_CHANCE = 17  # over the root of its pixels, this is what a small patch reaches somewhere in any picture
_NOISE = 0.2  # of a patch's contrast, by which compression changes it
_TRACKED_HEIGHT = 20  # pixels; taller text is compared at a smaller size
_REACH = 24  # pixels at that size: how far from where it was expected the text is sought
_LEAST_SIDE = 4  # pixels at that size, of what is still in the frame


class Looks(NamedTuple):
    """Text as it was when it was found. It is never updated, so a cover cannot drift off to something else."""

    pixels: np.ndarray
    spread: float  # the root of the sum of their squared differences from their mean
    edges: np.ndarray
    step: int  # pixels to one of `edges`


@dataclass(frozen=True, eq=False)
class Patch:
    looks: Looks
    corner: np.ndarray  # x, y of the looks in this frame
    velocity: np.ndarray  # since the frame before

    @classmethod
    def of(cls, luma: np.ndarray, polygon: np.ndarray, height: float) -> Self:
        rows, columns = window_of(polygon, 0, luma.shape)
        pixels, step = luma[rows, columns].copy(), max(round(height / _TRACKED_HEIGHT), 1)
        edges = _edges(luma, np.array([columns.start, rows.start]), np.array(pixels.shape[::-1]) // step, step)
        spread = float(pixels.std() * np.sqrt(pixels.size)) if pixels.size else 0.0
        return cls(Looks(pixels, spread, edges, step), np.array([columns.start, rows.start]), np.zeros(2, int))

    @cached_property
    def box(self) -> Window:
        (x, y), (height, width) = self.corner.tolist(), self.looks.pixels.shape
        return x, y, x + width, y + height

    def moved(self, by: np.ndarray) -> Self:
        return type(self)(self.looks, self.corner + by, by)

    def followed(self, luma: np.ndarray, scroll: int) -> list[Self]:
        """Where it is in a neighbouring frame. If that is in doubt, there are several answers."""
        still, scrolled = np.zeros(2, int), np.array([0, scroll])
        moves = [still, scrolled] if scroll else [still]
        if exact := [self.moved(move) for move in moves if self._is_exactly_at(luma, self.corner + move)]:
            return exact
        guesses = [self.velocity, scrolled] if scroll and (self.velocity != scrolled).any() else [self.velocity]
        likeness, move = max((self._search(luma, guess) for guess in guesses), key=lambda found: found[0])
        chance = _CHANCE / np.sqrt(max(self.looks.edges.size, 1))
        found = [self.moved(move)] if likeness > np.clip(chance, _ALIKE, _SURE) else []
        if likeness > _SURE and np.abs(move).max() < min(self.looks.pixels.shape) / 2:
            return found
        # A part of it stays in place while it is being typed, or when something comes in front of it.
        return [self.moved(still), *found] if self._is_partly_at(luma, self.corner) else found

    def _is_exactly_at(self, luma: np.ndarray, corner: np.ndarray) -> bool:
        (x, y), pixels = corner.tolist(), self.looks.pixels
        there = luma[max(y, 0) : max(y + len(pixels), 0), max(x, 0) : max(x + pixels.shape[1], 0)]
        if there.shape != pixels.shape or not pixels.size:
            return False
        return cv2.norm(there, pixels, cv2.NORM_L2) <= _NOISE * self.looks.spread

    def _visible(self, luma: np.ndarray, corner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The edges that would lie in the frame, and their corner there."""
        *_, edges, step = self.looks
        low, high = np.maximum(-(corner // step), 0), np.maximum((luma.shape[::-1] - corner) // step, 0)
        return edges[low[1] : high[1], low[0] : high[0]], corner + low * step

    def _search(self, luma: np.ndarray, guess: np.ndarray) -> tuple[float, np.ndarray]:
        """The best likeness round a guessed move, and the move that has it."""
        (edges, corner), step = self._visible(luma, self.corner + guess), self.looks.step
        if min(edges.shape) < _LEAST_SIDE or not edges.any():
            return 0.0, guess
        around = _edges(luma, corner - _REACH * step, np.array(edges.shape[::-1]) + 2 * _REACH, step)
        _, likeness, _, place = cv2.minMaxLoc(cv2.matchTemplate(around, edges, cv2.TM_CCORR_NORMED))
        return likeness, guess + (np.array(place) - _REACH) * step

    def _is_partly_at(self, luma: np.ndarray, corner: np.ndarray) -> bool:
        """Whether any square of it, which holds a letter or two, is there."""
        edges, corner = self._visible(luma, corner)
        if min(edges.shape) < _LEAST_SIDE:
            return False
        there = _edges(luma, corner, np.array(edges.shape[::-1]), self.looks.step)
        across, square = int(edges.shape[0] > edges.shape[1]), np.ones(min(edges.shape))
        both, own, other = (
            np.convolve((one * two).sum(axis=across), square, "valid")
            for one, two in ((edges, there), (edges, edges), (there, there))
        )
        return bool(((both > _SURE * np.sqrt(own * other)) & (own > own.mean() / 2)).any())


def _edges(luma: np.ndarray, corner: np.ndarray, size: np.ndarray, step: int) -> np.ndarray:
    """The slope from left to right, in `size` cells of `step` pixels. Past the frame, its border is repeated.

    It leaves out the ground's shading and the stripe that every line of text has in common.
    """
    padded = (size + 4) * step
    centre = corner - 2 * step + (padded - 1) / 2
    pixels = cv2.getRectSubPix(luma, padded.tolist(), centre.tolist())
    small = cv2.resize(pixels, (size + 4).tolist(), interpolation=cv2.INTER_AREA)
    return cv2.Sobel(small, cv2.CV_32F, 1, 0, ksize=5)[2:-2, 2:-2]
