"""The two kinds of exercise: a function to write, and a question with lettered choices."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Function = Callable[..., Any]


def _call(function: Function, *arguments: Any) -> Any:
    return function(*arguments)


@dataclass(frozen=True)
class Task:
    """A function to write. It passes if it agrees with `reference` on every tuple of arguments from `cases`.

    `mistakes` maps a message to a function that makes that mistake. `probe(function, *arguments)` turns an
    answer into values to compare, for tasks with many right answers or that return a function.
    """

    name: str
    reference: Function
    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
    hints: list[str]
    mistakes: dict[str, Function] = field(default_factory=dict)
    probe: Function = _call

    def inputs(self) -> list[tuple[Any, ...]]:
        return list(self.cases(np.random.default_rng(0)))


@dataclass(frozen=True)
class Question:
    """The choices stand in the notebook. `reasons` says of each letter why it is right or wrong."""

    name: str
    correct: str
    reasons: dict[str, str]
    hints: list[str]


Exercise = Task | Question
