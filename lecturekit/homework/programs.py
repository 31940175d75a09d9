"""The order in which a submission's code is run.

The first program is Run All, with the master's tests and locked cells in place of the student's. The others rescue
an untidy notebook. A question gets its best mark in any of them, so a rescue can only add points.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from lecturekit.course import code
from lecturekit.homework.master import Master
from lecturekit.homework.matching import Placed


@dataclass(frozen=True)
class Step:
    """`slot` is the position of the master's cell that it is, and `number` that of the student's, from 1."""

    kind: Literal["locked", "student", "test"]
    source: str
    slot: int | None = None
    number: int = field(default=0, compare=False)


def _masters(master: Master, k: int, number: int = 0) -> Step:
    slot = master.slots[k]
    return Step(
        "test" if slot.role == "test" else "locked" if slot.is_masters else "student", slot.source, k, number
    )


def _with_missing(
    master: Master, steps: list[Step], placed: list[Placed], roles: tuple[str, ...]
) -> list[Step]:
    """A deleted given cell goes straight after the cell before it, and a test as late as the next cell allows."""
    steps = list(steps)
    present, earliest = {step.slot for step in steps}, 0
    for k, slot in enumerate(master.slots):
        if k in present:
            earliest = max(n for n, step in enumerate(steps) if step.slot == k) + 1
        elif slot.role in roles:
            later = [p.number for p in placed if p.slot > k and not p.added]
            next_number = min(
                (n for n in later if n > max((s.number for s in steps[:earliest]), default=0)), default=10**9
            )
            while slot.role == "test" and earliest < len(steps) and steps[earliest].number < next_number:
                earliest += 1
            steps.insert(earliest, _masters(master, k))
            earliest += 1
    return steps


def run_all(master: Master, placed: list[Placed]) -> list[Step]:
    steps = [
        _masters(master, p.slot, p.number)
        if not p.added and master.slots[p.slot].is_masters
        else Step("student", p.cell["source"], None if p.added else p.slot, p.number)
        for p in placed
        if p.cell["cell_type"] == "code" and p.cell["source"].strip()
    ]
    return _with_missing(master, steps, placed, ("locked", "test"))


def _stepwise(statements: list[ast.stmt]) -> str:
    """Code that goes on to its next statement after an error."""
    errors = ast.Tuple([ast.Name("Exception"), ast.Name("SystemExit")])
    handlers = [ast.ExceptHandler(errors, None, [ast.Pass()])]
    return "\n".join(ast.unparse(ast.Try([statement], handlers, [], [])) for statement in statements)


def _with_own_names(source: str, names: set[str]) -> str:
    """A test that sets these names under others, leaving the student's as they were."""
    tree = ast.Module(code.statements(source), [])
    for node in ast.walk(tree):
        for attribute in ("id", "arg", "name"):
            if not isinstance(node, ast.alias | ast.keyword) and getattr(node, attribute, None) in names:
                setattr(node, attribute, f"_test_{getattr(node, attribute)}")
    starts = (
        f"_test_{name} = globals().get('_test_{name}', globals().get('{name}'))" for name in sorted(names)
    )
    return "\n".join([*starts, ast.unparse(tree)])


def _non_imports(source: str) -> frozenset[str]:
    return code.defined(source) - code.defined(code.imports(source))


class _Rescues:
    def __init__(self, master: Master, placed: list[Placed], stopped: set[int]) -> None:
        self.master, self.placed, self.stopped = master, placed, stopped
        self.typed = {p.number: p.cell["source"] for p in placed}
        self.first = run_all(master, placed)
        written = [step for step in self.first if step.kind == "student" and not self.as_handed_out(step)]
        added = [step for each in self.first if each.kind != "student" for step in self.additions(each)]
        self.own_names = set().union(*(_non_imports(step.source) for step in written + added))
        self.set_up = set().union(*map(code.defined, master.code("locked", "unlocked", "answer")))
        self.set_by_tests = set().union(*map(_non_imports, master.code("test")))

    def as_handed_out(self, step: Step) -> bool:
        return (
            step.slot is not None and step.source.strip() == self.master.slots[step.slot].handed_out.strip()
        )

    def additions(self, step: Step) -> list[Step]:
        """What the student typed into a given cell or a test, short of changing what it sets or asserts."""
        given = {ast.dump(statement) for statement in code.statements(step.source)}
        added = [
            statement
            for statement in code.statements(self.typed.get(step.number, ""))
            if ast.dump(statement) not in given
            and not isinstance(statement, ast.Assert)
            and (step.kind == "test" or not _non_imports(ast.unparse(statement)) & code.defined(step.source))
        ]
        return [Step("student", _stepwise(added), None, step.number)] * bool(added)

    def mended(self, step: Step, masters_unlocked: bool) -> list[Step]:
        slot = None if step.slot is None else self.master.slots[step.slot]
        if step.kind == "test":
            names = self.own_names & (
                _non_imports(step.source) | (self.set_by_tests - self.set_up) & code.needed(step.source)
            )
            return [
                *self.additions(step),
                replace(step, source=_with_own_names(step.source, names)) if names else step,
            ]
        if slot and (step.kind == "locked" or masters_unlocked and slot.role == "unlocked"):
            step = replace(step, source=slot.source)
            return [step, *self.additions(step)]
        if slot and slot.role == "answer" and self.as_handed_out(step):
            # A blank that was left behind must not undo an answer written elsewhere.
            return [] if _non_imports(step.source) & self.own_names - self.shared(slot.source) else [step]
        statements = code.statements(step.source)
        if step.number in self.stopped and statements[1:] and not self.as_handed_out(step):
            return [replace(step, source=_stepwise(statements))]
        return [step]

    def shared(self, source: str) -> set[str]:
        """The names that another answer sets too."""
        return set().union(*(code.defined(other) for other in self.master.code("answer") if other != source))

    def program(self, masters_unlocked: bool = False, masters_order: bool = False) -> list[Step]:
        follows = {p.number: p.slot for p in self.placed}
        steps = _with_missing(self.master, self.first, self.placed, ("unlocked",))
        if masters_order:
            steps.sort(key=lambda step: follows[step.number] if step.slot is None else step.slot)
        return [each for step in steps for each in self.mended(step, masters_unlocked)]


def up_to_last_test(steps: list[Step]) -> list[Step]:
    return steps[: max((k + 1 for k, step in enumerate(steps) if step.kind == "test"), default=0)]


def rescues(
    master: Master, placed: list[Placed], stopped: set[int], lacked_a_name: bool
) -> Iterator[list[Step]]:
    """Those that differ from the programs before. `stopped` are the numbers of the cells that raised an error."""
    maker = _Rescues(master, placed, stopped)
    mended = maker.program()
    programs = [mended, maker.program(masters_unlocked=True), maker.program(masters_order=True)]
    if lacked_a_name or len(mended) < len(maker.first):
        # As a notebook is when it is run by hand: a cell can use what a later one defined.
        programs.append([step for step in mended if step.kind != "test"] + mended)
    tried = [up_to_last_test(maker.first)]
    for program in map(up_to_last_test, programs):
        if program not in tried:
            tried.append(program)
            yield program
