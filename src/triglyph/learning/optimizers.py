"""Two ways down an objective: the paper's steepest descent, and L-BFGS."""

from typing import NamedTuple

import numpy as np

from triglyph.errors import import_extra
from triglyph.learning.objectives import Objective

_MOST_TRIALS = 60  # halving a step this often exhausts a float's digits
_OUT_OF_STEPS = 1  # SciPy's status


class Descent(NamedTuple):
    point: np.ndarray
    converged: bool  # false if the steps ran out first


def armijo_goldstein_step(
    objective: Objective, point: np.ndarray, value: float, gradient: np.ndarray, *, rho: float = 0.1, growth: float = 2
) -> float:
    """Section 2.2: a step down the gradient that gains between ρ and 1 - ρ of what the slope promises.

    If there is none, the longest step seen to gain enough, which may be 0. `growth` is the paper's l.
    """
    too_short, too_long, step = 0.0, np.inf, 1.0
    for _ in range(_MOST_TRIALS):
        gain, promised = value - objective(point - step * gradient)[0], step * (gradient @ gradient)
        if gain < rho * promised:
            too_long = step
        elif gain > (1 - rho) * promised:
            too_short = step
        else:
            return step
        step = (too_short + too_long) / 2 if np.isfinite(too_long) else growth * step
    return too_short


def steepest_descent(objective: Objective, start: np.ndarray, *, iterations: int, tolerance: float) -> Descent:
    """Equation 6, repeated until the gradient's norm is at most `tolerance` or no step gains anything."""
    point = start
    for _ in range(iterations):
        value, gradient = objective(point)
        step = armijo_goldstein_step(objective, point, value, gradient) if np.linalg.norm(gradient) > tolerance else 0
        if step == 0:
            return Descent(point, True)
        point = point - step * gradient
    return Descent(point, bool(np.linalg.norm(objective(point)[1]) <= tolerance))


def lbfgs(objective: Objective, start: np.ndarray, *, iterations: int, tolerance: float) -> Descent:
    """SciPy's L-BFGS. It tests the gradient's largest entry, so the bound is scaled to mean the same norm."""
    options = {"maxiter": iterations, "gtol": tolerance / np.sqrt(len(start)), "maxcor": 20}
    minimize = import_extra("scipy.optimize", "train").minimize
    result = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    return Descent(result.x, result.status != _OUT_OF_STEPS)
