"""Exercises of lesson 07."""

from collections.abc import Iterator

import numpy as np

from lecturekit.checks.define import Function, exercise, question


def _predictions(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 2, 4, 6, 12]), np.array([2.0, 2, 7, 8, 6])
    for m, offset, noise in [(40, 0.0, 1.0), (12, -1.0, 0.4), (30, 6.0, 3.0)]:
        y = rng.normal(10, 3, m)
        yield y, y + rng.normal(offset, noise, m)


def _measures(y: np.ndarray, predicted: np.ndarray) -> tuple:
    length = np.linalg.norm(y - predicted)
    typical = np.quantile(np.abs(y - predicted), 0.5)
    return length / np.sqrt(len(y)), typical, 1 - (length / np.linalg.norm(y - y.mean())) ** 2


def _measures_but(position: int, mistaken: Function) -> Function:
    """The three measures, with one of them computed wrongly from y and the residuals."""

    def measures(y: np.ndarray, predicted: np.ndarray) -> tuple:
        parts = list(_measures(y, predicted))
        parts[position] = mistaken(y, y - predicted)
        return tuple(parts)

    return measures


def _colonies(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 2, 3]), np.array([6.0, 12, 24])
    for m, a, b in [(6, 3.0, 0.5), (15, 200.0, -0.3), (9, 0.4, 1.1)]:
        t = np.sort(rng.uniform(0.5, 6, m))
        yield t, a * np.exp(b * t + rng.normal(0, 0.2, m))


def _fit_growth(t: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    b, log_a = np.polyfit(t, np.log(y), 1)
    return np.exp(log_a), b


def _weighted_regressions(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0], [1], [2]]), np.array([1.0, 3, 8]), np.array([4.0, 1, 2]), 3.0
    for m, n, lam in [(8, 1, 2.0), (12, 3, 5.0), (4, 6, 0.3), (10, 2, 0.0)]:
        yield rng.normal(1, 1, (m, n)), rng.normal(4, 2, m), rng.uniform(0.05, 3, m), lam


def _weighted_ridge(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, lam: float, on_intercept: float = 0
) -> np.ndarray:
    Phi = np.column_stack([np.ones(len(y)), X])
    penalty = lam * np.diag(np.r_[on_intercept, np.ones(X.shape[1])])
    return np.linalg.lstsq((Phi.T * w) @ Phi + penalty, Phi.T @ (w * y))[0]


exercise(
    "07.measures",
    _measures,
    _predictions,
    hints=[
        "All three start from the residuals, `y - predicted`.",
        "R² divides the squared residuals' sum by the same sum for a model that always says `y.mean()`.",
    ],
    mistakes={
        "The RMSE is the root of the sum here, so it would grow with m.": (
            _measures_but(0, lambda y, r: np.linalg.norm(r))
        ),
        "The first value is the mean squared error, which is not yet in the units of y.": (
            _measures_but(0, lambda y, r: np.mean(r**2))
        ),
        "The second value is the mean absolute error. One wild miss would move it.": (
            _measures_but(1, lambda y, r: np.mean(np.abs(r)))
        ),
        "Misses above and below cancel in your median. Take their sizes first.": (
            _measures_but(1, lambda y, r: np.abs(np.median(r)))
        ),
        "Your R² uses the variance of the residuals, which forgives a model that is always too high.": (
            _measures_but(2, lambda y, r: 1 - np.var(r) / np.var(y))
        ),
        "The third value is the share left unexplained. A perfect fit should score 1.": (
            _measures_but(2, lambda y, r: np.mean(r**2) / np.var(y))
        ),
    },
)

exercise(
    "07.fit_growth",
    _fit_growth,
    _colonies,
    hints=[
        "Take the logarithm of both sides. Which of t and y ends up inside a logarithm?",
        "The line's slope and intercept each stand for one of a and b. One of them needs converting back.",
    ],
    mistakes={
        "That fits a power law, a·tᵇ. Here t is in the exponent.": lambda t, y: _fit_growth(np.log(t), y),
        "The first value is the line's intercept, which is not yet a.": (
            lambda t, y: tuple(np.polyfit(t, np.log(y), 1)[::-1])
        ),
        "The two values are right, but in the wrong order.": lambda t, y: _fit_growth(t, y)[::-1],
        "That is a straight line through y itself. Transform first.": (
            lambda t, y: tuple(np.polyfit(t, y, 1)[::-1])
        ),
    },
)

exercise(
    "07.weighted_ridge",
    _weighted_ridge,
    _weighted_regressions,
    hints=[
        "Build a taller Φ and y whose plain squared residuals add up to the whole objective.",
        "Scale the real rows first, with their ones and labels. Then add the invented rows, unweighted.",
    ],
    mistakes={
        "Each example counts w² times. Whatever multiplies a row gets squared with its residual.": (
            lambda X, y, w, lam: _weighted_ridge(X, y, w**2, lam)
        ),
        "The penalty comes out as λ². Whatever stands in an invented row gets squared.": (
            lambda X, y, w, lam: _weighted_ridge(X, y, w, lam**2)
        ),
        "The intercept is penalized too. It should have no invented row.": (
            lambda X, y, w, lam: _weighted_ridge(X, y, w, lam, on_intercept=1)
        ),
        "The rows are scaled but their labels are not, so the residuals have changed meaning.": (
            lambda X, y, w, lam: _weighted_ridge(X, y / np.sqrt(w), w, lam)
        ),
        "This is plain ridge: `w` has no effect.": (
            lambda X, y, w, lam: _weighted_ridge(X, y, np.ones(len(y)), lam)
        ),
    },
)

question(
    "07.units",
    "You convert all the temperatures to Fahrenheit and refit by least squares. Which measures change?",
    {
        "RMSE and R² both.": (
            "Every residual is multiplied by 9/5. What happens to each distance from the mean?"
        ),
        "R², but not RMSE.": (
            "A miss of one degree Celsius is a miss of 1.8 degrees Fahrenheit. Which measure has units?"
        ),
        "RMSE, but not R².": (
            "RMSE is in the units of y, so it grows by 9/5. R² is a ratio, and the factor cancels."
        ),
    },
    correct="c",
    hints=["The new line is the old one, converted. Follow one residual through each formula."],
)

question(
    "07.noise_column",
    "You add a column of random numbers as a feature and refit by least squares. What happens to $R^2$ on "
    "the training set?",
    {
        "It rises a little.": (
            "A weight of 0 would keep the old fit, and chance nearly always offers a slightly better one. "
            "So training R² cannot tell you that a feature is useful."
        ),
        "It falls a little.": (
            "On new data it tends to. But least squares could give the column a weight of 0, if that were best."
        ),
        "It stays exactly the same.": (
            "That needs the column to have exactly no correlation with the residuals, in only m examples."
        ),
    },
    correct="a",
    hints=["Try it: stack a random column beside `Phi`, refit, and call `report`."],
)
