"""The two kinds of exercise, a function to write and a question with choices, and the way to define them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import numpy as np

Function = Callable[..., Any]
Case = tuple[Any, ...]
Cases = Iterable[Case] | Callable[[np.random.Generator], Iterable[Case]]
NAME = r"\w[\w.-]*"


@dataclass(frozen=True)
class Task:
    name: str
    reference: Function
    cases: Cases
    hints: Sequence[str]
    mistakes: Mapping[str, Function]
    probe: Function | None
    solution: str | None

    def inputs(self) -> list[Case]:
        cases = list(self.cases(np.random.default_rng(0)) if callable(self.cases) else self.cases)
        if not cases or not all(isinstance(case, tuple) for case in cases):
            raise ValueError(
                f"The cases of {self.name!r} must be one or more tuples of arguments. "
                "With one argument, write (x,)."
            )
        return cases


@dataclass(frozen=True)
class Question:
    """`choices` and `reasons` are by letter."""

    name: str
    text: str
    choices: dict[str, str]
    reasons: dict[str, str]
    correct: str | None
    hints: Sequence[str]


Exercise = Task | Question
DEFINED: dict[str, Exercise] = {}


def _keep(made: Exercise) -> None:
    if not re.fullmatch(NAME, made.name):
        raise ValueError(f"An exercise's name has only letters, digits, _, . and -, unlike {made.name!r}.")
    DEFINED[made.name] = made


def _listed(hints: Sequence[str]) -> list[str]:
    return [hints] if isinstance(hints, str) else list(hints)


def exercise(
    name: str,
    reference: Function,
    cases: Cases,
    *,
    hints: Sequence[str] = (),
    mistakes: Mapping[str, Function] | None = None,
    probe: Function | None = None,
    solution: str | None = None,
) -> None:
    """Define a function to write, for `lk.check(name, function)`. It passes if it agrees with `reference`.

    `cases` are tuples of arguments, or a function that makes them from a seeded generator. A failing check shows
    the smallest that fails, so include one that can be worked by hand. `mistakes` maps a message to a function that
    makes that mistake. Where many answers are right, `probe(function, *arguments)` asserts the rules, each with its
    message, and returns whatever is left to compare. `solution` is the code that `lk.solution` shows.
    """
    cases = cases if callable(cases) else list(cases)
    _keep(Task(name, reference, cases, _listed(hints), mistakes or {}, probe, solution))


def question(
    name: str, text: str, choices: Mapping[str, str], *, correct: str | None, hints: Sequence[str] = ()
) -> None:
    """Define a question, for `lk.ask(name)`. `text` is Markdown, and `choices` maps each choice to its reason.

    The choices are lettered in order, and `correct` is a letter. With None it is a prediction: any choice counts.
    """
    if not isinstance(choices, Mapping) or not 2 <= len(choices) <= len(ascii_lowercase):
        raise ValueError(f"The choices of {name!r} must be a dict from 2 to 26 choices to their reasons.")
    lettered, reasons = (dict(zip(ascii_lowercase, map(str, part))) for part in (choices, choices.values()))
    if correct is not None and correct not in lettered:
        raise ValueError(f"`correct` must be the letter of a choice of {name!r}: {', '.join(lettered)}.")
    _keep(Question(name, text, lettered, reasons, correct, _listed(hints)))
