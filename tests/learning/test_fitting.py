import warnings

import numpy as np
import pytest

from triglyph.learning import em
from triglyph.learning.fitting import fit_mixture
from triglyph.stages.probability import pseudo_probability

# Many of these fits are cut short, for speed.
pytestmark = pytest.mark.filterwarnings("ignore:.*did not converge")


def overlapping(count=1500, seed=0):
    """Positives in a blob, with negatives pressing on one side of it."""
    rng = np.random.default_rng(seed)
    is_positive = rng.random(count) < 0.4
    return rng.normal(size=(count, 3)) + np.outer(~is_positive, [2, 1.5, 0]), is_positive


def squared_error(mixture, features, is_positive):
    return np.mean((pseudo_probability(mixture, features) - is_positive) ** 2)


def test_em_recovers_a_known_mixture_and_keeps_a_given_beta():
    rng = np.random.default_rng(0)
    features = np.vstack([rng.normal([0, 50], [1, 10], (3000, 2)), rng.normal([8, 90], [2, 5], (1000, 2))])
    mixture = fit_mixture(features, np.ones(4000), method="em", components=2, beta=1.02)
    order = np.argsort(mixture.means[:, 0])
    np.testing.assert_allclose(np.exp(mixture.log_weights[order]), [0.75, 0.25], atol=0.01)
    np.testing.assert_allclose(mixture.means[order], [[0, 50], [8, 90]], atol=0.5)
    np.testing.assert_allclose(np.exp(mixture.log_variances[order] / 2), [[1, 10], [2, 5]], rtol=0.12)
    assert np.exp(mixture.log_beta) == pytest.approx(1.02)


@pytest.mark.parametrize("optimizer", ["lbfgs", "steepest"])
@pytest.mark.parametrize("method", ["mms", "mce"])
def test_discriminative_training_beats_em_on_new_samples(method, optimizer):
    trained = fit_mixture(*overlapping(), method=method, optimizer=optimizer, iterations=80)
    held_out = overlapping(seed=1)
    assert squared_error(trained, *held_out) < 0.75 * squared_error(fit_mixture(*overlapping(), method="em"), *held_out)


def test_units_do_not_matter():
    features, is_positive = overlapping()
    moved = features * [1e-6, 1, 1e5] + [0, 1e6, -3]
    expected = pseudo_probability(fit_mixture(features, is_positive, iterations=15), features)
    np.testing.assert_allclose(
        pseudo_probability(fit_mixture(moved, is_positive, iterations=15), moved), expected, atol=1e-4
    )


def test_constant_discrete_and_long_tailed_features_do_no_harm():
    def awkward(seed, constant):
        features, is_positive = overlapping(seed=seed)
        rng, count = np.random.default_rng(seed + 9), len(features)
        extras = [np.full(count, constant), rng.random(count) < 0.002, rng.integers(0, 3, count)]
        return np.column_stack(
            [features, *extras, np.exp(rng.normal(size=count) * (4 - 3.8 * is_positive))]
        ), is_positive

    plain = squared_error(fit_mixture(*overlapping()), *overlapping(seed=1))
    assert squared_error(fit_mixture(*awkward(0, 0.1)), *awkward(1, 0.7)) < plain


def test_weight_on_positives_buys_recall_and_no_weight_removes_a_sample():
    features, is_positive = overlapping()
    plain = fit_mixture(features, is_positive)
    keen = fit_mixture(features, is_positive, weights=np.where(is_positive, 10, 1))
    assert np.mean(pseudo_probability(keen, features[is_positive]) > 0.5) > 0.95
    assert np.mean(pseudo_probability(plain, features[is_positive]) > 0.5) < 0.9
    padded = np.vstack([features, features + 5]), np.tile(is_positive, 2)
    np.testing.assert_allclose(fit_mixture(*padded, weights=np.repeat([1, 0], len(features))).means, plain.means)


def test_a_strong_pull_keeps_the_start():
    start = fit_mixture(*overlapping(), components=2)
    held = fit_mixture(*overlapping(40, seed=2), start=start, pull=1e3)
    np.testing.assert_allclose(held.means, start.means, atol=1e-2)


def test_one_positive_is_enough():
    features = np.array([[0.0, 1], [3, 1], [4, 5]])
    accepted = pseudo_probability(fit_mixture(features, [True, False, False]), features) > 0.5
    assert accepted.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"is_positive": [0, 0]}, "no positive"),
        ({"is_positive": [1, 1]}, "no negative"),
        ({"is_positive": [1]}, "one label"),
        ({"features": [[0, 1], [1, np.nan]]}, r"features \[1\] hold NaN"),
        ({"weights": [1, -1]}, "not negative"),
        ({"method": "svm"}, "choose a method"),
        ({"components": 0}, "above 0"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        fit_mixture(**{"features": [[0, 1], [1, 0]], "is_positive": [1, 0]} | change)


@pytest.mark.parametrize("optimizer", ["lbfgs", "steepest"])
def test_it_warns_when_the_steps_run_out(optimizer):
    with pytest.warns(RuntimeWarning, match="MMS did not converge in 2 steps"):
        fit_mixture(*overlapping(300), optimizer=optimizer, iterations=2)


def test_it_warns_when_em_runs_out_of_steps(monkeypatch):
    monkeypatch.setattr(em, "_ITERATIONS", 1)
    with pytest.warns(RuntimeWarning, match="EM did not converge"):
        fit_mixture(*overlapping(300), method="em")


@pytest.mark.parametrize(
    "options",
    [{"pull": 1e-3}, {"method": "em"}, {"optimizer": "steepest", "tolerance": 0.05}, {"pull": 0, "iterations": 2}],
)
def test_it_is_quiet_when_it_converges_or_has_no_pull(options):
    with warnings.catch_warnings(record=True, action="always") as given:
        fit_mixture(*overlapping(300), **options)
    assert not given
