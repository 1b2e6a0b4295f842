"""Find the gaps between letters, from the ink of their strip."""

import numpy as np

from triglyph.runtime.kernel import inner, kernel

_PLACES = 17  # tried in the middle half between two letters; nearer to one, a gap might lie between its own strokes
_EMPTY = 0.1  # of the way from the least ink at those places to the most
_MARGIN = 3  # columns that blurring and differencing use up at each end


def ink_profile(strip: np.ndarray) -> np.ndarray:
    """For each column of a (rows, columns) uint8 strip, how much edge its middle rows have there."""
    middle = strip[len(strip) // 6 : -len(strip) // 6]
    blurred = np.empty((len(middle), strip.shape[1] + 2), np.uint16)
    row, profile = np.empty(strip.shape[1] + 2 * _MARGIN, np.uint16), np.zeros(strip.shape[1], np.float32)
    _blur(np.ascontiguousarray(middle), row, blurred)
    _add_edges(blurred, profile)
    return profile


@inner
def _binomial(a: int, b: int, c: int, d: int, e: int) -> int:
    """Sixteen times a Gaussian mean with a deviation of one pixel."""
    return a + e + 4 * (b + d) + 6 * c


@kernel
def _blur(strip: np.ndarray, row: np.ndarray, blurred: np.ndarray) -> None:
    """`blurred` has one more column at each end."""
    last, columns = len(strip) - 1, strip.shape[1]
    for y in range(len(strip)):
        a, b, c = strip[max(y - 2, 0)], strip[max(y - 1, 0)], strip[y]
        d, e = strip[min(y + 1, last)], strip[min(y + 2, last)]
        for x in range(columns):
            row[x + _MARGIN] = _binomial(a[x], b[x], c[x], d[x], e[x])
        for x in range(_MARGIN):
            row[x], row[columns + _MARGIN + x] = row[_MARGIN], row[columns + _MARGIN - 1]
        for x in range(columns + 2):
            blurred[y, x] = _binomial(row[x], row[x + 1], row[x + 2], row[x + 3], row[x + 4])


@kernel
def _add_edges(blurred: np.ndarray, profile: np.ndarray) -> None:
    """An edge is the range of values in a square of 3×3."""
    for y in range(len(blurred)):
        a, b, c = blurred[max(y - 1, 0)], blurred[y], blurred[min(y + 1, len(blurred) - 1)]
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
