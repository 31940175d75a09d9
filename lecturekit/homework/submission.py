"""Grade one submission."""

import contextlib
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lecturekit.course import code
from lecturekit.course.files import CourseError, Notebook
from lecturekit.homework import materials
from lecturekit.homework.master import Master
from lecturekit.homework.matching import match, same_words, written_cells
from lecturekit.homework.program import Step, program
from lecturekit.homework.sandbox import OUT_OF_MEMORY, TIMED_OUT, Limits, Worker, WorkerLost

CELL_LIMITS_PER_SUBMISSION = 20
MOST_CELLS, MOST_SOURCE_LETTERS = 2000, 2_000_000
Outcome = dict[str, Any]


@dataclass
class Graded:
    """`marks` has None for an answer that a person must mark, and is empty for a file that was refused."""

    status: str
    marks: dict[str, float | None] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    written: dict[str, list[dict[str, Any]]] = field(default_factory=dict)


def _requests(master: Master, steps: list[Step]) -> list[dict[str, Any]]:
    helpers = [
        slot.source for slot in master.slots if slot.role in ("given", "test") and "def " in slot.source
    ]
    used_by_helpers = {name for source in helpers for name in materials.mentioned(source)}
    requests = []
    for step in steps:
        trusted = step.kind != "student"
        protected = (
            (materials.mentioned(step.source) | used_by_helpers) - master.answer_names if trusted else set()
        )
        gives = code.defined(step.source) if trusted else set()
        requests.append({"source": step.source, "protected": sorted(protected), "gives": sorted(gives)})
    return requests


def _run(master: Master, steps: list[Step], limits: Limits, cancelled: threading.Event) -> list[Outcome]:
    """When a step takes the worker down, a new one reruns the others to get back to where it was."""
    requests, outcomes = _requests(master, steps), dict[int, Outcome]()
    imports = [
        line for step in steps if step.kind != "student" for line in code.imports(step.source).splitlines()
    ]
    deadline = time.monotonic() + CELL_LIMITS_PER_SUBMISSION * limits.seconds
    fatal: set[int] = set()
    while len(outcomes) < len(steps) and time.monotonic() < deadline:
        with tempfile.TemporaryDirectory(prefix="lecturekit-", ignore_cleanup_errors=True) as home:
            (folder := Path(home, "work")).mkdir()
            materials.copy_files(master.files, master.path, folder)
            with contextlib.closing(Worker(folder, Path(home), limits, cancelled)) as worker:
                try:
                    worker.start(imports)
                except WorkerLost as lost:
                    raise CourseError(
                        f"Python {lost} while importing the master's libraries; try --memory."
                    ) from None
                for k in (k for k in range(len(steps)) if k not in fatal and time.monotonic() < deadline):
                    try:
                        outcomes.setdefault(k, worker.ask(requests[k]))
                    except WorkerLost as lost:
                        outcomes.setdefault(k, {"lost": str(lost)})
                        fatal.add(k)
                        break
    return [outcomes.get(k, {"lost": TIMED_OUT}) for k in range(len(steps))]


def _limit_hit(outcome: Outcome) -> str | None:
    return OUT_OF_MEMORY if outcome.get("error") == "MemoryError" else outcome.get("lost")


def _why_it_failed(step: Step, outcome: Outcome) -> str:
    if limit := _limit_hit(outcome):
        return f"Your code {limit} here."
    if outcome["error"] == "NotImplementedError":
        return "Not attempted."
    what = "failed" if outcome["error"] == "AssertionError" else f"stopped with {outcome['error']}"
    line = step.slot and step.slot.visible_line(outcome["line"])
    return f"A visible check {what}: {line}" if line else f"A hidden test {what}."


def grade_notebook(master: Master, notebook: Notebook, limits: Limits, cancelled: threading.Event) -> Graded:
    cells = notebook["cells"]
    if (
        len(cells) > MOST_CELLS
        or sum(len(c["source"]) for c in cells if c["cell_type"] == "code") > MOST_SOURCE_LETTERS
    ):
        return Graded(
            f"refused: more than {MOST_CELLS:,} cells or {MOST_SOURCE_LETTERS:,} characters of code"
        )
    placed = match(master, cells)
    steps = program(master, placed)
    graded, remarks = Graded("graded"), []
    for step, outcome in zip(steps, _run(master, steps, limits, cancelled)):
        fault = _limit_hit(outcome) or (outcome["error"] and f"stopped with {outcome['error']}")
        remarks += [f"a cell {fault}"] * bool(_limit_hit(outcome))
        if step.kind == "test" and step.slot:
            graded.marks[str(step.slot.grade_id)] = 0 if fault else step.slot.points
            graded.reasons[str(step.slot.grade_id)] = _why_it_failed(step, outcome) if fault else "Passed."
        elif fault and outcome.get("error") != "NotImplementedError":
            graded.notes.append(
                f"Cell {step.number} of your notebook {fault}." if step.number else f"A given cell {fault}."
            )
    for position, slot in enumerate(master.slots):
        if slot.by_hand:
            name, answer = str(slot.grade_id), written_cells(master, placed, position)
            graded.written[name] = [
                {key: cell.get(key) for key in ("source", "attachments")} for cell in answer
            ]
            verbatim = any(same_words(cell["source"], slot.source) for cell in answer)
            graded.marks[name] = slot.points if verbatim or not slot.points else None
            remarks += ["a written answer is the master's, word for word"] * bool(verbatim and slot.points)
    if all(p.added for p in placed):
        remarks.append("no cell matches the master: is it the right notebook?")
    graded.status = "; ".join(["graded", *dict.fromkeys(remarks)])
    return graded
