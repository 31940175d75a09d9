"""Exercises of lesson 05."""

from collections.abc import Iterator

import numpy as np

from lecturekit import models
from lecturekit.checks.define import exercise, question


def _classifiers(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([-5.0, 3, 4]), np.array([[1.0, 3], [-2, -1]])
    for m, n in [(6, 2), (9, 4), (3, 5), (7, 1)]:
        yield rng.normal(0, 2, n + 1), rng.normal(0, 2, (m, n))


def _labelled(rng: np.random.Generator) -> Iterator[tuple]:
    for count, (theta, X) in enumerate(_classifiers(rng)):
        y = np.where(models.scores(theta, X) > 0, 1, -1)
        y[: 2 * (count % 2)] *= -1  # Every other case has two misclassified rows.
        yield theta, X, y


def _distances(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    return models.scores(theta / np.linalg.norm(theta[1:]), X)


def _steps(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The shortest change to each row that cancels its score."""
    return np.linalg.lstsq(theta[None, 1:], -models.scores(theta, X)[None])[0].T


def _scalings(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 6]), np.array([10.0]), np.array([2.0])
    for n in (2, 5, 3):
        yield rng.normal(0, 2, n + 1), rng.normal(3, 2, n), rng.uniform(1.5, 5, n)


def _in_raw_units(theta: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return np.r_[models.scores(theta, -mean[None] / spread), theta[1:] / spread]


exercise(
    "05.margin_of",
    lambda theta, X, y: np.min(y * _distances(theta, X)),
    _labelled,
    hints=[
        "When the weights have length 1, a score is a distance from the boundary, with a sign for the side.",
        "Dividing all of θ by a positive number leaves the boundary where it is. Which number do you need?",
        "Multiplying a score by its label makes it positive exactly when the row is on its own side.",
    ],
    mistakes={
        "That is a score, and it would double if θ did. A distance would stay the same.": (
            lambda theta, X, y: np.min(y * models.scores(theta, X))
        ),
        "The length includes the intercept, which shifts the boundary and is no part of the arrow.": (
            lambda theta, X, y: np.min(y * models.scores(theta, X)) / np.linalg.norm(theta)
        ),
        "A misclassified row should count as negative. These distances ignore the labels.": (
            lambda theta, X, y: np.min(np.abs(_distances(theta, X)))
        ),
        "The sign tells which side a row is on. It should tell whether that is the right side.": (
            lambda theta, X, y: np.min(_distances(theta, X))
        ),
        "That is a distance for each row. The margin is one number.": (
            lambda theta, X, y: y * _distances(theta, X)
        ),
    },
)

exercise(
    "05.nearest_on_boundary",
    lambda theta, X: X + _steps(theta, X),
    _classifiers,
    hints=[
        "The shortest way to the boundary is at right angles to it, so it runs along the weights w = θ[1:].",
        "Write the score of x − t·w, set it to zero and solve for t. Each row has its own t.",
        "`np.outer(t, w)` has the row t·w for each t.",
    ],
    mistakes={
        "The points move away from the boundary. Check the sign of the step.": (
            lambda theta, X: X - _steps(theta, X)
        ),
        "The direction is right, but the step suits only weights of length 1.": (
            lambda theta, X: X + _steps(theta, X) * (theta[1:] @ theta[1:])
        ),
        "The length of the weights matters twice: in the distance, and in the direction. One is missing.": (
            lambda theta, X: X + _steps(theta, X) * np.linalg.norm(theta[1:])
        ),
        "These points lie on a parallel boundary through the origin. The intercept is left out.": (
            lambda theta, X: X + _steps(np.r_[0, theta[1:]], X)
        ),
        "Those are the steps. Return the points that they lead to.": _steps,
    },
)

exercise(
    "05.in_raw_units",
    _in_raw_units,
    _scalings,
    hints=[
        "Write out the score for one feature: θ₀ + θ₁(raw − mean) / spread. Multiply out the bracket.",
        "Whatever multiplies `raw` is the new weight. Everything else, over all features, is the intercept.",
    ],
    mistakes={
        "The weights are right. Subtracting the mean shifted every score, so the intercept must change too.": (
            lambda theta, mean, spread: _in_raw_units(theta, 0 * mean, spread)
        ),
        "The intercept moves the wrong way. The mean was subtracted.": (
            lambda theta, mean, spread: _in_raw_units(theta, -mean, spread)
        ),
        "The intercept uses the old weights. The mean was divided by `spread` as well.": (
            lambda theta, mean, spread: _in_raw_units(theta, mean * spread, spread)
        ),
        "`spread` is on the wrong side: a feature with bigger numbers needs a smaller weight.": (
            lambda theta, mean, spread: _in_raw_units(theta, mean, 1 / spread)
        ),
    },
)

question(
    "05.genes",
    "A linear classifier on 5,000 gene measurements separates 80 ill patients from 80 healthy ones. What "
    "does that show?",
    {
        "Some of those genes are linked to the illness.": (
            "They may be. But would the classifier have failed if a coin had chosen who was ill?"
        ),
        "The classifier will do badly on new patients.": (
            "It did on coin tosses, where there was nothing to learn. Real labels would be fitted just as well."
        ),
        "Nothing yet about genes or new patients.": (
            "160 points in general position are shattered in 5,000 dimensions. Only held-out patients can tell."
        ),
    },
    correct="c",
    hints=["Compare the number of patients with the VC dimension."],
)

question(
    "05.ten_times",
    "You multiply all of θ, intercept included, by 10. What changes?",
    {
        "The scores only.": (
            "Every score keeps its sign, so the boundary stays, and so does each example's distance from it."
        ),
        "The scores and the boundary's margin γ.": (
            "γ is a distance in the picture. Has any patient moved, or the line?"
        ),
        "The scores and the boundary's position.": (
            "The boundary is where the score is zero. What does multiplying by 10 do to those scores?"
        ),
    },
    correct="a",
    hints=["Which points had a score of zero before, and which have now?"],
)
