"""Measure a learning curve, with the uncertainty of each point."""

import numpy as np
import pandas as pd

from lecturekit.diagnostics.problem import Fit, Problem, Trouble

SHARES = np.geomspace(0.1, 1, 6)
_FEWEST_TRAINING_ROWS = 8
_MOST_TRAINING_ROWS_SCORED = 10_000


def _shares(problem: Problem) -> np.ndarray:
    shortest = min(len(split.train) for split in problem.splits)
    fewest = max(_FEWEST_TRAINING_ROWS, 0 if problem.classes is None else 2 * (problem.classes.max() + 1))
    smallest = min(max(SHARES[0], fewest / shortest), 0.5)
    counts = np.unique(np.round(np.geomspace(smallest, 1, len(SHARES)) * shortest))
    return counts[counts > 0] / shortest


def learning_curve(problem: Problem, n_jobs: int | None) -> tuple[pd.DataFrame, Trouble, bool]:
    """The curve, what went wrong on the way, and whether every fit at the full size succeeded."""
    shares = _shares(problem)
    sizes = np.array([[round(share * len(split.train)) for split in problem.splits] for share in shares])
    fits = (
        Fit(problem.estimator, problem.X, rows, (rows[-_MOST_TRAINING_ROWS_SCORED:], split.validation))
        for counts in sizes
        for split, count in zip(problem.splits, counts)
        for rows in [split.first(count)]
    )
    errors, trouble = problem.errors(fits, sizes.size, n_jobs)
    train, validation = (pd.DataFrame(side.reshape(sizes.shape)) for side in errors.T)
    share = problem.validation_share
    # Folds share their training rows, so the spread of their training errors hides most of its uncertainty.
    # It is taken to be that of a validation error of the same size on as many rows.
    validation_se = validation.std(axis=1).fillna(0) * np.sqrt(share)
    scale = (train.mean(axis=1) / validation.mean(axis=1)).fillna(0).clip(0, 1)
    train_se = np.maximum(
        validation_se * scale ** (0.5 if problem.classifier else 1), train.std(axis=1).fillna(0)
    )
    if problem.metric.name == "error rate":
        # Five folds can agree by luck, and a run of no mistakes is not proof of none.
        rows = np.mean([len(split.validation) for split in problem.splits]) / share
        rate = (validation.mean(axis=1) * rows + 1) / (rows + 2)
        validation_se = np.maximum(validation_se, np.sqrt(rate * (1 - rate) / rows))
    curve = pd.DataFrame(
        {
            "size": sizes.mean(axis=1).round().astype(int),
            "train": train.mean(axis=1),
            "validation": validation.mean(axis=1),
            "train_se": train_se,
            "validation_se": validation_se,
            "fits": validation.count(axis=1),
        }
    )
    complete = bool(curve["fits"].iloc[-1] == len(problem.splits))
    return curve[curve["fits"] > 0].reset_index(drop=True), trouble, complete
