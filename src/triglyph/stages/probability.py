"""The pseudo-probability f = 1 - exp(-β p) of a Gaussian mixture p with diagonal variances (equations 3 and 5)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

LARGEST_LOG_RATE = 50.0  # f is 1 long before this; it keeps exp finite


@dataclass(frozen=True, eq=False)
class Mixture:
    """Parameters in the paper's unconstrained form, in the units of the raw features."""

    weight_logits: np.ndarray  # (K,)
    means: np.ndarray  # (K, features)
    log_variances: np.ndarray  # (K, features)
    log_beta: float

    @property
    def log_weights(self) -> np.ndarray:
        return self.weight_logits - np.logaddexp.reduce(self.weight_logits)

    @cached_property
    def log_peaks(self) -> np.ndarray:
        """(K,) log(w_k N_k) at each mean."""
        return self.log_weights - 0.5 * (self.log_variances + np.log(2 * np.pi)).sum(axis=1)


def log_terms(mixture: Mixture, features: np.ndarray, is_rising: np.ndarray | None = None) -> np.ndarray:
    """log(w_k N_k(x)) as (samples, K), for (samples, features).

    Along a feature that `is_rising`, each Gaussian stays at its peak beyond its mean, so that more never scores less.
    """
    farthest = np.inf if is_rising is None else np.where(is_rising, 0, np.inf)
    rows = zip(mixture.means, np.exp(-mixture.log_variances), strict=True)
    distances = np.array([np.square(np.minimum(features - mean, farthest)) @ row for mean, row in rows])
    return mixture.log_peaks - 0.5 * distances.T


def log_rate(mixture: Mixture, features: np.ndarray, is_rising: np.ndarray | None = None) -> np.ndarray:
    """log(βp) for each row. It ranks samples as f does, and still tells them apart where f rounds to 0 or 1."""
    return mixture.log_beta + np.logaddexp.reduce(log_terms(mixture, features, is_rising), axis=1)


def f_of_log_rate(log_rates: np.ndarray) -> np.ndarray:
    return -np.expm1(-np.exp(np.minimum(log_rates, LARGEST_LOG_RATE)))


def pseudo_probability(mixture: Mixture, features: np.ndarray, is_rising: np.ndarray | None = None) -> np.ndarray:
    """f for each row of (samples, features)."""
    return f_of_log_rate(log_rate(mixture, features, is_rising))
