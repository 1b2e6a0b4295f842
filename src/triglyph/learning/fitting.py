"""Fit a pseudo-probability to labelled samples: EM on the positives, then β, then MMS or MCE on everything."""

import warnings
from dataclasses import replace

import numpy as np

from triglyph.learning.em import fit_em
from triglyph.learning.gradient import pack, powers_of, unpack
from triglyph.learning.objectives import Loss, make_objective, mce_loss, mms_loss
from triglyph.learning.optimizers import lbfgs, steepest_descent
from triglyph.stages.probability import Mixture, f_of_log_rate, log_rate

METHODS = ("em", "mce", "mms")
OPTIMIZERS = {"lbfgs": lbfgs, "steepest": steepest_descent}


def fit_mixture(
    features: np.ndarray,
    is_positive: np.ndarray,
    *,
    method: str = "mms",
    optimizer: str = "lbfgs",
    components: int = 3,
    weights: np.ndarray | None = None,
    start: Mixture | None = None,
    is_rising: np.ndarray | None = None,
    seed: int = 0,
    beta: float | None = None,
    pull: float = 1e-5,
    iterations: int = 300,
    tolerance: float = 1e-5,
    warning: type[Warning] = RuntimeWarning,
) -> Mixture:
    """A mixture, in the units of the (samples, features) table, whose f is high on the positives.

    Pass ratios and sizes as logs: a Gaussian fits a long tail badly. Only the proportions of `weights` matter.
    `start` takes the place of EM's answer (method "em" continues from it) and sets the number of components.
    `is_rising` flags the features of which more must never lower f; give the same flags to `pseudo_probability`.
    `beta` fixes EM's β, which MMS and MCE start from; by default it is fitted.
    `pull` is the L2 pull of the standardised parameters to their start, against the mean loss. Without one, β runs
    away and a single component takes all the weight; about 1e-3 keeps a small set from undoing `start`.
    A fit that runs out of steps before it converges gives a `warning`, unless `pull` is 0: the loss may then have no
    minimum, and the number of steps is part of the method.
    """
    if method not in METHODS or optimizer not in OPTIMIZERS:
        raise ValueError(f"choose a method of {METHODS} and an optimizer of {tuple(OPTIMIZERS)}")
    if components < 1 or iterations < 1 or pull < 0 or (beta is not None and beta <= 0):
        raise ValueError("components, iterations and beta must be above 0, and pull must not be negative")
    features, is_positive, weights = _checked_samples(features, is_positive, weights)
    if start is not None and start.means.shape[1] != features.shape[1]:
        raise ValueError(f"the starting mixture has {start.means.shape[1]} features, the samples {features.shape[1]}")
    if is_positive.all() and (method != "em" or beta is None):
        raise ValueError('there are no negative samples; only method "em" with a given beta can do without')

    centre, scale = _standard_units(features, is_positive, weights)
    standard = (features - centre) / scale
    mixture = None if start is None else _change_units(start, -centre / scale, 1 / scale)
    if mixture is None or method == "em":
        likeliest = fit_em(standard[is_positive], weights[is_positive], components=components, seed=seed, start=mixture)
        mixture = likeliest.mixture
        if method == "em" and not likeliest.converged:  # for the other methods it is only a start
            warnings.warn("EM did not converge; try fewer components", warning, stacklevel=2)
    loss = mce_loss if method == "mce" else mms_loss
    if beta is None:
        mixture = fit_beta(mixture, standard, is_positive, weights, loss, is_rising)
    else:
        mixture = replace(mixture, log_beta=float(np.log(beta) - np.log(scale).sum()))
    if method != "em":
        objective = make_objective(loss, powers_of(standard), is_positive, weights, mixture, pull, is_rising)
        best = OPTIMIZERS[optimizer](objective, pack(mixture), iterations=iterations, tolerance=tolerance)
        if pull and not best.converged:
            advice = "allow more, or strengthen the L2 pull"
            warnings.warn(f"{method.upper()} did not converge in {iterations} steps; {advice}", warning, stacklevel=2)
        mixture = unpack(best.point, len(mixture.means))
    return _change_units(mixture, centre, scale)


def fit_beta(
    mixture: Mixture,
    features: np.ndarray,
    is_positive: np.ndarray,
    weights: np.ndarray,
    loss: Loss,
    is_rising: np.ndarray | None = None,
) -> Mixture:
    """The mixture with its best β. Away from it f is 0 or 1 everywhere and has no gradient, so this is a search."""
    log_densities = log_rate(replace(mixture, log_beta=0.0), features, is_rising)

    def cost(log_beta: float) -> float:
        return float(weights @ loss(f_of_log_rate(log_densities + log_beta), is_positive)[0])

    # Never so low that nothing is accepted: where negatives abound that can be cheapest, and training would stall.
    candidates = np.log(np.log(2)) - np.quantile(log_densities[is_positive], np.linspace(0.001, 0.9, 19))
    nearby = min(candidates, key=cost) + np.linspace(-0.5, 3, 15)
    return replace(mixture, log_beta=float(min(nearby, key=cost)))


def _checked_samples(
    features: np.ndarray, is_positive: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The samples that have any weight, with weights that sum to 1."""
    features, is_positive = np.asarray(features, float), np.asarray(is_positive, bool)
    weights = np.ones(is_positive.shape) if weights is None else np.asarray(weights, float)
    if features.ndim != 2 or not is_positive.shape == weights.shape == features.shape[:1]:
        raise ValueError("features must be (samples, features), with one label and one weight for each sample")
    if not np.isfinite(features).all():
        raise ValueError(f"features {np.flatnonzero(~np.isfinite(features).all(axis=0)).tolist()} hold NaN or infinity")
    if not np.isfinite(weights).all() or (weights < 0).any():
        raise ValueError("weights must be finite and not negative")
    counts = weights > 0
    if not is_positive[counts].any():
        raise ValueError("there are no positive samples to fit the mixture to")
    return features[counts], is_positive[counts], weights[counts] / weights.sum()


def _standard_units(
    features: np.ndarray, is_positive: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's centre and scale. They are the positives', because negatives may have very long tails."""
    positives, shares = features[is_positive], weights[is_positive]
    centre = np.average(positives, axis=0, weights=shares)
    deviation = np.sqrt(np.average(np.square(positives - centre), axis=0, weights=shares))
    # Where the positives hardly vary, the usual distance of the samples that differ from them sets the scale.
    size = np.abs(centre)
    offsets = np.abs(features - centre).T
    differing = [column[column > rounding] for column, rounding in zip(offsets, 1e-12 * size, strict=True)]
    # A feature that never varies says nothing; a vast scale keeps it from vetoing samples later.
    floors = [0.2 * np.median(d) if len(d) else 1e6 * (1 + s) for d, s in zip(differing, size, strict=True)]
    return centre, np.maximum(deviation, floors)


def _change_units(mixture: Mixture, shift: np.ndarray, scale: np.ndarray) -> Mixture:
    """The mixture whose f at x * scale + shift is this one's f at x."""
    log_scale = np.log(scale)
    return Mixture(
        mixture.log_weights,
        mixture.means * scale + shift,
        mixture.log_variances + 2 * log_scale,
        float(mixture.log_beta + log_scale.sum()),
    )
