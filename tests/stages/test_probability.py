import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from triglyph.stages.probability import Mixture, log_rate, pseudo_probability
from triglyph.stages.scoring import Scorer

MEANS, VARIANCES = np.array([[0.0, 1], [2, -1]]), np.array([[1, 0.5], [2, 3]])


def test_f_is_equation_5():
    features = np.random.default_rng(0).normal(size=(20, 2))
    first, second = (multivariate_normal(m, v).pdf(features) for m, v in zip(MEANS, VARIANCES, strict=True))
    mixture = Mixture(np.log([1, 3]), MEANS, np.log(VARIANCES), np.log(7))
    np.testing.assert_allclose(pseudo_probability(mixture, features), 1 - np.exp(-7 * (first + 3 * second) / 4))


def test_extremes_saturate_and_stay_ranked():
    mixture, features = Mixture(np.zeros(2), MEANS, np.log(VARIANCES), 900.0), np.array([[0, 0], [1e3, 0], [1e4, 0]])
    assert pseudo_probability(mixture, features).tolist() == [1, 0, 0]
    assert (np.diff(log_rate(mixture, features)) < 0).all()
    assert pseudo_probability(mixture, np.empty((0, 2))).shape == (0,)


@given(st.integers(0, 1000), st.floats(0, 50))
def test_more_of_a_rising_feature_never_lowers_the_score(seed, more):
    rng = np.random.default_rng(seed)
    mixture = Mixture(rng.normal(size=3), rng.normal(size=(3, 2)), rng.normal(size=(3, 2)), 1.0)
    scorer, table = Scorer(("evidence", "shape"), mixture, rising=("evidence",)), rng.normal(0, 2, (20, 2))
    assert (scorer.f(table + (more, 0)) >= scorer.f(table) - 1e-12).all()
    below = table - (20, 0)  # of every mean, where nothing is changed
    assert np.array_equal(scorer.f(below), pseudo_probability(mixture, below))
