import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triglyph.learning.optimizers import armijo_goldstein_step, lbfgs, steepest_descent


def bowl(curvatures):
    return lambda point: (0.5 * curvatures @ (point - 1) ** 2, curvatures * (point - 1))


@given(st.floats(-6, 6), st.floats(0.01, 0.45))
def test_the_step_meets_both_conditions_at_any_scale(log_curvature, rho):
    objective, point = bowl(10**log_curvature * np.array([1.0, 7.0])), np.array([4.0, -1.0])
    value, gradient = objective(point)
    step = armijo_goldstein_step(objective, point, value, gradient, rho=rho)
    share = (value - objective(point - step * gradient)[0]) / (step * gradient @ gradient)
    assert rho <= share <= 1 - rho


@pytest.mark.parametrize("optimizer", [steepest_descent, lbfgs])
def test_optimizers_stop_at_the_gradient_norm(optimizer):
    objective = bowl(np.array([0.3, 1.0, 5.0]))
    norms = [
        np.linalg.norm(objective(optimizer(objective, np.zeros(3), iterations=500, tolerance=tolerance).point)[1])
        for tolerance in (0.5, 1e-3)
    ]
    assert norms[1] <= 1e-3 < norms[0] <= 0.5
