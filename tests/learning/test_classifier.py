import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles
from sklearn.utils.estimator_checks import check_estimator

from triglyph.learning import MMSClassifier


def test_scikit_learns_checks_pass():
    results = check_estimator(MMSClassifier(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("method", ["mms", "mce", "em"])
def test_it_learns_a_curved_boundary(method):
    features, labels = make_circles(600, noise=0.08, factor=0.4, random_state=0)
    classifier = MMSClassifier(6, method=method).fit(features[:300], labels[:300])
    assert classifier.score(features[300:], labels[300:]) > 0.95


def test_a_stranger_resembles_no_class_and_still_gets_probabilities():
    features, labels = make_blobs(300, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    classifier = MMSClassifier().fit(features, np.array(["a", "b", "c"])[labels])
    assert classifier.predict([[0, 0], [9, 0], [0, 9]]).tolist() == ["a", "b", "c"]
    assert classifier.pseudo_probabilities([[500, 500]]).max() < 1e-6
    assert classifier.predict_proba([[500, 500]]).sum() == pytest.approx(1)


def test_fitting_loads_without_scikit_learn_or_scipy():
    code = "import sys, triglyph.learning.fitting; print({'sklearn', 'scipy.optimize'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
