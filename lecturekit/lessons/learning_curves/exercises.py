"""Exercises of lesson 12."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from lecturekit.checks.define import Function, exercise, question


def _nearest_mean(X: np.ndarray, y: np.ndarray) -> Function:
    """a learner whose h(X) gives each row the label whose training rows have the nearest mean"""
    labels = np.unique(y)
    means = np.array([X[y == label].mean(axis=0) for label in labels])
    return lambda X: labels[np.linalg.norm(X[:, None] - means, axis=2).argmin(axis=1)]


def _tables(rng: np.random.Generator) -> Iterator[tuple]:
    X, y = np.array([[0.0], [10], [8], [1], [3], [9.5], [7]]), np.array([0, 1, 0, 0, 1, 1, 0])
    folds = [(np.array([1, 0, 2, 4]), np.array([3, 5, 6])), (np.array([4, 2, 5, 3]), np.array([0, 1, 6]))]
    yield _nearest_mean, X, y, [2, 4], folds
    for m, n, classes, count, sizes in [
        (60, 2, 2, 3, [6, 15, 40]),
        (80, 5, 3, 4, [12, 50]),
        (50, 3, 2, 2, [5, 9, 14, 22]),
    ]:
        y = rng.integers(0, classes, m)
        parts = np.split(rng.permutation(m), count)
        folds = [(rng.permutation(np.setdiff1d(np.arange(m), part)), part) for part in parts]
        yield _nearest_mean, rng.normal(size=(m, n)) + 0.5 * y[:, None], y, sizes, folds


def _curve_from_folds(
    fit: Function, X: np.ndarray, y: np.ndarray, sizes: list[int], folds: list[Any], *, slip: str = ""
) -> tuple[np.ndarray, np.ndarray]:
    def errors(m: int, train: np.ndarray, validation: np.ndarray) -> list[float]:
        fitted = np.arange(m) if slip == "top of the table" else train[:m]
        h = fit(X[fitted], y[fitted])
        scored = (
            train if slip == "all training rows" else fitted,
            validation[:m] if slip == "short validation" else validation,
        )
        return [np.mean(h(X[rows]) != y[rows]) for rows in scored]

    train, validation = np.mean([[errors(m, *fold) for m in sizes] for fold in folds], axis=0).T
    return train, validation


def _populations(rng: np.random.Generator) -> Iterator[tuple]:
    for shape in [(3, 2), (5, 3), (2, 4), (8, 2)]:
        yield (rng.integers(1, 30, shape) * rng.integers(1, 6, (shape[0], 1)),)


def _lowest_error_rate(counts: np.ndarray) -> float:
    return np.sort(counts, axis=1)[:, :-1].sum() / counts.sum()


exercise(
    "12.curve_from_folds",
    _curve_from_folds,
    _tables,
    hints=[
        "Use two loops, over sizes and over folds. Each pass fits once and measures two error rates.",
        "With `rows = train[:m]`, the model is `h = fit(X[rows], y[rows])`. Which rows has it seen?",
        "Fill two arrays of shape (sizes, folds), and average each along its second axis.",
    ],
    mistakes={
        "The training error includes rows that the model was not fitted on.": (
            partial(_curve_from_folds, slip="all training rows")
        ),
        "The validation set shrinks with m. Only the training set should change size.": (
            partial(_curve_from_folds, slip="short validation")
        ),
        "This fits on the first m rows of the table, validation rows among them. Go through `train`.": (
            partial(_curve_from_folds, slip="top of the table")
        ),
        "These are accuracies. An error rate is the share of labels that are wrong.": (
            lambda *case: tuple(1 - side for side in _curve_from_folds(*case))
        ),
        "The two curves are swapped. Return the training errors first.": (
            lambda *case: _curve_from_folds(*case)[::-1]
        ),
        "Only the last fold counts here. Keep each fold's errors, and average them.": (
            lambda fit, X, y, sizes, folds: _curve_from_folds(fit, X, y, sizes, folds[-1:])
        ),
    },
)

exercise(
    "12.lowest_error_rate",
    _lowest_error_rate,
    _populations,
    hints=[
        "A classifier sees only x, so it must give everyone in a row the same label. Which is best?",
        "Count the examples that this best label gets right in each row. All the others are mistakes.",
    ],
    mistakes={
        "That is the best accuracy. Return the error rate.": lambda counts: 1 - _lowest_error_rate(counts),
        "This gives everyone the same label. A classifier can choose a label for each value of x.": (
            lambda counts: 1 - counts.sum(axis=0).max() / counts.sum()
        ),
        "Each value of x counts equally here, though some are much commoner than others.": (
            lambda counts: np.mean(1 - counts.max(axis=1) / counts.sum(axis=1))
        ),
        "This counts only the rarest label in each row. With three labels, who else is misclassified?": (
            lambda counts: counts.min(axis=1).sum() / counts.sum()
        ),
        "The axes are swapped: a row is a value of x, and a column is a label.": (
            lambda counts: _lowest_error_rate(counts.T)
        ),
    },
)

question(
    "12.worth_collecting",
    "At the right-hand end of its curve, which model could more data alone bring to the target?",
    {
        "A, which has the highest error.": (
            "More data would narrow A's gap. But the curves meet between where they are now: where is that?"
        ),
        "B, whose curves nearly agree.": (
            "Curves that agree have little variance left, and variance is all that more data removes."
        ),
        "C, whose curves straddle the target.": (
            "The curves will meet between where they are now, and only C leaves room for that to be on target."
        ),
    },
    correct="c",
    hints=["The lower line is the training error. Which way does it move as m grows?"],
)

question(
    "12.read_curve",
    "What is wrong with model A?",
    {
        "Both bias and variance.": (
            "Its training error is well above the target, and there is a wide gap on top. Both need mending."
        ),
        "Bias, and nothing else of note.": (
            "The training error does miss the target. Does that account for the whole shortfall?"
        ),
        "Variance, and nothing else of note.": (
            "The gap is wide. If it closed from above, all the way to the lower line, would you be done?"
        ),
    },
    correct="a",
    hints=["Measure two distances at the right-hand end: target to lower line, and lower line to upper."],
)

question(
    "12.blurred",
    "A model reads blurred X-rays with 14% training error and 15% validation error. The target is 5%, and "
    "the best radiologists get 14% wrong. What is most promising?",
    {
        "Ten times as many X-rays of the same kind.": (
            "More data works by closing the gap, and this gap is one point of the ten that you need."
        ),
        "Sharper images, or a new target.": (
            "Experts do no better, so 14% may be near the Bayes error. Only more informative inputs lower that."
        ),
        "A far more flexible model.": (
            "It could lower the training error. But what suggests that these images hold a better answer?"
        ),
    },
    correct="b",
    hints=["Two different things keep training error above a target. What do the radiologists tell you?"],
)
