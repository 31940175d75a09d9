"""Work out which cell of the master each cell of a submission stands for, even with its metadata gone."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from lecturekit.course import code
from lecturekit.course.edition import grading_of
from lecturekit.course.files import Cell
from lecturekit.homework.master import Master, Slot

_SAME_CELL = 0.8


@dataclass(frozen=True)
class Placed:
    """A submitted cell. `slot` is the master's cell that it is, or for an added cell the one that it follows."""

    cell: Cell
    number: int
    slot: int
    added: bool


def same_words(one: str, other: str) -> bool:
    return one.split() == other.split()


def _likeness(cell: Cell, slot: Slot) -> float:
    matcher = SequenceMatcher(None, cell["source"].split(), slot.handed_out.split(), autojunk=False)
    return matcher.ratio() if matcher.real_quick_ratio() >= 0.5 else 0


def _edited_copy(cell: Cell, slot: Slot) -> bool:
    lines = set(filter(str.strip, slot.handed_out.splitlines()))
    extended = slot.role == "given" and len(lines) > 1 and lines <= set(cell["source"].splitlines())
    return extended or _likeness(cell, slot) >= _SAME_CELL


def _labelled(cell: Cell, slot: Slot) -> bool:
    grade_id, cell_id = grading_of(cell).get("grade_id"), cell.get("id") or cell["metadata"].get("id")
    if not (grade_id == slot.grade_id if grade_id else cell_id and cell_id == slot.cell_id):
        return False
    # A copy of a given cell keeps its label when a student overwrites it with work of their own.
    return slot.role == "answer" or _likeness(cell, slot) >= 0.5 or _edited_copy(cell, slot)


def _candidates(cell: Cell, slots: dict[int, Slot], closed: set[int]) -> list[int]:
    names = code.defined(cell["source"]) if cell["cell_type"] == "code" else set()
    answers = {k: slot for k, slot in slots.items() if slot.role == "answer" and k not in closed}
    return (
        [
            k
            for k, slot in slots.items()
            if slot.role != "answer" and same_words(cell["source"], slot.handed_out)
        ]
        or [k for k, slot in slots.items() if _labelled(cell, slot)]
        or [k for k, slot in slots.items() if same_words(cell["source"], slot.handed_out)]
        or [k for k, slot in answers.items() if names & slot.defines & code.defined(slot.handed_out)]
        or [k for k, slot in slots.items() if slot.role != "answer" and _edited_copy(cell, slot)]
        or [k for k, slot in answers.items() if names & slot.defines]
    )


def match(master: Master, cells: list[Cell]) -> list[Placed]:
    placed, last = [], -1
    attempted: set[int] = set()
    closed: set[int] = (
        set()
    )  # Answered and then tested: a later cell that reuses its names is something else.
    for number, cell in enumerate(cells, 1):
        if not cell["source"].strip():
            continue
        alike = {
            k: slot for k, slot in enumerate(master.slots) if slot.is_code == (cell["cell_type"] == "code")
        }
        if found := _candidates(cell, alike, closed):
            last = min(
                found, key=lambda k: (k < last, k == last and master.slots[k].role != "answer", abs(k - last))
            )
            if master.slots[last].role == "test":
                closed |= {k for k in attempted if k < last}
            elif master.slots[last].role == "answer" and not same_words(
                cell["source"], master.slots[last].handed_out
            ):
                attempted.add(last)
        placed.append(Placed(cell, number, last, added=not found))
    return placed


def written_cells(master: Master, placed: list[Placed], position: int) -> list[Cell]:
    """What a person is to mark: the answer cell, and what was added next to it."""
    slot = master.slots[position]
    near = (position - 1, position) if slot.role == "answer" else (position,)
    return [
        p.cell
        for p in placed
        if (p.slot in near if p.added else p.slot == position)
        and not same_words(p.cell["source"], slot.handed_out)
        and (p.cell["cell_type"] != "code" or slot.is_code or slot.role != "answer")
    ]
