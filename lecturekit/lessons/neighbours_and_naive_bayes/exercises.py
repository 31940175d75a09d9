"""Exercises of lesson 04."""

from collections.abc import Iterator

import numpy as np

from lecturekit.checks.define import exercise, question


def _labelled_points(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0], [1], [3], [7], [12]]), np.array([0, 0, 1, 1, 0]), 1
    yield np.array([[0.0], [1], [3], [7], [12], [20], [35]]), np.array([1, 1, 0, 1, 0, 0, 0]), 3
    for m, n, k in [(15, 2, 1), (40, 3, 3), (31, 5, 5), (60, 2, 7)]:
        y = rng.integers(0, 2, m)
        yield (rng.normal(size=(m, n)) + y[:, None]) * np.geomspace(1, 6, n), y, k


def _vote_error(X: np.ndarray, y: np.ndarray, k: int, skipped: int = 1, norm: int = 2) -> float:
    ranked = np.argsort(np.linalg.norm(X[:, None] - X, ord=norm, axis=2), axis=1)
    return float(np.mean((2 * y[ranked[:, skipped : skipped + k]].sum(axis=1) > k) != y))


def _examples_with_gaps(rng: np.random.Generator) -> Iterator[tuple]:
    gap = np.nan
    for classes, values in [(3, [0, 1, gap, gap, 1]), (4, [1, 0]), (3, [gap, gap])]:
        x = np.array(values, float)
        yield rng.dirichlet(np.full(classes, 3)), rng.uniform(0.1, 0.9, (classes, len(x))), x
    yield np.array([0.75, 0.25]), np.array([[0.2, 0.5, 0.4], [0.8, 0.1, 0.7]]), np.array([1, gap, 0])


def _joint(prior: np.ndarray, p: np.ndarray, x: np.ndarray) -> np.ndarray:
    return prior * np.nanprod(x * p + (1 - x) * (1 - p), axis=1)


def _posterior(prior: np.ndarray, p: np.ndarray, x: np.ndarray) -> np.ndarray:
    joint = _joint(prior, p, x)
    return joint / joint.sum()


def _tables(rng: np.random.Generator) -> Iterator[tuple]:
    for table in ([0.9, 0.7, 0.6, 0.8], [0.2, 0.5, 0.95, 0.75], [0.85, 0.4, 0.3, 0.1], [0.3, 0.4, 0.5, 0.7]):
        yield (np.reshape(table, (2, 2)),)


def _posterior_range(p: np.ndarray, floor: float = 0, paired: bool = False) -> tuple[float, float]:
    overlaps = np.array([[max(floor, first + second - 1), min(first, second)] for first, second in p])
    rivals = overlaps[0] if paired else overlaps[0, ::-1]
    return tuple(overlaps[1] / (overlaps[1] + rivals))


exercise(
    "04.leave_one_out_error",
    lambda X, y, k: _vote_error(X, y, k),
    _labelled_points,
    hints=[
        "`cdist(X, X)` gives every distance between two rows. What is on its diagonal?",
        "Sort each row's distances with `np.argsort`. The example itself comes first, so take the next k.",
        "Indexing `y` with an (m, k) array of row numbers gives an (m, k) array of votes.",
    ],
    mistakes={
        "Each example is still among its own neighbours, so this is the training error.": (
            lambda X, y, k: _vote_error(X, y, k, skipped=0)
        ),
        "That is the share classified rightly. Return the share that are wrong.": (
            lambda X, y, k: 1 - _vote_error(X, y, k)
        ),
        "That is the number of mistakes. Return their share.": (
            lambda X, y, k: len(y) * _vote_error(X, y, k)
        ),
        "The features were scaled, as `nearest_first` does. Here, use X as given.": (
            lambda X, y, k: _vote_error(X / X.std(axis=0), y, k)
        ),
        "Only k − 1 neighbours vote. After the example itself is dropped, there should still be k.": (
            lambda X, y, k: _vote_error(X, y, k - 1)
        ),
        "This distance adds absolute differences. Euclidean distance is built from their squares.": (
            lambda X, y, k: _vote_error(X, y, k, norm=1)
        ),
    },
)

exercise(
    "04.posterior_with_gaps",
    _posterior,
    _examples_with_gaps,
    hints=[
        "A missing feature was either 0 or 1. Add the likelihoods of the two: what is p + (1 − p)?",
        "`x == 1` and `x == 0` are both False at a NaN, so they pick out the columns of `p` that you need.",
        "For each class, multiply the prior by one factor for each measured feature. Then make them sum to 1.",
    ],
    mistakes={
        "A missing feature is treated as 0. Not measuring something is no evidence that it is absent.": (
            lambda prior, p, x: _posterior(prior, p, np.nan_to_num(x))
        ),
        "Only the features that are 1 count here. A measured 0 is evidence too.": (
            lambda prior, p, x: _posterior(prior, p, np.where(x == 1, 1, np.nan))
        ),
        "The prior is left out, and these classes are not equally common.": (
            lambda prior, p, x: _posterior(np.ones_like(prior), p, x)
        ),
        "That is the top of Bayes' rule alone. The probabilities of the classes should sum to 1.": _joint,
        "The result has shape (1, classes). Return a flat array.": (
            lambda prior, p, x: _posterior(prior, p, x)[None]
        ),
    },
)

exercise(
    "04.posterior_range",
    lambda p: _posterior_range(p),
    _tables,
    hints=[
        "Take one class. If 90% have the first feature and 70% the second, how many at most have both? "
        "How many at least?",
        "Lay the two shares along a line from 0 to 1: from the same end for the largest overlap, and from "
        "opposite ends for the smallest.",
        "The posterior is class 1's overlap divided by the sum of the two. Which extremes make it lowest?",
    ],
    mistakes={
        "Not every table allows 0 and 1. Two features that are both common must sometimes occur together.": (
            lambda p: (0.0, 1.0)
        ),
        "An overlap has gone below zero. Two rare features can avoid each other, but no more than that.": (
            lambda p: _posterior_range(p, floor=-1)
        ),
        "Both classes are at the same extreme. Each can have its own overlap, whatever the other does.": (
            lambda p: _posterior_range(p, paired=True)
        ),
        "That is the range for y = 0. The row for y = 1 is `p[1]`.": lambda p: _posterior_range(p[::-1]),
        "Return the lowest value first.": lambda p: _posterior_range(p)[::-1],
    },
)

question(
    "04.shoe_size",
    "Among schoolchildren, those with bigger feet read better. You use shoe size and reading score to "
    "predict a child's age in years. Does the link break the naive Bayes assumption?",
    {
        "Yes, since the two features are correlated.": (
            "Radius and texture were correlated too, and did little harm. Among whom was that measured?"
        ),
        "Only if it remains among children of one age.": (
            "The assumption is about each class on its own. Age can cause the whole link and leave it intact."
        ),
        "No, provided that there are enough children in the training set.": (
            "More data sharpens the table's entries. It cannot change whether their product is the truth."
        ),
    },
    correct="b",
    hints=["What stands to the right of the bar in the naive Bayes assumption?"],
)

question(
    "04.one_more_copy",
    "With even priors and one feature, naive Bayes gives class 1 a probability of 0.75. You add an exact "
    "copy of the feature and train again. What does it give now?",
    {
        "0.90": "The likelihoods stood at 3 to 1. Each is squared, which makes 9 to 1.",
        "0.75": (
            "That is what it ought to say, since it has learned nothing. But can it tell that this is a copy?"
        ),
        "0.56": (
            "That is 0.75², the top of Bayes' rule alone. The other class's likelihood is squared as well."
        ),
    },
    correct="a",
    hints=["With even priors, 0.75 means that one likelihood is three times the other."],
)
