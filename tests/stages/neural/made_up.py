"""Maps, bands and networks made by hand, so that a stage can be tested without the shipped weights."""

from dataclasses import replace

import numpy as np

from training.designs import INSPECTOR, LOCATOR
from triglyph.geometry.bands import to_rungs
from triglyph.runtime.answers import ANSWER_STEP, ANSWER_ZERO, padded_channels
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.binarize import RUN
from triglyph.stages.neural.looks import Maps


def to_bytes(values):
    return (np.asarray(values) / ANSWER_STEP + ANSWER_ZERO).round().clip(0, 255).astype(np.uint8)


def answering(design, answer):
    """The design as a network. `answer` gives the (rows, columns, channels) values for some pixels."""

    def run(pixels):
        values = answer(pixels)
        return to_bytes(np.pad(values, [(0, 0), (0, 0), (0, padded_channels(values.shape[2]) - values.shape[2])]))

    network = replace(design)
    vars(network)["run"] = run
    return network


def to_cells(fine, side):
    """From a map to a channel for each of its values in a square."""
    rows, columns = fine.shape[0] // side, fine.shape[1] // side
    return fine.reshape(rows, side, columns, side).swapaxes(1, 2).reshape(rows, columns, side**2)


def locator_values(core, height, angle=0.0):
    """From a (2 rows, 2 columns) core from 0 to 1, and a height and an angle for all cells or for each."""
    values = np.zeros((core.shape[0] // 2, core.shape[1] // 2, 7))
    values[..., :4] = 10 * to_cells(core, 2) - 5
    for channel, value in enumerate((np.log(height / LOCATOR.reference_height), np.cos(2 * angle), np.sin(2 * angle))):
        values[..., 4 + channel] = LOCATOR.geometry_gain * value
    return values


def maps_of(core, height, angle=0.0):
    answer = to_bytes(locator_values(core, height, angle))
    return Maps(*(answer[..., channels] for channels in LOCATOR.where), LOCATOR.heights)


def _inspect_dark(pixels):
    is_dark = pixels.mean(axis=2) < 128
    values = np.zeros((6, pixels.shape[1] // 4, 32))
    values[..., INSPECTOR.ink] = 8 * to_cells(is_dark, 4) - 4
    is_body = is_dark.any(axis=0)
    is_space = np.convolve(is_body, np.ones(9), "same") == 0
    for channels, is_so in zip(INSPECTOR.verdicts, (is_body, is_body, is_space, is_body & False), strict=True):
        values[INSPECTOR.verdict_row, :, channels] = 8 * is_so.reshape(-1, 4) - 4
    return values


# It takes all that is dark for a character, and nine light columns for a space.
DARK_INSPECTOR = answering(INSPECTOR, _inspect_dark)


def box(left, top, right, bottom):
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float32)


def located(*boxes, chance=0.9, look=0):
    rungs, ones = np.concatenate([to_rungs(box(*it)) for it in boxes]), np.ones(len(boxes), int)
    tops, bottoms = np.array(boxes, float)[:, 1::2].T
    return LocatedBands(
        rungs, 2 * np.arange(len(boxes) + 1), chance * ones, look * ones, (bottoms - tops) / 4.0 ** (look * ones), tops
    )


def runs_of(ink, band_rows=16):
    """The `RUN`s of a mask that is its own strip."""
    rows, changes = np.nonzero(np.diff(np.pad(ink, [(0, 0), (1, 1)])))
    runs = np.zeros(len(rows) // 2, RUN)
    runs["row"], runs["start"], runs["stop"] = rows[::2], changes[::2], changes[1::2]
    runs["column"], runs["column_step"] = runs["start"] + 0.5, 1
    runs["across"] = (runs["row"] + 0.5 - len(ink) / 2) / band_rows
    runs["logit_sum"] = 4 * (runs["stop"] - runs["start"])
    return runs


def painted(runs, shape, values=1):
    picture = np.zeros(shape, int)
    for row, start, stop, value in np.broadcast(*runs, values):
        picture[row, start:stop] = value
    return picture
