"""`lk.check`, `lk.hint` and `lk.solution`. An exercise is named by its lesson and itself: "10.map_estimate"."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from lecturekit import worked
from lecturekit.exercises.judge import Status, judge
from lecturekit.exercises.kinds import Exercise, Question
from lecturekit.figures.output import say

_MARKS = {"passed": ("✓", "#009E73"), "not yet": ("✗", "#D55E00"), "not started": ("○", "#909090")}
_hints_given: Counter[str] = Counter()


@dataclass(frozen=True)
class Result:
    """True if the answer passed."""

    status: Status
    message: str

    def __bool__(self) -> bool:
        return self.status == "passed"

    def _ipython_display_(self) -> None:
        """`check` has shown it already."""


def exercises_of(lesson: str) -> dict[str, Exercise]:
    number, _, topic = worked.lesson(lesson).stem.partition("_")
    module = import_module(f"lecturekit.exercises.lessons.{topic}")
    return {f"{number}.{exercise.name}": exercise for exercise in module.EXERCISES}


def _find(name: str) -> Exercise:
    lesson, dot, _ = str(name).partition(".")
    if not dot:
        raise ValueError(
            f"An exercise's name starts with its lesson, as in '10.map_estimate'; {name!r} does not."
        )
    exercises = exercises_of(lesson)
    if name not in exercises:
        nearest = get_close_matches(name, exercises, n=1, cutoff=0)[0]
        raise ValueError(f"There is no exercise {name!r}. Did you mean {nearest!r}?")
    return exercises[name]


def check(name: str, answer: Any) -> Result:
    """Try an answer, and show whether it passed, is not started, or what is wrong with it."""
    status, message = judge(_find(name), answer)
    mark, color = _MARKS[status]
    advice = "" if status == "passed" else f'\nFor a hint, run `lk.hint("{name}")`.'
    say(f"{mark} {name}: {status.capitalize()}", message + advice, color)
    return Result(status, message)


def statuses_in(output: str) -> dict[str, str]:
    """Read back what `check` showed."""
    found = re.findall(r"^[✓✗○] (\d\d\.\w+): (Passed|Not yet|Not started)$", output, re.MULTILINE)
    return {name: status.lower() for name, status in found}


def hint(name: str) -> None:
    """Show one more hint each time."""
    hints = _find(name).hints
    given = _hints_given[name] = min(_hints_given[name] + 1, len(hints))
    lines = [f"{number}. {text}" for number, text in enumerate(hints[:given], 1)]
    more = (
        "Run this again for another." if given < len(hints) else f'Still stuck? Run `lk.solution("{name}")`.'
    )
    say(f"Hint {given} of {len(hints)}", "\n".join([*lines, more]))


def worked_cell(name: str) -> str:
    """The source of the worked notebook's cell that checks this exercise."""
    cells = json.loads(worked.lesson(name.partition(".")[0]).read_bytes())["cells"]
    sources = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return next(source for source in sources if f'lk.check("{name}"' in source)


def solution_code(name: str) -> str:
    source = worked_cell(name).partition("\nlk.check(")[0]
    return re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", source).strip()


def solution(name: str) -> None:
    """Show the worked answer."""
    exercise = _find(name)
    if isinstance(exercise, Question):
        say(f"Solution to {name}: ({exercise.correct})", exercise.reasons[exercise.correct])
    else:
        say(f"Solution to {name}", solution_code(name), code=True)
