from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge

from lecturekit import models
from lecturekit.models import ridge_path

LAMS = np.array([10, 0.01, 300, 1, 1])
SHAPES = {
    "tall": (200, 8, 1),
    "wide": (30, 200, 1),
    "square": (40, 40, 1),
    "sparse tall": (300, 40, 0.1),
    "sparse wide": (50, 3000, 0.02),
    "large sparse tall": (900, 600, 0.02),
    "large sparse wide": (600, 900, 0.02),
}


def table(m, n, density, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 1, (m, n)) * (rng.random((m, n)) < density)
    score = (X - X.mean(axis=0)) @ rng.normal(size=n)
    return (X if density == 1 else sparse.csc_matrix(X)), X, score / score.std() + rng.normal(size=m)


def logistic_gradient(theta, X, y, lam):
    residual = expit(models.scores(theta, X)) - y
    return np.r_[residual.sum(), X.T @ residual + 2 * lam * theta[1:]]


@pytest.mark.parametrize("shape", SHAPES)
def test_ridge_is_scikit_learns(shape):
    X, dense, y = table(*SHAPES[shape])
    for lam, theta in zip(LAMS, models.ridge(X, y, LAMS)):
        theirs = Ridge(alpha=lam).fit(dense, y)
        np.testing.assert_allclose(theta, np.r_[theirs.intercept_, theirs.coef_], atol=1e-7)


@pytest.mark.parametrize("shape", SHAPES)
def test_logistic_is_scikit_learns(shape):
    X, dense, y = table(*SHAPES[shape])
    path = models.logistic(X, y > 0, LAMS)
    theirs = LogisticRegression(**models.c_or_alpha(1 / 2), solver="newton-cg", tol=1e-10).fit(dense, y > 0)
    np.testing.assert_allclose(path[3], np.r_[theirs.intercept_, theirs.coef_[0]], atol=1e-4)
    for lam, theta in zip(LAMS, path):
        assert np.abs(logistic_gradient(theta, dense, y > 0, lam)).max() < 1e-3


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("most_dense_cells", [30_000_000, 1000])
def test_no_penalty_gives_the_shortest_least_squares_fit(shape, most_dense_cells, monkeypatch):
    monkeypatch.setattr(ridge_path, "_MOST_DENSE_CELLS", most_dense_cells)
    X, dense, y = table(*SHAPES[shape])
    twice = [*range(X.shape[1]), 0]
    shortest = np.linalg.lstsq(dense[:, twice] - dense[:, twice].mean(axis=0), y - y.mean(), rcond=1e-10)[0]
    np.testing.assert_allclose(models.ridge(X[:, twice], y, 0)[1:], shortest, atol=1e-6)


def exact_ridge(X, y, lam):
    Phi = np.array([[Fraction(1), *map(Fraction, row)] for row in X])
    system = np.column_stack([Phi.T @ Phi, Phi.T @ np.array([Fraction(v) for v in y])])
    for k in range(1, len(system)):
        system[k, k] += Fraction(lam)
    for k in range(len(system)):
        system[k] /= system[k, k]
        for other in set(range(len(system))) - {k}:
            system[other] -= system[other, k] * system[k]
    return system[:, -1].astype(float)


@pytest.mark.parametrize("seed", range(10))
def test_ridge_is_accurate_whatever_the_units(seed):
    _, X, y = table(20, 5, 1, seed)
    X *= 10.0 ** np.random.default_rng(seed).integers(-9, 9, 5)
    lams = [0, 1e-12, 1e-3, 1e6]
    units = np.r_[1, X.std(axis=0)]
    exact = [exact_ridge(X, y, lam) for lam in lams]
    np.testing.assert_allclose(models.ridge(X, y, lams) * units, exact * units, rtol=1e-7, atol=1e-10)


@pytest.mark.parametrize("seed", range(25))
def test_paths_shrink_ignore_shifts_and_agree_with_single_fits(seed):
    rng = np.random.default_rng(seed)
    _, X, y = table(*rng.integers((6, 1), 40), 1, seed)
    X *= 10.0 ** rng.integers(-2, 3, X.shape[1])
    lams = np.sort(10 ** rng.uniform(-5, 5, 8))
    for fit, labels in ((models.ridge, y), (models.logistic, y > np.median(y))):
        before, path = X.copy(), fit(X, labels, lams)
        assert (before == X).all()
        assert (np.diff(np.linalg.norm(path[:, 1:], axis=1)) < 1e-6).all()
        alone = np.array([fit(X + 50, labels, lam) for lam in lams])
        np.testing.assert_allclose(models.scores(alone, X + 50), models.scores(path, X), atol=2e-3, rtol=1e-3)


def test_constant_columns_and_tables_with_no_columns():
    y = np.array([0, 1, 1, 1, 0, 1])
    for X in (np.full((6, 2), 0.1), np.empty((6, 0)), np.full((6, 9), 0.7)):
        assert models.ridge(X, y, 0) == pytest.approx([2 / 3] + [0] * X.shape[1])
        assert models.logistic(X, y, 0) == pytest.approx([np.log(2)] + [0] * X.shape[1])


def test_data_frames_and_lists():
    assert models.ridge(pd.DataFrame({"a": [0, 1, 2]}), [1, 3, 5], 0) == pytest.approx([1, 2])


@pytest.mark.parametrize("fit", [models.ridge, models.logistic])
@pytest.mark.parametrize(
    "X, y, lam, cause",
    [
        ([1, 2], [0, 1], 1, "reshape"),
        ([[1], [2]], [[0], [1]], 1, "ravel"),
        ([[1], [2]], [0, 1, 1], 1, "2 rows but y has 3"),
        ([[1], [np.nan]], [0, 1], 1, "NaN"),
        ([["a"], ["b"]], [0, 1], 1, "numbers"),
        ([[1], [2]], [0, 1], -1, "0 or more"),
        (np.empty((0, 1)), [], 1, "no rows"),
    ],
)
def test_bad_input_is_named(fit, X, y, lam, cause):
    with pytest.raises(ValueError, match=cause):
        fit(X, y, lam)


@pytest.mark.parametrize("y, lam, cause", [([-1, 1], 1, "±1"), ([1, 1], 1, "both"), ([0, 1], 0, "separates")])
def test_labels_that_logistic_regression_cannot_fit(y, lam, cause):
    with pytest.raises(ValueError, match=cause):
        models.logistic([[0], [1]], y, lam)
