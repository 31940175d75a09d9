import numpy as np
import pytest

from lecturekit import datasets, models
from lecturekit.course.files import read_notebook
from lecturekit.homework.assign import find_master
from tests.sample_homework import questions_lost
from tools.running import run_here

NAME = "hw4_online_learning"
SEEDS = range(5)


def test_slips_lose_their_own_questions():
    assert questions_lost(
        NAME,
        smallest_step="""
            def smallest_step(theta, x, y, cap):  # takes every x to have length 1
                return theta + min(max(0, 1 - y * theta @ x), cap) * y * x
        """,
        hard_stream="""
            def hard_stream(guess, k):  # the lesson's stream, which beats only the perceptron
                return np.eye(k), -np.ones(k), -np.ones(k) / np.sqrt(k)
        """,
        multiclass_perceptron="""
            def multiclass_perceptron(X, y, classes):  # counts the classes that occur
                weights, predictions = np.zeros((y.max() + 1, X.shape[1])), []
                for x, label in zip(X, y):
                    predictions.append(np.argmax(weights @ x))
                    weights[label] += x
                    weights[predictions[-1]] -= x
                return weights, predictions
        """,
    ) == {"q1b_smallest_step", "q3_hard_stream", "q5_multiclass"}


def test_answers_that_fit_only_the_visible_checks_lose_their_own_questions():
    assert questions_lost(
        NAME,
        hinge_bound="""
            def hinge_bound(X, y, w):
                return 25 if len(y) == 25 else 5.303
        """,
        quadratic_features="""
            def quadratic_features(X):
                a, b, root = X[:, 0], X[:, 1], np.sqrt(2)
                return np.column_stack([np.ones(len(X)), root * a, root * b, a * a, root * a * b, b * b])
        """,
        fading_predictions="""
            def fading_predictions(thetas, X, rho):  # remembers one round only
                totals = thetas + rho * np.vstack([0 * thetas[0], thetas[:-1]])
                return [predict(total, x) for total, x in zip(totals, X)]
        """,
    ) == {"q2b_hinge_bound", "q4_quadratic_features", "q6a_fading"}


def test_other_right_answers_lose_nothing():
    assert not questions_lost(
        NAME,
        smallest_step="""
            def smallest_step(theta, x, y, cap):
                if np.linalg.norm(x) == 0 or y * np.dot(theta, x) >= 1:
                    return theta.copy()
                return theta + np.clip((y - np.dot(theta, x)) / np.sum(x**2), -cap, cap) * x
        """,
        hinge_bound="""
            def hinge_bound(X, y, w):
                L = np.clip(1 - X @ w * y, 0, None).sum()
                return max(np.roots([1, -np.sqrt((X**2).sum(1).max() * (w @ w)), -L])) ** 2
        """,
        hard_stream="""
            def hard_stream(guess, k):
                X, y = np.linalg.qr(np.random.default_rng(0).normal(size=(k + 3, k)))[0].T, []
                for i, x in enumerate(X):
                    y.append(-guess(X[:i], np.array(y), x))
                return X, y, list(y @ X / k**0.5)
        """,
        quadratic_features="""
            def quadratic_features(X):
                from itertools import combinations
                return [[*x**2, *(2**0.5 * a * b for a, b in combinations([*x, 1], 2)), 1] for x in X]
        """,
        multiclass_perceptron="""
            def multiclass_perceptron(X, y, classes):
                weights, predictions = [0 * X[0] for _ in range(classes)], []
                for x, label in zip(X, y):
                    guess = max(range(classes), key=lambda c: weights[c] @ x)
                    if guess != label:
                        weights[label], weights[guess] = weights[label] + x, weights[guess] - x
                    predictions.append(guess)
                return weights, predictions
        """,
        fading_predictions="""
            def fading_predictions(thetas, X, rho):
                from scipy.signal import lfilter
                return [predict(total, x) for total, x in zip(lfilter([1], [1, -rho], thetas, axis=0), X)]
        """,
    )


@pytest.fixture(scope="module")
def master():
    return run_here(read_notebook(find_master(NAME)))


@pytest.fixture(scope="module")
def other_mail():
    counts, spam = datasets.spambase()
    frequencies = np.log1p(counts.to_numpy()[:, :54])
    rows = np.column_stack([np.ones(len(spam)), frequencies])
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    draws = [np.random.default_rng(seed).permutation(len(spam))[:2000] for seed in SEEDS]
    return [(frequencies[draw], rows[draw], 2 * spam.to_numpy()[draw] - 1) for draw in draws]


def test_a_middling_cap_wins_and_saves_more_with_flipped_labels(master, other_mail):
    for seed, (_, X, y) in enumerate(other_mail):
        flipped = np.where(np.random.default_rng(seed).random(len(y)) < 0.1, -y, y)
        savings = []
        for labels in (y, flipped):
            tiny, middling, uncapped = master["mistakes_by_cap"](X, labels, [0.01, 0.3, np.inf])
            assert middling < min(tiny, uncapped)
            savings.append(uncapped - middling)
        assert savings[1] > savings[0]


def test_the_bound_has_a_valley_well_above_the_mistakes(master, other_mail):
    for frequencies, X, y in other_mail:
        w = models.logistic(frequencies, y > 0, lam=1)
        short, middling, long = (
            master["hinge_bound"](X, y, size * w / np.linalg.norm(w)) for size in (1, 9, 40)
        )
        assert 2 * master["run_online"](master["perceptron"], X, y)[1].sum() < middling < min(short, long) / 2


def mistakes_round_a_switch(master, order, switch):
    """For ρ = 0, 0.99 and 1: the mistakes before the switch, and those after it."""
    X, digit = master["images"][order], master["digit"][order]
    y = np.where(np.r_[digit[:switch] % 2 == 0, digit[switch:] < 5], 1, -1)
    thetas = master["run_online"](master["perceptron"], X, y)[0][:-1]
    missed = np.array([master["fading_predictions"](thetas, X, rho) != y for rho in (0, 0.99, 1)])
    return missed[:, :switch].sum(axis=1), missed[:, switch:].sum(axis=1)


@pytest.mark.parametrize("seed", SEEDS)
def test_fading_beats_both_after_a_switch_and_a_long_past_hurts_the_full_average_most(master, seed):
    order = np.random.default_rng(seed).permutation(4000)
    before, after = mistakes_round_a_switch(master, order, 2000)
    assert before[0] > max(before[1:])
    assert after[1] < after[0] < after[2]
    _, after_a_short_past = mistakes_round_a_switch(master, order[1800:], 200)
    assert np.argmax(after - after_a_short_past) == 2
