import pickle
import re

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_iris, make_circles, make_classification
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, make_scorer, mean_absolute_error
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_validate,
)
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import lecturekit as lk
from lecturekit.diagnostics.knobs import knobs
from lecturekit.diagnostics.verdict import verdict

X, y = make_classification(200, 6, flip_y=0.1, random_state=0)
diabetes = load_diabetes(return_X_y=True)


def names(fixes):
    return [fix.name for fix in fixes]


def test_the_last_point_is_scikit_learns_cross_validation():
    cv = KFold(4, shuffle=True, random_state=1)
    theirs = cross_validate(GaussianNB(), X, y, cv=cv, return_train_score=True)
    d = lk.diagnose(GaussianNB(), X, y, cv=cv)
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


def test_a_line_through_circles_has_high_bias_and_more_data_is_not_advised():
    d = lk.diagnose(LogisticRegression(), *make_circles(600, noise=0.05, random_state=0), target=0.05, cv=3)
    assert (
        d.verdict == "high bias"
        and "more data" in names(d.advice.not_worth_it)
        and re.search("`C` up|`alpha` down", str(d.advice))
    )


@pytest.mark.parametrize("alpha, place", [(1, -1), (1e4, 0)])
def test_a_penalty_is_blamed_first_only_if_it_can_matter(alpha, place):
    d = lk.diagnose(make_pipeline(StandardScaler(), Ridge(alpha)), *diabetes, target=1000, cv=3)
    assert names(d.advice.worth_trying)[place] == "less regularization"


def test_a_large_gap_on_pure_noise_does_not_promise_that_data_helps():
    promised = 0
    for seed in range(5):
        rng = np.random.default_rng(seed)
        d = lk.diagnose(DecisionTreeClassifier(), rng.random((600, 2)), rng.integers(0, 2, 600))
        assert (
            d.verdict == "high variance" and "no target" in d.summary and "`max_depth` down" in str(d.advice)
        )
        promised += "more data" in names(d.advice.worth_trying)
    assert promised <= 1


def test_forecasts_start_at_today_and_never_rise():
    d = lk.diagnose(KNeighborsClassifier(), X, y, cv=3)
    ahead = [d.forecast(times) for times in (1, 2, 4, 16)]
    assert (
        ahead[0].error == pytest.approx(d.validation_error) and (np.diff([f.error for f in ahead]) <= 0).all()
    )
    assert all(0 <= f.low <= f.error <= f.high for f in ahead)
    with pytest.raises(ValueError, match="1 to 100"):
        d.forecast(1000)


@pytest.mark.parametrize(
    "estimator, tighten, expected",
    [
        (Ridge(), True, ["`alpha` up from 1.0"]),
        (Ridge(alpha=0.0), False, []),
        (SVC(kernel="linear"), True, ["`C` down from 1.0"]),
        (DecisionTreeClassifier(max_depth=2), False, ["`max_depth` up from 2"]),
        (
            make_pipeline(PolynomialFeatures(), Ridge()),
            False,
            ["`ridge__alpha` down", "features__degree` up"],
        ),
        (GridSearchCV(Ridge(), {"alpha": [1, 2]}), True, ["range for `alpha` up"]),
        (DummyClassifier(), True, []),
    ],
)
def test_knobs(estimator, tighten, expected):
    found = knobs(estimator, tighten)
    assert len(found) == len(expected) and all(words in knob for words, knob in zip(expected, found))


def test_iris_sorted_by_class():
    X, y = load_iris(return_X_y=True)
    order = np.random.default_rng(0).permutation(150)
    in_order, shuffled = (lk.diagnose(SVC(), X[rows], y[rows], target=0.1) for rows in (slice(None), order))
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
        d = lk.diagnose(Fussy(), np.vstack([X, [99] * 6]), np.r_[y, 0], target=0.4, cv=5, n_jobs=n_jobs)
    assert d.verdict == "inconclusive" and d.trouble.failed >= 4 and np.isfinite(d.validation_error)
    assert f"{d.trouble.failed} of 30 fits failed, the first with ValueError: too large." in d.summary


def test_sizes_too_small_for_the_model_are_left_out():
    d = lk.diagnose(KNeighborsClassifier(30), X, y, target=0.4, cv=5)
    assert d.verdict == "on target" and d.curve["size"].min() >= 30 and "fits failed" in d.summary


def test_groups_never_straddle_a_split():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    X, y = rng.normal(size=(40, 5))[groups] + rng.normal(0, 0.01, (200, 5)), rng.integers(0, 2, 40)[groups]
    for cv in (None, GroupKFold(4)):
        assert lk.diagnose(KNeighborsClassifier(1), X, y, groups=groups, cv=cv).validation_error > 0.3
    with pytest.raises(ValueError, match="ignores the groups"):
        lk.diagnose(KNeighborsClassifier(1), X, y, groups=groups, cv=KFold(shuffle=True))
    search = GridSearchCV(GaussianNB(), {"var_smoothing": [1e-3]}, cv=GroupKFold(2))
    assert lk.diagnose(search, X, y, groups=groups, cv=2).trouble.failed == 0


def test_a_time_ordered_split_trains_on_the_latest_past():
    seen = []

    def scorer(model, X, y):
        seen.append(X[:, 0])
        return -1.0

    lk.diagnose(Ridge(), np.arange(200.0)[:, None], np.arange(200.0), cv=TimeSeriesSplit(3), metric=scorer)
    for train, validation in zip(seen[::2], seen[1::2]):
        assert (np.diff(np.r_[train, validation]) == 1).all()


def test_a_data_frame_gives_the_numbers_that_arrays_give():
    table = pd.DataFrame(X, columns=list("abcdef"), index=[f"row {k % 7}" for k in range(200)])
    labels = pd.Series(np.array(["ham", "spam"])[y], index=table.index, dtype="category")
    named = make_pipeline(make_column_transformer((StandardScaler(), list("abcdef"))), GaussianNB())
    plain = lk.diagnose(make_pipeline(StandardScaler(), GaussianNB()), X, y, cv=3)
    pd.testing.assert_frame_equal(lk.diagnose(named, table, labels, cv=3).curve, plain.curve)


def test_raw_text_is_vectorized_inside_each_fold():
    texts = [f"{['lunch', 'prize'][k % 2]} unique{k}" for k in range(60)]
    model = make_pipeline(TfidfVectorizer(), MultinomialNB())
    assert lk.diagnose(model, texts, [k % 2 for k in range(60)], cv=3).validation_error == 0
    words = lk.diagnose(
        model, texts, [0, 1] * 30, cv=3, metric=lambda fitted, X, y: -len(fitted[0].vocabulary_)
    )
    assert list(words.curve["train"]) == list(words.curve["size"] + 2)


def test_a_wide_sparse_matrix_is_never_made_dense(monkeypatch):
    X = sparse.random(1000, 100_000, 1e-4, random_state=np.random.default_rng(0))
    for kind in (sparse.csr_matrix, sparse.coo_matrix):
        monkeypatch.setattr(kind, "toarray", None)
    assert lk.diagnose(LinearSVC(), X, np.arange(1000) % 2, target=0.1, cv=3).verdict == "high variance"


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
    d = lk.diagnose(Ridge(0.1), *diabetes, metric=metric, target=high, cv=5)
    assert (
        d.metric == name
        and name in d.summary
        and low < d.validation_error < high
        and d.verdict == "on target"
    )


def test_a_rare_class_a_single_split_and_a_precomputed_kernel():
    rare = np.arange(200) < 3
    assert lk.diagnose(GaussianNB(), X, rare, metric="roc_auc").trouble.failed == 0
    assert (
        lk.diagnose(GaussianNB(), X, y, cv=ShuffleSplit(1), metric="accuracy").curve["validation_se"].min()
        > 0
    )
    assert lk.diagnose(SVC(kernel="precomputed"), X @ X.T, y, cv=3).validation_error < 0.25


def test_a_seed_fixes_the_result_and_nothing_of_the_callers_changes():
    model, cv, before = DecisionTreeClassifier(max_features=1), KFold(3, shuffle=True), X.copy()
    first, again = (lk.diagnose(model, X, y, cv=cv, n_jobs=n_jobs).curve for n_jobs in (1, 2))
    assert first.equals(again) and not first.equals(lk.diagnose(model, X, y, cv=cv, random_state=1).curve)
    assert (
        model.random_state is cv.random_state is None and not hasattr(model, "tree_") and (before == X).all()
    )


def test_a_dask_cluster_gives_the_same_curve():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        there = lk.diagnose(GaussianNB(), X, y, cv=3, n_jobs=-1).curve
    assert there.equals(lk.diagnose(GaussianNB(), X, y, cv=3).curve)


def test_an_interrupt_stops_the_run():
    def scorer(model, X, y):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lk.diagnose(GaussianNB(), X, y, metric=scorer)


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
        ({"metric": "accuracy", "target": 0.95}, "pass 0.05"),
    ],
)
def test_bad_input_gets_one_sentence(changes, cause):
    with pytest.raises((ValueError, TypeError), match=cause) as refusal:
        lk.diagnose(**{"estimator": GaussianNB(), "X": X, "y": y} | changes)
    assert "\n" not in str(refusal.value)
