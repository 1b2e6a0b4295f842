"""Which rows of a frame show something that has not been searched yet."""

import cv2
import numpy as np

_SAMPLE = (48, 160)  # rows and columns of the patch that is looked for to measure a scroll: a few words of two lines
_MOST_LEFT = 0.25  # of the changed pixels; if a scroll leaves more unexplained, it is none
_RIPPLE = 0.15  # of an edge's contrast, by which compression disturbs the pixels beside it


def scroll_between(before: np.ndarray, after: np.ndarray, is_changed: np.ndarray) -> int:
    """By how many rows the changed part of the picture has moved down, if it has moved as a whole."""
    left, top, width, height = cv2.boundingRect(is_changed.view(np.uint8))
    rows, columns = min(_SAMPLE[0], height // 3), min(_SAMPLE[1], width)
    if not rows:
        return 0
    middle = np.s_[top + height // 3 : top + 2 * height // 3 + 1 : 2, left : left + width : 2]  # the ends may be new
    busy = cv2.boxFilter(
        is_changed[middle].view(np.uint8), cv2.CV_32F, (columns // 2 + 1, rows // 2 + 1), anchor=(0, 0)
    )
    x, y = 2 * np.array(cv2.minMaxLoc(busy)[3]) + (left, top + height // 3)
    sample = after[y : y + rows, x : x + columns]
    errors = cv2.matchTemplate(before[:, x : x + columns], sample, cv2.TM_SQDIFF)
    return int(y - errors.argmin())


class Watch:
    """Remembers how each pixel looked when it was last searched. A difference of up to `tolerance` levels is noise.

    If it `is_lenient`, what scrolls may be off by a row, and by more noise at its sharp edges.
    """

    def __init__(self, tolerance: int, *, is_lenient: bool = False) -> None:
        self._tolerance, self._is_lenient = tolerance, is_lenient
        self._searched: np.ndarray | None = None
        self.scroll = 0  # rows, as of the last call

    def new_rows(self, luma: np.ndarray) -> np.ndarray:
        """A flag for each row that has more than noise and scrolling to show. Those then count as searched."""
        if self._searched is None:
            self._searched = luma.copy()
            return np.ones(len(luma), bool)
        is_new = cv2.absdiff(luma, self._searched) > self._tolerance
        rows = is_changed = is_new.max(axis=1)
        self.scroll = 0
        if is_changed.any() and (scroll := scroll_between(self._searched, luma, is_new)):
            now = slice(max(scroll, 0), len(luma) + min(scroll, 0))
            then = slice(now.start - scroll, now.stop - scroll)
            is_left = is_new[now] & (self._excess(luma[now], self._searched[then]) > self._tolerance)
            if np.count_nonzero(is_left) < _MOST_LEFT * np.count_nonzero(is_new[now]):
                self.scroll, rows = scroll, np.ones(len(luma), bool)
                rows[now] = is_left.max(axis=1)
        self._searched[is_changed] = luma[is_changed]
        return rows

    def _excess(self, now: np.ndarray, then: np.ndarray) -> np.ndarray:
        if not self._is_lenient:
            return cv2.absdiff(now, then)
        low, high = cv2.erode(then, np.ones((3, 1), np.uint8)), cv2.dilate(then, np.ones((3, 1), np.uint8))
        ripple = cv2.convertScaleAbs(
            cv2.morphologyEx(then, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)), alpha=_RIPPLE
        )
        return cv2.subtract(cv2.max(cv2.subtract(low, now), cv2.subtract(now, high)), ripple)


def bands_round(is_new: np.ndarray, margin: int) -> list[slice]:
    """Runs of rows that hold the flagged ones, with a margin."""
    wide = cv2.dilate(is_new.view(np.uint8)[:, None], np.ones((2 * margin + 1, 1), np.uint8)).ravel()
    return [slice(*ends) for ends in np.flatnonzero(np.diff(wide, prepend=0, append=0)).reshape(-1, 2).tolist()]
