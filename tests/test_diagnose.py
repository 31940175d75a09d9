import pickle
import re
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_iris, make_classification, make_moons
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, make_scorer, mean_absolute_error
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
    cross_validate,
)
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import lecturekit as lk
from lecturekit.diagnostics.knobs import turns
from lecturekit.diagnostics.problem import Problem
from lecturekit.diagnostics.uncertainty import estimate
from lecturekit.diagnostics.verdict import verdict

diagnose = partial(lk.diagnose, trials=False)  # The trials have their own tests.
X, y = make_classification(200, 6, flip_y=0.1, random_state=0)
diabetes = load_diabetes(return_X_y=True)


def names(fixes):
    return [fix.name for fix in fixes]


def test_the_last_point_is_scikit_learns_cross_validation():
    cv = KFold(4, shuffle=True, random_state=1)
    theirs = cross_validate(GaussianNB(), X, y, cv=cv, return_train_score=True)
    d = diagnose(GaussianNB(), X, y, cv=cv)
    assert d.train_error == pytest.approx(1 - theirs["train_score"].mean())
    assert d.validation_error == pytest.approx(1 - theirs["test_score"].mean())
    assert list(d.curve)[:3] == ["size", "train", "validation"] and d.curve["size"].iloc[-1] == 150
    assert d.picture().image.width > 0 and pickle.loads(pickle.dumps(d)).summary == d.summary


@pytest.mark.parametrize(
    "train, validation, target, expected",
    [
        (0.02, 0.05, 0.10, "on target"),
        (0.20, 0.21, 0.10, "high bias"),
        (0.02, 0.25, 0.10, "high variance"),
        (0.20, 0.35, 0.10, "high bias and variance"),
        (0.02, 0.105, 0.10, "inconclusive"),
        (0.02, 0.25, None, "high variance"),
        (0.40, 0.41, None, "inconclusive"),
    ],
)
def test_verdicts(train, validation, target, expected):
    assert verdict(train, validation, target, 0.01, 0.01) == expected


def test_a_line_through_a_curve_has_high_bias_and_unmeasured_advice_says_that_it_is():
    d = diagnose(LogisticRegression(), *make_moons(600, noise=0.1, random_state=0), target=0.02, cv=3)
    assert d.verdict == "high bias" and names(d.advice.not_worth_it) == ["more data"]
    assert re.search("`C` from 1.0 to 10|`alpha` from", str(d.advice)) and "unmeasured" in d.summary
    assert all(fix.estimator is None and fix.gain is None for fix in d.advice.worth_trying)


def test_a_large_gap_on_pure_noise_is_no_better_than_guessing_and_promises_nothing():
    promised = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        d = diagnose(DecisionTreeClassifier(), rng.random((600, 2)), rng.integers(0, 2, 600), cv=5)
        assert d.balance == "high variance" and 0.44 < d.baseline_error < 0.52
        promised += "more data" in names(d.advice.worth_trying) or d.verdict != "no better than guessing"
    assert promised <= 2


def test_forecasts_start_at_today_and_never_rise():
    d = diagnose(KNeighborsClassifier(), X, y, cv=3)
    ahead = [d.forecast(times) for times in (1, 2, 4, 16)]
    assert (
        ahead[0].error == pytest.approx(d.validation_error) and (np.diff([f.error for f in ahead]) <= 0).all()
    )
    assert all(0 <= f.low <= f.error <= f.high for f in ahead)
    with pytest.raises(ValueError, match="1 to 100"):
        d.forecast(1000)


@pytest.mark.parametrize(
    "estimator, more, less",
    [
        (Ridge(), {"alpha": 10}, {"alpha": 0.1}),
        (Ridge(alpha=0.0), {"alpha": 1}, {}),
        (SVC(kernel="linear"), {"C": 0.1}, {"C": 10}),
        (DecisionTreeClassifier(max_depth=2), {"min_samples_leaf": 5}, {"max_depth": 4}),
        (
            make_pipeline(PolynomialFeatures(), Ridge()),
            {"ridge__alpha": 10, "polynomialfeatures__degree": 1},
            {"ridge__alpha": 0.1, "polynomialfeatures__degree": 3},
        ),
        (GridSearchCV(Ridge(), {"alpha": [1, 2]}), {"alpha": 20}, {"alpha": 0.1}),
        (DummyClassifier(), {}, {}),
    ],
)
def test_each_knob_is_first_turned_moderately_both_ways(estimator, more, less):
    for name, expected in (("more regularization", more), ("less regularization", less)):
        assert {turn.key: turn.value for turn in reversed(turns(estimator)) if turn.name == name} == expected


def test_iris_sorted_by_class():
    X, y = load_iris(return_X_y=True)
    order = np.random.default_rng(0).permutation(150)
    in_order, shuffled = (diagnose(SVC(), X[rows], y[rows], target=0.1) for rows in (slice(None), order))
    assert np.isfinite(in_order.curve).all(axis=None) and len(in_order.curve) == 6
    assert in_order.verdict == shuffled.verdict == "on target"


class Fussy(GaussianNB):
    def fit(self, X, y):
        if (X == 99).any():
            raise ValueError("too large\nand more detail")
        return super().fit(X, y)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_failed_fits_are_counted_and_give_no_verdict(n_jobs):
    with joblib.parallel_config(backend="threading"):
        d = diagnose(Fussy(), np.vstack([X, [99] * 6]), np.r_[y, 0], target=0.4, cv=5, n_jobs=n_jobs)
    assert d.verdict == "inconclusive" and d.trouble.failed >= 4 and np.isfinite(d.validation_error)
    assert f"{d.trouble.failed} of 30 fits failed, the first with ValueError: too large." in d.summary


def test_sizes_too_small_for_the_model_are_left_out():
    d = diagnose(KNeighborsClassifier(30), X, y, target=0.4, cv=5)
    assert d.verdict == "on target" and d.curve["size"].min() >= 30 and "fits failed" in d.summary


def test_groups_never_straddle_a_split():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    X, y = rng.normal(size=(40, 5))[groups] + rng.normal(0, 0.01, (200, 5)), rng.integers(0, 2, 40)[groups]
    for cv in (None, GroupKFold(4)):
        assert diagnose(KNeighborsClassifier(1), X, y, groups=groups, cv=cv).validation_error > 0.3
    with pytest.raises(ValueError, match="ignores the groups"):
        diagnose(KNeighborsClassifier(1), X, y, groups=groups, cv=KFold(shuffle=True))
    search = GridSearchCV(GaussianNB(), {"var_smoothing": [1e-3]}, cv=GroupKFold(2))
    assert diagnose(search, X, y, groups=groups, cv=2).trouble.failed == 0


def test_a_time_ordered_split_trains_on_the_latest_past():
    seen = []

    class Recording(Ridge):
        def fit(self, X, y):
            seen.append(X[:, 0])
            return super().fit(X, y)

    diagnose(Recording(), np.arange(200.0)[:, None], np.arange(200.0), cv=TimeSeriesSplit(3))
    assert len(seen) == 18 and all((np.diff(rows) == 1).all() and rows[-1] in (49, 99, 149) for rows in seen)


def test_a_data_frame_gives_the_numbers_that_arrays_give():
    table = pd.DataFrame(X, columns=list("abcdef"), index=[f"row {k % 7}" for k in range(200)])
    labels = pd.Series(np.array(["ham", "spam"])[y], index=table.index, dtype="category")
    named = make_pipeline(make_column_transformer((StandardScaler(), list("abcdef"))), GaussianNB())
    plain = diagnose(make_pipeline(StandardScaler(), GaussianNB()), X, y, cv=3)
    pd.testing.assert_frame_equal(diagnose(named, table, labels, cv=3).curve, plain.curve)


def test_raw_text_is_vectorized_inside_each_fold():
    texts = [f"{['lunch', 'prize'][k % 2]} unique{k}" for k in range(60)]
    model = make_pipeline(TfidfVectorizer(), MultinomialNB())
    assert diagnose(model, texts, [k % 2 for k in range(60)], cv=3).validation_error == 0
    words = diagnose(model, texts, [0, 1] * 30, cv=3, metric=lambda fitted, X, y: -len(fitted[0].vocabulary_))
    assert list(words.curve["train"]) == list(words.curve["size"] + 2)


def test_a_wide_sparse_matrix_is_never_made_dense(monkeypatch):
    X = sparse.random(1000, 100_000, 1e-4, random_state=np.random.default_rng(0))
    for kind in (sparse.csr_matrix, sparse.coo_matrix):
        monkeypatch.setattr(kind, "toarray", None)
    assert diagnose(LinearSVC(), X, np.arange(1000) % 2, target=0.1, cv=3).balance == "high variance"


@pytest.mark.parametrize(
    "metric, name, low, high",
    [
        ("neg_mean_squared_error", "mean squared error", 2500, 4000),
        ("r2", "1 − R²", 0.4, 0.7),
        (make_scorer(mean_absolute_error, greater_is_better=False), "mean absolute error", 40, 55),
        (lambda model, X, y: model.score(X, y), "1 − score", 0.4, 0.7),
    ],
)
def test_any_scorer_is_shown_as_a_named_positive_error(metric, name, low, high):
    d = diagnose(Ridge(0.1), *diabetes, metric=metric, cv=5, aim=1 - high if "−" in name else high)
    assert (
        d.metric == name
        and name.removeprefix("1 − ") in d.summary
        and d.target == pytest.approx(high)
        and low < d.validation_error < high
        and d.verdict == "on target"
    )


def test_a_rare_class_a_single_split_and_a_precomputed_kernel():
    rare = np.arange(200) < 3
    assert diagnose(GaussianNB(), X, rare, metric="roc_auc").trouble.failed == 0
    assert (
        diagnose(GaussianNB(), X, y, cv=ShuffleSplit(1), metric="accuracy").curve["validation_se"].min() > 0
    )
    assert diagnose(SVC(kernel="precomputed"), X @ X.T, y, cv=3).validation_error < 0.25


def test_a_seed_fixes_the_result_and_nothing_of_the_callers_changes():
    model, cv, before = DecisionTreeClassifier(max_features=1), KFold(3, shuffle=True), X.copy()
    first, again = (lk.diagnose(model, X, y, cv=cv, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert first.summary == again.summary and first.curve.equals(again.curve)
    assert not first.curve.equals(diagnose(model, X, y, cv=cv, random_state=1).curve)
    assert (
        model.random_state is cv.random_state is None and not hasattr(model, "tree_") and (before == X).all()
    )


def test_a_dask_cluster_gives_the_same_curve():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        there = lk.diagnose(GaussianNB(), X, y, cv=3, n_jobs=-1)
    here = lk.diagnose(GaussianNB(), X, y, cv=3)
    assert there.curve.equals(here.curve) and there.summary == here.summary


def test_an_interrupt_stops_the_run():
    def scorer(model, X, y):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        diagnose(GaussianNB(), X, y, metric=scorer)


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"y": y[1:]}, "200 rows but y has 199"),
        ({"y": np.r_[np.nan, y[1:]]}, "NaN"),
        ({"y": y * 0}, "one class"),
        ({"y": X[:, 0]}, "continuous"),
        ({"X": X[:5], "y": y[:5]}, "too few"),
        ({"X": X * np.nan}, "fits failed.*NaN"),
        ({"estimator": GaussianNB}, r"GaussianNB\(\)"),
        ({"metric": "acuracy"}, "not a metric"),
        ({"metric": accuracy_score}, "make_scorer"),
        ({"metric": "accuracy", "target": 0.95}, "aim=0.95"),
        ({"estimator": Ridge(), "metric": "r2", "target": 0.8}, "aim=0.2, and for R² 0.8 pass aim=0.8"),
        ({"aim": 95}, "at most 1"),
        ({"aim": "high"}, "AUC 0.80"),
        ({"aim": "AUC 0.8", "metric": "f1"}, "another"),
    ],
)
def test_bad_input_gets_one_sentence(changes, cause):
    with pytest.raises((ValueError, TypeError), match=cause) as refusal:
        diagnose(**{"estimator": GaussianNB(), "X": X, "y": y} | changes)
    assert "\n" not in str(refusal.value)


def test_the_aim_and_the_result_are_in_the_metrics_own_unit():
    d = diagnose(GaussianNB(), X, y, aim="AUC 0.80", cv=(cv := KFold(4, shuffle=True, random_state=0)))
    assert d.score == pytest.approx(cross_val_score(GaussianNB(), X, y, scoring="roc_auc", cv=cv).mean())
    assert (d.target, d.baseline_error) == pytest.approx((0.2, 0.5)) and "AUC is 0.9" in d.summary
    assert "target of 0.8" in d.summary and d.verdict == "on target"
    assert diagnose(GaussianNB(), X, y, aim="accuracy 99%", cv=3).target == pytest.approx(0.01)


@pytest.mark.parametrize("metric", ["f1", "precision", "average_precision"])
@pytest.mark.parametrize("stated", [{"aim": 0.3}, {"target": 0.7}])
def test_a_modest_aim_on_a_rare_class_is_accepted_and_the_forecast_stays_in_range(metric, stated):
    rare = np.random.default_rng(0).random(200) < 0.1
    d = diagnose(GaussianNB(), X, rare, metric=metric, cv=3, **stated)
    assert d.target == pytest.approx(0.7) and d.forecast(4).high <= 1


@pytest.mark.parametrize("metric", [None, "r2"])
def test_an_exact_fit_has_an_error_of_zero(metric):
    d = diagnose(LinearRegression(), X, X @ np.arange(1.0, 7), metric=metric, cv=3)
    assert d.train_error == d.validation_error == 0 and "e-" not in d.summary


def test_a_search_is_judged_on_its_own_scoring():
    search = GridSearchCV(GaussianNB(), {"var_smoothing": [1e-3]}, scoring="roc_auc", cv=2)
    assert diagnose(make_pipeline(StandardScaler(), search), X, y, cv=2).metric == "1 − roc_auc"


@pytest.mark.parametrize(
    "metric", ["neg_mean_absolute_error", "r2", "roc_auc", lambda model, X, y: model.score(X, y)]
)
@pytest.mark.parametrize("folds", [2, 10])
def test_the_standard_error_is_the_spread_over_fresh_tables_for_any_number_of_folds(metric, folds):
    errors, reported = [], []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(400, 2))
        y = X[:, 0] + rng.normal(size=400)
        model, y = (GaussianNB(), y > 0) if metric == "roc_auc" else (Ridge(), y)
        problem = Problem(model, X, y, metric, folds, None, seed)
        problem.settle(fitted := problem.fit_all(problem.full_fits(problem.splits)))
        errors.append((found := estimate(problem, fitted)).value)
        reported.append(found.se)
    assert 0.7 < np.mean(reported) / np.std(errors, ddof=1) < 1.4 and min(reported) > 0.35 * np.mean(reported)


def test_the_predictions_are_out_of_fold_and_carry_the_users_labels():
    cv, labels = KFold(4), pd.Series(y, index=np.arange(200) * 3)
    predictions = diagnose(GaussianNB(), X, labels, cv=cv.split(X)).predictions
    assert predictions.index.equals(labels.index)
    assert (predictions == cross_val_predict(GaussianNB(), X, y, cv=cv)).all()


GROUPS, WEIGHTS = np.arange(200) // 5, np.random.default_rng(0).exponential(size=200)
INNER = GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=GroupShuffleSplit(2, random_state=0))


@pytest.mark.parametrize(
    "model, ours, theirs, routing",
    [
        (lambda: INNER, {}, {"groups": GROUPS}, False),
        (lambda: make_pipeline(StandardScaler(), INNER), {}, {"gridsearchcv__groups": GROUPS}, False),
        (lambda: make_pipeline(StandardScaler(), INNER), {}, {"groups": GROUPS}, True),
        (lambda: Ridge(), {"sample_weight": WEIGHTS}, {"sample_weight": WEIGHTS}, False),
        (lambda: make_pipeline(StandardScaler(), Ridge()), *[{"ridge__sample_weight": WEIGHTS}] * 2, False),
    ],
)
def test_groups_and_weights_reach_the_model_as_in_cross_val_score(model, ours, theirs, routing):
    cv = list(GroupKFold(3).split(X, y, GROUPS))
    with config_context(enable_metadata_routing=routing), joblib.parallel_config(backend="multiprocessing"):
        d = lk.diagnose(
            model(), X, X[:, 0] * X[:, 1], cv=cv, groups=GROUPS, params=ours, n_jobs=1 + bool(ours)
        )
        theirs = theirs | {"groups": GROUPS} if routing else theirs
        scores = cross_val_score(
            model(),
            X,
            X[:, 0] * X[:, 1],
            cv=GroupKFold(3) if routing else cv,
            params=theirs,
            scoring="neg_mean_squared_error",
        )
    assert (
        d.validation_error == pytest.approx(-scores.mean(), rel=0.01 if ours == {} else 1e-9)
        and d.advice.tried
    )
