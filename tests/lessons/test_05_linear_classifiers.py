from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC


def count_separable(lesson, points):
    points = np.array(points)
    return sum(lesson.separable(points, np.array(labels)) for labels in product([-1, 1], repeat=len(points)))


def some_theta_separates(X, y):
    signed = y[:, None] * np.column_stack([np.ones(len(y)), X])
    return linprog(np.zeros(signed.shape[1]), -signed, -np.ones(len(y)), bounds=(None, None)).success


def test_14_of_the_16_labellings_of_four_points_are_separable(lesson):
    counts = {name: count_separable(lesson, points) for name, points in lesson.layouts.items()}
    assert counts == {
        "four in a square": 14,
        "one inside three": 14,
        "three in a triangle": 8,
        "three in a line": 6,
    }
    assert lesson.cover(4, 2) == 14


@pytest.mark.parametrize(
    ("m", "n", "expected"), [(3, 1, 6), (4, 2, 14), (5, 2, 22), (4, 3, 16), (8, 3, 128), (9, 5, 438)]
)
def test_counts_of_separable_labellings_match_covers_formula(lesson, m, n, expected):
    assert lesson.cover(m, n) == expected
    for seed in range(5):
        assert count_separable(lesson, np.random.default_rng(seed).normal(size=(m, n))) == expected


def test_half_the_labellings_are_separable_at_two_points_a_parameter(lesson):
    assert all(2 * lesson.cover(2 * (n + 1), n) == 4 ** (n + 1) for n in range(1, 31))


def test_separable_agrees_with_a_search_for_theta(lesson):
    rng = np.random.default_rng(0)
    cases = [(rng.normal(size=(2 * n + 2, n)), rng.choice([-1, 1], 2 * n + 2)) for n in [*range(1, 21)] * 3]
    cases += [
        (lesson.X, lesson.y),
        (lesson.patients.data / lesson.patients.data.std(axis=0), lesson.diagnosis),
    ]
    verdicts = [lesson.separable(*case) for case in cases]
    assert verdicts == [some_theta_separates(*case) for case in cases]
    assert verdicts[-2:] == [False, True]


def test_one_walk_gives_the_same_answers_as_testing_every_pair(lesson, monkeypatch):
    tested = []

    def counted(X, y):
        tested.append(X.shape)
        return lesson.separable(X, y)

    monkeypatch.setitem(lesson.most_separable.__globals__, "separable", counted)
    for rng in map(np.random.default_rng, range(3)):
        X, y = rng.normal(size=(60, 20)), rng.choice([-1, 1], 60)
        tested.clear()
        most = lesson.most_separable(X, y)
        assert len(tested) <= 60 + 20
        for m, n in product(lesson.sizes, lesson.dimensions):
            assert lesson.separable(X[:m, :n], y[:m]) == (m <= most[n - 1])


def test_the_measured_shares_follow_covers_curve(lesson):
    trials = len(lesson.most)
    standard_error = np.sqrt(lesson.exact * (1 - lesson.exact) / trials)
    assert (np.abs(lesson.measured - lesson.exact) <= 4 * standard_error + 1 / trials).all()


def test_the_sliders_reach_about_11_percent(lesson):
    angles, intercepts = (control.values for control in lesson.turn_and_shift.controls.values())
    thetas = (np.r_[intercept, lesson.arrow(angle)] for angle, intercept in product(angles, intercepts))
    assert min(lesson.error(theta, lesson.X, lesson.y) for theta in thetas) == pytest.approx(0.11, abs=0.005)


def test_naive_bayes_is_ten_linear_models(lesson):
    held_out = lesson.ink[4000:]
    scores = lesson.with_constant(held_out) @ lesson.Theta.T
    assert scores == pytest.approx(lesson.bayes.predict_joint_log_proba(held_out))


def test_pixels_fit_coin_tosses_and_learn_nothing(lesson):
    for rng in map(np.random.default_rng, range(5)):
        images, coin = lesson.pixels[rng.permutation(5000)[:800]], rng.choice([-1, 1], 800)
        model = SVC(kernel="linear", C=1e6).fit(images[:300], coin[:300])
        assert model.score(images[:300], coin[:300]) == 1
        assert model.score(images[300:], coin[300:]) == pytest.approx(0.5, abs=0.07)


def test_every_angle_on_the_margin_slider_separates_and_svc_finds_the_widest(lesson):
    assert np.sum(lesson.y[:10] == 1) == 1
    assert lesson.widest_gap.controls["angle"].values == lesson.angles
    assert all(lesson.error(theta, lesson.X[:10], lesson.y[:10]) == 0 for theta in lesson.thetas)
    assert max(lesson.margins) == pytest.approx(1 / lesson.length, rel=0.02)


def test_the_widest_margin_does_better_on_average_but_not_always(lesson):
    for rng in map(np.random.default_rng, range(1, 5)):
        wide, narrow = np.transpose(list(lesson.widest_and_narrowest(rng)))
        assert wide.mean() < narrow.mean()
        assert np.sum(wide < narrow) > np.sum(wide > narrow) > 0
