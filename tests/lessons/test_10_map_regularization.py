import numpy as np
import pytest
from sklearn.linear_model import Lasso
from sklearn.preprocessing import StandardScaler

from lecturekit import datasets, models

SEEDS = range(20)


def shuffled(seed, *arrays):
    order = np.random.default_rng(seed).permutation(len(arrays[0]))
    return [array[order] for array in arrays]


def map_error(lesson, Phi, price, m, tau):
    mean, _ = lesson.posterior(Phi[:m], price[:m], tau)
    return np.sqrt(np.mean((Phi[1000:] @ mean - price[1000:]) ** 2))


def test_map_is_ridge(lesson):
    mean, _ = lesson.posterior(lesson.Phi[:15], lesson.price[:15], 2.0)
    assert mean == pytest.approx(models.ridge(lesson.Phi[:15, 1:], lesson.price[:15], lesson.sigma**2 / 4))


def test_the_prose_reads_the_validation_curve_rightly(lesson):
    assert 0.3 <= lesson.tau_slider.values[np.argmin(lesson.validation_error[15])] <= 0.8
    assert (np.diff(lesson.train_error[15]) < 1e-9).all()


def test_a_middling_prior_beats_both_ends_and_fades_with_data(lesson):
    wins = fades = 0
    for seed in SEEDS:
        data = shuffled(seed, lesson.Phi, lesson.price)
        narrow, middling, wide = (map_error(lesson, *data, 15, tau) for tau in (0.01, 0.5, 1000))
        wins += middling < min(narrow, wide)
        fades += abs(map_error(lesson, *data, 1000, 1000) - map_error(lesson, *data, 1000, 0.5)) < 0.02
    assert wins >= 18 and fades >= 18


def test_the_band_covers_about_95_percent(lesson):
    mean, covariance = lesson.posterior(lesson.Phi[:100], lesson.price[:100], 0.5)
    Phi, price = lesson.Phi[1000:], lesson.price[1000:]
    spread = np.sqrt(lesson.sigma**2 + np.diag(Phi @ covariance @ Phi.T))
    assert np.mean(np.abs(Phi @ mean - price) < 2 * spread) == pytest.approx(0.95, abs=0.02)


def test_a_laplace_prior_zeroes_most_weights(lesson):
    samples = (shuffled(seed, lesson.Phi[:, 1:], lesson.price) for seed in SEEDS)
    zeros = [np.sum(Lasso(lesson.lasso.alpha).fit(X[:15], y[:15]).coef_ == 0) for X, y in samples]
    assert np.median(zeros) >= 7


def test_the_penalty_helps_on_100_real_messages(lesson):
    wins = 0
    for seed in SEEDS:
        X, y = shuffled(seed, lesson.X, lesson.y)
        Z = StandardScaler().fit(X[:100]).transform(X)
        faint, firm = (
            (models.scores(models.logistic(Z[:100], y[:100], [1e-3, 10]), Z[100:]) > 0) != y[100:]
        ).mean(1)
        wins += firm < faint
    assert wins >= 18


def test_100_simulated_messages_train_30000_weights():
    for seed in range(5):
        X, y = datasets.simulated_word_counts(500, seed=seed)
        theta = models.logistic(X[:100], y[:100], 0.5)
        assert np.mean((models.scores(theta, X[100:]) > 0) != y[100:]) < 0.2


def test_a_house_teaches_most_where_there_is_most_doubt_whatever_its_price(lesson):
    start = lesson.own_houses.controls["sales"].values[0]

    def doubt(*added):
        readout = lesson.own_houses(sales=[*start, *added]).readout
        return np.array([float(part.split()[0]) for part in readout.split("    ")[1:]])

    assert doubt((2500, 3))[2] < doubt()[2] / 2 and (doubt() - doubt((1980, 3))).max() < 0.1
    assert (doubt((2500, 1)) == doubt((2500, 4))).all()
    assert "Add a house" in lesson.own_houses(sales=[]).readout
