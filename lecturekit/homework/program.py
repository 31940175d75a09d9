"""Put the master's given code and tests, and the student's own code, into one order that runs."""

import ast
from dataclasses import dataclass
from typing import Literal

from lecturekit.course import code
from lecturekit.homework import materials
from lecturekit.homework.master import Master, Slot
from lecturekit.homework.matching import Placed, same_words


@dataclass(frozen=True)
class Step:
    """`slot` is the master's cell for given code and tests; `number` is the submission's for the student's code."""

    kind: Literal["given", "student", "test"]
    source: str
    slot: Slot | None = None
    number: int = 0


def _own_code(master: Master, placed: Placed, answered: set[str]) -> list[str]:
    source = placed.cell["source"]
    if placed.added:
        return [source]
    slot = master.slots[placed.slot]
    if slot.role == "answer":
        # A leftover copy of the stub must not undo an answer written elsewhere.
        return [] if same_words(source, slot.handed_out) and slot.defines & answered else [source]
    if slot.role == "test":
        return []
    handed_out = {ast.dump(statement) for statement in code.statements(slot.handed_out)}
    return [
        ast.unparse(statement)
        for statement in code.statements(source)
        if ast.dump(statement) not in handed_out
    ]


def _helpers_first(steps: list[Step]) -> list[Step]:
    """A notebook run by hand may use a helper above the cell that defines it. Such a cell moves up."""
    defines = {id(step): code.defined(step.source) for step in steps}
    masters = {name for step in steps if step.kind != "student" for name in defines[id(step)]}
    waiting, ordered = list(steps), []
    known: set[str] = set()

    def take(step: Step, depth: int) -> None:
        waiting.remove(step)
        missing = materials.mentioned(step.source) - known - defines[id(step)] - masters
        for name in sorted(missing) if step.kind == "student" and depth < 50 else ():
            helper = next(
                (s for s in waiting if s.kind == "student" and not s.slot and name in defines[id(s)]), None
            )
            if helper and name not in known:
                take(helper, depth + 1)
        ordered.append(step)
        known.update(defines[id(step)])

    while waiting:
        take(waiting[0], 0)
    return ordered


def program(master: Master, placed: list[Placed]) -> list[Step]:
    placed = [p for p in placed if p.cell["cell_type"] == "code"]
    stubs = [slot.handed_out for slot in master.slots]
    own = (p.cell["source"] for p in placed if not any(same_words(p.cell["source"], stub) for stub in stubs))
    answered = {name for source in own for name in code.defined(source)}
    steps = []
    for position in range(-1, len(master.slots)):
        slot = master.slots[position] if position >= 0 else None
        if slot and (slot.role == "given" or slot.role == "test"):
            steps.append(Step(slot.role, slot.source, slot))
        for p in (p for p in placed if p.slot == position):
            answers = slot if slot and slot.role == "answer" and not p.added else None
            steps += [Step("student", source, answers, p.number) for source in _own_code(master, p, answered)]
    steps = _helpers_first(steps)
    return steps[: max((k + 1 for k, step in enumerate(steps) if step.kind == "test"), default=0)]
