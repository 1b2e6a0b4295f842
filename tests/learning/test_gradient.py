import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from triglyph.learning.gradient import f_with_gradient, pack, powers_of, unpack
from triglyph.learning.objectives import make_objective, mce_loss, mms_loss
from triglyph.stages.probability import Mixture, pseudo_probability

problems = given(seed=st.integers(0, 10_000), components=st.integers(1, 4), width=st.integers(1, 5))


def random_problem(seed, components, width):
    rng = np.random.default_rng(seed)
    means, log_variances = rng.normal(0, 0.6, (2, components, width))
    return rng, Mixture(rng.normal(size=components), means, log_variances, 1.5 * width), rng.normal(size=(30, width))


def central_differences(function, point, step=1e-6):
    return np.array([function(point + move) - function(point - move) for move in step * np.eye(len(point))]) / step / 2


@pytest.mark.parametrize("rising_share", [0, 0.6])
@settings(max_examples=25)
@problems
def test_f_and_its_gradient_match_the_detectors_f(rising_share, seed, components, width):
    rng, mixture, features = random_problem(seed, components, width)
    factors = rng.normal(size=len(features))
    is_rising = rng.random(width) < rising_share
    f, weighted_gradient = f_with_gradient(mixture, powers_of(features), is_rising)
    expected = central_differences(
        lambda point: factors @ pseudo_probability(unpack(point, components), features, is_rising), pack(mixture)
    )
    np.testing.assert_allclose(f, pseudo_probability(mixture, features, is_rising), atol=1e-12)
    np.testing.assert_allclose(weighted_gradient(factors), expected, atol=1e-7)


@pytest.mark.parametrize("loss", [mms_loss, mce_loss])
@settings(max_examples=15)
@problems
def test_objective_gradients_match_finite_differences(loss, seed, components, width):
    rng, anchor, features = random_problem(seed, components, width)
    objective = make_objective(loss, powers_of(features), rng.random(30) < 0.5, rng.random(30), anchor, pull=0.3)
    point = pack(anchor) + rng.normal(0, 0.1, len(pack(anchor)))
    np.testing.assert_allclose(objective(point)[1], central_differences(lambda p: objective(p)[0], point), atol=1e-6)


def test_mms_is_equation_4():
    _, mixture, features = random_problem(0, 3, 3)
    is_positive, f = np.arange(30) < 10, pseudo_probability(mixture, features)
    objective = make_objective(mms_loss, powers_of(features), is_positive, np.ones(30), mixture, pull=0)
    assert objective(pack(mixture))[0] == pytest.approx(np.sum((f[:10] - 1) ** 2) + np.sum(f[10:] ** 2))


def test_mce_is_near_the_count_of_errors():
    losses, _ = mce_loss(np.array([1, 0, 0.5, 0, 1]), np.array([True, False, True, True, False]))
    np.testing.assert_allclose(losses, [0, 0, 0.5, 1, 1], atol=0.02)


def test_a_step_that_overflows_is_costly_and_points_back():
    _, mixture, features = random_problem(0, 2, 2)
    objective = make_objective(mms_loss, powers_of(features), np.arange(30) < 10, np.ones(30), mixture, pull=1e-9)
    value, gradient = objective(pack(mixture) - 1000)
    assert objective(pack(mixture))[0] < value < np.inf
    assert (gradient < 0).all()
