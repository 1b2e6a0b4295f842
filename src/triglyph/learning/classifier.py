"""Maximum-minimum similarity learning as a scikit-learn classifier."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state, compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from triglyph.learning.fitting import fit_mixture
from triglyph.stages.probability import f_of_log_rate, log_rate

_LINEAR_BELOW = -40.0  # under this log rate f equals βp, and may be too small for a float


class MMSClassifier(ClassifierMixin, BaseEstimator):
    """One Gaussian mixture for each class, trained so that its pseudo-probability is 1 on the class and 0 elsewhere.

    Features need no scaling. After `fit`, `mixtures_` holds a `Mixture` for each of `classes_`.

    Parameters
    ----------
    n_components : Gaussians for each class.
    method : "mms", "mce", or "em" (maximum likelihood, with only β fitted to the other classes).
    optimizer : "lbfgs", or "steepest" for steepest descent with the Armijo-Goldstein step.
    alpha : the L2 pull to EM's answer. It is set against the summed loss, so it fades as samples grow.
    class_weight : None, "balanced", or a dict from class to weight.
    max_steps, tol : the optimiser stops after this many steps, or at this norm of the mean loss's gradient.
        If the steps run out first, `fit` gives scikit-learn's `ConvergenceWarning`.
    random_state : seeds EM's start.
    """

    def __init__(
        self,
        n_components: int = 3,
        *,
        method: str = "mms",
        optimizer: str = "lbfgs",
        alpha: float = 0.1,
        class_weight: dict | str | None = None,
        max_steps: int = 300,
        tol: float = 1e-5,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.optimizer = optimizer
        self.alpha = alpha
        self.class_weight = class_weight
        self.max_steps = max_steps
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes = np.unique(labels)
        if len(classes) < 2:
            raise ValueError("the samples are all of one class; two or more are needed")
        weights = compute_sample_weight(self.class_weight, labels)
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        self.mixtures_ = [
            fit_mixture(
                features,
                labels == label,
                method=self.method,
                optimizer=self.optimizer,
                components=self.n_components,
                weights=weights,
                seed=seed,
                pull=self.alpha / len(features),
                iterations=self.max_steps,
                tolerance=self.tol,
                warning=ConvergenceWarning,
            )
            for label in classes
        ]
        self.classes_ = classes
        return self

    def pseudo_probabilities(self, X: ArrayLike) -> np.ndarray:
        """Each class's own f as (samples, classes). A row need not sum to 1: it is all low far from every class."""
        return f_of_log_rate(self._log_rates(X))

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The pseudo-probabilities, scaled to sum to 1."""
        log_rates = self._log_rates(X)
        bounded = np.maximum(log_rates, _LINEAR_BELOW)
        return softmax(np.log(f_of_log_rate(bounded)) + (log_rates - bounded), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        best = self._log_rates(X).argmax(axis=1)
        return self.classes_[best]

    def _log_rates(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "mixtures_")
        features = validate_data(self, X, dtype=np.float64, reset=False)
        return np.column_stack([log_rate(mixture, features) for mixture in self.mixtures_])
