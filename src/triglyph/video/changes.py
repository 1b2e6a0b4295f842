"""Say where text may have appeared, at a small share of the cost of looking for it.

A subtitle is a crowd of thin, sharp strokes that were not there before and now hold still.
"""

from typing import NamedTuple

import cv2
import numpy as np

from triglyph.video.frames import Frame
from triglyph.video.windows import Window, cut_out

_SKETCH_SIDE = 360  # the least that the shorter side is shrunk to
_SQUARE = 8  # sketch pixels: one row of a square is one 64-bit word
_STROKE = np.ones((7, 7), np.uint8)  # anything thinner is a stroke
_TOP_AND_BLACK_HAT = cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT
_SHARP, _NEW, _STILL = 60, 45, 10  # grey levels
# New stroke pixels. Drawings are full of dark lines, so dark strokes must lie closer together.
_LEAST_IN_SQUARE = 7, 16  # light, dark
_LEAST_IN_GROUP = 22
_MOST_MOVING = 0.3  # stroke pixels to each new one: in a moving picture some repeat by chance, among many that do not
_CONTEXT = np.ones((5, 9), np.uint8)  # squares that the detector is shown round each new one


class Change(NamedTuple):
    window: Window  # what to show the detector
    strokes: Window  # close round the new strokes
    is_light: bool  # whether enough of them are lighter than their ground


def _count(flags: np.ndarray) -> np.ndarray:
    """How many are set in each square."""
    in_rows = np.bitwise_count(flags.view(np.uint64))
    return in_rows.reshape(-1, _SQUARE, in_rows.shape[1]).sum(axis=1, dtype=np.uint8)


def _with_neighbours(counts: np.ndarray) -> np.ndarray:
    return cv2.boxFilter(counts, -1, (3, 1), normalize=False)


class Watcher:
    """Show it a few frames a second."""

    def __init__(self, frame: Frame, region: Window) -> None:
        self._step = max(min(frame.luma.shape) // _SKETCH_SIDE, 1)
        self._sketch = self._draw(frame)
        self._scale = np.tile(np.divide(frame.luma.shape, self._sketch.shape)[::-1], 2)
        self._shown = self._sketch ^ 128  # each pixel as it was when it last needed no further glance
        self._was_still = np.zeros(self._sketch.shape, bool)
        self._forgotten: list[tuple[slice, slice]] = []
        inside = np.zeros(self._sketch.shape, bool)
        inside[self._span(region)] = True
        self._is_watched = _count(inside) > 0

    def _draw(self, frame: Frame) -> np.ndarray:
        rows, columns = (max(side // (self._step * _SQUARE), 1) * _SQUARE for side in frame.stored.shape)
        sketch = cv2.resize(frame.stored, (columns, rows), interpolation=cv2.INTER_NEAREST)  # thin strokes stay sharp
        return np.ascontiguousarray(frame.turn(sketch))

    def _span(self, window: Window) -> tuple[slice, slice]:
        left, top, right, bottom = np.rint(window / self._scale).astype(int).tolist()
        return np.s_[top : max(bottom, top + 1), left : max(right, left + 1)]

    def forget(self, window: Window) -> None:
        """Take all the strokes that the next frame has here to be new."""
        self._forgotten.append(self._span(window))

    def changes(self, frame: Frame) -> list[Change]:
        """Where new strokes have held still since the last call. Each is reported once."""
        before, self._sketch = self._sketch, (sketch := self._draw(frame))
        is_still = cv2.absdiff(sketch, before) <= _STILL
        is_new = (cv2.absdiff(sketch, self._shown) > _NEW) & is_still
        is_settled, changes = is_still.copy(), []
        rows = np.flatnonzero(((_count(is_new) >= _LEAST_IN_SQUARE[0]) & self._is_watched).any(axis=1))
        if len(rows):
            squares = slice(max(rows[0] - 1, 0), rows[-1] + 2)
            band = slice(_SQUARE * squares.start, _SQUARE * squares.stop)
            counts, is_fresh = np.zeros((2, *self._is_watched.shape), np.uint8), np.zeros(sketch.shape, bool)
            flags = is_new[band], is_still[band], self._was_still[band]
            counts[:, squares], is_fresh[band] = _fresh_strokes(sketch[band], *flags)
            groups = _groups(counts[0] + counts[1], self._is_watched)
            changes = [self._change(window, counts, is_fresh) for window in groups]
            for window in groups:
                cut_out(is_fresh, _in_pixels(window))[:] = False
            is_settled[band] &= ~is_fresh[band]  # those passed over get another chance
        # What creeps, as a slow pan does, is kept up with and never becomes new.
        creep = np.array([_STILL], float)
        self._shown = cv2.min(cv2.max(sketch, cv2.subtract(self._shown, creep)), cv2.add(self._shown, creep))
        cv2.copyTo(sketch, is_settled.view(np.uint8), self._shown)
        for span in self._forgotten:
            self._shown[span] = sketch[span] ^ 128
        self._was_still, self._forgotten = is_still, []
        return changes

    def _change(self, squares: Window, counts: np.ndarray, is_fresh: np.ndarray) -> Change:
        light, dark = (cut_out(count, squares) for count in counts)
        is_near = cv2.dilate(light + dark, np.ones((3, 3), np.uint8)).repeat(_SQUARE, 0).repeat(_SQUARE, 1) > 0
        window = _in_pixels(squares)
        x, y, width, height = cv2.boundingRect((cut_out(is_fresh, window) & is_near).view(np.uint8))
        strokes = np.add((x, y, x + width, y + height), window[:2] * 2)
        window, strokes = (tuple(np.rint(self._scale * box).astype(int).tolist()) for box in (window, strokes))
        return Change(window, strokes, bool(light.sum() >= _LEAST_IN_GROUP))


def _in_pixels(squares: Window) -> Window:
    left, top, right, bottom = squares
    return _SQUARE * left, _SQUARE * top, _SQUARE * right, _SQUARE * bottom


def _fresh_strokes(
    sketch: np.ndarray, is_new: np.ndarray, is_still: np.ndarray, was_still: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    """How many new light and new dark stroke pixels each square has, if it may hold text; and a flag on all of them."""
    is_light, is_dark = (cv2.morphologyEx(sketch, kind, _STROKE) > _SHARP for kind in _TOP_AND_BLACK_HAT)
    is_fresh = (is_light | is_dark) & is_new
    light, dark = _count(is_light & is_new), _count(is_dark & is_new)
    # Thin type has few pixels, so more is made of those that have an outline or a clear ground.
    is_clear = cv2.dilate(_count(is_light) - light, np.ones((3, 3), np.uint8)) <= 3
    weights = np.where(is_clear, 2 * light, light + np.minimum(light, dark)), dark
    counts = []
    for is_stroke, fresh, weight, least in zip(
        (is_light, is_dark), (light, dark), weights, _LEAST_IN_SQUARE, strict=True
    ):
        if (is_busy := weight >= least).any():
            moving = _with_neighbours(_count(is_stroke & ~is_still))
            lasting = _with_neighbours(_count(is_stroke & is_fresh & was_still))
            is_busy &= (moving < _MOST_MOVING * _with_neighbours(fresh)) | ((lasting > 24) & (lasting > moving // 2))
        counts.append(weight * is_busy)
    return counts, is_fresh


def _groups(fresh: np.ndarray, is_watched: np.ndarray) -> list[Window]:
    """Windows, in squares, round the crowds that are large enough to be a character."""
    if not (is_busy := (fresh > 0) & is_watched).any():
        return []
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(is_busy.view(np.uint8), _CONTEXT))
    large = stats[np.bincount(labels[is_busy], fresh[is_busy], count) >= _LEAST_IN_GROUP]
    return [(x, y, x + width, y + height) for x, y, width, height, _ in large.tolist()]
