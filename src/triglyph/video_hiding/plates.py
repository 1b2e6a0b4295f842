"""Find the box that some subtitles stand on, and undo it where the picture shows through."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from triglyph.hiding.canvas import grown
from triglyph.hiding.laplace import smooth_fill
from triglyph.result import Box

_REACH, _INSET = 1.0, 0.3  # line heights outside and inside a line's box, between which a plate may end
_LEAST_STEP = 3  # levels across a plate's edge, which three in four pixels along it must have
_LEAST_CLARITY = 0.15  # the share of the ground's contrast that must show through; less drowns in compression's noise
_LEAST_VARIETY = 6  # levels by which the ground along the edge must vary, to tell how much of it shows through
_AGREEMENT = 0.7  # the correlation across the edge, if the picture does show through
_NOISE, _SMOOTHING = 6.0, 1.0  # squared levels that compression adds under a plate, and pixels of blur that tame it
_RIM = 2  # pixels on each side of an edge, which are blurred and ring


class Plate(NamedTuple):
    inside: np.ndarray  # bool
    is_opaque: np.ndarray  # bool: the letters, the edge, and the joins of rows, whose boxes may overlap
    clarity: float  # the share of the ground's contrast that shows through; 0 if it is of no use

    def seen_through(self, luma: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ground's lightness, and its expected squared error. The plate's own shows in the step at its edge."""
        inner, outer = _across_edge(self.inside)
        raised = (luma - np.median(luma[inner] - self.clarity * luma[outer])) / np.float32(self.clarity)
        ground = smooth_fill(np.where(self.inside, raised, luma), (~self.is_opaque).view(np.uint8))
        doubt = np.where(self.inside, np.float32(_NOISE / self.clarity**2), np.float32(255**2))
        return cv2.GaussianBlur(ground, (0, 0), _SMOOTHING), doubt


def find_plate(lumas: np.ndarray, is_ink: np.ndarray, boxes: Sequence[Box]) -> Plate | None:
    """The plate under level lines, given the (frames, height, width) lightness of their surroundings."""
    rows = _rows_of(boxes)
    inside = _outline(np.where(is_ink, np.nan, lumas.astype(np.float32)), rows)
    if inside is None:
        return None
    inner, outer = (lumas[:, *points].ravel() for points in _across_edge(inside))
    is_telling = inner.size and outer.std() > _LEAST_VARIETY and inner.std() > 0
    clarity = inner.std() / outer.std() if is_telling and np.corrcoef(inner, outer)[0, 1] > _AGREEMENT else 0.0
    square = np.ones((2 * _RIM + 1,) * 2, np.uint8)
    unknown = cv2.morphologyEx(inside.view(np.uint8), cv2.MORPH_GRADIENT, square).view(bool)
    for upper, lower in pairwise(rows):
        middle, reach = (upper[3] + lower[1]) / 2, _INSET * (lower[3] - lower[1])
        between = slice(round(middle - reach), round(middle + reach))
        unknown[between] |= cv2.dilate(inside[between].view(np.uint8).max(axis=0, keepdims=True), square).view(bool)
    return Plate(inside, unknown | grown(is_ink, _RIM), float(clarity) if clarity > _LEAST_CLARITY else 0.0)


def _across_edge(inside: np.ndarray) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """The rows and columns of pairs of pixels, just inside and just outside a plate."""
    pairs = []
    for axis in (0, 1):
        steps = np.diff(inside.view(np.int8), axis=axis)
        before, unit = np.argwhere(steps), np.eye(2, dtype=int)[axis]
        is_entering = steps[*before.T, None] > 0
        ends = before - unit, before + 2 * unit
        pairs.append(np.hstack([np.where(is_entering, *ends[::-1]), np.where(is_entering, *ends)]))
    points = np.vstack(pairs).clip(0, np.tile(inside.shape, 2) - 1).T
    return (points[0], points[1]), (points[2], points[3])


def _outline(values: np.ndarray, rows: list[Box]) -> np.ndarray | None:
    """The pixels within four straight edges round the rows.

    Each row of text may have a box of its own width. An edge that is missing means that there is no plate.
    """
    height = min(bottom - top for _, top, _, bottom in rows)
    for sign in (1, -1):  # darker than the ground, or lighter
        top = _edge(sign * values[:, :, int(rows[0][0]) : int(rows[0][2])], rows[0][1], -1, height)
        bottom = _edge(sign * values[:, :, int(rows[-1][0]) : int(rows[-1][2])], rows[-1][3], 1, height)
        if top is None or bottom is None:
            continue
        inside = np.zeros(values.shape[1:], bool)
        borders = [top, *(round((upper[3] + lower[1]) / 2) for upper, lower in pairwise(rows)), bottom]
        for (left, _, right, _), (first, stop) in zip(rows, pairwise(borders), strict=True):
            columns = sign * values[:, first:stop].swapaxes(1, 2)
            ends = [_edge(columns, left, -1, height), _edge(columns, right, 1, height)]
            if None in ends:  # one box may hold all the rows
                widest = min(row[0] for row in rows), max(row[2] for row in rows)
                ends = [_edge(columns, widest[0], -1, height), _edge(columns, widest[1], 1, height)]
            if None in ends:
                return None
            inside[first:stop, ends[0] : ends[1]] = True
        return inside
    return None


def _rows_of(boxes: Sequence[Box]) -> list[Box]:
    """From the top down, with lines that lie side by side joined."""
    rows: list[Box] = []
    for left, top, right, bottom in sorted(boxes, key=lambda box: box[1]):
        if rows and (top + bottom) / 2 < rows[-1][3]:
            other = rows.pop()
            left, top, right, bottom = min(left, other[0]), other[1], max(right, other[2]), max(bottom, other[3])
        rows.append((left, top, right, bottom))
    return rows


def _edge(values: np.ndarray, near: float, outwards: int, height: float) -> int | None:
    """The border between rows, near a side of the text, outside which the values of all frames are higher."""
    low, high = sorted((near - outwards * _INSET * height, near + outwards * _REACH * height))
    best, strongest = None, float(_LEAST_STEP)
    for border in range(max(round(low), 2), min(round(high), values.shape[1] - 2) + 1):
        before, after = values[:, border - 2 : border].mean(axis=1), values[:, border : border + 2].mean(axis=1)
        steps = outwards * (after - before)
        steps = steps[~np.isnan(steps)]
        if 2 * steps.size > before.size and (step := float(np.quantile(steps, 0.25))) > strongest:
            best, strongest = border, step
    return best
