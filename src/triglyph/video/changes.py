"""Say where text may have appeared, at a small share of the cost of looking for it.

A subtitle is a crowd of thin strokes that were not there before and now hold still. This only saves time: a number set
too low here costs runs of the detector, which still has the last word.
"""

import math

import cv2
import numpy as np

from triglyph.runtime.kernel import inner, kernel
from triglyph.video.frames import Frame
from triglyph.video.windows import Window, cut_out, usual_place

_SKETCH_SIDE = 360  # px: the least that a frame's shorter side is thinned out to
_SQUARE = 8  # sketch px, so that one row of a square is one 64-bit word
_STROKE_REACH = 4  # sketch px within which a stroke has ground on both sides
# Grey levels by which a stroke differs from its ground. Pictures are full of faint strokes, and have few stark ones.
_FAINT, _STARK = 45, 110
_FAINT_WEIGHT = 0.1  # of a faint stroke's pixel, except where text is expected
_STILL = 10  # grey levels that noise and compression may add from one glance to the next
_LEAST_IN_SQUARE, _LEAST_IN_CROWD = 6, 16  # sketch px of new strokes: a stem through a square; an exclamation mark
_CONTEXT = np.ones((5, 9), np.uint8)  # squares that the detector is shown round each new one


class Watcher:
    """Show it a few frames a second."""

    def __init__(self, frame: Frame, region: Window) -> None:
        step = max(min(frame.size) // _SKETCH_SIDE, 1)
        self._squares = [max(side // (step * _SQUARE), 1) for side in frame.size]
        self._scale = np.tile(np.divide(frame.size, self._squares), 2)  # px to a square
        self._sketch = self._draw(frame)
        self._shown = self._sketch ^ 128  # each pixel as it was when it last held still
        self._is_new, self._is_still = np.empty((2, *self._sketch.shape), bool)
        self._usual_weights = np.zeros(self._squares[::-1])
        cut_out(self._usual_weights, self._in_squares(region))[:] = _FAINT_WEIGHT
        cut_out(self._usual_weights, self._in_squares(usual_place(region, frame.size)))[:] = 1
        self._weights = self._usual_weights
        self.expected: list[Window] = []  # where the next call but one is to take all strokes to be new

    def _draw(self, frame: Frame) -> np.ndarray:
        columns, rows = (_SQUARE * count for count in self._squares)
        return cv2.resize(frame.luma, (columns, rows), interpolation=cv2.INTER_NEAREST)  # thin strokes stay sharp

    def _in_squares(self, window: Window, unit: int = 1) -> Window:
        left, top, right, bottom = (window / self._scale).tolist()
        return unit * int(left), unit * int(top), unit * math.ceil(right), unit * math.ceil(bottom)

    def changes(self, frame: Frame) -> list[Window]:
        """Windows round the new strokes that have held still since the last call. Each is reported once."""
        before, self._sketch = self._sketch, (sketch := self._draw(frame))
        _compare(*(it.ravel() for it in (sketch, before, self._shown, self._is_new, self._is_still)))
        fresh = np.zeros(self._weights.shape)
        _count_fresh(sketch, self._is_new, self._is_new.view(np.uint64), self._is_still, self._weights, fresh)
        self._weights = self._usual_weights.copy()
        while self.expected:  # only now: the glance before may have shown other text
            pixels = self._in_squares(window := self.expected.pop(), _SQUARE)
            cut_out(self._shown, pixels)[:] = cut_out(sketch, pixels) ^ 128
            cut_out(self._weights, self._in_squares(window))[:] = 1
        if fresh.sum() < _LEAST_IN_CROWD:
            return []
        is_busy = fresh > 0
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(is_busy.view(np.uint8), _CONTEXT))
        crowds = stats[:, :4][np.bincount(labels[is_busy].astype(int), fresh[is_busy], count) >= _LEAST_IN_CROWD]
        corners = np.hstack([crowds[:, :2], crowds[:, :2] + crowds[:, 2:]])
        return list(map(tuple, np.rint(self._scale * corners).astype(int).tolist()))


@kernel
def _compare(now: np.ndarray, before: np.ndarray, shown: np.ndarray, is_new: np.ndarray, is_still: np.ndarray) -> None:
    """Set the flags, and bring `shown` up to date. It keeps up with what creeps, so a slow pan never becomes new."""
    for at in range(len(now)):
        level, last, old = np.int16(now[at]), np.int16(before[at]), np.int16(shown[at])
        step, jump = np.int16(level - last), np.int16(level - old)
        holds = abs(step) <= np.int16(_STILL)
        is_still[at], is_new[at] = holds, holds & (abs(jump) > np.int16(_FAINT))
        shown[at] = level if holds else np.int16(old + min(max(jump, np.int16(-_STILL)), np.int16(_STILL)))


@inner
def _contrast(sketch: np.ndarray, x: int, y: int) -> int:
    """By how much a pixel is lighter, or darker, than the ground on both its sides, across or down."""
    level, most = np.int64(sketch[y, x]), np.int64(0)
    for across in range(2):
        low = other_low = high = other_high = level
        for step in range(1, _STROKE_REACH + 1):
            step_x, step_y = step * across, step * (1 - across)
            one = np.int64(sketch[max(y - step_y, 0), max(x - step_x, 0)])
            other = np.int64(sketch[min(y + step_y, sketch.shape[0] - 1), min(x + step_x, sketch.shape[1] - 1)])
            low, high, other_low, other_high = (
                min(low, one),
                max(high, one),
                min(other_low, other),
                max(other_high, other),
            )
        most = max(most, level - max(low, other_low), min(high, other_high) - level)
    return int(most)


@kernel
def _count_fresh(
    sketch: np.ndarray,
    is_new: np.ndarray,
    words: np.ndarray,
    is_still: np.ndarray,
    weights: np.ndarray,
    fresh: np.ndarray,
) -> None:
    """Weigh each square's new strokes. Among moving strokes some repeat by chance, and do not count."""
    for row, column in np.ndindex(fresh.shape):
        rows, sums = range(_SQUARE * row, _SQUARE * (row + 1)), np.uint64(0)
        for y in rows:
            sums += words[y, column]
        if not weights[row, column] or sums % np.uint64(255) < _LEAST_IN_SQUARE:  # the sum of its bytes
            continue
        new = stark = moving = 0
        for y in rows:
            for x in range(_SQUARE * column, _SQUARE * (column + 1)):
                if is_new[y, x]:
                    contrast = _contrast(sketch, x, y)
                    new, stark = new + (contrast > _FAINT), stark + (contrast > _STARK)
                elif not is_still[y, x]:
                    moving += _contrast(sketch, x, y) > _FAINT
        if new >= _LEAST_IN_SQUARE and new > moving:
            fresh[row, column] = max(stark, weights[row, column] * new)
