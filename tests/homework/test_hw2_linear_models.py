from types import SimpleNamespace

import numpy as np
import pytest

from lecturekit.course.files import read_notebook
from lecturekit.homework.assign import find_master
from tests.sample_homework import questions_lost
from tools.running import run_here


@pytest.fixture(scope="module")
def solved():
    return SimpleNamespace(**run_here(read_notebook(find_master("hw2"))))


def test_wrong_first_parts_lose_only_their_own_marks():
    lost = questions_lost(
        "hw2",
        neighbours_vote="""
            def neighbours_vote(X, y, queries, k):  # gives a tie to the smallest label
                return [np.bincount(y[row[:k]]).argmax() for row in np.argsort(cdist(queries, X))]
        """,
        separating_polynomial="""
            def separating_polynomial(x, y):  # fits the visible check
                return np.array([1.25, -3, 1])
        """,
        gaussian_bayes="""
            def gaussian_bayes(X, y):  # forgets the prior
                means = np.array([X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)])
                weights = (means[1] - means[0]) / (X - means[y]).var(axis=0)
                return np.r_[-weights @ means.mean(axis=0), weights]
        """,
        hessian="""
            def hessian(theta, X):  # right only at θ = 0
                return with_ones(X).T @ with_ones(X) / 4
        """,
        leftovers="""
            def leftovers(X, y, j):  # centres the targets, and not the other columns
                others = np.delete(X, j, axis=1)
                return [v - v.mean() - others @ least_squares(others, v - v.mean()) for v in (X[:, j], y)]
        """,
    )
    assert lost == {"q1a_neighbours", "q2_polynomial", "q3a_gaussian_bayes", "q4a_hessian", "q5a_leftovers"}


def test_wrong_second_parts_lose_only_their_own_marks():
    lost = questions_lost(
        "hw2",
        nearest_mean_weights="""
            def nearest_mean_weights(means):  # fits the visible checks
                return np.array([[2, -1, 0], [-2, 1, 0]])
        """,
        with_new_prior="""
            def with_new_prior(theta, old, new):  # shifts by a difference of shares, not of log-odds
                return np.r_[theta[0] + logit(0.5 + new - old), theta[1:]]
        """,
        newton="""
            def newton(X, y, steps, curvature):  # never updates the Hessian
                theta = np.zeros(X.shape[1] + 1)
                H = curvature(theta, X)
                for _ in range(steps):
                    theta -= np.linalg.solve(H, with_ones(X).T @ (expit(with_ones(X) @ theta) - y))
                return theta
        """,
        slope_alone="""
            def slope_alone(theta, X, j):  # divides each covariance by the wrong variance
                covariance = np.atleast_2d(np.cov(X.T))
                return theta[1:] @ (covariance[j] / covariance.diagonal())
        """,
    )
    assert lost == {"q1b_nearest_mean", "q3b_new_prior", "q4b_newton", "q5b_slope_alone"}


def test_right_answers_written_differently_lose_nothing():
    assert not questions_lost(
        "hw2",
        neighbours_vote="""
            from collections import Counter

            def neighbours_vote(X, y, queries, k):
                return [Counter(y[row.argsort()[:k]]).most_common(1)[0][0] for row in cdist(queries, X)]
        """,
        nearest_mean_weights="""
            def nearest_mean_weights(means):
                return [[7 - mean @ mean, *(2 * (mean - means[0]))] for mean in means]
        """,
        separating_polynomial="""
            def separating_polynomial(x, y):
                points = sorted(zip(x, y))
                theta = [points[0][1]]
                for (left, before), (right, after) in zip(points, points[1:]):
                    if before != after:
                        theta = np.convolve(theta, [0.9 * left + 0.1 * right, -1])
                return list(theta)
        """,
        gaussian_bayes="""
            def gaussian_bayes(X, y):
                a, b = X[y == 0], X[y == 1]
                v = (len(a) * a.var(0) + len(b) * b.var(0)) / len(X)
                intercept = np.log(len(b) / len(a)) + sum((a.mean(0) ** 2 - b.mean(0) ** 2) / (2 * v))
                return [intercept, *((b.mean(0) - a.mean(0)) / v)]
        """,
        with_new_prior="""
            def with_new_prior(theta, old, new):
                return [theta[0] + np.log(new * (1 - old) / (old * (1 - new))), *theta[1:]]
        """,
        hessian="""
            def hessian(theta, X):
                z = models.scores(theta, X)
                return np.einsum("i,ij,ik->jk", expit(z) * expit(-z), with_ones(X), with_ones(X))
        """,
        newton="""
            def newton(X, y, steps, curvature):
                if steps == 0:
                    return np.zeros(X.shape[1] + 1)
                theta = newton(X, y, steps - 1, curvature)
                pull = (y - expit(models.scores(theta, X))) @ with_ones(X)
                return theta + np.linalg.inv(curvature(theta, X)) @ pull
        """,
        leftovers="""
            def leftovers(X, y, j):
                Phi = with_ones(X)
                Phi[:, j + 1] = 0
                targets = np.column_stack([X[:, j], y])
                return (targets - Phi @ np.linalg.lstsq(Phi, targets)[0]).T
        """,
        slope_alone="""
            def slope_alone(theta, X, j):
                return sum(weight * np.polyfit(X[:, j], column, 1)[0] for weight, column in zip(theta[1:], X.T))
        """,
    )


def test_neighbours_win_without_noise_and_the_nearest_mean_with_it(solved):
    for seed in range(1, 6):
        clean, noisy = solved.errors_with_noise(0, seed), solved.errors_with_noise(800, seed)
        assert clean[0] < clean[1] and noisy[0] > noisy[1]


def test_the_new_prior_calibrates_and_lowers_the_error_but_lets_more_spam_through(solved):
    agree = 0
    for seed in range(1, 11):
        results = solved.rare_spam(seed)
        pairs = [(results[name, "old"], results[name, "new"]) for name in ("naive Bayes", "logistic")]
        agree += all(
            abs(new[0] - 0.05) < abs(old[0] - 0.05) and new[1] < old[1] and new[2] > old[2]
            for old, new in pairs
        )
    assert agree >= 9


def test_newton_ignores_the_units_and_descent_does_not(solved):
    newton_raw, descent_raw = solved.race(solved.raw, solved.malignant, 20)
    newton_scaled, descent_scaled = solved.race(solved.standardized, solved.malignant, 20)
    np.testing.assert_allclose(newton_raw, newton_scaled, rtol=1e-6)
    assert descent_raw[-1] > 0.95 * descent_raw[0]
    assert descent_scaled[-1] < 1.02 * newton_scaled[-1]


def test_bedrooms_change_sign_and_their_weight_is_the_slope_of_the_leftovers(solved):
    for rows in np.random.default_rng(0).integers(len(solved.price), size=(10, 1000)):
        X, y = solved.rooms_and_area[rows], solved.price[rows]
        theta = solved.least_squares(solved.with_ones(X), y)
        assert theta[1] < 0 < solved.slope_alone(theta, X, 0)
        assert np.polyfit(*solved.leftovers(X, y, 0), 1)[0] == pytest.approx(theta[1])
