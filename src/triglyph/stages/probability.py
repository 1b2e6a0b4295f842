"""The pseudo-probability f = 1 - exp(-β p) of a Gaussian mixture p with diagonal variances (equations 3 and 5)."""

from dataclasses import dataclass

import numpy as np

_LARGEST_LOG_RATE = 50.0  # f is 1 long before this; it keeps exp finite


@dataclass(frozen=True, eq=False)
class Mixture:
    """Parameters in the paper's unconstrained form, in the units of the raw features."""

    weight_logits: np.ndarray  # (K,)
    means: np.ndarray  # (K, features)
    log_variances: np.ndarray  # (K, features)
    log_beta: float


def log_terms(mixture: Mixture, features: np.ndarray) -> np.ndarray:
    """log(w_k N_k(x)) as (samples, K), for (samples, features)."""
    log_weights = mixture.weight_logits - np.logaddexp.reduce(mixture.weight_logits)
    precisions = np.exp(-mixture.log_variances)
    offsets = log_weights - 0.5 * (mixture.log_variances + np.log(2 * np.pi)).sum(axis=1)
    distances = [np.square(features - mean) @ row for mean, row in zip(mixture.means, precisions, strict=True)]
    return offsets - 0.5 * np.stack(distances, axis=1)


def pseudo_probability(mixture: Mixture, features: np.ndarray) -> np.ndarray:
    """f for each row of (samples, features)."""
    rates = np.exp(np.minimum(mixture.log_beta + log_terms(mixture, features), _LARGEST_LOG_RATE))
    return -np.expm1(-rates.sum(axis=1))
