from collections import Counter
from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from lecturekit import models

SEEDS = range(20)
PLANTED = {"stopped early": "optimizer", "equal weights": "objective", "λ too large": "objective"}


def resplit(lesson, monkeypatch, seed):
    """Make the lesson's own functions work on another split."""
    order = np.random.default_rng(seed).permutation(len(lesson.spam))
    X, y = lesson.features[order], lesson.spam.to_numpy()[order]
    for name, value in {"Phi": X[:1000], "y": y[:1000], "Phi_val": X[1000:], "y_val": y[1000:]}.items():
        monkeypatch.setitem(lesson.J.__globals__, name, value)


def test_the_gradient_and_newtons_method_are_right(lesson):
    theta = lesson.stopped_early
    assert lesson.gradient(theta, 3, 10) == pytest.approx(
        approx_fprime(theta, lesson.J, 1e-7, 3, 10), abs=0.01
    )
    assert lesson.equal_weights == pytest.approx(models.logistic(lesson.Phi[:, 1:], lesson.y, 1), abs=1e-5)


def test_each_planted_fault_is_found_and_mended_on_most_splits(lesson, monkeypatch):
    counts = Counter()
    for seed in SEEDS:
        resplit(lesson, monkeypatch, seed)
        rival, mended = lesson.svm(1, 10), lesson.credit(lesson.newton(10, 1, 10)[-1]).mean()
        for name, settings in lesson.broken.items():
            ours, lam, w = lesson.train(**settings), settings["lam"], settings["w"]
            gradient = partial(lesson.gradient, lam=lam, w=w)
            counts[name, "found"] += lesson.compare(ours, rival, lam, w).verdict == PLANTED[name]
            shrunken = lesson.compare(ours, 0.2 * rival, lam, w, gradient=gradient)
            counts[name, "found by the gradient, whatever the scale"] += shrunken.verdict == PLANTED[name]
            counts[name, "mended"] += mended > lesson.credit(ours).mean() + 0.005
            if name == "stopped early":
                counts["a shrunken rival misleads"] += (
                    lesson.compare(ours, 0.2 * rival, lam, w).verdict == "objective"
                )
        counts["hinge loss alone is not enough"] += lesson.credit(lesson.svm(1, 1)).mean() < mended - 0.005
    assert min(counts.values()) >= 18, counts


def test_each_fix_mends_only_its_own_fault(lesson):
    menders = {
        "stopped early": {"20 times the steps", "Newton's method", "the SVM's loss"},
        "equal weights": {"w = 10"},
        "λ too large": {"λ ÷ 100"},
    }
    for name, settings in lesson.broken.items():
        assert {fix for fix, accuracy in lesson.repairs(settings).items() if accuracy > 96.5} == menders[name]


def test_a_level_curve_is_far_from_the_minimum(lesson):
    start, at_20, at_30, end = (lesson.J(lesson.descent[step], 1, 10) for step in (0, 20, 30, -1))
    assert at_20 - at_30 < 0.02 * start
    assert end < at_30 / 3


def test_the_sliders_give_the_verdicts_that_the_prose_names(lesson):
    for (steps, lam, w), verdict in {
        (2, 1, 1): "optimizer",
        (10, 1, 1): "objective",
        (10, 1, 10): "no problem",
        (10, 100, 10): "objective",
    }.items():
        assert lesson.which_fault(steps=steps, lam=lam, w=w).readout.startswith(f"Verdict: {verdict}.")
    assert lesson.run(100, 10)[1][-1] < min(lesson.run(1, w)[1][-1] for w in (1, 10))


@pytest.mark.parametrize("lam", [0.1, 10, 100])
@pytest.mark.parametrize("w", [1, 2, 20])
def test_newtons_method_converges_inside_the_panels(lesson, lam, w):
    _, relative_J, slopes, accuracy = lesson.run(lam, w)
    assert max(relative_J) < 2 and slopes[-1] < 1e-3 and 0.89 < min(accuracy) <= max(accuracy) < 0.98
