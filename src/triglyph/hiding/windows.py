"""Cut an image into windows round the places that need work, so that the cost follows their area."""

from collections.abc import Iterator
from itertools import pairwise, product

import cv2
import numpy as np

Window = tuple[slice, slice]
_SQUARE = 16  # px; marks closer than this share a window


def _cuts(start: int, length: int, longest: float) -> list[tuple[int, int]]:
    return list(pairwise(np.linspace(start, start + length, 2 + int(length // longest)).astype(int).tolist()))


def windows_of_squares(
    squares: np.ndarray, side: int, shape: tuple[int, ...], margin: int, longest: float
) -> Iterator[tuple[Window, np.ndarray]]:
    """A window round each group of marked squares of `side` pixels, and which of its pixels are its own.

    A group of more than `longest` squares across is cut up. The `margin` is in squares too.
    """
    _, groups, boxes, _ = cv2.connectedComponentsWithStats(squares.view(np.uint8))
    for group, (x, y, across, down, _) in enumerate(boxes[1:].tolist(), 1):
        for (top, bottom), (left, right) in product(_cuts(y, down, longest), _cuts(x, across, longest)):
            own = groups[top:bottom, left:right] == group
            if own.any():
                above, before = min(margin, top), min(margin, left)
                rows = slice(side * (top - above), min(side * (bottom + margin), shape[0]))
                columns = slice(side * (left - before), min(side * (right + margin), shape[1]))
                own = np.pad(own, ((above, margin), (before, margin))).repeat(side, 1).repeat(side, 0)
                yield (rows, columns), own[: rows.stop - rows.start, : columns.stop - columns.start]


def windows(mask: np.ndarray, margin: int, longest: float = np.inf) -> Iterator[tuple[Window, np.ndarray]]:
    """Likewise for a mask of pixels, each of which is the own of one window. Sizes are in pixels."""
    squares = cv2.dilate(mask.view(np.uint8), np.ones((_SQUARE, _SQUARE), np.uint8), anchor=(0, 0))
    squares = np.ascontiguousarray(squares[::_SQUARE, ::_SQUARE])
    for window, own in windows_of_squares(squares, _SQUARE, mask.shape, margin // _SQUARE, longest / _SQUARE):
        yield window, own & mask[window]
