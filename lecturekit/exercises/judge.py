"""Try an answer, and put what is wrong with it into words."""

import copy
import inspect
import io
import traceback
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from lecturekit.exercises import guard
from lecturekit.exercises.compare import difference
from lecturekit.exercises.kinds import Exercise, Function, Question, Task

Status = Literal["passed", "not yet", "not started"]
_MOST_PRINTED_LETTERS = 1500


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text[: max(_MOST_PRINTED_LETTERS - self.tell(), 0)])


@dataclass
class _Attempt:
    value: Any = None
    error: BaseException | None = None
    printed: str = ""


def _attempt(task: Task, function: Function, arguments: tuple[Any, ...]) -> _Attempt:
    attempt = _Attempt()
    with warnings.catch_warnings(action="ignore"), redirect_stdout(_Printed()) as printed:
        try:
            attempt.value = guard.within_time(lambda: task.probe(function, *arguments))
        except (Exception, SystemExit, guard.OutOfTime) as error:
            attempt.error = error
    attempt.printed = printed.getvalue()
    return attempt


def _parameter_names(task: Task, arguments: tuple[Any, ...]) -> list[str]:
    described = (
        list(inspect.signature(task.probe).parameters)[1:],
        list(inspect.signature(task.reference).parameters),
    )
    names = next(
        (names for names in described if len(names) >= len(arguments) and names != ["arguments"]), None
    )
    return names or [f"argument {k + 1}" for k in range(len(arguments))]


def _describe(task: Task, arguments: tuple[Any, ...]) -> str:
    def one(name: str, value: Any) -> str:
        if getattr(value, "shape", ()):
            return f"{name} of shape {value.shape}"
        if isinstance(value, float | np.number):
            return f"{name} = {value:.4g}"
        return f"{name} = {value!r}" if len(repr(value)) <= 60 and not callable(value) else name

    return "Tried with " + ", ".join(map(one, _parameter_names(task, arguments), arguments)) + "."


def _changed(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return not np.array_equal(before, after, equal_nan=before.dtype.kind == "f")
    if isinstance(before, list | tuple):
        return len(before) != len(after) or any(map(_changed, before, after))
    if isinstance(before, dict):
        return _changed(list(before.items()), list(after.items()))
    if hasattr(before, "equals"):
        return not before.equals(after)
    return isinstance(before, int | float | str | set) and before != after


def _raised(error: BaseException, answer: Function) -> str:
    home = getattr(getattr(answer, "__code__", None), "co_filename", None)
    lines = [step.line for step in traceback.extract_tb(error.__traceback__) if step.filename == home]
    return f"It raised {type(error).__name__}: {error}" + (
        f"\nat: {lines[-1]}" if lines and lines[-1] else ""
    )


def _same_outcome(attempt: _Attempt, other: _Attempt) -> bool:
    if attempt.error or other.error:
        return type(attempt.error) is type(other.error)
    return difference(attempt.value, other.value) is None


def _known_mistake(task: Task, attempts: list[_Attempt]) -> str | None:
    for message, mistaken in task.mistakes.items():
        pairs = zip(attempts, task.inputs())
        if all(_same_outcome(attempt, _attempt(task, mistaken, case)) for attempt, case in pairs):
            return message
    return None


def _broadcast(task: Task, answer: Function, case: tuple[Any, ...]) -> str:
    def sizes(function: Function) -> set[int]:
        return guard.column_broadcasts(lambda watched: _attempt(task, function, watched), copy.deepcopy(case))

    if m := min(sizes(answer) - sizes(task.reference), default=0):
        return (
            f"\nOn the way, a column of shape ({m}, 1) met an array of shape ({m},), and NumPy broadcast the two "
            f"to ({m}, {m}). If you did not mean that, flatten the column with .ravel()."
        )
    return ""


def _judge_task(task: Task, answer: Any) -> tuple[Status, str]:
    if not callable(answer):
        return (
            "not yet",
            "Pass the function itself, without calling it, so that it can be tried on several inputs.",
        )
    cases, attempts = task.inputs(), []
    for case in cases:
        given = copy.deepcopy(case)
        attempts.append(attempt := _attempt(task, answer, given))
        if isinstance(attempt.error, NotImplementedError):
            return (
                "not started",
                "Put your code in place of `raise NotImplementedError()` and run the cell again.",
            )
        if isinstance(attempt.error, guard.OutOfTime):
            stopped = f"It was stopped after {guard.SECONDS_PER_CALL:g} seconds. Does a loop never end?"
            return "not yet", f"{stopped}\n{_describe(task, case)}"
        for name, before, after in zip(_parameter_names(task, case), case, given):
            if _changed(before, after):
                return "not yet", (
                    f"It changes its input `{name}`, which the caller still needs. Work on a copy, and note "
                    "that `a += b` changes an array in place while `a = a + b` makes a new one."
                )
    for right, (case, attempt) in enumerate(zip(cases, attempts)):
        if attempt.error:
            fault: str | None = _raised(attempt.error, answer)
        else:
            fault = difference(attempt.value, task.probe(task.reference, *copy.deepcopy(case)))
        if fault is None:
            continue
        if known := _known_mistake(task, attempts):
            return "not yet", known
        if attempt.value is not None and all(_same_outcome(other, attempt) for other in attempts):
            fault += " It gives the same result for every input: compute it from the arguments."
        fault += "" if "broadcasts to" in fault else _broadcast(task, answer, case)
        earlier = (
            f" It was right on the {f'{right} inputs' if right > 1 else 'input'} before." if right else ""
        )
        printed = f"\nIt printed:\n{attempt.printed.rstrip()}" if attempt.printed else ""
        return "not yet", f"{fault}\n{_describe(task, case)}{earlier}{printed}"
    return "passed", f"Right on all {len(cases)} inputs."


def _judge_question(question: Question, answer: Any) -> tuple[Status, str]:
    letter = answer.strip(" ().").lower() if isinstance(answer, str) else None
    if letter not in question.reasons:
        status: Status = "not started" if answer is ... or letter == "" else "not yet"
        return status, f"Answer with a letter in quotes: {', '.join(map(repr, question.reasons))}."
    return "passed" if letter == question.correct else "not yet", question.reasons[letter]


def judge(exercise: Exercise, answer: Any) -> tuple[Status, str]:
    return _judge_task(exercise, answer) if isinstance(exercise, Task) else _judge_question(exercise, answer)
