"""Refit a model's mixtures to the components that it finds in the pictures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from triglyph.adaptation.pictures import Picture
from triglyph.adaptation.presets import Adapter
from triglyph.adaptation.samples import Sample
from triglyph.adaptation.work import Work
from triglyph.learning.fitting import fit_mixture
from triglyph.model import Model
from triglyph.pipeline import Pipeline
from triglyph.stages.features import measure
from triglyph.stages.scoring import Scorer

PULL = 1e-3
ROWS_OF_A_VIEW = 200
RECALLED_ROWS, RECALLED_WORTH = 2000, 100  # and how many real rows they count for in all
_RECALLED_REACH = 2.5  # the widest, in standard deviations
_LEAST_POSITIVE_SHARE = 1 / 3  # where negatives swamp the positives, accepting nothing costs least


class Rows(NamedTuple):
    features: np.ndarray
    is_positive: np.ndarray
    weights: np.ndarray


def _labelled_rows(rng: np.random.Generator, scorer: Scorer | None, sample: Sample, of_loners: bool) -> Rows | None:
    """Those of a crowded view are sampled."""
    known, is_positive = sample.known_groups(of_loners=of_loners)
    if scorer is None or not len(known):
        return None
    peers = np.bincount(is_positive)[is_positive.astype(int)]
    weights = np.maximum(2 * peers / ROWS_OF_A_VIEW, 1)
    kept = rng.random(len(known)) * weights < 1
    return Rows(measure(sample.candidates.components, known[kept], scorer.features), is_positive[kept], weights[kept])


def recalled_rows(rng: np.random.Generator, scorer: Scorer) -> Rows:
    """Points in and around a mixture, labelled as it would label them. They stand in for the samples that it was
    fitted to, so that a few images, which may well show no negatives at all, cannot undo what it knows."""
    mixture = scorer.mixture
    chosen = rng.choice(len(mixture.means), RECALLED_ROWS, p=np.exp(mixture.log_weights))
    deviation = np.exp(mixture.log_variances[chosen] / 2) * rng.uniform(0.5, _RECALLED_REACH, (RECALLED_ROWS, 1))
    features = rng.normal(mixture.means[chosen], deviation)
    weights = np.full(RECALLED_ROWS, RECALLED_WORTH / RECALLED_ROWS)
    return Rows(features, scorer.f(features) > 0.5, weights)


def refit_scorer(rng: np.random.Generator, scorer: Scorer, found: Sequence[Rows], method: str) -> Scorer:
    if not found:
        return scorer
    features, is_positive, weights = map(np.concatenate, zip(*found, recalled_rows(rng, scorer), strict=True))
    share = np.average(is_positive, weights=weights)
    if is_positive.all() or not is_positive.any():
        return scorer
    weights[is_positive] *= max(_LEAST_POSITIVE_SHARE / (1 - _LEAST_POSITIVE_SHARE) * (1 - share) / share, 1)
    mixture = fit_mixture(
        features,
        is_positive,
        method=method,
        weights=weights,
        start=scorer.mixture,
        is_rising=scorer.is_rising,
        pull=PULL,
    )
    return replace(scorer, mixture=mixture)


def refit_scorers(
    work: Work, adapter: Adapter, models: Sequence[Model], pictures: Sequence[Picture], method: str
) -> list[Model]:
    pipelines = [Pipeline(model) for model in models]

    def find_rows(rng: np.random.Generator, picture: Picture) -> list[tuple[Rows | None, Rows | None]]:
        return [
            (_labelled_rows(rng, model.triple, sample, False), _labelled_rows(rng, model.short, sample, True))
            for model, sample in zip(models, adapter.samples(rng, picture, pipelines), strict=True)
        ]

    found = list(work.each("Labelling components", find_rows, adapter.views(pictures)))

    def refit(rng: np.random.Generator, index: int) -> Model:
        model = models[index]
        triples, loners = (list(filter(None, rows)) for rows in zip(*(view[index] for view in found), strict=True))
        triple = refit_scorer(rng, model.triple, triples, method)
        return replace(model, triple=triple, short=model.short and refit_scorer(rng, model.short, loners, method))

    return list(work.each("Fitting the mixtures", refit, range(len(models))))
