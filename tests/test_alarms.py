"""Can the number be believed, and is it better than guessing? Every table here is simulated."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import lecturekit as lk

diagnose = partial(lk.diagnose, trials=False, cv=5)
FOREST = ExtraTreesRegressor(8)


def table(seed, m=400):
    """The best possible mean squared error is 1."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(m, 5)), columns=list("abcde"))
    return X.assign(grade=rng.integers(0, 5, m)), X["a"] + X["b"] + rng.normal(size=m), rng


def doubled(seed):
    X, y, _ = table(seed, 200)
    return pd.concat([X, X]), pd.concat([y, y])


def renumbered(seed):
    X, y = doubled(seed)
    return pd.concat([pd.Series(range(400), X.index, name="n"), X], axis=1), y


def visits(seed, named=True):
    X, y, rng = table(seed, 80)
    who = rng.permutation(np.repeat(np.arange(80), 5))
    X, y = X.iloc[who].reset_index(drop=True) + rng.normal(0, 0.05, (400, 6)), y.to_numpy()[who]
    return X.assign(code=who) if named else X, y + rng.normal(0, 0.1, 400)


def drifting(seed, as_text=False):
    X, y, rng = table(seed)
    X, y = X.assign(meter=rng.random(400).cumsum()), y + 6 * np.sin(np.arange(400) / 30)
    days = pd.date_range("2020-01-01", periods=400)
    return (X.set_axis(pd.Index(days.strftime("%d/%m/%Y"), name="sold")) if as_text else X.set_axis(days)), y


def leaking(seed):
    X, y, rng = table(seed)
    return X.assign(tax=0.2 * y + rng.normal(0, 0.01, 400)), y


@pytest.mark.parametrize(
    "make, kind, column, target",
    [
        (doubled, "copies", None, 0.9),
        (renumbered, "copies", None, 0.9),
        (visits, "subjects", "code", 0.9),
        (partial(visits, named=False), "copies", None, 0.9),
        (drifting, "time order", "the index", 9),
        (partial(drifting, as_text=True), "time order", "sold", 9),
        (leaking, "giveaway", "tax", 0.9),
    ],
)
def test_a_trap_is_named_with_both_figures_and_never_certified(make, kind, column, target):
    for seed in range(3):
        X, y = make(seed)
        trust = ["tax"] * (column == "tax")
        assert diagnose(FOREST, X, y, target, cv=KFold(5, shuffle=True), trust=trust).verdict == "on target"
        d = diagnose(FOREST, X, y, target)
        (alarm,) = d.alarms
        assert (alarm.kind, alarm.column) == (kind, column) and alarm.error < target < alarm.honest_error
        assert d.verdict != "on target" and all(
            f"{e:.3g}" in d.summary for e in (alarm.error, alarm.honest_error)
        )
    assert d.picture().image.width > 0


def test_a_label_that_two_columns_spell_out_is_named():
    X, y, rng = table(0)
    d = diagnose(Ridge(), X.assign(fee=(fee := 3 * rng.normal(size=400)), total=y + fee), y, target=0.5)
    assert d.verdict == "too good to be true" and "`fee` and `total`" in d.summary


def test_sound_tables_raise_no_alarm():
    for seed in range(10):
        X, y, rng = table(seed)
        X = X.assign(town=rng.integers(0, 40, 400), year=rng.integers(1950, 2020, 400))
        dated = X.set_axis(pd.date_range("2020-01-01", periods=400))
        assert not diagnose(FOREST, dated, y + 0.02 * X["year"]).alarms
    few_kinds = rng.integers(0, 3, (400, 3))
    assert not diagnose(KNeighborsRegressor(), few_kinds, few_kinds.sum(axis=1) + rng.normal(size=400)).alarms
    assert not diagnose(DecisionTreeClassifier(), *load_iris(return_X_y=True)).alarms


BY_TYPE = make_pipeline(
    make_column_transformer(
        (SimpleImputer(), make_column_selector(dtype_include="number")),
        (
            OneHotEncoder(handle_unknown="ignore", max_categories=30),
            make_column_selector(dtype_exclude="number"),
        ),
    ),
    Ridge(),
)


@pytest.mark.parametrize(
    "spoil, cell",
    [
        (lambda a: a.astype(str).mask(a.index == 17, "unknown"), "row 17 says 'unknown'"),
        (lambda a: (1000 * a + 9000).map("${:,.0f}".format), "row 0 says '$"),
    ],
)
def test_numbers_read_as_text_are_named_with_their_cell(spoil, cell):
    X, y, _ = table(0)
    d = diagnose(BY_TYPE, spoilt := X.assign(a=spoil(X["a"])), y, target=1.3)
    assert d.verdict == "numbers read as text" and f"`a` holds numbers as text: {cell}" in d.summary
    assert d.alarms[0].honest_error < 1.3 < d.validation_error
    for arguments in [(Ridge(), spoilt, y), (BY_TYPE, X, spoilt["a"])]:
        with pytest.raises(ValueError, match="`a` holds numbers as text: row") as refusal:
            diagnose(*arguments)
        assert cell in str(refusal.value) and "\n" not in str(refusal.value)


@pytest.mark.parametrize("found", [0, 0.01])
def test_a_model_that_finds_next_to_none_of_a_rare_class_is_no_better_than_guessing(found):
    rng = np.random.default_rng(0)
    y = rng.random(20_000) < 0.06
    model = DecisionTreeClassifier() if found else DummyClassifier()
    d = diagnose(model, (y & (rng.random(20_000) < found))[:, None], y, target=0.1)
    assert d.verdict == "no better than guessing" and d.baseline_error == pytest.approx(y.mean())
    assert f"{y.mean():.1%}" in d.summary and "target is met" not in d.summary


def test_a_bad_slice_is_found_and_none_is_invented():
    invented = 0
    for seed in range(20):
        X, y, rng = table(seed)
        invented += len(diagnose(Ridge(), X, y, cv=2).slices) > 0
        if seed < 5:
            d = diagnose(Ridge(), X, y + 3 * (X["grade"] == 3) * rng.normal(size=400), cv=2)
            assert d.slices["slice"][0].startswith("grade") and d.slices["slice"][0] in d.summary
    assert invented <= 3


def test_two_leaks_do_not_hide_each_other():
    X, y, rng = table(0)
    refunded = (y > 0) ^ (rng.random(len(y)) < 0.02)
    X = X.assign(refunded=refunded, amount=refunded * rng.uniform(20, 90, len(y)))
    d = diagnose(DecisionTreeClassifier(max_depth=2), X, y > 0, aim=0.9)
    assert d.verdict == "too good to be true" and "`amount`" in d.summary and "`refunded`" in d.summary


def test_an_amount_that_is_often_zero_is_no_subject():
    X, y, rng = table(0)
    debt = np.where(rng.random(len(y)) < 0.24, 0, rng.lognormal(5, 1, len(y)))
    assert not diagnose(FOREST, X.assign(debt=debt), y + 4 * (debt == 0)).alarms


def test_the_subjects_of_a_panel_are_found():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"firm": np.repeat(np.arange(12), 20), "year": np.tile(np.arange(20), 12)})
    y = 3 * rng.normal(size=12)[X["firm"]] + rng.normal(size=len(X))
    assert [(alarm.kind, alarm.column) for alarm in diagnose(FOREST, X, y).alarms] == [("subjects", "firm")]


@pytest.mark.parametrize("form", ["%d %b %Y", "%m/%d/%y", "%Y%m%d"])
def test_time_is_found_in_shuffled_rows_behind_another_date(form):
    rng, days = np.random.default_rng(0), pd.date_range("2020", periods=400)
    born, written = rng.permutation(pd.date_range("1970", periods=400)), days.strftime(form)
    X = pd.DataFrame({"born": born, "OrderDate": written.astype(int) if form == "%Y%m%d" else written})
    X, y = X.assign(meter=np.arange(400)).sample(frac=1, random_state=0), rng.normal(size=400).cumsum()
    model = make_pipeline(make_column_transformer(("passthrough", ["meter"])), FOREST)
    assert diagnose(model, X, y[X.index], trust=["meter"]).alarms[0].column == "OrderDate"


@pytest.mark.parametrize(
    "options, cause", [({"aim": 0.05}, "pass target=0.05"), ({"trust": ["A"]}, "not a column")]
)
def test_an_aim_or_a_name_that_cannot_be_meant_is_refused(options, cause):
    X, y, _ = table(0)
    with pytest.raises(ValueError, match=cause):
        diagnose(DecisionTreeClassifier(), X, y > 0, **options)


def test_f1_scores_the_rarer_of_two_named_classes_and_averages_over_more():
    X, y, _ = table(0)
    tree = DecisionTreeClassifier(max_depth=3)
    named = diagnose(tree, X, np.where(y > 1, "yes", "no"), aim="F1 0.8")
    assert named.score == pytest.approx(diagnose(tree, X, y > 1, metric="f1").score)
    assert "f1_macro" in diagnose(tree, *load_iris(return_X_y=True), aim="F1 0.8").metric
