"""Expectation maximisation: the most likely mixture for weighted, standardised samples. It leaves β alone."""

from typing import NamedTuple

import numpy as np

from triglyph.learning.gradient import log_terms_of_powers, moments, powers_of
from triglyph.stages.probability import Mixture

ADDED_VARIANCE = 0.01  # without it a component collapses onto one value of a discrete feature
_RESTARTS, _TRIAL_ITERATIONS, _ITERATIONS = 4, 10, 200
_TOLERANCE = 1e-4  # of the mean log likelihood


class Ascent(NamedTuple):
    mixture: Mixture
    likelihood: float  # the mean of its log, before the last step
    converged: bool


def improve_likelihood(mixture: Mixture, powers: np.ndarray, weights: np.ndarray, iterations: int) -> Ascent:
    """At most `iterations` steps of EM. `weights` sum to 1."""
    likelihood = -np.inf
    for _ in range(iterations):
        terms = log_terms_of_powers(mixture, powers)
        largest = terms.max(axis=0)
        shares = np.exp(np.maximum(terms - largest, -200))  # the bound also keeps every component's mass above 0
        totals = shares.sum(axis=0)
        previous, likelihood = likelihood, float(weights @ (largest + np.log(totals)))
        mass, first, second = moments(shares * (weights / totals), powers)
        means = first / mass
        variances = np.maximum(second / mass - means**2, 0) + ADDED_VARIANCE
        mixture = Mixture(np.log(mass[:, 0]), means, np.log(variances), mixture.log_beta)
        if abs(likelihood - previous) < _TOLERANCE:
            return Ascent(mixture, likelihood, True)
    return Ascent(mixture, likelihood, False)


def fit_em(
    features: np.ndarray, weights: np.ndarray, *, components: int, seed: int, start: Mixture | None = None
) -> Ascent:
    """Continue from `start`, or from the best of a few short runs that begin at random samples."""
    powers, weights = powers_of(features), weights / weights.sum()
    if start is None:
        rng = np.random.default_rng(seed)
        trials = []
        for _ in range(_RESTARTS):
            means = rng.choice(features, components, p=weights, replace=len(features) < components)
            guess = Mixture(np.zeros(components), means, np.zeros_like(means), 0.0)
            trials.append(improve_likelihood(guess, powers, weights, _TRIAL_ITERATIONS))
        start = max(trials, key=lambda trial: trial.likelihood).mixture
    return improve_likelihood(start, powers, weights, _ITERATIONS)
