"""Tune the inspector's verdict on what is text, and its ink where there are masks. The rest is held still."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from onnxruntime import InferenceSession

from triglyph.adaptation.crops import vary_look
from triglyph.adaptation.descent import BLENDS, Batch, sigmoid, tune
from triglyph.adaptation.pictures import Picture, some_areas, vary_view
from triglyph.adaptation.strip_targets import FULL_INK, NO_MASK, UNKNOWN, YES, ink_target, text_target
from triglyph.adaptation.work import Work
from triglyph.runtime import sessions
from triglyph.runtime.layers import INSPECTOR
from triglyph.stages.neural import maps
from triglyph.stages.neural.locate import locate
from triglyph.stages.neural.strips import straighten

STEPS, RATE = 200, 0.005
COLUMNS, WINDOWS = 128, 12  # for each thread
VIEWS = 100
HOLD, HOLD_INK = 2.0, 0.3  # the weight of each verdict that is held, and of each pixel of ink, against the text's
_FIRST_TEXT = maps.INSPECTOR_INK + maps.Verdicts._fields.index("text")
_TEXT = np.s_[:, maps.VERDICT_ROW, :, _FIRST_TEXT :: len(maps.Verdicts._fields)]
_HELD = np.zeros((maps.STRIP_ROWS // maps.INSPECTOR_STRIDE, 1, maps.INSPECTOR_CHANNELS), np.float32)
_HELD[maps.VERDICT_ROW], _HELD[..., : maps.INSPECTOR_INK] = HOLD, HOLD_INK


def loss_slope(text: np.ndarray, before: np.ndarray, answer: np.ndarray) -> np.ndarray:
    """The gradient of the entropy against the (batch, columns) `text` targets, and against the first chances of the
    ink and the other verdicts."""
    found = sigmoid(answer)
    slope = _HELD * (found - before)
    slope[_TEXT] = ((text != UNKNOWN) * (found[_TEXT].reshape(text.shape) - (text == YES))).reshape(slope[_TEXT].shape)
    return slope / text.size


def _strips(
    locators: Sequence[InferenceSession], rng: np.random.Generator, picture: Picture
) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Pixels, and targets for text and ink. A varied view has no mask, so a true mask is kept for half the time."""
    keeps_mask = not picture.mask_is_guessed and rng.random() < 0.5
    example, found = picture.example if keeps_mask else vary_view(rng, picture.example), []
    for locator in locators:
        if len(areas := locate(example.image, locator)):
            areas = some_areas(rng, areas)
            strips = straighten(example.image, areas)
            text = text_target(example, strips.centre, strips.down)
            found.append((strips.pixels, text, ink_target(example.mask, areas, text)))
    return found


def teach_ink(before: np.ndarray, ink: np.ndarray) -> None:
    """Replace the first chances of ink by the (batch, columns, rows) targets, where a mask gave any."""
    side = maps.INSPECTOR_STRIDE
    cells = ink.reshape(len(ink), -1, side, maps.STRIP_ROWS // side, side).transpose(0, 3, 1, 4, 2)
    cells = cells.reshape(*before.shape[:3], maps.INSPECTOR_INK)
    np.copyto(before[..., : maps.INSPECTOR_INK], cells / FULL_INK, where=cells != NO_MASK)


def tune_inspector(
    work: Work, start: bytes, locators: Sequence[bytes], pictures: Sequence[Picture], effort: float
) -> list[bytes]:
    """An inspector for each of `BLENDS`.

    It learns from what each of `locators` finds: a tuned one alone makes too few mistakes on its own pictures.
    """
    views = [pictures[index % len(pictures)] for index in range(max(round(min(effort, 4) * VIEWS), 2))]
    gathered = work.each("Cutting strips", partial(_strips, [sessions.open_session(it) for it in locators]), views)
    found = [strips for view in gathered for strips in view]
    if not any((text == YES).any() for _, text, _ in found):
        return [start] * len(BLENDS)
    pixels = np.concatenate([it[0] for it in found], axis=1)
    text, ink = (np.concatenate([it[part] for it in found]) for part in (1, 2))
    session = sessions.open_session(start)

    def draw(rng: np.random.Generator) -> Batch:
        columns = (rng.integers(len(text), size=(WINDOWS, 1)) + np.arange(COLUMNS)) % len(text)
        windows = np.stack([vary_look(rng, pixels.take(window, axis=1), 0.1) for window in columns])
        before = maps.CHANCE[np.stack([sessions.run(session, window) for window in windows])]
        teach_ink(before, ink[columns])
        return Batch(windows, partial(loss_slope, text[columns], before))

    return tune(work, "inspector", INSPECTOR, start, draw, steps=max(round(effort * STEPS), 1), rate=RATE)
