"""Find the gaps between letters, from the ink of their strip."""

import numpy as np

from triglyph.reading.strips import blurred
from triglyph.runtime.kernel import kernel

_PLACES = 17  # tried in the middle half between two letters; nearer to one, a gap might lie between its own strokes
_EMPTY = 0.1  # of the way from the least ink at those places to the most


def ink_profile(strip: np.ndarray) -> np.ndarray:
    """For each column of a (rows, columns) uint8 strip, how much edge its middle rows have there."""
    profile = np.zeros(strip.shape[1], np.float32)
    _add_edges(blurred(strip[len(strip) // 6 : -len(strip) // 6]), profile[1:-1])
    profile[0], profile[-1] = profile[1], profile[-2]
    return profile


@kernel
def _add_edges(grey: np.ndarray, profile: np.ndarray) -> None:
    """An edge is the range of values in a square of 3×3."""
    for y in range(len(grey)):
        a, b, c = grey[max(y - 1, 0)], grey[y], grey[min(y + 1, len(grey) - 1)]
        for x in range(len(profile)):
            square = a[x], a[x + 1], a[x + 2], b[x], b[x + 1], b[x + 2], c[x], c[x + 1], c[x + 2]
            profile[x] += np.float32(np.uint16(max(square) - min(square)))


def gaps(ink: np.ndarray, middles: np.ndarray) -> list[float]:
    """The strip's start, the emptiest place between each two letters' middles, and its end, as shares of its length."""
    places = np.empty(max(len(middles) - 1, 0))
    _find_gaps(ink, middles, np.empty(_PLACES), places)
    return [0.0, *places.tolist(), 1.0]


@kernel
def _find_gaps(ink: np.ndarray, middles: np.ndarray, amounts: np.ndarray, places: np.ndarray) -> None:
    """A gap is the median of the places that are as good as empty."""
    for gap in range(len(places)):
        span = middles[gap + 1] - middles[gap]
        first, step, least, most = middles[gap] + span / 4, span / 2 / (_PLACES - 1), 1e30, 0.0
        for at in range(_PLACES):
            column = min(max(first + at * step - 0.5, 0.0), len(ink) - 1.0)
            left = int(column)
            amounts[at] = ink[left] + (column - left) * (ink[min(left + 1, len(ink) - 1)] - ink[left])
            least, most = min(least, amounts[at]), max(most, amounts[at])
        limit, empty, passed = least + _EMPTY * (most - least) + 1e-3, 0, 0
        for at in range(_PLACES):
            empty += amounts[at] <= limit
        for at in range(_PLACES):
            passed += amounts[at] <= limit
            if 2 * passed > empty:
                places[gap] = (first + at * step) / len(ink)
                break
