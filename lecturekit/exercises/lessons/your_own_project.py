"""Exercises of lesson 18."""

import operator
from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb

import numpy as np

from lecturekit.exercises.kinds import Exercise, Question, Task


def _columns(rng: np.random.Generator) -> Iterator[tuple]:
    for values in ([5, 1, 2, 2, 7, 3, 4], [9, 4, 6, 1, 3, 5, 8], [3, 4, 1, 2, 0], [4, 3, 2], [7]):
        yield (np.array(values, dtype=float),)
    prices = rng.integers(0, 20, 40).astype(float)
    prices[11:29].sort()
    yield (prices,)


def _runs(values: np.ndarray, breaks: Callable = operator.lt) -> list[tuple[int, int]]:
    edges = [0, *np.flatnonzero(breaks(values[1:], values[:-1])) + 1, len(values)]
    return list(zip(edges, edges[1:]))


def _longest(runs: list[tuple[int, int]]) -> tuple[int, int]:
    return max(runs, key=lambda run: run[1] - run[0], default=(0, 1))


def _chance_by_counting(fixes: int, needed: int, tries: int, enough: Callable = all) -> float:
    picks = combinations(range(fixes), tries)
    return float(np.mean([enough(fix in pick for fix in range(needed)) for pick in picks]))


EXERCISES: list[Exercise] = [
    Task(
        "sorted_stretch",
        lambda values: _longest(_runs(values)),
        _columns,
        hints=[
            "A new stretch starts at 0, and wherever a value is smaller than the one before it.",
            "Walk along the array, remembering where the present stretch began and the best (start, stop) so far.",
        ],
        mistakes={
            "Equal neighbours end your stretch. A sorted column can hold the same price twice.": (
                lambda values: _longest(_runs(values, operator.le))
            ),
            "`stop` is one too small: as in a slice, it is the first position after the stretch.": (
                lambda values: tuple(np.subtract(_longest(_runs(values)), (0, 1)))
            ),
            "A stretch that runs to the end of the array is never counted.": (
                lambda values: _longest(_runs(values)[:-1])
            ),
            "Of two stretches of the same length, this returns the later one.": (
                lambda values: _longest(_runs(values)[::-1])
            ),
        },
    ),
    Task(
        "lucky_guess",
        _chance_by_counting,
        lambda rng: [(5, 2, 3), (8, 1, 2), (8, 3, 5), (6, 3, 2), (4, 2, 4)],
        hints=[
            "Every set of `tries` fixes is equally likely. Count all the sets, and then the lucky ones.",
            "A lucky set holds all the needed fixes. How many places are left in it, and how many fixes to fill them?",
        ],
        mistakes={
            "That is the chance of at least one needed fix. The target takes all of them.": (
                lambda fixes, needed, tries: _chance_by_counting(fixes, needed, tries, any)
            ),
            "This treats the needed fixes as independent, but each one that is picked uses up a try.": (
                lambda fixes, needed, tries: (tries / fixes) ** needed
            ),
            "This counts only one lucky set. With tries to spare, there are several.": (
                lambda fixes, needed, tries: 1 / comb(fixes, tries)
            ),
        },
    ),
    Question(
        "first_week",
        correct="b",
        reasons={
            "a": "Parsing may turn out to matter. What evidence do you have, today, that it is the weak part?",
            "b": "A crude whole system gives you mistakes to study, and they say which part deserves the next month.",
            "c": "More data mends one fault among several, and you can't yet tell whether you have that one.",
        },
        hints=["What does every diagnostic in this course need before it can run?"],
    ),
    Question(
        "no_change",
        correct="a",
        reasons={
            "a": "One fault can hide another. The verdict may have changed though the error hardly has, and asking "
            "costs half a week.",
            "b": "The diagnostic showed that J was not at its minimum, and that was so. Need it be the only fault?",
            "c": "That stakes four weeks on a guess. What could you learn for an eighth of the price?",
        },
        hints=["Suppose that λ is also far too large. What would reaching the minimum of that J gain?"],
    ),
]
