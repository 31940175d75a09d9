"""Grade one submission."""

import errno
import math
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lecturekit.course import code
from lecturekit.course.files import CourseError, Notebook
from lecturekit.homework import programs, written
from lecturekit.homework.checkers import Checkers
from lecturekit.homework.master import Master
from lecturekit.homework.matching import match
from lecturekit.homework.programs import Step
from lecturekit.homework.running.launcher import CRASHED, OUT_OF_MEMORY, TIMED_OUT, Launcher, WorkerLost

CELL_LIMITS_PER_SUBMISSION = 20
MOST_CELLS, MOST_SOURCE_LETTERS, _MOST_OUTPUT_LETTERS = 2000, 2_000_000, 20_000_000
PASSED = "Passed."
_SHORTAGES = {
    errno.ENOSPC: "ran out of disk space",
    errno.ENOMEM: OUT_OF_MEMORY,
    errno.EAGAIN: "ran out of processes",
}
_LESSONS = Path(__file__).parent.parent / "lessons"
_LESSON_SOLUTIONS = [*_LESSONS.glob("*/exercises.py"), *_LESSONS.glob("*/__pycache__/exercises.*")]


@dataclass
class Graded:
    """`marks` has None for an answer that a person must mark, and is empty for a file that was refused.

    A result is not `final` if the machine had a part in it. `cells` and `written` are for whoever marks it.
    """

    status: str
    marks: dict[str, float | None] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    final: bool = True
    cells: list[dict[str, Any]] = field(default_factory=list)
    written: dict[str, list[dict[str, Any]]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Outcome:
    """`machine` says what happened, where another machine or another day might have done otherwise."""

    error: str | None = None
    line: int = 0
    value: float | None = None
    machine: str | None = None
    outputs: list[dict[str, str]] = field(default_factory=list)

    @property
    def fault(self) -> str | None:
        return self.machine or (self.error and f"stopped with {self.error}")


def _outcome(reply: dict[str, Any], own_code: str) -> _Outcome:
    """The reply comes from a process that runs the student's code, so nothing in it is taken on trust."""
    try:
        error = reply.get("error") and re.sub(r"\W", "", reply["error"])[:40]
        machine = TIMED_OUT if reply.get("timed_out") else _SHORTAGES.get(reply.get("errno", 0))
        if error == "MemoryError":
            machine = OUT_OF_MEMORY
        elif error == "ModuleNotFoundError":
            module = re.sub(r"[^\w.]", "", reply["module"])[:60]
            machine = f"could not import {module if module and module in own_code else 'a package'}"
        outputs = [{str(kind): str(text)} for output in reply["outputs"] for kind, text in output.items()]
        value = float(reply["value"]) if "value" in reply else None
        return _Outcome(error, int(reply.get("line", 0)), value, machine, outputs)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise WorkerLost(CRASHED) from None


def _mark(master: Master, step: Step, outcome: _Outcome) -> tuple[float, str]:
    slot = master.slots[step.slot or 0]
    points = slot.points or 0
    if outcome.machine:
        return 0, f"Your code {outcome.machine} here."
    if outcome.error == "NotImplementedError":
        return 0, "Not attempted."
    if outcome.error:
        what = "failed" if outcome.error == "AssertionError" else f"stopped with {outcome.error}"
        line = step.source == slot.source and slot.visible_line(outcome.line)
        return 0, f"A visible check {what}: {line}" if line else f"A hidden test {what}."
    if outcome.value is None or outcome.value >= points or math.isclose(outcome.value, points):
        return points, PASSED
    earned = round(outcome.value, 6) if outcome.value > 0 else 0  # nbgrader's partial credit.
    return earned, f"The tests gave {earned:g} of its points."


class Examiner:
    """Runs notebooks against one master. `check_master` comes first, since it learns what students may redefine."""

    def __init__(
        self, master: Master, launcher: Launcher, hidden: list[Path], their_modules: list[str]
    ) -> None:
        self.master, self.launcher, self.hidden, self.their_modules = master, launcher, hidden, their_modules
        self.checkers, self.loaded = Checkers(master), list[str]()

    def _request(self, step: Step, sent: set[int]) -> dict[str, Any]:
        due = [
            k
            for k in self.checkers.unlocked
            if step.kind == "test" and k < (step.slot or 0) and k not in sent
        ]
        sent.update(due)
        checkers = [statement for k in due for statement in self.checkers.unlocked[k]]
        binds = sorted(code.defined(step.source)) if step.kind != "student" else []
        return {"kind": step.kind, "source": step.source, "binds": binds, "checkers": checkers}

    def _run(
        self,
        steps: list[Step],
        files: dict[str, Path],
        lost: dict[Step, _Outcome],
        deadline: float,
        learning: bool,
    ) -> list[_Outcome]:
        """When a step takes the worker down, it joins `lost`, and a new worker reruns the others."""
        outcomes: dict[int, _Outcome] = {}
        own_code = "\n".join(
            [*(step.source for step in steps if step.kind != "test"), *self.checkers.modules]
        )
        rules, room = self.checkers.rules(learning, self.their_modules), _MOST_OUTPUT_LETTERS
        # The lessons' checks hold their solutions. If the master uses one, the server has it loaded.
        hidden = self.hidden + ([] if learning else _LESSON_SOLUTIONS)
        while len(outcomes) < len(steps) and time.monotonic() < deadline:
            with self.launcher.worker(files, hidden, rules) as worker:
                sent: set[int] = set()
                for k, step in enumerate(steps):
                    if step in lost or time.monotonic() > deadline:
                        outcomes.setdefault(k, lost.get(step, _Outcome(machine=TIMED_OUT)))
                        continue
                    try:
                        outcome = _outcome(reply := worker.ask(self._request(step, sent)), own_code)
                    except WorkerLost as cause:
                        lost[step] = outcomes.setdefault(k, _Outcome(machine=str(cause)))
                        break
                    if (room := room - len(str(outcome.outputs))) < 0:
                        outcome.outputs.clear()
                    outcomes.setdefault(k, outcome)
                    if learning:
                        self.checkers.free |= set(reply["free"])
                        self.loaded = reply["loaded"]
        return [outcomes.get(k, _Outcome(machine=TIMED_OUT)) for k in range(len(steps))]

    def check_master(self, files: dict[str, Path]) -> None:
        own = {path.stem for path in self.master.path.parent.iterdir()}  # The server must never load these.
        self.launcher.preload(
            sorted(
                name for name in self.checkers.modules if name.partition(".")[0] not in own - {"lecturekit"}
            )
        )
        graded = self.grade(self.master.notebook, files, learning=True)
        for name, reason in graded.reasons.items():
            if reason != PASSED:
                details = " ".join([reason, *graded.notes])
                advice = " A file that its code does not name outright needs --include." * (
                    "FileNotFound" in details
                )
                advice += " A test that ends in a number gives that many points." * (
                    "of its points" in reason
                )
                raise CourseError(
                    f"The master fails its own test {name}, so nothing was graded. {details}{advice}"
                )
        self.launcher.preload(self.loaded)

    def grade(self, notebook: Notebook, files: dict[str, Path], learning: bool = False) -> Graded:
        master, cells = self.master, notebook["cells"]
        letters = sum(len(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        if len(cells) > MOST_CELLS or letters > MOST_SOURCE_LETTERS:
            return Graded(
                f"refused: more than {MOST_CELLS:,} cells or {MOST_SOURCE_LETTERS:,} characters of code"
            )
        placed, graded = match(master, cells), Graded("graded")
        deadline = time.monotonic() + CELL_LIMITS_PER_SUBMISSION * self.launcher.limits.seconds
        lost: dict[Step, _Outcome] = {}
        from_machine: list[str] = []

        def run(steps: list[Step]) -> list[tuple[Step, _Outcome]]:
            ran, marks = list(zip(steps, self._run(steps, files, lost, deadline, learning))), graded.marks
            for step, outcome in ran:
                from_machine.extend([f"a cell {outcome.machine}"] * bool(outcome.machine))
                if step.kind == "test":
                    name, (mark, reason) = (
                        str(master.slots[step.slot or 0].grade_id),
                        _mark(master, step, outcome),
                    )
                    if name not in marks or mark > (marks[name] or 0) or reason == PASSED:
                        marks[name], graded.reasons[name] = mark, reason
            return ran

        first = run(programs.run_all(master, placed))
        lost |= {step: outcome for step, outcome in first if outcome.machine == TIMED_OUT}
        stopped = {step.number for step, outcome in first if outcome.error and step not in lost}
        lacked_a_name = any(outcome.error == "NameError" for _, outcome in first)
        if not learning and set(graded.reasons.values()) - {PASSED}:
            for steps in programs.rescues(master, placed, stopped, lacked_a_name):
                run(steps)
                if set(graded.reasons.values()) == {PASSED}:
                    break
        for step, outcome in first:
            if step.kind != "test" and outcome.fault and outcome.error != "NotImplementedError":
                cell = f"Cell {step.number} of your notebook" if step.kind == "student" else "A given cell"
                graded.notes.append(f"{cell} {outcome.fault}.")
        shown = {
            step.number or -1 - (step.slot or 0): outcome.outputs
            for step, outcome in first
            if step.kind != "test"
        }
        graded.cells, graded.written = written.whole(placed, shown), written.answers(master, placed, shown)
        graded.marks |= {name: None if master.questions[name].points else 0 for name in graded.written}
        remarks = from_machine + [
            f"{name} is copied from the master" for name in written.copied(master, graded.written)
        ]
        if not any(p.cell["source"].strip() and not p.added for p in placed):
            remarks.append("no cell matches the master: is it the right notebook?")
        graded.status, graded.final = "; ".join(["graded", *list(dict.fromkeys(remarks))]), not from_machine
        return graded
