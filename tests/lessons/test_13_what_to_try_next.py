import numpy as np
import pytest
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

import lecturekit as lk

AGAINST_VARIANCE = ["more data", "fewer features", "λ up"]
AGAINST_BIAS = ["more features", "polynomial features", "λ down"]


def fresh_errors(model, X, y, m):
    """The error on unseen rows after training on m, for each of ten shuffles."""
    orders = (np.random.default_rng(seed).permutation(len(y)) for seed in range(10))
    return np.array(
        [1 - clone(model).fit(X[o[:m]], y[o[:m]]).score(X[o[1600:]], y[o[1600:]]) for o in orders]
    )


@pytest.mark.parametrize(
    ("name", "fault", "helping"),
    [("stiff", "high bias", AGAINST_BIAS), ("loose", "high variance", AGAINST_VARIANCE)],
)
def test_each_fix_helps_its_own_fault_on_other_splits(lesson, name, fault, helping):
    def errors(settings):
        return np.array([lesson.trial(seed, **settings) for seed in range(10, 50)])

    start = lesson.starts[name]
    before = errors(start)
    assert lesson.verdict(*before.mean(axis=0), lesson.target) == fault
    for fix, change in lesson.fixes(**start, strength=1).items():
        gains = (before - errors(start | change))[:, 1]
        if fix in helping:
            assert np.mean(gains > 0) > 0.6 and gains.mean() > 0, fix
        else:
            assert gains.mean() < (1.5 if fix == "more data" else 0), fix


def test_the_prose_reads_the_strengths_rightly(lesson):
    stiff, loose = ({fix: np.array(e) for fix, e in lesson.results[name].items()} for name in lesson.starts)
    assert loose["more data"][3, 1] < lesson.target < stiff["more data"][3, 1]
    assert loose["λ up"][:, 1].argmin() == 2 and loose["λ up"][3, 0] > lesson.target
    assert lesson.verdict(*stiff["polynomial features"][3], lesson.target) == "high variance"
    start, worse, _, better = loose["more features"][:, 1]
    assert loose["λ up"][:, 1].min() < better < start < worse


def test_a_large_penalized_network_beats_a_small_one_and_an_unpenalized_one(lesson, monkeypatch):
    beats_small = beats_unpenalized = 0
    for first in range(100, 600, 100):
        monkeypatch.setitem(lesson.network.__globals__, "train", slice(first, first + 100))
        small, large = (
            [lesson.error(lesson.network([units], lam), lesson.validation) for lam in (0.001, 0.1, 1)]
            for units in (2, 40)
        )
        beats_small += min(large) < min(small)
        beats_unpenalized += min(large) < large[0]
    assert beats_small >= 4 and beats_unpenalized >= 4


def test_the_prose_reads_the_networks_rightly(lesson):
    assert lesson.validation_error[40][lesson.lam_slider.position(0.1)] < min(lesson.validation_error[2])
    scores = np.reshape(list(lesson.scores.values()), (3, -1))
    assert np.ptp(scores.min(axis=1)) < 4 < np.ptp(scores, axis=1).min()


def test_four_times_the_mail_removes_about_a_third_of_the_mistakes(lesson):
    X, y = np.log1p(lesson.counts.to_numpy()), lesson.spam.to_numpy()
    few, many = (fresh_errors(lesson.spam_filter, X, y, m) for m in (400, 1600))
    assert (many < few).all() and 0.25 < 1 - many.mean() / few.mean() < 0.45


def test_the_forecasts_hold_and_only_the_filter_is_told_to_collect(lesson):
    mail = np.log1p(lesson.counts.to_numpy()), lesson.spam.to_numpy()
    for model, X, y, target, collect in [
        (lesson.spam_filter, *mail, 0.07, True),
        (DecisionTreeClassifier(random_state=0), lesson.sales, lesson.dear, 0.2, False),
    ]:
        d = lk.diagnose(model, X[:500], y[:500], target, cv=5)
        really = 1 - clone(model).fit(X[:1600], y[:1600]).score(X[1600:], y[1600:])
        assert d.forecast(4).low < really < d.forecast(4).high
        assert ("more data" in [fix.name for fix in d.advice.worth_trying]) == collect
        own, fixed = (fresh_errors(each, X, y, 400) for each in (model, d.advice.worth_trying[0].estimator))
        assert np.mean(fixed < own) >= 0.8 and fixed.mean() < 0.85 * own.mean()


def test_the_tree_gains_from_regularization_and_not_from_data(lesson):
    tree = DecisionTreeClassifier(random_state=0)
    few, many = (fresh_errors(tree, lesson.sales, lesson.dear, m) for m in (400, 1600))
    assert abs(few.mean() - many.mean()) < 0.015
    assert (fresh_errors(lesson.pruned, lesson.sales, lesson.dear, 400) < many - 0.03).all()
