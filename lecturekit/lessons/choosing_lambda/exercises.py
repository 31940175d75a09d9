"""Exercises of lesson 09."""

from collections.abc import Callable, Iterator

import numpy as np

from lecturekit.checks.define import exercise, question


def _coarse_searches(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.geomspace(0.01, 100, 5), np.array([0.9, 0.5, 0.3, 0.4, 0.8]), 5
    yield np.geomspace(1, 32, 6), np.array([0.7, 0.6, 0.5, 0.4, 0.2, 0.3]), 7
    yield np.geomspace(1, 1000, 4), np.array([0.2, 0.3, 0.5, 0.9]), 4
    yield np.geomspace(1, 9, 3), np.array([0.6, 0.5, 0.4]), 6
    yield np.array([4.0, 10, 25]), np.array([0.6, 0.2, 0.4]), 3


def _next_grid(
    lams: np.ndarray, errors: np.ndarray, count: int, spacing: Callable = np.geomspace
) -> np.ndarray:
    best, ratio = lams[np.argmin(errors)], lams[1] / lams[0]
    return spacing(best / ratio, best * ratio, count)


def _grid_within_range(lams: np.ndarray, errors: np.ndarray, count: int) -> np.ndarray:
    low, high = np.clip(_next_grid(lams, errors, 2), lams[0], lams[-1])
    return np.geomspace(low, high, count)


def _folds(rng: np.random.Generator) -> Iterator[tuple]:
    for m, held_out, n in [(6, 2, 3), (9, 4, 2), (4, 3, 5)]:
        yield rng.normal(5, 3, (m, n)), rng.normal(7, 2, (held_out, n))
    yield np.array([[1.0, 2], [4, 2], [7, 2], [2, 2]]), np.array([[3.0, 2], [0, 5], [9, 1]])


def _scaled_by(source: np.ndarray, X: np.ndarray, ddof: int = 0) -> np.ndarray:
    spread = source.std(axis=0, ddof=ddof)
    return (X - source.mean(axis=0)) / np.where(spread == 0, 1, spread)


def _fold_errors(rng: np.random.Generator) -> Iterator[tuple]:
    for k, count, lowest in [(5, 21, 8), (3, 25, 6), (10, 17, 9), (3, 81, 30)]:
        valley = 0.3 + ((np.arange(count) - lowest) / count) ** 2
        yield np.geomspace(0.1, 1000, count), valley + rng.normal(0, 0.1, (k, 1)) * np.linspace(1, 0.5, count)
    lams = np.array([1.0, 10, 100, 1000, 10000])
    yield lams, np.array([[2.5, 1, 2, 3, 9], [3.5, 3, 4, 3.5, 9]])  # The third mean is exactly at the limit.
    yield lams, np.array([[7, 1, 4.5, 3, 3], [2, 2, 4.5, 5.5, 6], [1, 6, 4.5, 5.5, 9]])


def _within(lams: np.ndarray, errors: np.ndarray, standard_errors: float) -> np.ndarray:
    """The λ whose mean error is within so many standard errors of the best."""
    mean = errors.mean(axis=0)
    margin = standard_errors * errors[:, mean.argmin()].std(ddof=1) / np.sqrt(len(errors))
    return lams[mean <= mean.min() + margin]


exercise(
    "09.next_grid",
    _next_grid,
    _coarse_searches,
    hints=[
        "`np.argmin` finds the best position, and `lams[1] / lams[0]` is the size of one step.",
        "Get the two ends by dividing and multiplying, not by indexing: a neighbour may not exist.",
    ],
    mistakes={
        "The ends are right, but the values between are evenly spaced. Their ratios should be equal.": (
            lambda lams, errors, count: _next_grid(lams, errors, count, np.linspace)
        ),
        "When the best λ is at an end, this stops there. The valley may lie beyond it.": _grid_within_range,
        "This always reaches a factor of ten either side. Read the size of a step from `lams`.": (
            lambda lams, errors, count: lams[np.argmin(errors)] * np.geomspace(0.1, 10, count)
        ),
        "This is centred on the highest error. Lower is better.": (
            lambda lams, errors, count: _next_grid(lams, -errors, count)
        ),
    },
)

exercise(
    "09.scale_fold",
    lambda fitting, held_out: (_scaled_by(fitting, fitting), _scaled_by(fitting, held_out)),
    _folds,
    hints=[
        "Compute one mean and one standard deviation for each column. Which rows may you look at?",
        "Both arrays get the same shift and the same divisor. `np.where` can replace a divisor of 0.",
    ],
    mistakes={
        "The held-out rows are scaled by their own statistics, so a value means different things in the "
        "two arrays.": lambda *parts: tuple(_scaled_by(part, part) for part in parts),
        "The statistics come from all the rows together. The held-out rows have leaked into the fit.": (
            lambda *parts: tuple(_scaled_by(np.vstack(parts), part) for part in parts)
        ),
        "This standard deviation divides by m − 1. Divide by m, as `np.std` does.": (
            lambda *parts: tuple(_scaled_by(parts[0], part, ddof=1) for part in parts)
        ),
        "One mean and one standard deviation serve the whole table. Each column needs its own.": (
            lambda *parts: tuple(_scaled_by(parts[0].ravel(), part) for part in parts)
        ),
    },
)

exercise(
    "09.cautious_lambda",
    lambda lams, errors: _within(lams, errors, 1).max(),
    _fold_errors,
    hints=[
        "Average down the columns, to get one error for each λ, and find the best column.",
        "The standard error comes from that one column. Add it to the best mean to get a limit.",
        "`lams[mean <= limit]` holds the candidates.",
    ],
    mistakes={
        "That is the λ with the lowest mean error. A larger one may be nearly as good.": (
            lambda lams, errors: _within(lams, errors, 0).max()
        ),
        "That is the smallest λ within the limit. The simpler model is at the other end.": (
            lambda lams, errors: _within(lams, errors, 1).min()
        ),
        "The margin is the spread of single folds. The mean of k folds is steadier than that.": (
            lambda lams, errors: _within(lams, errors, np.sqrt(len(errors))).max()
        ),
        "The margin is a little narrow. Give `np.std` the argument `ddof=1`.": (
            lambda lams, errors: _within(lams, errors, np.sqrt(1 - 1 / len(errors))).max()
        ),
    },
)

question(
    "09.what_to_report",
    "You cross-validate 200 settings and keep the best. Which number is a fair estimate of its "
    "generalization error?",
    {
        "Its own cross-validation error, the lowest of the 200.": (
            "That number won a contest of 200, partly by luck. Would the luck hold on new data?"
        ),
        "The mean cross-validation error of all 200.": (
            "Most of those settings were thrown away. Their errors say little about the one you kept."
        ),
        "Its error on rows kept out of the search.": (
            "Those rows had no say in the weights or the settings, so nothing has been tuned to their noise."
        ),
    },
    correct="c",
    hints=["Which rows have influenced the final model, in any way at all?"],
)

question(
    "09.three_knobs",
    "You have 64 trials and three hyperparameters, of which only one matters. How many values of that one "
    "does each search try?",
    {
        "Grid 4, random 64.": (
            "The grid is 4 × 4 × 4, so it repeats each value 16 times. Every random trial has a new value."
        ),
        "Grid 8, random 64.": "That would be the grid for two hyperparameters. This one has three.",
        "Grid 64, random 64.": (
            "Both run 64 trials, but in a grid many trials differ only in settings that have no effect."
        ),
    },
    correct="a",
    hints=["A grid with k values of each of three hyperparameters has k³ points."],
)
