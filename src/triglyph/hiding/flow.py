"""Where text may go on after each line. Each line is its own frame of reference, so the page may lie any way up."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from triglyph.geometry.bands import Band
from triglyph.reading.letters import Letter

# In line heights:
SAME_ROW = 0.55  # between the middles of two lines, across them
NEAR = 1.5  # the widest gap at which a row is still one line, found in pieces
FARTHEST_BELOW = 4.5  # between middles; it allows for triple spacing, or an unread line between
_STUBBY = 1.5  # a line no longer than this has no direction to trust
PARALLEL = 0.9  # the least cosine between lines of one text
_OVERRUN = 3  # lines that a chain goes on along an earlier one


class Viewpoint(NamedTuple):
    """All lines as seen from one: along it from its first letter, and down from its middle, in its heights."""

    start: np.ndarray
    end: np.ndarray
    down: np.ndarray
    is_alike: np.ndarray  # whether they run the same way


def heading(band: Band, letters: Sequence[Letter] = ()) -> tuple[complex, complex]:
    """The left and right ends of a line's middle once its letters stand upright, as x + iy."""
    left, right = band.alone.middles[0], band.alone.middles[-1]
    return (right, left) if letters and letters[0].start > letters[-1].stop else (left, right)


def _is_right_to_left(letters: Sequence[Letter]) -> bool:
    return any(unicodedata.bidirectional(it.character[0]) in ("R", "AL") for it in letters)


class Flow:
    """The successors of lines that were read, by their indices. A column's next line is the one to its left."""

    def __init__(self, bands: Sequence[Band], lines: Sequence[Sequence[Letter]]) -> None:
        self._left, self._right = np.array(list(map(heading, bands, lines, strict=True)), complex).reshape(-1, 2).T
        self._length, self._height = np.abs(self._right - self._left), np.array([band.height for band in bands])
        self._direction = np.exp(1j * np.angle(self._right - self._left))
        doubled = (self._length * self._direction**2)[self._length > _STUBBY * self._height].sum()
        self._page_direction = np.sqrt(np.sign(doubled))  # 0 if no line has a direction
        self._is_mirrored = list(map(_is_right_to_left, lines))
        indices = range(len(lines))
        self._is_whole = np.ones(len(lines), bool)
        for index in indices:  # a fragment of a longer line must not stand in for it
            start, end, down, _ = self.view(index)
            is_within = (np.abs(down) < SAME_ROW) & (start + end > 0) & (start + end < 2 * end[index])
            self._is_whole &= ~(is_within & (self._length < self._length[index]))

        self.near: dict[int, int] = {}  # the next piece of the same line
        self.below: dict[int, int] = {}  # the next line of the same column
        self.onward: dict[int, int] = {}  # the next line in the row, or the first of the next row
        for index in indices:
            self._link(index)
        self._before = {after: index for index, after in self.near.items()}
        self.wrapped = dict(self._wraps())  # as `below`, for lines put together from their pieces
        self._heads = ~np.isin(indices, list(self.below.values()))
        self.next_column = dict(it for index in indices if index not in self.below for it in self._next_column(index))

    def view(self, index: int) -> Viewpoint:
        turn = self._direction[index].conjugate() / self._height[index]
        origin, sign = (self._right[index], -1) if self._is_mirrored[index] else (self._left[index], 1)
        left, right = (self._left - origin) * turn, (self._right - origin) * turn
        start, end = np.minimum(sign * left.real, sign * right.real), np.maximum(sign * left.real, sign * right.real)
        is_parallel = (self._direction * self._direction[index].conjugate()).real > PARALLEL
        is_alike = (is_parallel | (self._length < _STUBBY * self._height)) & self._is_whole
        return Viewpoint(start, end, (left.imag + right.imag) / 2, is_alike)

    def are_stacked(self, index: int, other: int) -> bool:
        """Whether two lines lie in different rows of the page. A short one's own direction cannot tell."""
        step = (self._left[other] + self._right[other] - self._left[index] - self._right[index]) / 2
        return bool(abs((step * self._page_direction.conjugate()).imag) > SAME_ROW * self._height[index])

    def _link(self, index: int) -> None:
        view = start, end, down, is_alike = self.view(index)
        beside = np.flatnonzero(is_alike & (np.abs(down) < SAME_ROW) & (start + end > 2 * end[index]))
        if len(beside):
            self.onward[index] = after = int(beside[start[beside].argmin()])
            if start[after] - end[index] < NEAR:
                self.near[index] = after
        else:
            self.onward.update((index, it) for it in _first_below(view, -np.inf, np.inf))
        self.below.update((index, it) for it in _first_below(view, 0, end[index]))

    def _first_piece(self, index: int) -> int:
        seen = {index}
        while index in self._before and self._before[index] not in seen:
            seen.add(index := self._before[index])
        return index

    def _wraps(self) -> Iterator[tuple[int, int]]:
        for index in set(range(len(self._left))) - self.near.keys():
            view = self.view(index)
            for below in _first_below(view, view.start[self._first_piece(index)], view.end[index]):
                yield index, self._first_piece(below)

    def _next_column(self, index: int) -> Iterator[tuple[int, int]]:
        start, end, down, is_alike = self.view(index)
        heads = np.flatnonzero(self._heads & is_alike & (start > end[index]) & (down < -SAME_ROW))
        if len(heads):
            nearest = heads[start[heads] < start[heads].min() + FARTHEST_BELOW]
            yield index, int(nearest[down[nearest].argmax()])


def _first_below(view: Viewpoint, left: float, right: float) -> Iterator[int]:
    """The line that starts the nearest row below a stretch, if there is one."""
    start, end, down, is_alike = view
    under = np.flatnonzero(is_alike & (down >= SAME_ROW) & (down < FARTHEST_BELOW) & (start < right) & (end > left))
    if len(under):
        row = under[down[under] < down[under].min() + SAME_ROW]
        yield int(row[start[row].argmin()])


def chains(successors: dict[int, int]) -> Iterator[list[int]]:
    """Runs of lines that between them hold every link."""
    seen: set[int] = set()
    for head in [*sorted(successors.keys() - successors.values()), *successors]:
        if head in seen:
            continue
        chain, overrun = [head], 0
        while chain[-1] in successors and overrun < _OVERRUN:
            overrun += chain[-1] in seen
            seen.add(chain[-1])
            chain.append(successors[chain[-1]])
        yield chain
