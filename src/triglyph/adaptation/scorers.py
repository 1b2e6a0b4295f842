"""Refit a model's mixtures to the components that it finds in the pictures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from triglyph.adaptation.pictures import Picture, some_areas, vary_view
from triglyph.adaptation.samples import label_along_bands, label_by_ink
from triglyph.adaptation.strip_targets import UNKNOWN, YES
from triglyph.adaptation.targets import Example
from triglyph.adaptation.work import Work
from triglyph.learning.fitting import fit_mixture
from triglyph.model import Model, Scorer
from triglyph.pipeline import Pipeline
from triglyph.stages.columns import Components
from triglyph.stages.features import measure
from triglyph.stages.probability import Mixture, pseudo_probability

VIEWS = 100
PULL = 1e-3
ROWS_OF_A_VIEW = 200
RECALLED_ROWS, RECALLED_WORTH = 2000, 100  # and how many real rows they count for in all
_RECALLED_SPREAD = 2.5  # the widest, in standard deviations
_LEAST_POSITIVE_SHARE = 1 / 3  # where negatives swamp the positives, accepting nothing costs least


class Rows(NamedTuple):
    features: np.ndarray
    is_positive: np.ndarray
    weights: np.ndarray


def _labelled_rows(
    rng: np.random.Generator, scorer: Scorer | None, components: Components, truth: np.ndarray, groups: np.ndarray
) -> Rows | None:
    """A group is positive when all its members are. Those of a crowded view are sampled."""
    known = groups[(truth[groups] != UNKNOWN).all(axis=1)]
    if scorer is None or not len(known):
        return None
    is_positive = (truth[known] == YES).all(axis=1)
    peers = np.bincount(is_positive)[is_positive.astype(int)]
    weights = np.maximum(2 * peers / ROWS_OF_A_VIEW, 1)
    kept = rng.random(len(known)) * weights < 1
    return Rows(measure(components, known[kept], scorer.features), is_positive[kept], weights[kept])


def _find_rows(rng: np.random.Generator, pipeline: Pipeline, example: Example) -> list[Rows | None]:
    """The triples' rows and the loners'. A view has no mask, and its components are labelled by their bands."""
    model = pipeline.model
    areas = pipeline.locate(example.image)
    if example.mask is None:
        candidates = pipeline.candidates(example.image, some_areas(rng, areas))
        truth = label_along_bands(example, candidates)
    else:
        candidates = pipeline.candidates(example.image, areas)
        truth = label_by_ink(candidates.components, example.mask)[0]
    scored = ((model.triple, candidates.triples), (model.short, candidates.loners))
    return [_labelled_rows(rng, scorer, candidates.components, truth, groups) for scorer, groups in scored]


def recalled_rows(rng: np.random.Generator, mixture: Mixture) -> Rows:
    """Points in and around a mixture, labelled as it would label them. They stand in for the samples that it was
    fitted to, so that a few images, which may well show no negatives at all, cannot undo what it knows."""
    chosen = rng.choice(len(mixture.means), RECALLED_ROWS, p=np.exp(mixture.log_weights))
    spread = np.exp(mixture.log_variances[chosen] / 2) * rng.uniform(0.5, _RECALLED_SPREAD, (RECALLED_ROWS, 1))
    features = rng.normal(mixture.means[chosen], spread)
    weights = np.full(RECALLED_ROWS, RECALLED_WORTH / RECALLED_ROWS)
    return Rows(features, pseudo_probability(mixture, features) > 0.5, weights)


def refit_scorer(rng: np.random.Generator, scorer: Scorer, found: Sequence[Rows], method: str) -> Scorer:
    if not found:
        return scorer
    features, is_positive, weights = map(np.concatenate, zip(*found, recalled_rows(rng, scorer.mixture), strict=True))
    share = np.average(is_positive, weights=weights)
    if is_positive.all() or not is_positive.any():
        return scorer
    weights[is_positive] *= max(_LEAST_POSITIVE_SHARE / (1 - _LEAST_POSITIVE_SHARE) * (1 - share) / share, 1)
    mixture = fit_mixture(features, is_positive, method=method, weights=weights, start=scorer.mixture, pull=PULL)
    return Scorer(scorer.features, mixture)


def refit_scorers(work: Work, models: Sequence[Model], pictures: Sequence[Picture], method: str) -> list[Model]:
    """Networks are too sure of the pictures that they were tuned to, so they are shown fresh views of them."""
    pipelines = [Pipeline(model) for model in models]
    has_bands = models[0].parts.components == "cells"
    views = [pictures[index % len(pictures)] for index in range(VIEWS)] if has_bands else pictures[:VIEWS]

    def look(rng: np.random.Generator, picture: Picture) -> list[list[Rows | None]]:
        example = vary_view(rng, picture.example) if has_bands else picture.example
        return [_find_rows(rng, pipeline, example) for pipeline in pipelines]

    found = list(work.each("Labelling components", look, views))

    def refit(rng: np.random.Generator, index: int) -> Model:
        model = models[index]
        triples, loners = (list(filter(None, rows)) for rows in zip(*(view[index] for view in found), strict=True))
        triple = refit_scorer(rng, model.triple, triples, method)
        return replace(model, triple=triple, short=model.short and refit_scorer(rng, model.short, loners, method))

    return list(work.each("Fitting the mixtures", refit, range(len(models))))
