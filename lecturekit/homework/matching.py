"""Work out which cell of the master each cell of a submission stands for, even with its metadata gone."""

import re
from collections import defaultdict
from dataclasses import dataclass

from lecturekit.course.edition import grading_of
from lecturekit.course.files import Cell
from lecturekit.course.pairing import likeness, pair
from lecturekit.homework.master import Master


@dataclass(frozen=True)
class Placed:
    """A submitted cell. `slot` is the master's cell that it is, or for an added cell the one that it follows."""

    cell: Cell
    number: int
    slot: int
    added: bool


def words(text: str) -> list[str]:
    """A handout has plain text in place of some links."""
    return re.sub(r"\[([^\]\n]*)\]\([^)\s]*\)(?=[^\w(]|$)", r"\1", text).split()


def _slots(master: Master, cells: list[Cell]) -> dict[int, int]:
    handed_out = master.edition["cells"]
    found = {}
    for k, j in pair(handed_out, cells).items():
        slot, cell = master.slots[k], cells[j]
        labelled = (
            cell.get("id") == handed_out[k].get("id", 0)
            or grading_of(cell).get("grade_id", 0) == slot.grade_id
        )
        holds_it = set(slot.handed_out.split("\n")) <= set(cell["source"].split("\n"))
        if not slot.is_masters or labelled or holds_it or likeness(handed_out[k], cell) >= 0.5:
            found[j] = k
    by_label = {slot.grade_id: k for k, slot in enumerate(master.slots) if slot.grade_id}
    by_text = defaultdict(list)
    for k, slot in enumerate(master.slots):
        by_text[slot.handed_out.strip()].append(k)
    for j, cell in enumerate(cells):  # Copies, and the pieces of an answer that was split.
        same, labelled_as = (
            by_text[cell["source"].strip()],
            by_label.get(str(grading_of(cell).get("grade_id"))),
        )
        if j in found or not cell["source"].strip():
            continue
        if labelled_as is not None and (labelled_as in same or master.slots[labelled_as].role == "answer"):
            found[j] = labelled_as
        elif len(same) == 1:
            found[j] = same[0]
    return found


def match(master: Master, cells: list[Cell]) -> list[Placed]:
    found, placed, last = _slots(master, cells), [], -1
    for j, cell in enumerate(cells):
        last = found.get(j, last)
        placed.append(Placed(cell, j + 1, last, added=j not in found))
    return placed
