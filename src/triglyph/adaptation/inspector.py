"""Tune the inspector's verdict on what is text, and its ink where there are masks. The rest is held still."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from triglyph.adaptation.crops import vary_colours
from triglyph.adaptation.descent import BLENDS, Minibatch, sigmoid, tune
from triglyph.adaptation.pictures import Picture, some_areas, vary_view
from triglyph.adaptation.strip_targets import FULL_INK, NO_MASK, UNKNOWN, YES, ink_target, text_target
from triglyph.adaptation.work import Work
from triglyph.runtime.answers import CHANCE
from triglyph.stages.neural.locate import locate
from triglyph.stages.neural.networks import Inspector, Locator
from triglyph.stages.neural.strips import straighten

STEPS, RATE = 200, 0.005
COLUMNS, WINDOWS = 128, 12  # for each thread
VIEWS = 100
HOLD, HOLD_INK = 2.0, 0.3  # the weight of each verdict that is held, and of each pixel of ink, against the text's


def loss_slope(inspector: Inspector, text: np.ndarray, before: np.ndarray, answer: np.ndarray) -> np.ndarray:
    """The gradient of the entropy against the (batch, columns) `text` targets, and against the first chances of the
    ink and the other verdicts."""
    found, row = sigmoid(answer), inspector.verdict_row
    weights = np.zeros((answer.shape[1], 1, answer.shape[3]), np.float32)
    weights[row], weights[..., inspector.ink] = HOLD, HOLD_INK
    slope, of_text = weights * (found - before), np.s_[:, row, :, inspector.verdicts.text]
    error = (text != UNKNOWN) * (found[of_text].reshape(text.shape) - (text == YES))
    slope[of_text] = error.reshape(slope[of_text].shape)
    return slope / text.size


def _strips(
    inspector: Inspector, locators: Sequence[Locator], rng: np.random.Generator, picture: Picture
) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Pixels, and targets for text and ink. A varied view has no mask, so a true mask is kept for half the time."""
    keeps_mask = not picture.mask_is_guessed and rng.random() < 0.5
    example, found = picture.example if keeps_mask else vary_view(rng, picture.example), []
    for locator in locators:
        if len(areas := locate(example.image, locator)):
            areas = some_areas(rng, areas, inspector)
            strips = straighten(example.image, areas, inspector)
            text = text_target(example, strips.columns)
            found.append((strips.pixels, text, ink_target(example.mask, areas, inspector, text)))
    return found


def teach_ink(inspector: Inspector, before: np.ndarray, ink: np.ndarray) -> None:
    """Replace the first chances of ink by the (batch, columns, rows) targets, where a mask gave any."""
    side = inspector.cell
    cells = ink.reshape(len(ink), -1, side, inspector.strip_rows // side, side).transpose(0, 3, 1, 4, 2)
    cells = cells.reshape(*before.shape[:3], side**2)
    np.copyto(before[..., inspector.ink], cells / FULL_INK, where=cells != NO_MASK)


def tune_inspector(
    work: Work, start: Inspector, locators: Sequence[Locator], pictures: Sequence[Picture], effort: float
) -> list[Inspector]:
    """An inspector for each of `BLENDS`.

    It learns from what each of `locators` finds: a tuned one alone makes too few mistakes on its own pictures.
    """
    views = [pictures[index % len(pictures)] for index in range(max(round(min(effort, 4) * VIEWS), 2))]
    gathered = work.each("Cutting strips", partial(_strips, start, locators), views)
    found = [strips for view in gathered for strips in view]
    if not any((text == YES).any() for _, text, _ in found):
        return [start] * len(BLENDS)
    pixels = np.concatenate([it[0] for it in found], axis=1)
    text, ink = (np.concatenate([it[part] for it in found]) for part in (1, 2))

    def draw(rng: np.random.Generator) -> Minibatch:
        columns = (rng.integers(len(text), size=(WINDOWS, 1)) + np.arange(COLUMNS)) % len(text)
        windows = np.stack([vary_colours(rng, pixels.take(window, axis=1), 0.1) for window in columns])
        before = CHANCE[np.stack([start.run(window)[..., : len(start.channels)] for window in windows])]
        teach_ink(start, before, ink[columns])
        return Minibatch(windows, partial(loss_slope, start, text[columns], before))

    return tune(work, "inspector", start, draw, steps=max(round(effort * STEPS), 1), rate=RATE)
