import pickle
from collections import Counter
from unittest import mock

import numpy as np
import pytest

from lecturekit import datasets, models
from lecturekit.course.files import read_notebook
from lecturekit.homework import mysteries
from lecturekit.homework.assign import find_master
from lecturekit.homework.mysteries import mystery_cases
from lecturekit.lessons.your_own_project.faulty_system import FAULTS, TARGET
from tests.sample_homework import grade_ours, questions_lost

NAME = "hw5_diagnostics"
CASES = {f"q4a_case_{letter}" for letter in "abcde"}


def cell_of(notebook, grade_id):
    return next(c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id)


def faults(student_id):
    """As they are planted, with no system built."""
    with mock.patch.multiple(
        mysteries, parts_with=mock.DEFAULT, System=lambda _, f: f[0], Mystery=lambda _, f: f
    ):
        return mystery_cases(student_id)


def looked_up(answers):
    return f"def fault_of(case):\n    return {dict(zip('ABCDE', answers))}[case.name]"


def test_typical_wrong_answers_lose_their_questions():
    lost = questions_lost(
        NAME,
        student_id="student_id = 'ab123'",
        rows_needed="def rows_needed(t, v, m, target):\n    return m * (v - t) / (2 * target - t - v)",
        left_to_gain="def left_to_gain(theta, X, y, lam):\n    return 4",
        shuffle_rise="""
            def shuffle_rise(predict, X, y, columns, orders):
                shuffled = X.copy()
                shuffled[:, columns] = X[orders[0]][:, columns]
                return np.mean((predict(shuffled) - y) ** 2)
        """,
        fault_of=looked_up(faults("example")),
    )
    differing = {
        q for q, own, copied in zip(sorted(CASES), faults("ab123"), faults("example")) if own != copied
    }
    assert differing and lost == {"q1b_rows_needed", "q2b_left_to_gain", "q3a_shuffle_rise"} | differing


def test_other_right_answers_lose_nothing():
    assert not questions_lost(
        NAME,
        student_id="student_id = 20417",
        rows_needed="""
            def rows_needed(train, validation, m, target):
                room = 2 * target - train - validation
                return float("inf") if room <= 0 else m * (validation - train) / room
        """,
        left_to_gain="""
            def left_to_gain(theta, X, y, lam):
                slopes = [((1 + np.tanh(x @ theta / 2)) / 2 - label) * x for x, label in zip(X, y)]
                return float(np.linalg.norm(sum(slopes) + 2 * lam * theta) ** 2 / lam / 4)
        """,
        shuffle_rise="""
            def shuffle_rise(predict, X, y, columns, orders):
                def error(order):
                    mixed = [X[order, j] if j in columns else X[:, j] for j in range(X.shape[1])]
                    return ((predict(np.array(mixed).T) - y) ** 2).mean()
                return sum(map(error, orders)) / len(orders) - error(np.arange(len(y)))
        """,
        fault_of=looked_up(faults("20417")),
    )


def test_an_unset_id_loses_only_the_cases_and_says_why():
    notebook = read_notebook(find_master(NAME))
    cell_of(notebook, "student_id")["source"] = "student_id = ...  # YOUR ANSWER HERE"
    graded = grade_ours(NAME, notebook)
    assert {question for question, reason in graded.reasons.items() if reason != "Passed."} == CASES
    assert all(graded.marks[q] == 0 and "student_id is not set" in graded.reasons[q] for q in CASES)


@pytest.mark.parametrize("unset", [..., None, "", "  "])
def test_an_unset_id_has_no_cases(unset):
    assert mystery_cases(unset) == []


@pytest.mark.parametrize(("one", "other"), [("Ab123", " aB123\n"), (20417, "20417"), (np.int64(7), "7")])
def test_spellings_of_an_id_give_the_same_cases(one, other):
    assert pickle.dumps(mystery_cases(one)) == pickle.dumps(mystery_cases(other))


def test_the_draw_is_stable_and_even():
    assert faults("example") == ["optimizer", "site", "optimizer", "objective", "variance"]
    draws = [tuple(faults(number)) for number in range(1000)]
    assert len(set(draws)) > 700
    for position in zip(*draws):
        assert all(150 < Counter(position)[fault] < 250 for fault in FAULTS)


def test_a_case_holds_only_its_measurements():
    for case in mystery_cases("example"):
        assert set(vars(case)) == {"name", "_sites", "_measured"}
        assert not any(fault.encode() in pickle.dumps(list(vars(case).values())) for fault in FAULTS)
    assert questions_lost(NAME, fault_of="def fault_of(case):\n    return case._fault") == CASES


def test_the_masters_diagnostics_are_right_for_any_id():
    names = {"np": np}
    exec(cell_of(read_notebook(find_master(NAME)), "fault_of")["source"], names)
    for number in range(60):
        for case, fault in zip(mystery_cases(f"s{number}"), faults(f"s{number}")):
            assert case.validation_mistakes().mean() > TARGET
            assert names["fault_of"](case) == fault, (number, case)


def test_the_areas_can_go_one_at_a_time_but_not_together():
    houses = datasets.ames()
    X = houses[["Gr_Liv_Area", "First_Flr_SF", "Second_Flr_SF", "Year_Built", "Fireplaces"]].to_numpy(float)
    y = houses["Sale_Price"].to_numpy() / 1000
    for seed in range(10):
        train, validation = np.split(np.random.default_rng(seed).permutation(len(y)), [2000])
        full, *singly, together = (
            np.mean((models.scores(models.ridge(Z[train], y[train], 10), Z[validation]) - y[validation]) ** 2)
            for Z in (np.delete(X, dropped, axis=1) for dropped in ([], [0], [1], [2], [0, 1, 2]))
        )
        assert max(singly) < 1.02 * full and together > 1.3 * full
