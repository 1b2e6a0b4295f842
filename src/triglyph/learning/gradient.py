"""f and its analytic gradient, which every discriminative trainer shares (the paper's section 2.1, corrected)."""

from collections.abc import Callable

import numpy as np

from triglyph.stages.probability import LARGEST_LOG_RATE, Mixture


def pack(mixture: Mixture) -> np.ndarray:
    """The parameters as one vector; log β comes last."""
    return np.concatenate(
        [mixture.weight_logits, mixture.means.ravel(), mixture.log_variances.ravel(), [mixture.log_beta]]
    )


def unpack(vector: np.ndarray, components: int) -> Mixture:
    means, log_variances = vector[components:-1].reshape(2, components, -1)
    return Mixture(vector[:components], means, log_variances, float(vector[-1]))


def powers_of(features: np.ndarray) -> np.ndarray:
    """The rows 1, x and x² as (1 + 2 features, samples). A log density is linear in them.

    That makes each pass over the samples one matrix product, but loses digits unless the features are standardised.
    """
    return np.ascontiguousarray(np.vstack([np.ones(len(features)), features.T, np.square(features.T)]))


def log_terms_of_powers(mixture: Mixture, powers: np.ndarray) -> np.ndarray:
    """log(w_k N_k(x)) as (K, samples). The components may share the powers, or each have their own."""
    precisions = np.exp(-mixture.log_variances)
    at_origin = mixture.log_peaks - 0.5 * (precisions * mixture.means**2).sum(axis=1)
    factors = np.column_stack([at_origin, precisions * mixture.means, -0.5 * precisions])
    return factors @ powers if powers.ndim == 2 else (factors[:, None] @ powers)[:, 0]


def moments(shares: np.ndarray, powers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For (K, samples) shares, each component's sum of them (K, 1), and its sums of x and x² under them."""
    sums = shares @ powers.T if powers.ndim == 2 else (powers @ shares[..., None])[..., 0]
    first, second = np.split(sums[:, 1:], 2, axis=1)
    return sums[:, :1], first, second


def _capped(mixture: Mixture, powers: np.ndarray, is_rising: np.ndarray) -> np.ndarray:
    """(K, rows, samples): the powers as each component sees them, with no rising feature beyond its mean."""
    capped = np.repeat(powers[None], len(mixture.means), axis=0)
    for feature in np.flatnonzero(is_rising):
        values = np.minimum(powers[1 + feature], mixture.means[:, feature, None], out=capped[:, 1 + feature])
        np.square(values, out=capped[:, 1 + len(is_rising) + feature])
    return capped


def f_with_gradient(
    mixture: Mixture, powers: np.ndarray, is_rising: np.ndarray | None = None
) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """f for each sample, and a function from one factor c for each sample to the packed vector Σ c ∂f/∂ψ."""
    if is_rising is not None and is_rising.any():
        powers = _capped(mixture, powers, is_rising)
    # The lower bound keeps products clear of subnormal numbers, which are many times slower.
    rates = np.exp(np.clip(mixture.log_beta + log_terms_of_powers(mixture, powers), -200, LARGEST_LOG_RATE))
    rejection = np.exp(-np.minimum(rates.sum(axis=0), 200))  # E = exp(-βp)

    def weighted_gradient(factors: np.ndarray) -> np.ndarray:
        mass, first, second = moments(rates * (factors * rejection), powers)  # every derivative holds β E w_k N_k
        precisions = np.exp(-mixture.log_variances)
        squared_offsets = second - 2 * mixture.means * first + mixture.means**2 * mass
        gradient = Mixture(
            weight_logits=mass[:, 0] - np.exp(mixture.log_weights) * mass.sum(),
            means=precisions * (first - mixture.means * mass),
            log_variances=0.5 * (precisions * squared_offsets - mass),
            log_beta=mass.sum(),
        )
        return pack(gradient)

    return 1 - rejection, weighted_gradient
