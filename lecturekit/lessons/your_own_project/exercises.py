"""Exercises of lesson 18."""

import operator
from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb

import numpy as np

from lecturekit.checks.define import exercise, question


def _columns(rng: np.random.Generator) -> Iterator[tuple]:
    for values in (
        [5, 1, 2, 2, 7, 3, 4],
        [9, 4, 6, 1, 3, 5, 8],
        [3, 4, 1, 2, 0],
        [4, 3, 2],
        [7],
        [5, 1, 2, 0, 1, 2],
    ):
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


exercise(
    "18.sorted_stretch",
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
)

exercise(
    "18.lucky_guess",
    _chance_by_counting,
    lambda rng: [(5, 2, 3), (8, 1, 2), (8, 3, 5), (6, 3, 2), (4, 2, 4), (5, 2, 2)],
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
)

question(
    "18.first_week",
    "You have three months to build a system that routes support e-mails, and 3,000 labelled ones, which "
    "you have looked through. What comes next?",
    {
        "A thorough parser, since every later stage depends on it.": (
            "Parsing may turn out to matter. What evidence do you have, today, that it is the weak part?"
        ),
        "Logistic regression on word counts, by Friday.": (
            "A crude whole system gives you mistakes to study, and they say which part deserves the next month."
        ),
        "Labelling 30,000 more, since data always helps.": (
            "More data mends one fault among several, and you can't yet tell whether you have that one."
        ),
    },
    correct="b",
    hints=["What does every diagnostic in this course need before it can run?"],
)

question(
    "18.no_change",
    "In the clinic, a diagnostic blames the optimizer. You mend it, and validation error hardly moves. "
    "What now?",
    {
        "Run the diagnostics again.": (
            "One fault can hide another. The verdict may have changed though the error hardly has, and asking "
            "costs half a week."
        ),
        "Stop trusting that diagnostic.": (
            "The diagnostic showed that J was not at its minimum, and that was so. Need it be the only fault?"
        ),
        "Try the likeliest of the other fixes.": (
            "That stakes four weeks on a guess. What could you learn for an eighth of the price?"
        ),
    },
    correct="a",
    hints=["Suppose that λ is also far too large. What would reaching the minimum of that J gain?"],
)
