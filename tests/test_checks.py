import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import lecturekit as lk
from lecturekit.checks import define, guard
from lecturekit.checks.compare import difference
from lecturekit.course import exercises
from lecturekit.course.exercises import find

NAME = "10.map_estimate"
TASK = find(NAME)
right = TASK.reference


@pytest.fixture(autouse=True)
def forget_our_own_exercises():
    yield
    for name in [name for name in define.DEFINED if name.startswith("mine.")]:
        del define.DEFINED[name]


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
def test_wrong_answers_are_told_how_they_differ(spoil, words):
    result = lk.check(NAME, lambda *case: spoil(right(*case)))
    assert result.status == "not yet" and words in result.message
    assert "Expected: `[" in result.message and "Yours: `" in result.message


def test_an_unknown_slip_gets_the_smallest_input_with_both_values():
    result = lk.check(NAME, lambda X, y, lam, guess: right(X, y, lam, guess) + 1)
    # By hand: the slope is (7 + 2 * 0.5) / (2 + 2), and the line passes through the means, (1, 4).
    for line in ("X = [[0], [1], [2]]", "y = [1, 3, 8]", "lam = 2", "Expected: `[2, 2]`", "Yours: `[3, 3]`"):
        assert line in result.message
    assert result.inputs[1].tolist() == [1, 3, 8]


def test_code_that_is_right_for_one_feature_only_is_told_the_shapes():
    result = lk.check(NAME, lambda X, y, lam, guess: right(X[:, :1], y, lam, guess[:1]))
    assert "shape (2,), where shape (7,)" in result.message and "right on 2 of the 5" in result.message


@pytest.mark.parametrize("reduce", [np.mean, np.asarray])
def test_a_column_minus_a_flat_array_is_named(reduce):
    lk.exercise("mine.t", lambda y, p: reduce((y - p) ** 2), lambda rng: [tuple(rng.random((2, 4)))])
    message = lk.check("mine.t", lambda y, p: reduce((y.reshape(-1, 1) - p) ** 2)).message
    assert "broadcast" in message and "(4, 1)" in message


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
    exercises._hints_given.clear()
    for count in (1, 2, 3, 3):
        lk.hint(NAME)
        shown = capsys.readouterr().out
        assert sum(hint in shown for hint in TASK.hints) == count and ("lk.solution" in shown) == (count == 3)
    lk.solution(NAME)
    namespace = {"np": np}
    exec(capsys.readouterr().out.partition("\n")[2], namespace)
    assert lk.check(NAME, namespace["map_estimate"])


@pytest.mark.parametrize(
    "name, words", [("10.map_estimat", NAME), ("map_estimate", NAME), ("hw1.q1", "no exercise")]
)
def test_an_unknown_name_is_explained(name, words):
    with pytest.raises(ValueError, match=words):
        lk.solution(name)


def solved(name, old="", new=""):
    """The worked solution, with one change."""
    source = exercises.solution_text(find(name))
    assert old in source
    exec(source.replace(old, new), namespace := {"np": np, "pd": pd})
    return namespace[name.partition(".")[2]]


def careless_memorizer(X, y, X_new):
    return [dict(zip(map(tuple, X), y)).get(tuple(row), 0) for row in X_new]


def split_with_replacement(X, y, test_share, seed):
    test = np.random.default_rng(seed).choice(len(y), round(test_share * len(y)))
    train = np.setdiff1d(np.arange(len(y)), test)
    return X[train], X[test], y[train], y[test]


STUMP, SPLIT = "return best", "return X[train], X[test], y[train], y[test]"


@pytest.mark.parametrize(
    "name, answer, words",
    [
        ("03.memorize", careless_memorizer, "Expected: `[1, 0, 2, 2]`\nYours: `[1, 0, 0, 2]`"),
        ("03.split", split_with_replacement, "draw without replacement"),
        (
            "03.split",
            lambda X, y, share, seed: (X[:3], X[3:], y[:3], y[3:][::-1]),
            "parted from their labels",
        ),
        (
            "03.split",
            lambda X, y, share, seed: (X[3:], X[:3], y[3:], y[:3]),
            "needs round(0.4 * 5) = 2 rows, not 3",
        ),
        (
            "03.split",
            ("round(test_share * len(y))", "int(np.ceil(test_share * len(y)))"),
            "= 18 rows, not 19",
        ),
        ("03.split", (SPLIT, "return X[train], y[train], X[test], y[test]"), "in this order"),
        ("03.split", ("default_rng(seed)", "default_rng()"), "same seed gave two"),
        ("03.split", ("default_rng(seed)", "default_rng(0)"), "Different seeds gave the same"),
        ("03.split", ("np.random.default_rng(seed).permutation", "np.arange"), "block of neighbouring rows"),
        ("01.best_stump", (STUMP, "return best[:2]"), "Return three numbers, `j, t, above`"),
        ("01.best_stump", (STUMP, "return best[1], best[0], best[2]"), "`j, t, above` in that order"),
        ("01.best_stump", (STUMP, "return best[0], best[2], best[1]"), "`j, t, above` in that order"),
        ("01.best_stump", (STUMP, "return best[::-1]"), "Read as `j, t, above`"),
        ("18.lucky_guess", ("tries < needed", "tries <= needed"), "Expected: `0.1`"),
        ("06.class_probabilities", ("scores.max", "scores.min"), "lowest score"),
        ("11.replay", ("range(20)", "range(19)"), "X = [[1], [2]]"),
    ],
)
def test_a_slip_gets_something_to_act_on(name, answer, words):
    result = lk.check(name, answer if callable(answer) else solved(name, *answer))
    assert result.status == "not yet" and words in result.message and "It raised" not in result.message


def test_several_values_may_come_as_a_series():
    measures = solved("07.measures")
    assert lk.check("07.measures", lambda *case: pd.Series(measures(*case), index=["rmse", "median", "r2"]))


def test_a_script_whose_output_is_cp1252_gets_the_message():
    script = "import lecturekit as lk; lk.check('10.more_data', 'a'); lk.ask('10.more_data')"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert b"Not yet" in done.stdout and b"has no m in it" in done.stdout and b"(c) " in done.stdout


def test_an_instructor_defines_an_exercise_without_touching_the_package(capsys):
    lk.exercise(
        "mine.centre",
        lambda x: x - np.mean(x),
        [(np.array([1.0, 2, 6]),), (np.arange(100.0) ** 2,)],
        hints=["What should the mean be?"],
        mistakes={"That subtracts the median.": lambda x: x - np.median(x)},
    )
    assert lk.check("mine.centre", lambda x: x - x.sum() / len(x))
    assert lk.check("mine.centre", lambda x: x - np.median(x)).message == "That subtracts the median."
    assert "Expected: `[-2, -1, 3]`" in lk.check("mine.centre", lambda x: x).message
    large = lk.check("mine.centre", lambda x: x - x[:3].mean())
    assert "shape (100,), beginning [0, 1, 4" in large.message and len(large.inputs[0]) == 100
    capsys.readouterr()
    lk.hint("mine.centre"), lk.solution("mine.centre")
    shown = capsys.readouterr().out
    assert "What should the mean be?" in shown and "no solution" in shown and "np.mean" not in shown


def test_an_instructor_defines_a_question_and_a_prediction():
    lk.question("mine.q", "Which?", {"One": "No, because.", "Two": "Yes."}, correct="b")
    assert lk.check("mine.q", " (B) ") and lk.check("mine.q", "a").message == "No, because."
    lk.question("mine.q", "Which?", {"One": "See.", "Two": "Look."}, correct=None)
    assert lk.check("mine.q", "a") and lk.check("mine.q", "b") and not lk.check("mine.q", "c")


@pytest.mark.parametrize(
    "define_and_try, words",
    [
        (lambda: (lk.exercise("mine.t", abs, [1, 2]), lk.check("mine.t", abs)), "tuples"),
        (lambda: (lk.exercise("mine.t", abs, []), lk.check("mine.t", abs)), "one or more"),
        (lambda: (lk.exercise("mine.t", len, [(1,)]), lk.check("mine.t", len)), "its reference fails"),
        (lambda: lk.exercise("../t", abs, [(1,)]), "name"),
        (lambda: lk.question("mine.q", "?", {"One": "", "Two": ""}, correct="Two"), "letter"),
        (lambda: lk.question("mine.q", "?", ["One", "Two"], correct="a"), "dict"),
        (lambda: lk.ask(NAME), "function to write"),
    ],
)
def test_a_faulty_definition_is_explained(define_and_try, words):
    with pytest.raises(ValueError, match=words):
        define_and_try()


TABLE = pd.DataFrame({"city": ["a", None, "b"], "x": [0.3, np.nan, 0.7]})


@pytest.mark.parametrize(
    "expected, as_good, wrong",
    [
        (pd.to_datetime(["2020-01-02"]), [pd.Timestamp(2020, 1, 2)], pd.to_datetime(["2020-02-01"])),
        (TABLE, TABLE.assign(x=[3 * 0.1, np.nan, 7 * 0.1]), TABLE.rename(columns=str.upper)),
        (pd.Series([2, 1], ["a", "b"]), [2, 1], pd.Series([2, 1], ["b", "a"])),
        (
            pd.Series([1, None], dtype="Int64"),
            pd.Series([1, None], dtype="Int64"),
            pd.Series([1, 2], dtype="Int64"),
        ),
        (1e-10, 0.1**10, 0),
        (500_500, 500_500.0, 499_500),
        (np.array([1 + 2j]), [1 + 2j], [1 - 2j]),
        ([("a", 0.3)], [("a", 3 * 0.1)], [("b", 0.3)]),
        ([[1, 2], [3]], [np.array([1, 2]), np.array([3])], [[1], [2, 3]]),
        ([], (), [""]),
        ({1, 2}, {2, 1}, {1}),
    ],
)
def test_an_instructors_results_of_any_kind_are_compared_as_meant(expected, as_good, wrong):
    lk.exercise("mine.t", lambda blank: expected, [(np.array([np.nan, "a"], object),)])
    assert lk.check("mine.t", lambda blank: as_good) and not lk.check("mine.t", lambda blank: wrong)


def test_generators_and_work_in_place_can_be_set_as_exercises():
    lk.exercise("mine.t", lambda n: (k for k in range(n)), [(3,)])
    assert lk.check("mine.t", lambda n: iter([0, 1, 2])) and not lk.check("mine.t", lambda n: iter([0, 1]))
    lk.exercise(
        "mine.t", list.sort, [([2, 3, 1],)], probe=lambda function, values: (function(values), values)[1]
    )
    assert lk.check("mine.t", lambda values: values.sort()) and not lk.check("mine.t", sorted)
