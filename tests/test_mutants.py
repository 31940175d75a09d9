"""Each automatic slip in a solution is caught, with something to act on, or is listed here as no slip at all."""

import pytest

from lecturekit.checks import guard
from lecturekit.checks.define import Task
from lecturekit.course import worked
from lecturekit.course.exercises import exercises_of
from tools.mutants import unhelpful, verdicts

# For each exercise: a piece of the changed line, and why the function is as right as before.
A_LIST, OVERWRITTEN = "a list is as good as an array", "every entry is overwritten"
SAME_ORDER, SHIFTED = "a sum and a mean rank alike", "the lasso's intercept absorbs a shift"
EQUIVALENT = {
    "01.bag_of_words": {"X = np.ones(": OVERWRITTEN},
    "01.best_stump": {
        "if mistakes <= fewest": "any of several equals will do",
        "mistakes = np.mean(": SAME_ORDER,
    },
    "02.huber_loss": {"where(size < delta,": "the two pieces meet at δ"},
    "02.loaves_to_bake": {
        "return np.sum(": SAME_ORDER,
        "where(r >= 0,": "both costs are 0 at r = 0",
        "where(r > -1,": "loaves are whole, so this is r >= 0",
    },
    "03.memorize": {"return predictions": A_LIST},
    "04.leave_one_out_error": {"argsort(distances)[": "the last axis is axis 1", ">= 0.5": "k is odd"},
    "06.sigmoid": {"where(z > 0,": "both forms give ½ at 0"},
    "08.select_features": dict.fromkeys(
        [
            "(X + X.mean(axis=0))",
            "Z = X / X.std",
            "(X - X.mean())",
            "(X - X.sum(axis=0))",
            "(X - X.prod(axis=0))",
        ],
        SHIFTED,
    ),
    "11.update": {"alpha / y * x": "y is ±1"},
    "11.mistake_bound": {"if gamma >= 0": "D / 0 is infinite too"},
    "12.curve_from_folds": {"errors = np.ones(": OVERWRITTEN},
    "15.measure_delay": {"return np.argmin(errors)": "NumPy's integer is as good as Python's"},
    "16.excess_error": {"error_without = [": A_LIST},
    "17.fair_credit": {"return [np.mean(": A_LIST},
    "18.sorted_stretch": {"in range(0, len(values))": "at i = 0, start is 0 either way"},
}


@pytest.mark.parametrize("name", [path.stem for path in worked.lessons()])
def test_every_mutant_is_caught_or_equivalent(name, run_lesson, monkeypatch):
    monkeypatch.setattr(guard, "SECONDS_PER_CALL", 1.5)
    for key, task in exercises_of(worked.lesson(name)).items():
        if isinstance(task, Task):
            found = list(verdicts(task, vars(run_lesson(name))))
            assert len(found) >= 5, key
            missed = [line for line, result in found if result or unhelpful(result)]
            excuses = [
                next((piece for piece in EQUIVALENT.get(key, {}) if piece in line), line) for line in missed
            ]
            assert sorted(excuses) == sorted(EQUIVALENT.get(key, {})), key
