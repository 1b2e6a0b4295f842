"""A training run from end to end."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from triglyph.adaptation.choice import Scores, choose, total
from triglyph.adaptation.inputs import PathLike, check_output, read_sets, split
from triglyph.adaptation.pictures import THRESHOLD, gather_pictures
from triglyph.adaptation.presets import adapter_for
from triglyph.adaptation.scorers import refit_scorers
from triglyph.adaptation.work import Progress, Work, working
from triglyph.detector import Detector
from triglyph.errors import OptionError, import_extra
from triglyph.evaluation import CharacterCounts, CharacterTargets
from triglyph.formats.images import read_image
from triglyph.labelled import LabelledImage
from triglyph.learning.fitting import METHODS
from triglyph.model import Model
from triglyph.pipeline import Pipeline

_SURVEY = 40  # images to learn from, on which the starting model is scored too


@dataclass(frozen=True, eq=False)
class Training:
    """What a run made, and how it and the starting model score on the images that were set aside."""

    model: Model
    before: CharacterCounts
    after: CharacterCounts
    is_adapted: bool  # false if training did not help, and `model` is the starting one
    learned_from: tuple[Path, ...]
    set_aside: tuple[Path, ...]
    unused: int  # images that there was no room for


def _score(work: Work, stage: str, models: Sequence[Model], images: Sequence[LabelledImage]) -> list[Scores]:
    pipelines = [Pipeline(model) for model in models]

    def count(_: np.random.Generator, image: LabelledImage) -> list[CharacterCounts]:
        pixels, targets = read_image(image.path), CharacterTargets(image.regions)
        return [targets.count(line.polygon for line in it.run(pixels, THRESHOLD).lines) for it in pipelines]

    return list(zip(*work.each(stage, count, images), strict=True))


def train(
    sets: PathLike | Iterable[PathLike],
    output: PathLike | None = None,
    *,
    start: PathLike | Model = "default",
    method: str = "mms",
    effort: float = 1.0,
    seed: int = 0,
    progress: Progress | None = None,
) -> Training:
    """Adapt a model to labelled sets, and write it to `output` if that is given.

    A fifth of the images is set aside, and the model that comes back never has a lower F on them than `start`.
    `method` fits the mixtures: "mms", "mce" or "em". `effort` multiplies the steps that tune the networks.
    `progress` is called with a stage's name, how much of it is done, and out of how much.
    """
    if method not in METHODS:
        raise OptionError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if not 0 < effort < math.inf or seed < 0:
        raise OptionError(f"effort must be above 0 and seed must not be negative, not {effort} and {seed}")
    import_extra("scipy.optimize", "train")  # the last stage needs it; say so now
    pipeline = Detector(start).pipeline
    if output is not None:
        check_output(output, start)
    images = read_sets([sets] if isinstance(sets, str | os.PathLike) else sets)
    with working(seed, progress) as work:
        to_learn_from, aside = split(work.random("split"), images)
        [start_scores] = _score(
            work, "Scoring the starting model", [pipeline.model], [*aside, *to_learn_from[:_SURVEY]]
        )
        before, elsewhere = start_scores[: len(aside)], start_scores[len(aside) :]
        pictures, used = gather_pictures(work, to_learn_from, pipeline)
        adapter = adapter_for(pipeline.model.preset)
        tuned = [replace(pipeline.model, preset=preset) for preset in adapter.tune(work, pictures, effort)]
        models = refit_scorers(work, adapter, tuned, pictures, method)
        scores = _score(work, "Scoring the result", models, aside)
    chosen = choose(before, scores, elsewhere)
    model, after = (pipeline.model, before) if chosen is None else (models[chosen], scores[chosen])
    if output is not None:
        model.save(output)
    learned_from, set_aside = (tuple(image.path for image in group) for group in (to_learn_from[:used], aside))
    unused = len(images) - used - len(aside)
    return Training(model, total(before), total(after), chosen is not None, learned_from, set_aside, unused)
