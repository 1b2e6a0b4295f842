"""Choose the rectangles of an image on which to run the locator. Lengths are in the network's pixels."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from triglyph.runtime.layers import round_up
from triglyph.stages.neural.detail import count_round

TILE = 1280
CUT_MARGIN = 64  # the network sees this far beyond a cut that may go through text
_LEAST_SEEN = 96  # each way; in less, a piece of a large letter looks like a small one
_SQUARE = 16  # about; windows are made of such squares, with one to spare round all that is wanted
_WINDOW_COST = 160**2  # the pixels that take as long as one more run of the network
_WELL_FILLED = 0.6  # no cut through text pays in a rectangle with such a share wanted


class Span(NamedTuple):
    """Rows or columns: those that are answered for, and those that the network is shown."""

    start: int
    stop: int
    seen_start: int
    seen_stop: int


Window = tuple[Span, Span]


def whole(height: int, width: int) -> Window:
    return Span(0, height, 0, height), Span(0, width, 0, width)


def _tile_spans(span: Span, multiple: int) -> Iterator[Span]:
    size, margin = span.stop - span.start, round_up(CUT_MARGIN, multiple)
    step = round_up(math.ceil(size / math.ceil(size / TILE)), multiple)
    for start, stop in pairwise([*range(span.start, span.stop, step), span.stop]):
        yield Span(start, stop, max(start - margin, span.seen_start), min(stop + margin, span.seen_stop))


def tiles_of(window: Window, multiple: int) -> Iterator[Window]:
    """Parts that are small enough for the processor's cache, and for threads to share out."""
    return product(_tile_spans(window[0], multiple), _tile_spans(window[1], multiple))


def _grown(flags: np.ndarray, side: int) -> np.ndarray:
    """A flag for each square of `side` flags, set if any in it or in the eight round it is."""
    for _ in range(2):
        padded = np.zeros((round_up(len(flags), side), flags.shape[1]), bool)
        padded[: len(flags)] = flags
        flags = padded.reshape(-1, side, flags.shape[1]).max(axis=1).T
    return count_round(flags) > 0


def _cheapest(wanted: np.ndarray, top: int, left: int, part: np.ndarray, square: float) -> tuple[float, list[Window]]:
    """The cost of a `part` of the wanted squares, and its windows, counted in squares."""
    rows, columns = np.flatnonzero(part.any(axis=1)), np.flatnonzero(part.any(axis=0))
    if not len(rows):
        return 0, []
    part = part[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    top, left, margin = top + int(rows[0]), left + int(columns[0]), math.ceil(CUT_MARGIN / square)
    bottom, right = top + part.shape[0], left + part.shape[1]

    def span(flags: np.ndarray, start: int, stop: int) -> Span:
        before, after = (0 < at < len(flags) and (flags[at - 1] & flags[at]).any() for at in (start, stop))
        least = max(math.ceil((_LEAST_SEEN / square - (stop - start)) / 2), 0)
        return Span(start, stop, max(start - (margin if before else least), 0), stop + (margin if after else least))

    down, across = span(wanted[:, left:right], top, bottom), span(wanted[top:bottom].T, left, right)
    overhead = _WINDOW_COST / square**2
    uncut = overhead + (down.seen_stop - down.seen_start) * (across.seen_stop - across.seen_start), [(down, across)]
    blank = part.size - np.count_nonzero(part)
    if blank < 2 * overhead:
        return uncut
    gaps = [
        (np.diff(it, prepend=it[0] - 1) - 1) * side for it, side in zip((rows, columns), part.shape[::-1], strict=True)
    ]
    if max(map(np.max, gaps)) > overhead:
        axis = int(gaps[1].max() > gaps[0].max())
        places = (rows, columns)[axis]
        cuts = (places[gaps[axis] > overhead] - places[0]).tolist()
    elif blank > (1 - _WELL_FILLED) * part.size:
        axis = int(part.shape[1] > part.shape[0])
        cuts = [part.shape[axis] // 2]
    else:
        return uncut
    cost = 0.0
    windows: list[Window] = []
    for at, piece in zip([0, *cuts], np.split(part, cuts, axis), strict=True):
        its_cost, its_windows = _cheapest(wanted, top + at * (1 - axis), left + at * axis, piece, square)
        cost, windows = cost + its_cost, windows + its_windows
    return (cost, windows) if cost < uncut[0] else uncut


def _plan(wanted: np.ndarray, block: float) -> tuple[int, float, list[Window]]:
    """The blocks to a square's side, and the cost and the windows in squares."""
    side = max(round(_SQUARE / block), 1)
    squares = _grown(wanted, side)
    return side, *_cheapest(squares, 0, 0, squares, side * block)


def cost_of(wanted: np.ndarray, block: float) -> float:
    """In pixels, of looking at the wanted blocks of that size."""
    side, cost, _ = _plan(wanted, block)
    return cost * (side * block) ** 2


def windows_over(wanted: np.ndarray, block: tuple[float, float], size: tuple[int, int], cell: int) -> list[Window]:
    """Windows that hold all wanted blocks. No two answer for the same place, and each starts on a multiple of `cell`.

    `block` and `size` are the height and width of a block, and of the image.
    """
    side, _, planned = _plan(wanted, min(block))

    def in_pixels(span: Span, axis: int) -> Span:
        return Span(*(min(round_up(int(it * side * block[axis]), cell), size[axis]) for it in span))

    windows = ((in_pixels(down, 0), in_pixels(across, 1)) for down, across in planned)
    return [window for window in windows if all(span.start < span.stop for span in window)]
