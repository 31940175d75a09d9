"""Exercises of lesson 03."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lecturekit.exercises.kinds import Exercise, Function, Question, Task


def _tables(rng: np.random.Generator) -> Iterator[tuple]:
    X = np.array([[0, 1], [0, 1], [0, 1], [2, 2], [2, 2], [1, 0], [3, 1], [3, 3]])
    yield X, np.array([0, 1, 1, 2, 0, 2, 2, 2]), np.array([[0, 1], [2, 2], [0, 2], [1, 0]])
    for m, n, classes in [(30, 2, 3), (25, 3, 4), (12, 4, 2)]:
        yield rng.integers(0, 3, (m, n)), rng.integers(0, classes, m), rng.integers(0, 4, (15, n))


def _commonest(labels: Sequence[int]) -> int:
    return max(sorted(set(labels)), key=Counter(labels).__getitem__)


def _memorizer(seen: Function = _commonest, unseen: Function = _commonest) -> Function:
    """A memorizer with these rules for choosing among a row's labels, and among all the labels."""

    def memorize(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
        labels: dict[tuple, list[int]] = {}
        for row, label in zip(map(tuple, X), y):
            labels.setdefault(row, []).append(label)
        return np.array([seen(labels[row]) if row in labels else unseen(y) for row in map(tuple, X_new)])

    return memorize


def _first_commonest(labels: Sequence[int]) -> int:
    return Counter(labels).most_common(1)[0][0]


def _any_feature_matches(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return np.array([_commonest(list(y[(row == X).any(axis=1)] if row in X else y)) for row in X_new])


def _sorted_tables(rng: np.random.Generator) -> Iterator[tuple]:
    for m, n, test_share, seed in [(40, 3, 0.25, 0), (57, 2, 0.4, 1), (100, 5, 0.29, 7)]:
        yield rng.normal(size=(m, n)), np.sort(rng.integers(0, 3, m)), test_share, seed


def _order(m: int, seed: int | None) -> np.ndarray:
    return np.random.default_rng(seed).permutation(m)


def _cut(X: np.ndarray, y: np.ndarray, test_share: float, order: np.ndarray) -> tuple[np.ndarray, ...]:
    test, train = np.split(order, [round(test_share * len(y))])
    return X[train], X[test], y[train], y[test]


def _split(X: np.ndarray, y: np.ndarray, test_share: float, seed: int | None) -> tuple[np.ndarray, ...]:
    return _cut(X, y, test_share, _order(len(y), seed))


def _first_flaw(split: Function, X: np.ndarray, y: np.ndarray, test_share: float, seed: int) -> Any:
    """Any random split is right, so answers are compared by the first rule that they break."""
    parts = split(X, y, test_share, seed)
    if parts is None:
        return None
    if not isinstance(parts, tuple | list) or [np.ndim(part) for part in parts] != [2, 2, 1, 1]:
        return "form"
    X_train, X_test, y_train, y_test = parts
    number = {tuple(row): k for k, row in enumerate(X)}
    train, test = ([number.get(tuple(row), -1) for row in rows] for rows in (X_train, X_test))
    if sorted(train + test) != list(range(len(y))):
        return "rows"
    if not (np.array_equal(y[train], y_train) and np.array_equal(y[test], y_test)):
        return "labels"
    if len(test) != round(test_share * len(y)):
        return "swapped" if len(train) == round(test_share * len(y)) else "size"
    if max(test) - min(test) < len(test):
        return "unshuffled"
    if not np.array_equal(split(X, y, test_share, seed)[1], X_test):
        return "unrepeatable"
    return "seed ignored" if np.array_equal(split(X, y, test_share, seed + 1)[1], X_test) else "sound"


def _wilson(mistakes: float, m_test: int, z_squared: float = 4) -> tuple[float, ...]:
    e, c = mistakes / m_test, z_squared / m_test
    return tuple(np.sort(np.roots([1 + c, -(2 * e + c), e**2]).real))


def _plain_interval(mistakes: int, m_test: int) -> tuple[float, float]:
    e = mistakes / m_test
    bar = 2 * np.sqrt(e * (1 - e) / m_test)
    return e - bar, e + bar


EXERCISES: list[Exercise] = [
    Task(
        "memorize",
        _memorizer(),
        _tables,
        hints=[
            "Take one row of `X_new` at a time, and make a mask of the rows of `X` that equal it in every column.",
            "The mask picks the labels that get a vote. If it picks none, all of `y` votes.",
            "`np.bincount` counts each label, and `argmax` takes the first of equal counts.",
        ],
        mistakes={
            "A repeated row gets the label of its last copy, as in a dict. All its copies should vote.": (
                _memorizer(seen=lambda labels: labels[-1])
            ),
            "A repeated row gets the label of its first copy. All its copies should vote.": (
                _memorizer(seen=lambda labels: labels[0])
            ),
            "A row that was never seen gets 0. Which constant has the lowest 0/1 loss?": (
                _memorizer(unseen=lambda labels: 0)
            ),
            "A tie goes to the label that was met first. It should go to the smallest.": (
                _memorizer(_first_commonest, _first_commonest)
            ),
            "Rows count as copies when any one feature agrees. They must agree in all.": _any_feature_matches,
        },
    ),
    Task(
        "split",
        _split,
        _sorted_tables,
        probe=_first_flaw,
        hints=[
            "Shuffle the row numbers, and leave the arrays alone. `np.random.default_rng(seed)` has a `permutation`.",
            "Cut the shuffled numbers in two, and use each piece to index both `X` and `y`.",
        ],
        mistakes={
            "Return four arrays in this order: X_train, X_test, y_train, y_test.": (
                lambda X, y, share, seed: tuple(_split(X, y, share, seed)[part] for part in (0, 2, 1, 3))
            ),
            "Some rows are repeated or lost. Each must land in exactly one part, so draw without replacement.": (
                lambda X, y, share, seed: _cut(X, y, share, _order(len(y), seed) // 2)
            ),
            "Rows have been parted from their labels. Shuffle `X` and `y` in the same order.": (
                lambda X, y, share, seed: _split(X, y[_order(len(y), seed + 1)], share, seed)
            ),
            "The sizes are swapped: `test_share` is the share of the test set.": (
                lambda X, y, share, seed: _split(X, y, 1 - share, seed)
            ),
            "The test set has the wrong size. It needs round(test_share * m) rows.": (
                lambda X, y, share, seed: _split(X, y, share / 2, seed)
            ),
            "The test set's size is rounded down. Use `round`: int(0.29 * 100) is 28.": (
                lambda X, y, share, seed: _split(X, y, int(share * len(y)) / len(y), seed)
            ),
            "The test set is a block of neighbouring rows. In a sorted table, it could miss a whole class.": (
                lambda X, y, share, seed: _cut(X, y, share, np.arange(len(y)))
            ),
            "The same seed gave two different splits. Make your random generator from `seed`.": (
                lambda X, y, share, seed: _split(X, y, share, None)
            ),
            "Different seeds gave the same split. Make your random generator from `seed`.": (
                lambda X, y, share, seed: _split(X, y, share, 0)
            ),
        },
    ),
    Task(
        "error_interval",
        _wilson,
        lambda rng: [(9, 100), (0, 10), (3, 25), (410, 2000), (8, 8)],
        hints=[
            "Let e be the error rate and c = 4 / m_test. Expand both sides, and collect the powers of p.",
            "It is a quadratic whose p² term is (1 + c)p². Its two roots are the ends of the interval.",
        ],
        mistakes={
            "That is e ± two standard errors, the bar that collapses. The right side has p in it, not e.": (
                _plain_interval
            ),
            "The ends are in the wrong order. Return the low one first.": lambda mistakes, m_test: _wilson(
                mistakes, m_test
            )[::-1],
            "That allows one standard error. Two of them, squared, give the 4.": lambda mistakes, m_test: (
                _wilson(mistakes, m_test, 1)
            ),
            "That has a 2 where the equation has a 4: the two standard errors are squared too.": (
                lambda mistakes, m_test: _wilson(mistakes, m_test, 2)
            ),
            "That uses 1.96 standard errors, as many books do. Here we round it to 2.": (
                lambda mistakes, m_test: _wilson(mistakes, m_test, 1.96**2)
            ),
            "Both ends are too large by one factor. Did you divide by the coefficient of p²?": (
                lambda mistakes, m_test: tuple(p * (1 + 4 / m_test) for p in _wilson(mistakes, m_test))
            ),
        },
    ),
    Question(
        "training_error_rose",
        correct="c",
        reasons={
            "a": "That could happen, but training error rose in our simulation, where all labels are equally good.",
            "b": "Training error alone cannot show that. Which way did the other curve go as you raised m?",
            "c": "The model can fit fewer of the sample's accidents, so training error flatters it less. Its "
            "generalization error has probably fallen.",
        },
        hints=["Drag m in the first figure, and watch both curves."],
    ),
    Question(
        "best_of_200",
        correct="a",
        reasons={
            "a": "The 300 examples made the choice, so they are a validation set. Only untouched ones can test it.",
            "b": "The bar is for one model, fixed before the draw. This one had 200 chances to be lucky.",
            "c": "That describes a setting picked at random. The winner may really be better than most.",
        },
        hints=["Did the model that you are reporting on owe anything to those 300 examples?"],
    ),
    Question(
        "two_hospitals",
        correct="b",
        reasons={
            "a": "That narrows the error bar. Would a model that only recognizes the scanner do any worse on it?",
            "b": "There the scanner says nothing about the label, so a model that took the shortcut will fail.",
            "c": "The model that learned the lighting had no gap at all. Both of its sets shared the flaw.",
        },
        hints=["Imagine a model that only tells the two hospitals apart. Which check would it fail?"],
    ),
]
