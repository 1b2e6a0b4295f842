"""Tune the locator to the labels, dwelling on the places where it was wrong."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from triglyph.adaptation.crops import Jitter, random_crop
from triglyph.adaptation.descent import Minibatch, sigmoid, tune
from triglyph.adaptation.pictures import Picture
from triglyph.adaptation.rehearsal import rehearsal_pictures
from triglyph.adaptation.targets import Targets
from triglyph.adaptation.work import Work
from triglyph.runtime.layers import round_up
from triglyph.stages.neural.networks import Locator

STEPS, RATE = 300, 0.01
SIDE, CROPS = 160, 4  # for each thread
# Colour and direction may be all that tells the text that a user wants from the rest, so they are seldom changed.
JITTER = Jitter(zoom=0.25, turn=0.02, recolour=0.1, on_text=1.0)
ON_TEXT, ON_MISSED, ON_FALSE, ON_PRINT, ANYWHERE = 9, 3, 4, 3, 4  # the odds of each kind of crop
CORE_WEIGHT, GEOMETRY_WEIGHTS = 5.0, (0.7, 0.2, 0.2)  # of the core's entropy, and of the errors of height and direction


def _to_quarters(fine: np.ndarray) -> np.ndarray:
    """Maps at the core's stride, laid out as the locator answers: a channel for each quarter of a cell."""
    *leading, rows, columns = fine.shape
    return fine.reshape(*leading, rows // 2, 2, columns // 2, 2).swapaxes(-3, -2).reshape(*leading, rows // 2, -1, 4)


def loss_slope(locator: Locator, stacked: np.ndarray, answer: np.ndarray) -> np.ndarray:
    """For (batch, targets, rows, columns) `Targets`, the gradient of the loss that the locator was first fitted to:
    the entropy and Dice loss of the core, and the absolute error of the geometry."""
    quarters = _to_quarters(stacked.swapaxes(0, 1))
    targets, slope = Targets(*quarters), np.zeros_like(answer)
    core, geometry = locator.where.core, list(locator.where[1:])
    found, on_core, cells = sigmoid(answer[..., core]), targets.core * targets.core_weight, targets.core.size
    shared, total = (found * on_core).sum(), (found**2 * targets.core_weight + on_core * targets.core).sum() + 1
    dice = (4 * shared / total * found * targets.core_weight - 2 * on_core) / total * found * (1 - found)
    slope[..., core] = dice + CORE_WEIGHT / cells * targets.core_weight * (found - targets.core)
    weight = on_core.mean(axis=-1, keepdims=True)
    wanted = np.moveaxis((quarters[-3:] * on_core).mean(axis=-1), 0, -1) / np.maximum(weight, 1e-6)
    error = answer[..., geometry] / locator.geometry_gain + locator.geometry_offsets - wanted
    slope[..., geometry] = np.sign(error) * weight * GEOMETRY_WEIGHTS / (weight.sum() + 1) / locator.geometry_gain
    return slope


def tune_locator(work: Work, start: Locator, pictures: Sequence[Picture], effort: float) -> list[Locator]:
    """A locator for each of `BLENDS`."""
    side = round_up(SIDE, start.multiple)
    printed = rehearsal_pictures(work.random("rehearsal"), pictures)
    # Each kind of crop: its share, and the pictures that it can be cut from with the bands to aim at.
    wanted: list[tuple[float, list[tuple[Picture, list[np.ndarray]]]]] = [
        (ON_TEXT, [(it, it.example.words) for it in pictures if it.example.words]),
        (ON_MISSED, [(it, it.missed) for it in pictures if it.missed]),
        (ON_FALSE, [(it, it.false) for it in pictures if it.false]),
        (ON_PRINT, [(it, it.example.words) for it in printed]),
        (ANYWHERE, [(it, []) for it in pictures]),
    ]
    kinds, shares = [aims for _, aims in wanted], np.array([share * bool(aims) for share, aims in wanted])

    def crop(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        aims = kinds[rng.choice(len(kinds), p=shares / shares.sum())]
        picture, bands = aims[rng.integers(len(aims))]
        pixels, stacked = random_crop(rng, replace(picture.example, words=bands), side, picture.scale, JITTER)
        return pixels, stacked

    def draw(rng: np.random.Generator) -> Minibatch:
        pixels, stacked = map(np.stack, zip(*(crop(rng) for _ in range(CROPS)), strict=True))
        return Minibatch(pixels, partial(loss_slope, start, stacked))

    return tune(work, "locator", start, draw, steps=max(round(effort * STEPS), 1), rate=RATE)
