"""Measure a learning curve, with the uncertainty of each point."""

from itertools import chain

import numpy as np
import pandas as pd

from lecturekit.diagnostics.fitting import Fit, Fitted
from lecturekit.diagnostics.problem import Problem, Trouble
from lecturekit.diagnostics.uncertainty import estimate

SHARES = np.geomspace(0.1, 1, 6)
_FEWEST_TRAINING_ROWS, _STEADY_FOLD = 8, 20


def _shares(problem: Problem) -> np.ndarray:
    shortest = min(len(split.train) for split in problem.splits)
    fewest = max(_FEWEST_TRAINING_ROWS, 0 if problem.classes is None else 2 * (problem.classes.max() + 1))
    smallest = min(max(SHARES[0], fewest / shortest), 0.5)
    counts = np.unique(np.round(np.geomspace(smallest, 1, len(SHARES)) * shortest))
    return counts[counts > 0] / shortest


def learning_curve(problem: Problem, first: list[Fitted]) -> tuple[pd.DataFrame, Trouble, list[Fitted]]:
    """The curve, what went wrong on the way, and the results at the full size, of which `first` are done."""
    shares, splits = _shares(problem), problem.splits
    sizes = np.array([[round(share * len(split.train)) for split in splits] for share in shares])
    smaller = (
        Fit(problem.estimator, problem.X, split.first(count), split.validation, score_training=True)
        for counts in sizes[:-1]
        for split, count in zip(splits, counts)
    )
    fitted = problem.fit_all(chain(smaller, problem.full_fits(splits[len(first) :])), sizes.size - len(first))
    fitted[sizes[:-1].size : sizes[:-1].size] = first
    problem.settle(fitted)
    scores = np.array([[each.training_score, each.score] for each in fitted])
    errors = problem.metric.errors(scores)
    train, validation = (pd.DataFrame(side.reshape(sizes.shape)) for side in errors.T)
    full, level = fitted[-len(splits) :], validation.mean(axis=1)
    usable = [each for each in full if not each.failure]
    # The uncertainty is measured at the full size, and taken to grow with the error as it does for its kind.
    power = 0.5 if problem.classifier else 1
    se = estimate(problem, usable).se if usable else 0
    if not problem.metric.by_row and (rows := len(splits[0].validation)) < _STEADY_FOLD:
        # A ratio such as R² is far noisier on each small fold than on all their rows together.
        se = np.fmax(se, validation.iloc[-1].std() * np.sqrt(rows / len(problem.y)))
    validation_se = se * (level / level.iloc[-1]).abs().replace(np.inf, 1).fillna(1) ** power
    # Folds share their training rows, so the spread of their training errors hides most of its uncertainty.
    # It is taken to be that of a validation error of the same size on as many rows.
    scale = (train.mean(axis=1) / level).fillna(0).clip(0, 1)
    train_se = np.maximum(validation_se * scale**power, train.std(axis=1).fillna(0))
    if problem.metric.name == "error rate":  # A run of no mistakes is not proof of none.
        rows = len(np.unique(np.concatenate([split.validation for split in splits])))
        rate = (level * rows + 1) / (rows + 2)
        validation_se = np.maximum(validation_se, np.sqrt(rate * (1 - rate) / rows))
    curve = pd.DataFrame(
        {
            "size": sizes.mean(axis=1).round().astype(int),
            "train": train.mean(axis=1),
            "validation": level,
            "train_se": train_se,
            "validation_se": validation_se,
            "fits": validation.count(axis=1),
        }
    )
    return curve[curve["fits"] > 0].reset_index(drop=True), Trouble.of(fitted), full
