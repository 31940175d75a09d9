import numpy as np
import pytest
from sklearn.linear_model import Ridge, RidgeCV

SEEDS = range(6)


def shuffled_rows(lesson, seed):
    return np.random.default_rng(seed).permutation(len(lesson.y))


def mean_best(lesson, loss_map, search, budget):
    rng = np.random.default_rng(1)
    return np.mean([lesson.best_loss(loss_map, search(budget, rng)) for _ in range(300)])


@pytest.mark.parametrize("features", [5, 314])
@pytest.mark.parametrize("lam", [0.1, 100])
def test_closed_form_leave_one_out_equals_brute_force(lesson, features, lam):
    X, y = lesson.few[:30, :features], lesson.price[:30]
    fits = (Ridge(alpha=lam).fit(np.delete(X, i, axis=0), np.delete(y, i)) for i in range(30))
    brute_force = np.array([y[i] - fit.predict(X)[i] for i, fit in enumerate(fits)])
    assert lesson.leave_one_out(X, y, lam) == pytest.approx(brute_force, abs=1e-7)
    assert -RidgeCV(alphas=[lam]).fit(X, y).best_score_ == pytest.approx(np.mean(brute_force**2))


def test_training_error_only_rises_with_lambda(lesson):
    assert all((np.diff(curve) > -1e-9).all() for curve in lesson.train_error.values())


def test_the_valley_its_search_and_the_refit_on_other_shuffles(lesson):
    sinks = logs_win = fine_adds_little = 0
    gains = []
    for seed in SEEDS:
        train, more, validation, test = np.split(shuffled_rows(lesson, seed), [300, 1000, 2000])
        curve = lesson.error(train, validation, lesson.lams)
        large = lesson.error(np.r_[train, more], validation, lesson.lams)
        sinks += large[0] - large.min() < curve[0] - curve.min() and large[-1] > 1.5 * large.min()
        coarse = curve[::5].min()
        logs_win += coarse < lesson.error(train, validation, np.linspace(0.01, 100_000, 8)).min()
        fine_adds_little += coarse - curve.min() < 0.01
        lam = lesson.lams[curve.argmin()]
        gains.append(lesson.error(train, test, lam) - lesson.error(np.r_[train, validation], test, lam))
    assert min(sinks, logs_win, fine_adds_little) >= 5
    assert np.median(gains) >= 0.01


def test_five_folds_are_steadier_than_one_split(lesson):
    rng = np.random.default_rng(1)
    for seed in range(3):
        rows = shuffled_rows(lesson, seed)[:120]
        runs = np.array([lesson.fold_errors(rng.permutation(rows), 5, lesson.lams) for _ in range(8)])
        one, five = runs[:, 0], runs.mean(axis=1)
        assert five.min(axis=1).std() < one.min(axis=1).std() / 2
        assert five.argmin(axis=1).std() < one.argmin(axis=1).std()


def test_our_folds_agree_with_scikit_learns(lesson):
    ours = lesson.fold_errors(lesson.train, 5, np.geomspace(0.01, 100_000, 8)).mean(axis=0)
    assert ours == pytest.approx(-lesson.grid.cv_results_["mean_test_score"], rel=1e-4)


def test_selection_leaks_badly_and_scaling_slightly(lesson):
    scaling, selection = [], []
    for seed in SEEDS:
        rows = shuffled_rows(lesson, seed)
        X, price, unrelated = lesson.X[rows[:100]], lesson.y[rows[:100]], lesson.y[rows[100:200]]
        scaling.append(lesson.outside_and_inside(lesson.scaling, X, price))
        selection.append(lesson.outside_and_inside(lesson.selection, X, unrelated))
    outside, inside = np.transpose(selection)
    assert np.abs(np.diff(scaling)).max() < 0.05
    assert np.sum(outside > 0) >= 5 and np.sum(inside < 0) >= 4 and (outside > inside + 0.1).all()


def test_random_search_beats_a_grid_of_the_same_budget_when_one_knob_matters(lesson):
    assert (np.array(lesson.found["random"]) < lesson.found["grid"]).all()
    assert lesson.found["random"][2] == pytest.approx(lesson.found["grid"][4], abs=0.003)
    for seed in range(3):
        rows = np.random.default_rng(seed).permutation(len(lesson.spam))
        counts, spam = lesson.counts[rows], lesson.spam[rows]
        loss_map = np.array([lesson.spam_loss(counts, spam, c) for c in (0.01, 0.1, 1)])
        assert np.ptp(loss_map.min(axis=0)) > 10 * np.ptp(loss_map.min(axis=1))
        for budget in (9, 16, 36):
            grid, random = (
                mean_best(lesson, loss_map, search, budget) for search in lesson.searches.values()
            )
            assert random < grid


def test_the_advantage_goes_when_both_knobs_matter_equally(lesson):
    distance = np.linspace(-0.4, 0.6, 101) ** 2
    bowl = distance + distance[:, None]
    grid, random = (mean_best(lesson, bowl, search, 16) for search in lesson.searches.values())
    assert grid < random
