"""Prepare the picture of a line for the reader. Training prepares its lines with the same functions."""

import numpy as np

from triglyph.crops import columns_of, straightened
from triglyph.geometry.bands import Band
from triglyph.runtime.kernel import inner, kernel, read_only

ROWS = 32
STEP = 4  # columns for each step of the network
FRAME = 2  # columns for each of its answers
PAD = 6  # columns of ground at each end of a line
WIDE_TAPS = (-2, 0, 2)  # the steps around a CJK character from which it is told
GROUND, LEVELS_PER_DEVIATION = 128, 30  # of a standard strip: its mean, and its standard deviation
_LEAST_DEVIATION = 2.0  # grey levels; the noise of an empty strip is not blown up into strokes
_ITERATIONS = 30  # for the main axis; if the second has half its variance, ten would do
_EDGE_ROWS = 2  # at the top and at the bottom, which show the ground


def frame_of(picture: np.ndarray) -> np.ndarray:
    """The polygon of a line that fills a picture."""
    rows, columns = picture.shape[:2]
    return np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)], float)


def cut(pixels: np.ndarray, band: Band, rows: int, stretch: float = 1) -> np.ndarray:
    """A line as a network takes it: (rows, columns, 3). A very narrow one is widened."""
    return straightened(pixels, band, rows, max(round(stretch * columns_of(band, rows)), rows // 3))


def greyed(crop: np.ndarray) -> np.ndarray:
    """(rows, columns, 3) uint8 to (rows, columns) float32, along the colours' main axis, so that red on green shows."""
    grey = np.empty(crop.shape[:2], np.float32)
    _project(read_only(crop.ravel()), _main_axis(read_only(np.ascontiguousarray(crop))), grey.ravel())
    return grey


@kernel
def _main_axis(crop: np.ndarray) -> tuple[float, float, float]:
    """Of every second pixel in every second row. It points towards white, and a grey keeps its level."""
    count = r = g = b = rr = rg = rb = gg = gb = bb = 0.0
    for row in range(0, crop.shape[0], 2):
        for column in range(0, crop.shape[1], 2):
            pixel = crop[row, column]
            red, green, blue = np.float64(pixel[0]), np.float64(pixel[1]), np.float64(pixel[2])
            count, r, g, b = count + 1, r + red, g + green, b + blue
            rr, gg, bb = rr + red * red, gg + green * green, bb + blue * blue
            rg, rb, gb = rg + red * green, rb + red * blue, gb + green * blue
    rr, gg, bb = rr - r * r / count + 1, gg - g * g / count + 1, bb - b * b / count + 1
    rg, rb, gb = rg - r * g / count, rb - r * b / count, gb - g * b / count
    r, g, b = 1.0, 1.7, 0.6  # power iteration, from a direction that no two plain colours are square to
    for _ in range(_ITERATIONS):
        r, g, b = rr * r + rg * g + rb * b, rg * r + gg * g + gb * b, rb * r + gb * g + bb * b
        length = np.sqrt(3 * (r * r + g * g + b * b)) * (1 if r + g + b >= 0 else -1)
        r, g, b = r / length, g / length, b / length
    return r, g, b


@kernel
def _project(colours: np.ndarray, axis: tuple[float, float, float], grey: np.ndarray) -> None:
    red, green, blue = np.float32(axis[0]), np.float32(axis[1]), np.float32(axis[2])
    for at in range(len(grey)):
        grey[at] = red * colours[3 * at] + green * colours[3 * at + 1] + blue * colours[3 * at + 2]


def standardised(grey: np.ndarray) -> np.ndarray:
    """(ROWS, columns) to uint8 of a fixed mean and deviation, with the ink light where the edges show the ground."""
    strip = np.empty(grey.shape, np.uint8)
    _standardise(np.ascontiguousarray(grey, np.float32).ravel(), _EDGE_ROWS * grey.shape[1], strip.ravel())
    return strip


@inner
def _moments(values: np.ndarray) -> tuple[float, float]:
    """The mean and the variance."""
    total = squares = 0.0
    for at in range(len(values)):
        total += np.float64(values[at])
        squares += np.float64(values[at]) ** 2
    mean = total / len(values)
    return mean, squares / len(values) - mean**2


@kernel
def _standardise(grey: np.ndarray, edge: int, strip: np.ndarray) -> None:
    mean, variance = _moments(grey)
    is_dark_ink = _moments(grey[:edge])[0] + _moments(grey[len(grey) - edge :])[0] > 2 * mean
    gain = LEVELS_PER_DEVIATION / np.sqrt(max(variance, _LEAST_DEVIATION**2)) * (-1 if is_dark_ink else 1)
    scale, offset = np.float32(gain), np.float32(GROUND + 0.5 - gain * mean)
    for at in range(len(grey)):
        strip[at] = np.int32(min(max(scale * grey[at] + offset, np.float32(0)), np.float32(255)))


def blurred(strip: np.ndarray) -> np.ndarray:
    """(rows, columns) uint8 to uint16 of 256 times the scale."""
    soft = np.empty(strip.shape, np.uint16)
    _blur(np.ascontiguousarray(strip), np.empty(strip.shape[1] + 4, np.uint16), soft)
    return soft


@inner
def _binomial(a: int, b: int, c: int, d: int, e: int) -> int:
    """Sixteen times a Gaussian mean with a deviation of one pixel."""
    return a + e + 4 * (b + d) + 6 * c


@kernel
def _blur(strip: np.ndarray, row: np.ndarray, soft: np.ndarray) -> None:
    last, columns = len(strip) - 1, strip.shape[1]
    for y in range(len(strip)):
        a, b, c = strip[max(y - 2, 0)], strip[max(y - 1, 0)], strip[y]
        d, e = strip[min(y + 1, last)], strip[min(y + 2, last)]
        for x in range(columns):
            row[x + 2] = _binomial(a[x], b[x], c[x], d[x], e[x])
        for x in range(2):
            row[x], row[columns + 2 + x] = row[2], row[columns + 1]
        for x in range(columns):
            soft[y, x] = _binomial(row[x], row[x + 1], row[x + 2], row[x + 3], row[x + 4])


def padded(strip: np.ndarray) -> np.ndarray:
    """With ground at both ends, up to a whole number of steps."""
    columns = strip.shape[1] + 2 * PAD
    whole = np.full((len(strip), columns + -columns % STEP), GROUND, np.uint8)
    whole[:, PAD : columns - PAD] = strip
    return whole


def stood_up(strip: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """The characters of a column that lies on its side, set upright in a row: (ROWS, ROWS × characters)."""
    wider = np.pad(strip, ((0, 0), (ROWS // 2, ROWS // 2)), "edge")
    firsts = np.rint(middles).astype(int).clip(0, strip.shape[1])
    return np.hstack([wider[::-1, first : first + ROWS].T for first in firsts])
