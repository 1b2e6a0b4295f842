"""Join runs of ink into blobs, and tell the blobs of a line from specks and from those of its neighbours."""

from typing import Any

import numpy as np

from triglyph.runtime.kernel import inner, kernel, squared

FARTHEST_BLOB = 0.56  # from the band's middle, in its heights; beyond lies the next row
FAINTEST_BLOB = -2.2  # mean logit of the ink map
SMALLEST_BLOB, SMALLEST_DOUBTFUL_BLOB = 0.4, 1.5  # in the strip's pixels; a full stop has about 4

# Sums over some ink, and its extent in its strip: `first` to `last` in columns, `top` to `bottom` in band heights.
TALLY = np.dtype([(name, float) for name in ("pixels", "x", "y", "logit", "first", "last", "top", "bottom")])


@inner
def _root(parents: np.ndarray, index: int) -> int:
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index


@inner
def _connect(runs: np.ndarray, parents: np.ndarray) -> None:
    """Join the runs that touch, at a corner too."""
    above = 0
    for index in range(len(runs)):
        run, before = runs[index], runs[max(index - 1, 0)]
        while (runs[above].area, runs[above].row + 1, runs[above].stop) < (run.area, run.row, run.start):
            above += 1
        for other in range(above, index):
            if runs[other].row == run.row or runs[other].start > run.stop:
                break
            parents[_root(parents, index)] = _root(parents, other)
        if (before.area, before.row, before.stop) == (run.area, run.row, run.start):  # parted only by a rung
            parents[_root(parents, index)] = _root(parents, index - 1)


@kernel
def _label(runs: np.ndarray, parents: np.ndarray, blob_of: np.ndarray) -> int:
    """Number the blobs, and return how many there are. `parents` starts as 0, 1, 2..."""
    _connect(runs, parents)
    count = 0
    for index in range(len(runs)):
        blob_of[index] = count
        count += parents[index] == index
    for index in range(len(runs)):
        blob_of[index] = blob_of[_root(parents, index)]
    return count


@inner
def add_to(tally: np.record, run: np.record, first: Any, stop: Any, x: float, y: float) -> None:
    """Count a run's pixels from `first` to `stop`, whose middle is at x, y."""
    if not tally.pixels:
        tally.first, tally.last, tally.top, tally.bottom = 1e9, -1e9, 1e9, -1e9
    pixels = stop - first
    tally.pixels, tally.logit = tally.pixels + pixels, tally.logit + run.logit_sum * pixels / (run.stop - run.start)
    tally.x, tally.y = tally.x + x * pixels, tally.y + y * pixels
    for end in (first, stop - 1):
        column, across = run.column + end * run.column_step, run.across + end * run.across_step
        tally.first, tally.last = min(tally.first, column), max(tally.last, column)
        tally.top, tally.bottom = min(tally.top, across), max(tally.bottom, across)


@kernel
def _tally(runs: np.ndarray, blob_of: np.ndarray, blobs: np.ndarray) -> None:
    for index in range(len(runs)):
        run = runs[index]
        middle = (run.stop - run.start - 1) / 2
        column, across = run.column + middle * run.column_step, run.across + middle * run.across_step
        add_to(blobs[blob_of[index]], run, np.int64(0), np.int64(run.stop - run.start), column, across)


def find_blobs(runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For `RUN`s in order: each one's blob, and a `TALLY` for each blob, whose x and y are in the strip's frame."""
    blob_of = np.empty(len(runs), int)
    blobs = np.zeros(_label(runs, np.arange(len(runs)), blob_of), TALLY)
    _tally(runs, blob_of, blobs)
    return blob_of, blobs


@inner
def is_of_the_line(blob: np.record, run: np.record, band_rows: int) -> bool:
    """`run` is one of the blob's, and gives the strip's scale there."""
    size = blob.pixels * (squared(np.float64(run.column_step)) + squared(band_rows * run.across_step))
    return (
        abs(blob.y) <= FARTHEST_BLOB * blob.pixels
        and blob.logit >= FAINTEST_BLOB * blob.pixels
        and size >= (SMALLEST_BLOB if blob.logit > 0 else SMALLEST_DOUBTFUL_BLOB)
    )
