import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import median_absolute_error, r2_score, root_mean_squared_error
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

import lecturekit as lk
from lecturekit import models

SEEDS = range(20)


def test_the_cricket_line(lesson):
    assert lesson.theta == pytest.approx(np.polyfit(lesson.rate, lesson.temp, 1)[::-1])
    assert lesson.theta[1] == pytest.approx(0.22, abs=0.005)
    assert r2_score(lesson.temp, lesson.Phi @ lesson.theta) == pytest.approx(0.92, abs=0.005)


def test_the_sliders_can_reach_the_challenge(lesson):
    slopes, heights = (lesson.by_hand.controls[name].values for name in ("slope", "height"))
    lines = [height + slope * (lesson.rate - 70) for slope in slopes for height in heights]
    assert np.sum(np.sum((lesson.temp - lines) ** 2, axis=1) < 40) >= 10


def test_the_pseudo_inverse_shares_a_weight_between_copies(lesson):
    theta = lesson.least_squares(np.column_stack([lesson.Phi, lesson.rate]), lesson.temp)
    assert theta[1:] == pytest.approx([lesson.theta[1] / 2] * 2)


@pytest.mark.parametrize("lam", [0.1, 30, 1000])
def test_extra_rows_are_ridge_and_alpha_is_lambda(lesson, lam):
    Z, price = lesson.Z[:40], lesson.price[:40]
    theta, library = lesson.ridge(lesson.with_ones(Z), price, lam), Ridge(alpha=lam).fit(Z, price)
    assert theta == pytest.approx(np.r_[library.intercept_, library.coef_], abs=1e-8)
    assert theta == pytest.approx(models.ridge(Z, price, lam), abs=1e-8)


def test_ridge_improves_both_errors_on_40_houses(lesson):
    wins = 0
    for seed in SEEDS:
        order = np.random.default_rng(seed).permutation(len(lesson.price))
        X, price = lesson.X[order], lesson.price[order]
        Phi = lesson.with_ones(StandardScaler().fit(X[:40]).transform(X))
        plain, ridge = (Phi[1000:] @ lesson.ridge(Phi[:40], price[:40], lam) for lam in (0, 30))
        errors = root_mean_squared_error, median_absolute_error
        wins += all(error(price[1000:], ridge) < error(price[1000:], plain) for error in errors)
    assert wins >= 18


@pytest.mark.parametrize(("top", "slope"), [(500, -1), (1000, -1), (2000, -1), (None, -1.48)])
def test_shakespeares_log_log_slope_is_near_minus_one_for_common_words(lesson, top, slope):
    Phi, log_count = lesson.with_ones(np.log(lesson.rank[:top])), np.log(lesson.count[:top])
    theta = lesson.least_squares(Phi, log_count)
    assert theta[1] == pytest.approx(slope, abs=0.1 if top else 0.005)
    assert r2_score(log_count, Phi @ theta) > 0.97


def test_a_plain_line_predicts_negative_counts(lesson):
    Phi = lesson.with_ones(lesson.rank[:1000])
    assert (Phi @ lesson.least_squares(Phi, lesson.count[:1000])).min() < 0


def test_the_first_step_distrusts_good_points_and_bad_ones_more(lesson):
    assert lesson.reweighted(lesson.Phi, lesson.spoiled, 2, 0)[0][1] < 0
    _, weight = lesson.reweighted(lesson.Phi, lesson.spoiled, 2, 1)
    assert np.sum(weight[~lesson.bad] < 0.5) >= 10
    assert weight[lesson.bad].max() < weight[~lesson.bad].min()


def test_reweighting_mends_any_three_wild_labels(lesson):
    for seed in SEEDS:
        bad = np.random.default_rng(seed).permutation(31) < 3
        theta, weight = lesson.reweighted(
            lesson.Phi, np.where(bad, lesson.temp * 1.8 + 32, lesson.temp), 2, 7
        )
        assert theta[1] == pytest.approx(lesson.theta[1], abs=0.02) and weight[bad].max() < 0.01


@pytest.mark.parametrize("scale", [10_000, 25_000, 50_000, 100_000])
def test_reweighting_does_not_mend_the_wild_inputs(lesson, scale):
    assert list(lesson.edwards["Sale_Condition"][~lesson.usual]) == ["Partial"] * 3
    theta, _ = lesson.reweighted(lesson.with_ones(lesson.area), lesson.dollars, scale, 30)
    assert theta[1] < 0.6 * lesson.lines["without the three"][1]


def test_the_regressors_agree_with_scikit_learn(lesson):
    x = lesson.x[:, None]
    neighbours, bayes = KNeighborsRegressor(3).fit(x, lesson.y), GaussianNB().fit(x, lesson.band)
    bayes.var_[:] = lesson.variance
    for query in (40, 66, 100):
        ours = lesson.predictions(query)
        assert ours["3-NN"] == pytest.approx(neighbours.predict([[query]])[0])
        assert ours["naive Bayes"] == pytest.approx(bayes.predict_proba([[query]])[0] @ lesson.band_temp)


def test_only_the_line_extrapolates(lesson):
    held_out = [lesson.predictions(rate) for rate in lesson.rate[~lesson.seen]]
    error = {
        name: root_mean_squared_error(lesson.temp[~lesson.seen], [row[name] for row in held_out])
        for name in held_out[0]
    }
    for name in ("3-NN", "naive Bayes"):
        assert all(lesson.y.min() <= curve[name] <= lesson.y.max() for curve in lesson.curves)
        assert error["line"] < 0.6 * error[name]
    assert lesson.predictions(150)["line"] == pytest.approx(43, abs=0.5)


def test_scikit_learns_answers_pass_the_exercises():
    def weighted_ridge(X, y, w, lam):
        library = Ridge(alpha=lam).fit(X, y, sample_weight=w)
        return np.r_[library.intercept_, library.coef_]

    measures = root_mean_squared_error, median_absolute_error, r2_score
    assert lk.check("07.measures", lambda *case: [measure(*case) for measure in measures])
    assert lk.check("07.weighted_ridge", weighted_ridge)
