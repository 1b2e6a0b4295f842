import numpy as np
import pytest

from triglyph.adaptation.scorers import Rows, refit_scorer
from triglyph.stages.probability import Mixture, pseudo_probability
from triglyph.stages.scoring import Scorer

START = Scorer(("a", "b"), Mixture(np.zeros(2), np.array([[0.0, 0], [1, 0]]), np.zeros((2, 2)), 4.0))


def cluster(centre, is_positive, count=300):
    return Rows(np.random.default_rng(0).normal(centre, 0.3, (count, 2)), np.full(count, is_positive), np.ones(count))


def accepts(scorer, *points):
    return (pseudo_probability(scorer.mixture, np.array(points, float)) > 0.5).tolist()


@pytest.mark.parametrize("method", ["mms", "mce", "em"])
def test_a_refit_takes_in_new_positives_and_drops_new_negatives(method):
    assert accepts(START, (0, 4), (0, -2)) == [False, True]
    refitted = refit_scorer(np.random.default_rng(0), START, [cluster((0, 4), True), cluster((0, -2), False)], method)
    assert accepts(refitted, (0, 4), (0, -2)) == [True, False]


@pytest.mark.parametrize("is_positive", [True, False])
def test_a_few_samples_of_one_class_do_not_undo_the_start(is_positive):
    refitted = refit_scorer(np.random.default_rng(0), START, [cluster((0, 2), is_positive, 10)], "mms")
    assert accepts(refitted, (0, -1), (2, 0), (0, -6), (7, 0)) == [True, True, False, False]
