"""Exercises of lesson 17."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from lecturekit.checks.define import exercise, question

Error = Callable[[list[str]], float]


@dataclass(frozen=True, repr=False)
class _System:
    """An error function. Each key of `rises` lists parts, and its rise counts once they are all removed."""

    rises: dict[str, float]

    def __call__(self, removed: Iterable[str]) -> float:
        gone = set(removed)
        return 0.02 + sum(rise for parts, rise in self.rises.items() if set(parts.split()) <= gone)

    def __repr__(self) -> str:
        rises = (f", plus {rise} without {' and '.join(parts.split())}" for parts, rise in self.rises.items())
        return f"a function that gives 0.02{''.join(rises)}"


def _systems(rng: np.random.Generator) -> Iterator[tuple]:
    yield (
        _System({"sender": 0.004, "header": 0.001, "sender header": 0.05, "parser": 0.07}),
        ["sender", "header", "parser"],
    )
    yield _System({"d": 0.008, "c": 0.006, "b": 0.007, "a": 0.02, "b c d": 0.09}), ["d", "c", "b", "a"]
    yield _System({"words": 0.03, "links": -0.01, "words links": 0.005}), ["words", "links"]
    yield _System({"a": 0.001, "b": 0.002, "c": 0.003, "a b": 0.06}), ["a", "b", "c"]
    yield _System({"b a": 0.04}), ["b", "a"]


def _steps(error: Error, parts: list[str], part: str, size: int) -> list[float]:
    """The rise from removing `part` after each set of this many others."""
    others = [other for other in parts if other != part]
    return [error([*gone, part]) - error(list(gone)) for gone in combinations(others, size)]


def _credit(error: Error, parts: list[str], weight: Callable[[int], float]) -> np.ndarray:
    sizes = range(len(parts))
    return np.array([sum(weight(k) * sum(_steps(error, parts, part, k)) for k in sizes) for part in parts])


def _fair_credit(error: Error, parts: list[str]) -> np.ndarray:
    return _credit(error, parts, lambda size: 1 / (len(parts) * comb(len(parts) - 1, size)))


def _prune(
    error: Error, parts: list[str], tolerance: float, *, creeping: bool = False, reranked: bool = True
) -> list[str]:
    removed: list[str] = []
    for _ in parts:
        left = [part for part in parts if part not in removed]
        best = left[np.argmin([error([*removed, part] if reranked else [part]) for part in left])]
        if error([*removed, best]) - error(removed if creeping else []) <= tolerance:
            removed.append(best)
    return removed


def _cheap_alone(error: Error, parts: list[str], tolerance: float) -> list[str]:
    cheap = [part for part in parts if error([part]) <= error([]) + tolerance]
    return sorted(cheap, key=lambda part: error([part]))


def _survivors(error: Error, parts: list[str], tolerance: float) -> list[str]:
    return [part for part in parts if part not in _prune(error, parts, tolerance)]


exercise(
    "17.fair_credit",
    _fair_credit,
    _systems,
    hints=[
        "For one order, a part's step is the error with it and all before it removed, minus the error with "
        "only those before it removed.",
        "Keep a list of steps for each name, since a part stands in a different place in each order.",
        "As a check, your averages should add up to `error(parts) - error([])`.",
    ],
    mistakes={
        "These are the leave-one-out rises. In most orders other parts have gone first.": (
            lambda error, parts: _credit(error, parts, lambda size: size == 0)
        ),
        "These are the steps for the given order alone. Average over every order.": (
            lambda error, parts: np.diff([error(parts[:count]) for count in range(len(parts) + 1)])
        ),
        "This weighs every set of earlier parts equally. Some sets arise in more orders than others.": (
            lambda error, parts: _credit(error, parts, lambda size: 0.5 ** (len(parts) - 1))
        ),
        "The steps are averaged by their place in the order. Credit each to the part that was removed.": (
            lambda error, parts: np.array(
                [np.mean([_steps(error, parts, part, k) for part in parts]) for k in range(len(parts))]
            )
        ),
    },
)

exercise(
    "17.prune",
    _prune,
    lambda rng: [
        (*system, tolerance) for system, tolerance in zip(_systems(rng), [0.01, 0.01, 0.04, 0.01, 0.0])
    ],
    hints=[
        "Keep a list `removed`. In each round, try `error(removed + [part])` for each part not yet in it.",
        "`min(names, key=...)` gives the earliest name on a tie. The limit, `error([]) + tolerance`, never moves.",
    ],
    mistakes={
        "This drops every part that is cheap to remove alone. Two such parts may be covering for each other.": (
            _cheap_alone
        ),
        "Each removal is compared with the one before, so small losses pile up. Compare with the full system.": (
            lambda *case: _prune(*case, creeping=True)
        ),
        "The parts are ranked only once. Each removal changes what the others are worth.": (
            lambda *case: _prune(*case, reranked=False)
        ),
        "These are the parts that stay. Return those that were removed.": _survivors,
    },
)

question(
    "17.remove_both",
    "Removing part A alone changes nothing, and neither does removing part B alone. What do you know "
    "about removing both?",
    {
        "It changes nothing, since zero plus zero is zero.": (
            "Each zero was measured with the other part still in. Try sender and header on the switchboard."
        ),
        "Very little, until you try it.": (
            "Both may be useless, or each may be covering for the other. Leave-one-out cannot tell which."
        ),
        "It raises the error, since the two must overlap.": (
            "They may. But what would leave-one-out show for two parts that were only noise?"
        ),
    },
    correct="b",
    hints=["Think of two different systems that would both give these two zeros."],
)

question(
    "17.wide_interval",
    "Removing a slow part raises the error by 0.4 points, with an interval from −1.7 to 2.5. You can "
    "afford to lose 1 point. What next?",
    {
        "Measure it on more messages.": (
            "The interval holds both prices that you would pay and prices that you would not. Narrow it."
        ),
        "Drop it, since the interval includes zero.": (
            "It includes 2 as well. Failing to show a loss is different from showing that the loss is small."
        ),
        "Drop it, since 0.4 is less than 1.": (
            "0.4 is the best guess, but the interval says how far off it may be. Look at its upper end."
        ),
    },
    correct="a",
    hints=["Is every value in the interval a loss that you can afford?"],
)
