"""Mark the ink of each area at the image's full size, from its colours and the inspector's ink map."""

from typing import Any

import numpy as np

from triglyph.geometry.bands import Bands
from triglyph.runtime.answers import VALUE
from triglyph.runtime.kernel import inner, kernel, read_only, with_room
from triglyph.stages.neural.colours import BLOCK, fit_palettes
from triglyph.stages.neural.quads import Quads, Stretch, rows_of, stretch_of, widen
from triglyph.stages.neural.strips import Strips

# Colour draws the edge of a stroke. The map is too coarse for that, and only rules out what it is sure is no stroke.
INK_LEVEL = 0.37  # between ground (0) and ink (1)
DOUBTED_LOGIT, DOUBT_WEIGHT = -2.0, 0.12  # each logit of the map below the first raises that level by the second
LOWEST_LOGIT = -4.3  # below this nothing is ink, whatever its colour
_SPAN_COLUMNS = 8  # of the strip, that take one palette
_USUAL_RUNS = 6  # at most, for each pixel of a band's length and height

# Ink in one row, placed in its strip as a `Stretch` is.
RUN = np.dtype(
    [(name, np.int32) for name in ("area", "row", "start", "stop")]
    + [(name, np.float32) for name in ("column", "column_step", "across", "across_step", "logit_sum")]
)


@inner
def _logit(ink: np.ndarray, band_rows: int, column: float, across: float) -> float:
    """The ink map at a place in the strips, interpolated."""
    x = np.float32(min(max(column - 0.5, 0.0), ink.shape[1] - 1.01))
    y = np.float32(min(max(across * band_rows + (len(ink) - 1) / 2, 0.0), len(ink) - 1.01))
    left, top = np.uint32(x), np.uint32(y)
    right, bottom, rightward = left + np.uint32(1), top + np.uint32(1), x - np.float32(left)
    upper = VALUE[ink[top, left]] + rightward * (VALUE[ink[top, right]] - VALUE[ink[top, left]])
    lower = VALUE[ink[bottom, left]] + rightward * (VALUE[ink[bottom, right]] - VALUE[ink[bottom, left]])
    return upper + (y - np.float32(top)) * (lower - upper)


@inner
def _project(pixels: np.ndarray, palette: np.record, levels: np.ndarray) -> None:
    red, green, blue, offset = palette.axis[0], palette.axis[1], palette.axis[2], palette.offset
    for x in range(len(levels)):
        levels[x] = red * pixels[3 * x] + green * pixels[3 * x + 1] + blue * pixels[3 * x + 2] + offset


@inner
def _measure_levels(row: np.ndarray, stretch: Stretch, palettes: np.ndarray, levels: np.ndarray) -> None:
    """Write where each pixel's colour lies between ground and ink. A negative level follows, and ends the last run."""
    span = int(min(_SPAN_COLUMNS / (abs(stretch.column_step) + 1e-6), stretch.length)) + 1
    for x in range(0, stretch.length, span):
        end = min(x + span, stretch.length)
        palette = palettes[int((stretch.column + (x + end - 1) / 2 * stretch.column_step) / BLOCK)]
        _project(row[3 * (stretch.first + x) :], palette, levels[x:end])
    levels[stretch.length] = -1


@inner
def _follow_ink(levels: np.ndarray, ink: np.ndarray, band_rows: int, stretch: Stretch, x: int) -> tuple[int, float]:
    """The first pixel from `x` on that is not ink, and the sum of the map's logits before it."""
    logit_sum = 0.0
    while levels[np.uint64(x)] > INK_LEVEL:
        column, across = stretch.column + x * stretch.column_step, stretch.across + x * stretch.across_step
        logit = _logit(ink, band_rows, column, across)
        if logit < LOWEST_LOGIT or levels[np.uint64(x)] < INK_LEVEL + DOUBT_WEIGHT * (DOUBTED_LOGIT - logit):
            break
        logit_sum, x = logit_sum + logit, x + 1
    return x, logit_sum


@inner
def _place_run(run: np.record, stretch: Stretch, start: int, stop: int) -> None:
    run.start, run.stop = stretch.first + start, stretch.first + stop
    run.column, run.column_step = stretch.column + start * stretch.column_step, stretch.column_step
    run.across, run.across_step = stretch.across + start * stretch.across_step, stretch.across_step


@kernel
def _scan(
    flat: np.ndarray,
    ink: np.ndarray,
    band_rows: int,
    quads: Quads,
    palettes: np.ndarray,
    levels: np.ndarray,
    runs: np.ndarray,
) -> int:
    count = 0
    for quad in range(len(quads.area)):
        top, bottom = rows_of(quads, quad, len(flat))
        for row in range(top, bottom):
            stretch = stretch_of(quads, quad, row, flat.shape[1] // 3)
            start: Any = np.int64(0)
            if stretch.length > 0:
                _measure_levels(flat[row], stretch, palettes, levels)
            while start < stretch.length:
                if levels[np.uint64(start)] > INK_LEVEL:  # most are not, and need no call
                    stop, logit_sum = _follow_ink(levels, ink, band_rows, stretch, start)
                    if stop > start and count < len(runs):
                        runs[count].area, runs[count].row, runs[count].logit_sum = quads.area[quad], row, logit_sum
                        _place_run(runs[count], stretch, start, stop)
                    count, start = count + (stop > start), stop
                start += 1
    return count


def binarize(image: np.ndarray, areas: Bands, strips: Strips, ink: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The `RUN`s of ink in the `wanted` areas, ordered by area, row and start. `ink` is the strips' ink map."""
    quads, palettes = widen(areas, strips, wanted), fit_palettes(strips, ink)
    flat, levels = read_only(image.reshape(len(image), -1)), np.empty(image.shape[1] + 1, np.float32)

    def scan(room: int) -> tuple[int, np.ndarray]:
        runs = np.empty(room, RUN)
        count = _scan(flat, ink, strips.columns.band_rows, quads, palettes, levels, runs)
        return count, runs[:count]

    runs = with_room(scan, int(_USUAL_RUNS * (areas.length + areas.height).sum()))
    if len(quads.area) == np.count_nonzero(wanted):
        return runs
    place = (runs["area"].astype(int) * image.shape[0] + runs["row"]) * image.shape[1] + runs["start"]
    return runs.take(np.argsort(place, kind="stable"))
