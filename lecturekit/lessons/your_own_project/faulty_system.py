"""A classifier of simulated parts, with faults planted in its data and its settings, and the fixes for them."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import LinearSVC

from lecturekit import models
from lecturekit.datasets.factory import Parts, simulated_parts

FIX_FOR = {
    "variance": "more data",
    "bias": "squared features",
    "optimizer": "better optimizer",
    "objective": "smaller lambda",
    "site": "rewire sensors",
}
FAULTS, FIXES = tuple(FIX_FOR), tuple(FIX_FOR.values())
TARGET = 0.08
VALIDATION, TEST = slice(1000), slice(1000, 3000)
_ROWS, _MORE_ROWS = 300, 2000


def _gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    residual = expit(theta[0] + X @ theta[1:]) - y
    return np.r_[residual.sum(), X.T @ residual + 2 * lam * theta[1:]]


class Classifier(ClassifierMixin, BaseEstimator):
    """Logistic regression by so many `steps` of gradient descent, or to convergence if that is None."""

    def __init__(self, lam: float, steps: int | None) -> None:
        self.lam, self.steps = lam, steps

    def fit(self, X: np.ndarray, y: np.ndarray) -> "Classifier":
        self.classes_ = np.array([0, 1])
        if self.steps is None:
            self.theta_ = models.logistic(X, y, self.lam)
            return self
        self.theta_ = np.zeros(X.shape[1] + 1)
        alpha = 1 / ((len(y) + np.sum(X**2)) / 4 + 2 * self.lam)  # Small enough that J falls at every step.
        for _ in range(self.steps):
            self.theta_ -= alpha * _gradient(self.theta_, X, y, self.lam)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (models.scores(self.theta_, X) > 0).astype(int)


def parts_with(faults: Collection[str], seed: int) -> Parts:
    return simulated_parts(
        TEST.stop + _MORE_ROWS,
        seed,
        curved="bias" in faults,
        useless=120 * ("variance" in faults),
        miswired="site" in faults,
    )


class System:
    """One version of the classifier: these faults, after these fixes. A fix acts whether or not it is needed."""

    def __init__(self, parts: Parts, faults: Collection[str], fixes: Collection[str] = ()) -> None:
        self.parts, self.fixes, self.y = parts, fixes, parts.y
        self.training = slice(TEST.stop, TEST.stop + (_MORE_ROWS if "more data" in fixes else _ROWS))
        lam = 3000 if "objective" in faults else 0.3
        self.model = Classifier(
            lam=0.1 if "smaller lambda" in fixes else lam,
            steps=2 if "optimizer" in faults and "better optimizer" not in fixes else None,
        )
        self.theta = self.model.fit(*self.rows(self.training)).theta_

    def rows(self, which: slice | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        X = (self.parts.X_rewired if "rewire sensors" in self.fixes else self.parts.X)[which]
        return np.hstack([X, X**2]) if "squared features" in self.fixes else X, self.y[which]

    @cached_property
    def rival(self) -> np.ndarray:
        """The θ of a linear SVM with the same features and training rows."""
        svm = LinearSVC(dual=False).fit(*self.rows(self.training))
        return np.r_[svm.intercept_, svm.coef_[0]]

    def mistakes(self, theta: np.ndarray, which: slice = VALIDATION) -> np.ndarray:
        X, y = self.rows(which)
        return (models.scores(theta, X) > 0) != y

    def objective(self, theta: np.ndarray) -> float:
        X, y = self.rows(self.training)
        losses = np.logaddexp(0, (1 - 2 * y) * models.scores(theta, X))
        return float(losses.sum() + self.model.lam * np.sum(theta[1:] ** 2))

    def gradient(self, theta: np.ndarray) -> np.ndarray:
        return _gradient(theta, *self.rows(self.training), self.model.lam)
