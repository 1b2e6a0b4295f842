"""Gather ink into characters: the default model's components.

The cells do the work of the paper's closings, joining the parts of an "i" or a Chinese character, and they also
part letters that touch.
"""

from typing import Any

import numpy as np
from onnxruntime import InferenceSession

from triglyph.runtime.kernel import inner, kernel
from triglyph.stages.columns import Areas, Components, Runs
from triglyph.stages.neural.binarize import binarize
from triglyph.stages.neural.cells import Cells, divide, inspect
from triglyph.stages.neural.colours import fit_palettes
from triglyph.stages.neural.maps import STRIP_TEXT_ROWS, Verdicts
from triglyph.stages.neural.strips import straighten

HOPELESS_TEXT = -2.5  # an area whose every character has a lower logit is not worth binarising
FARTHEST_BLOB = 0.56  # from the band's middle, in its heights; beyond lies the next row
WIRY_DENSITY = 0.36
FAINTEST_BLOB, FAINTEST_WIRY_BLOB = -1.5, -3.0  # mean logit of the ink map
SMALLEST_BLOB, SMALLEST_DOUBTFUL_BLOB = 0.4, 1.5  # in the strip's pixels; a full stop has about 4
_OVERHANG = 0.35  # how far a blob may lean out of its cell, in cell widths, and stay whole

EVIDENCE = (
    *("text", "core", "body", "ink", "space_after"),
    *("area_text", "area_right_to_left", "log_seen_height", "log_elongation"),
    *("first", "last", "top", "bottom"),
)

_TALLY = np.dtype([(name, float) for name in ("pixels", "x", "y", "logit", "first", "last", "top", "bottom")])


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
        run = runs[index]
        while (runs[above].area, runs[above].row + 1, runs[above].stop) < (run.area, run.row, run.start):
            above += 1
        for other in range(above, index):
            if runs[other].row == run.row or runs[other].start > run.stop:
                break
            parents[_root(parents, index)] = _root(parents, other)
        if index and (runs[index - 1].area, runs[index - 1].row, runs[index - 1].stop) == (
            run.area,
            run.row,
            run.start,
        ):
            parents[_root(parents, index)] = _root(parents, index - 1)


@inner
def _add(tally: np.record, run: np.record, first: Any, stop: Any, x: float, y: float) -> None:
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
def _label(runs: np.ndarray, parents: np.ndarray) -> int:
    """Turn `parents`, which starts as 0, 1, 2..., into `~blob` for each run. Returns the number of blobs."""
    _connect(runs, parents)
    for index in range(len(runs)):
        parents[index] = _root(parents, index)
    count = 0
    for index in range(len(runs)):
        if parents[index] == index:
            count += 1
            parents[index] = -count
    for index in range(len(runs)):
        if parents[index] >= 0:
            parents[index] = parents[parents[index]]
    return count


@kernel
def _share_out(
    runs: np.ndarray,
    blob_of: np.ndarray,
    blobs: np.ndarray,
    cells: Cells,
    cell_at: np.ndarray,
    tallies: np.ndarray,
    ink: Runs,
) -> int:
    """Give each blob to its cell, or cut it between several. Writes `ink` while there is room; returns its length."""
    for index in range(len(runs)):
        run = runs[index]
        middle = (run.stop - run.start - 1) / 2
        column, across = run.column + middle * run.column_step, run.across + middle * run.across_step
        _add(blobs[blob_of[index]], run, np.int64(0), np.int64(run.stop - run.start), column, across)
    count = 0
    for index in range(len(runs)):
        run, blob = runs[index], blobs[blob_of[index]]
        size = blob.pixels * (run.column_step**2 + (STRIP_TEXT_ROWS * run.across_step) ** 2)
        # Hairlines are faint in the ink map, so less is asked of a tall blob that fills little of its box.
        height = STRIP_TEXT_ROWS * (blob.bottom - blob.top)
        is_wiry = height > 0.4 * STRIP_TEXT_ROWS and size < WIRY_DENSITY * height * (blob.last - blob.first)
        faintest = FAINTEST_WIRY_BLOB if is_wiry else FAINTEST_BLOB
        if abs(blob.y) > FARTHEST_BLOB * blob.pixels or blob.logit < faintest * blob.pixels:
            continue
        if size < (SMALLEST_BLOB if blob.logit > 0 else SMALLEST_DOUBTFUL_BLOB):
            continue
        home = cell_at[int(2 * blob.x / blob.pixels)]
        slack = min(_OVERHANG * (cells.stop[home] - cells.start[home]), 3.0) if home >= 0 else -1e9
        is_whole = blob.first > cells.start[home] - slack and blob.last < cells.stop[home] + slack
        first, length = 0, run.stop - run.start
        while first < length:
            cell, stop = home, length
            if not is_whole:
                cell, stop = cell_at[int(2 * (run.column + first * run.column_step))], first + 1
                while stop < length and cell_at[int(2 * (run.column + stop * run.column_step))] == cell:
                    stop += 1
            if cell >= 0:
                _add(tallies[cell], run, first, stop, run.start + (first + stop) / 2, run.row + 0.5)
                if count < len(ink.row):
                    ink.row[count], ink.owner[count] = run.row, cell
                    ink.start[count], ink.stop[count] = run.start + first, run.start + stop
                count += 1
            first = stop
    return count


def _gather(runs: np.ndarray, cells: Cells, columns: int) -> tuple[np.ndarray, Runs]:
    bounds = np.rint(2 * np.column_stack([cells.start, cells.stop]).ravel()).astype(int)
    owners = np.column_stack([np.full(len(cells.area) + 1, -1), np.arange(len(cells.area) + 1)]).ravel()[:-1]
    cell_at = np.repeat(owners, np.diff(bounds, prepend=0, append=2 * columns + 2))  # for each half column
    parents, room = np.arange(len(runs)), 2 * len(runs)
    blobs = _label(runs, parents)
    while True:
        tallies, ink = np.zeros(len(cells.area), _TALLY), np.empty((len(Runs._fields), room), np.int32)
        count = _share_out(runs, ~parents, np.zeros(blobs, _TALLY), cells, cell_at, tallies, Runs(*ink))
        if count <= room:
            return tallies, Runs(*ink[:, :count].copy())
        room = count


def _evidence(areas: Areas, cells: Cells, verdicts: Verdicts) -> dict[str, np.ndarray]:
    bounds, area = np.column_stack([cells.body_start, cells.body_stop]).ravel(), cells.area
    text, body, leftward = (
        np.add.reduceat(logits, bounds)[::2] / (cells.body_stop - cells.body_start)
        for logits in (verdicts.text, verdicts.body, verdicts.right_to_left)
    )
    count = np.bincount(area)
    return {
        "text": text,
        "body": body,
        "space_after": np.maximum.reduceat(verdicts.space, bounds)[1::2],
        "area_text": (np.bincount(area, text) / count)[area],
        "area_right_to_left": (np.bincount(area, leftward) / count)[area],
        "core": np.log(areas.evidence["chance"] / (1 - areas.evidence["chance"]))[area],
        "log_seen_height": np.log(areas.evidence["seen_height"])[area],
        "log_elongation": np.log(areas.length / areas.height)[area],
    }


def find_characters(image: np.ndarray, areas: Areas, inspector: InferenceSession) -> Components:
    """Components in order along their areas. Their evidence holds both networks' mean logits, and their extent in the
    area's frame: `first` to `last` along it, `top` to `bottom` across."""
    strips = straighten(image, areas)
    verdicts, ink = inspect(strips, inspector)
    palettes = fit_palettes(strips, ink)
    cells = divide(strips, verdicts)
    evidence = _evidence(areas, cells, verdicts)
    has_hope = np.bincount(cells.area, evidence["text"] > HOPELESS_TEXT) > 0
    tallies, runs = _gather(binarize(image, areas, strips, ink, palettes, has_hope), cells, ink.shape[1])
    area, has_ink, pixels = cells.area, tallies["pixels"] > 0, np.maximum(tallies["pixels"], 1)
    band_height = areas.height[area]
    half_pixel = 0.5 / band_height
    first = np.where(has_ink, tallies["first"] - half_pixel * STRIP_TEXT_ROWS, cells.body_start)
    last = np.where(has_ink, tallies["last"] + half_pixel * STRIP_TEXT_ROWS, cells.body_stop)
    top = np.where(has_ink, tallies["top"] - half_pixel, -0.4)
    bottom = np.where(has_ink, tallies["bottom"] + half_pixel, 0.4)
    along = strips.origin[area] + (np.stack([first, last, last, first]) - strips.starts[area]) * strips.pitch[area]
    corners = areas.point(area, along, np.stack([top, top, bottom, bottom])).transpose(1, 0, 2)
    centroid = np.column_stack([tallies["x"], tallies["y"]]) / pixels[:, None]
    evidence |= {
        "ink": np.where(has_ink, tallies["logit"] / pixels, FAINTEST_BLOB),
        "first": along[0],
        "last": along[1],
        "top": top,
        "bottom": bottom,
    }
    return Components(
        area=area,
        layer=area,
        pixels=pixels,
        centre=np.where(has_ink[:, None], centroid, (corners[:, 0] + corners[:, 2]) / 2),
        corners=corners,
        width=(last - first) * band_height / STRIP_TEXT_ROWS,
        height=(bottom - top) * band_height,
        runs=runs,
        members=np.repeat(np.arange(len(area)), 2).reshape(-1, 2),
        evidence=evidence,
    )
