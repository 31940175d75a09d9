"""Exercises of lesson 16."""

from collections.abc import Iterator

import numpy as np

from lecturekit.checks.define import exercise, question


def _runs(rng: np.random.Generator) -> Iterator[tuple]:
    for stages, m in [(2, 8), (4, 30), (6, 50), (1, 5)]:
        yield (rng.random((stages + 1, m)) < np.linspace(0.5, 1, stages + 1)[:, None],)


def _changes(change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.mean(change > 0, axis=1), np.mean(change < 0, axis=1)


def _mended_and_broken(right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return _changes(np.diff(right.astype(int), axis=0))


def _net_gains(right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    gain = np.diff(right.mean(axis=1))
    return np.maximum(gain, 0), np.maximum(-gain, 0)


def _tagged(rng: np.random.Generator) -> Iterator[tuple]:
    for m, kinds in [(12, 2), (40, 3), (200, 5), (30, 1)]:
        has = rng.random((m, kinds)) < np.linspace(0.3, 0.7, kinds)
        has[0], has[1] = True, False
        yield rng.random(m) < 0.2 + 0.5 * has[:, 0], has


def _rate(wrong: np.ndarray, among: np.ndarray) -> np.ndarray:
    return wrong.astype(int) @ among / among.sum(axis=0)


def _rate_difference(wrong: np.ndarray, has: np.ndarray) -> np.ndarray:
    return _rate(wrong, has) - _rate(wrong, ~has)


exercise(
    "16.mended_and_broken",
    _mended_and_broken,
    _runs,
    hints=[
        "`right[:-1]` and `right[1:]` have the same shape, and line each row up with the next.",
        "An example is mended if it is right after and was not right before. `&` and `~` work on whole arrays.",
    ],
    mistakes={
        "These come from the change in accuracy, where mended and broken examples cancel. Count each apart.": (
            _net_gains
        ),
        "Each row is compared with row 0. Compare it with the row just before it.": (
            lambda right: _changes(right[1:].astype(int) - right[0])
        ),
        "These are counts. Return shares of all m examples.": (
            lambda right: tuple(share * right.shape[1] for share in _mended_and_broken(right))
        ),
        "The two are swapped: mended comes first.": lambda right: _mended_and_broken(right)[::-1],
        "On booleans `np.diff` only says that something changed, and not in which direction.": (
            lambda right: _changes(np.diff(right, axis=0))
        ),
    },
)

exercise(
    "16.excess_error",
    lambda wrong, has: has.mean(axis=0) * _rate_difference(wrong, has),
    _tagged,
    hints=[
        "Take one column of `has` at a time, and find the error rate of the examples without that kind.",
        "If the examples with the kind had that error rate too, what would the overall error rate be?",
    ],
    mistakes={
        "That is the plain tally, which supposes that examples of the kind would never be misread again.": (
            lambda wrong, has: has.mean(axis=0) * _rate(wrong, has)
        ),
        "That is the fall among the examples of that kind. They are only a part of all the examples.": (
            _rate_difference
        ),
        "This compares the kind with all the examples, itself included. Compare it with those without it.": (
            lambda wrong, has: has.mean(axis=0) * (_rate(wrong, has) - wrong.mean())
        ),
        "That is the error rate that would be left. Return how far it falls.": (
            lambda wrong, has: _rate(wrong, ~has)
        ),
    },
)

question(
    "16.better_background",
    "In the lectures' table, a true background takes the accuracy from 85% to 85.1%. A colleague offers a "
    "background remover that gets ten times fewer pixels wrong. What should you expect?",
    {
        "About 0.1 points at most, however good it is.": (
            "The truth gets no pixels wrong and gains 0.1 points. Getting closer to it is worth about that."
        ),
        "About 1 point, since it is ten times better.": (
            "Ten times better than the present remover is still worse than the one that the table tried."
        ),
        "Several points, since every later stage depends on the first.": (
            "They do depend on it. But they were all running when the true background was plugged in."
        ),
    },
    correct="a",
    hints=["How many pixels does the true background get wrong?"],
)

question(
    "16.indoors",
    "Of 100 misread pictures, 70 were taken indoors. What do you most need to know before you work on "
    "indoor pictures?",
    {
        "Whether the share is still 70% among 1,000 misread pictures.": (
            "That would sharpen the 70%. Would an exact count of windy mistakes have saved you from the hedge?"
        ),
        "The training error on indoor pictures.": (
            "That may help later, in choosing a remedy. You don't yet know that indoor pictures need one."
        ),
        "What share of all the pictures were taken indoors.": (
            "If 10% were, indoor pictures are a real problem. If 90% were, they are the easier ones."
        ),
    },
    correct="c",
    hints=["Think of what the tally said about wind."],
)
