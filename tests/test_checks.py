import re

import numpy as np
import pytest
from scipy.optimize import minimize

import lecturekit as lk
from lecturekit.exercises import api, guard
from lecturekit.exercises.compare import difference
from lecturekit.exercises.judge import judge
from lecturekit.exercises.kinds import Task

NAME = "10.map_estimate"
TASK = api.exercises_of("10")[NAME]
right = TASK.reference


def by_solver(X, y, lam, guess):
    def objective(theta):
        return np.sum((y - theta[0] - X @ theta[1:]) ** 2) + lam * np.sum((theta[1:] - guess) ** 2)

    return minimize(objective, np.zeros(X.shape[1] + 1)).x


@pytest.mark.parametrize(
    "answer", [by_solver, lambda *case: right(*case).astype(np.float32), lambda *case: list(right(*case))]
)
def test_right_answers_pass_in_any_form(answer):
    assert lk.check(NAME, answer)


@pytest.mark.parametrize(
    "got, expected",
    [
        (True, np.True_),
        (np.True_, True),
        (np.array(0.3), 0.3),
        (np.float32(0.3), 0.3),
        (1e-16, 0),
        ([1, 2], (1, 2)),
    ],
)
def test_equal_values_of_other_types_agree(got, expected):
    assert difference(got, expected) is None


@pytest.mark.parametrize(
    "spoil, words",
    [
        (np.zeros_like, "zero"),
        (lambda theta: theta * np.nan, "NaN"),
        (lambda theta: None, "None"),
        (lambda theta: np.array([]), "empty"),
        (np.negative, "sign"),
        (lambda theta: 1.01 * theta, "not right"),
        (lambda theta: theta.astype(str), "not a number"),
        (lambda theta: right(*TASK.inputs()[0]), "same result"),
    ],
)
def test_wrong_answers_fail_with_nothing_to_paste(spoil, words):
    result = lk.check(NAME, lambda *case: spoil(right(*case)))
    assert result.status == "not yet" and words in result.message
    assert not re.search(r"\d\.\d\d", result.message)


def test_code_that_is_right_for_one_feature_only_is_told_the_shapes():
    result = lk.check(NAME, lambda X, y, lam, guess: right(X[:, :1], y, lam, guess[:1]))
    assert "X of shape (12, 3)" in result.message and "right on the input before" in result.message


@pytest.mark.parametrize("reduce", [np.mean, np.asarray])
def test_a_column_minus_a_flat_array_is_named(reduce):
    task = Task(
        "t", lambda y, p: reduce((y - p) ** 2), lambda rng: [tuple(rng.random((2, m))) for m in (4, 5)], []
    )
    _, message = judge(task, lambda y, p: reduce((y.reshape(-1, 1) - p) ** 2))
    assert "broadcast" in message and "(4, 1)" in message and "y of shape (4,)" in message


def changes_its_input(X, y, lam, guess):
    y -= X @ guess


def loops(*case):
    while True:
        try:
            print("again")
        except Exception:
            continue


@pytest.mark.parametrize(
    "answer, words",
    [
        (changes_its_input, "input `y`"),
        (lambda *case: {}["k"], "KeyError"),
        (loops, "loop"),
        (3, "function itself"),
    ],
)
def test_misbehaviour_is_named_and_harms_no_later_check(answer, words, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(guard, "SECONDS_PER_CALL", 0.5)
        assert words in lk.check(NAME, answer).message
    assert lk.check(NAME, right)


def test_hints_come_one_at_a_time_and_then_the_solution(capsys):
    api._hints_given.clear()
    for count in (1, 2, 3, 3):
        lk.hint(NAME)
        shown = capsys.readouterr().out
        assert sum(hint in shown for hint in TASK.hints) == count and ("lk.solution" in shown) == (count == 3)
    lk.solution(NAME)
    namespace = {"np": np}
    exec(capsys.readouterr().out.partition("\n")[2], namespace)
    assert lk.check(NAME, namespace["map_estimate"])


@pytest.mark.parametrize(
    "name, words", [("10.map_estimat", NAME), ("map_estimate", "lesson"), ("hw1.q1", "no lesson")]
)
def test_an_unknown_name_is_explained(name, words):
    with pytest.raises(ValueError, match=words):
        lk.solution(name)
