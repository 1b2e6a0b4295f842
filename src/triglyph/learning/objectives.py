"""What MMS and MCE minimise. They differ only in the loss that they put on one sample's f."""

from collections.abc import Callable

import numpy as np

from triglyph.learning.gradient import f_with_gradient, pack, unpack
from triglyph.stages.probability import Mixture

Loss = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]  # f, is_positive -> loss, ∂loss/∂f
Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]  # parameters -> value, gradient

MCE_STEEPNESS = 4.0


def mms_loss(f: np.ndarray, is_positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Equation 4: (f - 1)² for a positive, f² for a negative."""
    miss = f - is_positive
    return np.square(miss), 2 * miss


def mce_loss(f: np.ndarray, is_positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A smoothed count of errors: the sigmoid of the wrong class's score less the right one's, of f and 1 - f."""
    slope = np.where(is_positive, -MCE_STEEPNESS, MCE_STEEPNESS)
    loss = 1 / (1 + np.exp(-slope * (2 * f - 1)))
    return loss, 2 * slope * loss * (1 - loss)


def make_objective(
    loss: Loss,
    powers: np.ndarray,
    is_positive: np.ndarray,
    weights: np.ndarray,
    anchor: Mixture,
    pull: float,
    is_rising: np.ndarray | None = None,
) -> Objective:
    """The weighted sum of losses, plus `pull` times half the squared distance of the parameters from `anchor`."""
    origin = pack(anchor)

    def objective(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        # A line search may try a step so long that a variance overflows; it is then told to come back.
        with np.errstate(over="ignore", invalid="ignore"):
            f, weighted_gradient = f_with_gradient(unpack(parameters, len(anchor.means)), powers, is_rising)
            losses, slopes = loss(f, is_positive)
            drift = parameters - origin
            value = weights @ losses + 0.5 * pull * drift @ drift
            gradient = weighted_gradient(weights * slopes) + pull * drift
        if not np.isfinite(value + gradient.sum()):
            return float(weights.sum() + 0.5 * pull * drift @ drift), pull * drift
        return float(value), gradient

    return objective
