"""optimizer_or_objective, ceiling_analysis and tally_mistakes, on cases small enough to work by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit

import lecturekit as lk
from lecturekit import datasets, models


def distance_from(best):
    return lambda theta: (theta - best) ** 2


@pytest.mark.parametrize(
    "ours, objective_best, options, expected",
    [
        (0, 5, {}, "optimizer"),
        (0, 0, {}, "objective"),
        (5, 0, {}, "no problem"),
        (1, 2, {"gradient": lambda theta: 2 * (theta - 2)}, "optimizer"),
        (2, 2, {"gradient": lambda theta: 2 * (theta - 2)}, "objective"),
        (0, 5, {"maximize_objective": True}, "objective"),
        (0, 5, {"maximize_measure": True}, "no problem"),
    ],
)
def test_who_is_at_fault(ours, objective_best, options, expected):
    result = lk.optimizer_or_objective(ours, 4, distance_from(objective_best), distance_from(5), **options)
    assert result.verdict == expected


def test_a_lead_that_could_be_chance_blames_nobody():
    ours = np.random.default_rng(0).normal(size=50)
    rival = np.roll(ours, 1) - 0.05
    result = lk.optimizer_or_objective(ours, rival, np.sum, lambda losses: losses)
    interval = stats.ttest_rel(ours, rival).confidence_interval()
    assert result.verdict == "inconclusive" and result.picture().image.width > 0
    assert list(result.table.loc["measure", ["low", "high"]]) == pytest.approx(interval)
    with pytest.raises(ValueError, match="NaN"):
        lk.optimizer_or_objective(np.nan, 1, abs, abs)


def test_ceilings_of_a_pipeline_with_known_faults():
    def spoil(rows):
        def stage(values):
            values[rows] = -1
            return values

        return stage

    numbers = np.arange(100)
    stages = {"a": spoil(slice(10)), "b": spoil(slice(5, 40)), "skip": np.copy, "c": lambda inputs, b: b}
    result = lk.ceiling_analysis(stages, numbers, dict.fromkeys("abc", numbers))
    assert result.baseline == 0.6 and result.bottleneck == "b" and (numbers == np.arange(100)).all()
    np.testing.assert_allclose(
        result.table[["score", "gain", "alone"]], [[0.65, 0.05, 0.05], [1, 0.35, 0.4], [1, 0, 0.4]]
    )
    assert result.picture().image.width > 0


@pytest.mark.parametrize(
    "stages, truth, cause",
    [
        ({"a": abs}, {"b": [1]}, "not a stage"),
        ({"a": abs, "b": abs}, {"a": [1]}, "last stage"),
        ({"a": lambda one, two: one}, {"a": [1]}, "asks for"),
        ({"a": abs}, {"a": [0.5]}, "score="),
        ({"a": abs}, {"a": [1, 1]}, "shape"),
    ],
)
def test_a_pipeline_that_cannot_be_analysed_is_explained(stages, truth, cause):
    with pytest.raises(ValueError, match=cause):
        lk.ceiling_analysis(stages, np.array([1]), truth)


y = pd.Series(["cat"] * 10, index=list("jihgfedcba"))
predicted = pd.Series(["dog"] * 4 + ["cat"] * 6, index=y.index)


@pytest.mark.parametrize(
    "kinds",
    [
        pd.Series({"h": ["blurry", "$dark$"], "j": ["blurry"], "i": ["blurry"], "g": []}),
        {"$dark$": y.index == "h", "blurry": [1, 1, 1, 0, 1, 0, 0, 0, 0, 0]},
        pd.DataFrame({"blurry": y.index.isin(list("jih")), "$dark$": y.index == "h"}, y.index).sort_index(),
    ],
)
def test_a_tally_ranks_kinds_under_the_users_labels(kinds):
    result = lk.tally_mistakes(y, predicted.sort_index(), kinds)
    top = result.table.iloc[0]
    assert (top.name, top["mistakes"], top["rows"], top["gain"]) == (
        "blurry",
        3,
        list("jih"),
        pytest.approx(0.3),
    )
    assert [top["low"], top["high"]] == pytest.approx(
        stats.binomtest(3, 4).proportion_ci(method="wilson"), abs=1e-4
    )
    assert result.table.loc["(no kind)", "rows"] == ["g"] and result.picture().image.width > 0


def test_a_tally_of_a_sample_of_regression_errors_and_of_no_mistakes():
    assert lk.tally_mistakes(y, predicted, pd.Series({"j": "a", "i": "b"})).table["gain"].tolist() == [
        0.2,
        0.2,
    ]
    squared = lk.tally_mistakes([0.5, 0.5, 0.5], [3.5, 1.5, 1.5], ["rare", "common", "common"])
    assert squared.table["gain"].to_dict() == pytest.approx({"rare": 3, "common": 2 / 3})
    assert "Nothing to mend" in lk.tally_mistakes(y, y, ["a"] * 10).summary
    with pytest.raises(ValueError, match="row labels"):
        lk.tally_mistakes(y, predicted.reset_index(drop=True), ["a"] * 10)


def test_the_harmful_kind_leads_and_with_even_shares_none_does():
    led = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        kinds = {"common": rng.random(1000) < 0.7, "rare": rng.random(1000) < 0.05}
        wrong = rng.random(1000) < np.where(kinds["rare"], 0.82, 0.15)
        result = lk.tally_mistakes(np.zeros(1000, int), wrong.astype(int), kinds)
        assert result.leader == result.table.index[0] == "rare" and "rare" in result.summary
        top = result.table.iloc[0]
        assert top["excess"] == pytest.approx(wrong.mean() - wrong[~kinds["rare"]].mean())
        assert top["base_rate"] == kinds["rare"].mean()
        led.append(
            lk.tally_mistakes(np.zeros(1000, int), wrong.astype(int), rng.choice(list("abcd"), 1000)).leader
        )
    assert led.count(None) >= 18


def test_rounded_amounts_are_weighed_by_squared_error_and_many_classes_are_not():
    rng = np.random.default_rng(0)
    y, kinds = rng.integers(0, 100, 500), ["a", "b"] * 250
    assert lk.tally_mistakes(y, (y + rng.normal(0, 9, 500)).round(), kinds).metric == "mean squared error"
    guessed = np.where(rng.random(500) < 0.7, rng.permutation(y), y)
    assert lk.tally_mistakes(y, guessed, kinds).metric == "error rate"
    assert lk.tally_mistakes(y, guessed, kinds, squared=True).metric == "mean squared error"


def test_one_score_for_all_rows_gets_no_interval():
    y = np.arange(50)
    result = lk.ceiling_analysis(
        {"a": lambda v: v * (v > 9)}, y, {"a": y}, score=lambda a, b: np.mean(a == b)
    )
    assert result.table[["low", "high"]].isna().all(axis=None) and "interval" not in result.summary
    assert result.picture().image.width > 0


def test_training_losses_by_row_are_exact_unless_said_to_be_noisy():
    ours = np.random.default_rng(0).normal(size=50)
    given = ours, np.roll(ours, 1) - 0.05, lambda losses: losses, np.sum
    assert lk.optimizer_or_objective(*given).verdict == "optimizer"
    assert lk.optimizer_or_objective(*given, noisy_objective=True).verdict == "inconclusive"


@pytest.mark.parametrize("scale", [1, 1e3, 1e6])
def test_the_convergence_test_does_not_depend_on_the_scale_of_the_features(scale):
    X, y = datasets.spambase()
    Phi, y = np.column_stack([np.ones(800), X[:800] * np.r_[np.ones(56), scale]]), y[:800].to_numpy()

    def J(theta):
        return np.sum(np.logaddexp(0, Phi @ theta) - y * (Phi @ theta)) + theta[1:] @ theta[1:]

    def gradient(theta):
        return Phi.T @ (expit(Phi @ theta) - y) + 2 * np.r_[0, theta[1:]]

    def blame(theta):
        return lk.optimizer_or_objective(theta, 0 * theta, J, lambda found: found.any(), gradient=gradient)

    stopped = minimize(J, np.zeros(58), jac=gradient, method="L-BFGS-B", options={"maxiter": 100}).x
    best = models.logistic(X[:800], y, 1) / np.r_[np.ones(57), scale]
    assert J(stopped) > 1.05 * J(best)
    assert (blame(stopped).verdict, blame(best).verdict) == ("optimizer", "objective")
