"""The best constant guess."""

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

from lecturekit.diagnostics.fitting import Fit, Fitted, run
from lecturekit.diagnostics.problem import Problem

_MOST_CLASSES_TRIED = 5


def _constants(problem: Problem) -> list[object]:
    label = problem.metric.label
    if not problem.classifier:
        if label in ("neg_mean_squared_error", "neg_root_mean_squared_error", "r2"):
            return [DummyRegressor()]
        quantiles = [0.5] if label == "neg_mean_absolute_error" else [0.1, 0.25, 0.5, 0.75, 0.9]
        return [DummyRegressor(), *(DummyRegressor(strategy="quantile", quantile=q) for q in quantiles)]
    classes = np.unique(problem.y) if problem.y.ndim == 1 else np.empty(0)
    if (
        label == "accuracy"
        or problem.metric.reads not in (("predict",), ())
        or len(classes) > _MOST_CLASSES_TRIED
    ):
        return [DummyClassifier()]
    return [DummyClassifier(), *(DummyClassifier(strategy="constant", constant=[each]) for each in classes)]


def best_constant(problem: Problem) -> list[Fitted] | None:
    """Its results on the problem's folds. None if the scorer can score no constant."""
    X = np.empty((len(problem.y), 0)) if problem.metric.reads else problem.X

    def results(guess: object, count: int | None) -> list[Fitted]:
        fits = (
            Fit(guess, X, split.train, split.validation, keep=("predict",))
            for split in problem.splits[:count]
        )
        return [run(fit, problem.y, None, problem.scoring_params, problem.metric) for fit in fits]

    guesses = _constants(problem)
    if guesses[1:]:
        count = min(len(problem.enough(problem.splits)), 5)
        scores = [np.mean([fold.score for fold in results(guess, count)]) for guess in guesses]
        guesses = [guesses[int(np.argmax(np.nan_to_num(scores, nan=-np.inf)))]]
    folds = results(guesses[0], None)
    return None if any(fold.failure for fold in folds) else folds
