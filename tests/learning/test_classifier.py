import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from tests.doc_pages import run_page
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


def test_it_gives_scikit_learns_warning_when_the_steps_run_out():
    with pytest.warns(ConvergenceWarning, match="2 steps"):
        MMSClassifier(max_steps=2).fit(*make_circles(100, noise=0.1, random_state=0))


@pytest.mark.filterwarnings("error:.*did not converge")
def test_the_page(tmp_path):
    accuracy, counts = run_page("docs/classifier.md", tmp_path)
    assert float(accuracy) > 0.9
    assert int(counts.split()[0]) == pytest.approx(59, abs=3)
