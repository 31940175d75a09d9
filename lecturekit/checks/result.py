"""What a check found: how it is shown, and how that is read back from a saved notebook."""

import re
from dataclasses import dataclass
from typing import Literal

from lecturekit.checks.define import NAME, Case, Exercise, Question
from lecturekit.figures.output import Bundle, notice

Status = Literal["passed", "not yet", "not started"]
_MARKS: dict[Status, str] = {"passed": "✓", "not yet": "✗", "not started": "○"}
_COLORS = {"passed": "#009E73", "not yet": "#D55E00", "not started": "#909090"}


@dataclass(frozen=True)
class Result:
    """True if the answer passed. `inputs` are the arguments that it failed on."""

    status: Status
    message: str
    inputs: Case | None = None

    def __bool__(self) -> bool:
        return self.status == "passed"

    def _ipython_display_(self) -> None:
        """`check` has shown it already."""


def shown(exercise: Exercise, result: Result) -> Bundle:
    predicted = result and isinstance(exercise, Question) and exercise.correct is None
    title = (
        f"{_MARKS[result.status]} {exercise.name}: {'Answered' if predicted else result.status.capitalize()}"
    )
    advice = f'\nFor a hint, run `lk.hint("{exercise.name}")`.' if exercise.hints and not result else ""
    return notice(title, result.message + advice, _COLORS[result.status])


def statuses_in(output: str) -> list[tuple[str, Status]]:
    status_of = {mark: status for status, mark in _MARKS.items()}
    return [(name, status_of[mark]) for mark, name in re.findall(rf"(?m)^([✓✗○]) ({NAME}): ", output)]
