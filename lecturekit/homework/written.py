"""What a person needs in order to mark a written answer.

`shown` has the outputs of the graded run: by the number of the student's cell, or by -1 - its position for a given
cell that they deleted.
"""

import re
from difflib import SequenceMatcher
from typing import Any

from lecturekit.course.edition import MARK_SCHEME, regions
from lecturekit.course.files import Cell, text_of
from lecturekit.homework.master import Master, Slot
from lecturekit.homework.matching import Placed, words

Part = dict[str, Any]
Shown = dict[int, list[dict[str, str]]]
_COPIED, _FEWEST_WORDS = 0.8, 8


def _saved_outputs(cell: Cell) -> list[dict[str, str]]:
    try:
        bundles = [
            output.get("data") or {"text/plain": output.get("text", "")}
            for output in cell.get("outputs") or []
        ]
        return [
            {"png": text_of(b["image/png"])} if "image/png" in b else {"text": text_of(b["text/plain"])}
            for b in bundles
        ]
    except (KeyError, TypeError, AttributeError):
        return []


def _part(cell: Cell, source: str | None = None, **more: Any) -> Part:
    text = cell["source"] if source is None else source
    return {"kind": cell["cell_type"], "source": text, "attachments": cell.get("attachments"), **more}


def whole(placed: list[Placed], shown: Shown) -> list[Part]:
    return [
        _part(
            p.cell,
            outputs=shown.get(p.number, []),
            saved=[] if shown.get(p.number) else _saved_outputs(p.cell),
        )
        for p in placed
    ]


def _typed_into(cell: Cell, slot: Slot) -> str:
    """The lines that a student added to a cell which is not for written answers: in code, only the comments."""
    given = [words(line) for line in slot.handed_out.split("\n")]
    added = [line for line in cell["source"].split("\n") if words(line) not in given]
    if cell["cell_type"] == "code":
        added = [line for line in added if re.search(r"#|\"\"\"|'''", line) or '"""' in cell["source"]]
    return "\n".join(added).strip()


def _answer(master: Master, placed: list[Placed], position: int) -> list[Part]:
    """All that the student wrote from the end of the question before up to the next cell of the master."""
    start = max((k for k, slot in enumerate(master.slots[:position]) if slot.points is not None), default=-1)
    follows_a_written_one = start >= 0 and master.slots[start].by_hand
    parts = []
    for p in placed:
        own = p.slot == position and not p.added
        if own or (p.added and start + follows_a_written_one <= p.slot <= position):
            if not own or words(p.cell["source"]) != words(master.slots[position].handed_out):
                parts.append(_part(p.cell))
        elif not p.added and start <= p.slot <= position + 1 and not master.slots[p.slot].by_hand:
            parts.append(_part(p.cell, _typed_into(p.cell, master.slots[p.slot]), elsewhere=True))
    return [part for part in parts if part["source"].strip()]


def _evidence(master: Master, placed: list[Placed], position: int, shown: Shown) -> list[dict[str, str]]:
    """The outputs since the heading of the problem."""
    headings = [
        k
        for k, slot in enumerate(master.slots[:position])
        if not slot.is_code and re.search(r"(?m)^##? ", slot.source)
    ]
    within = range(max(headings, default=-1), position + 1)
    keys = [p.number for p in placed if p.slot in within] + [-1 - k for k in within if k >= 0]
    return [output for key in keys for output in shown.get(key, [])]


def answers(master: Master, placed: list[Placed], shown: Shown) -> dict[str, list[Part]]:
    """For each written question, the parts of the answer, and last a part that holds only outputs."""
    return {
        str(slot.grade_id): [
            *_answer(master, placed, k),
            {"kind": "code", "source": "", "outputs": _evidence(master, placed, k, shown)},
        ]
        for k, slot in enumerate(master.slots)
        if slot.by_hand
    }


def copied(master: Master, found: dict[str, list[Part]]) -> list[str]:
    """The questions whose answer holds most of the model answer's words, in order."""

    def is_copied(slot: Slot, parts: list[Part]) -> bool:
        given = set(slot.handed_out.split("\n"))
        text = "\n".join(text for region, text in regions(slot.source) if region != MARK_SCHEME)
        model = "\n".join(line for line in text.split("\n") if line not in given).split()
        theirs = " ".join(part["source"] for part in parts).split()[:20_000]
        blocks = SequenceMatcher(None, model, theirs, autojunk=False).get_matching_blocks()
        shared = sum(block.size for block in blocks if block.size >= min(3, len(model)))
        if len(model) < _FEWEST_WORDS:
            return bool(model) and any(
                part["source"].split() in (model, slot.source.split()) for part in parts
            )
        return shared >= _COPIED * len(model)

    return [
        name
        for name, parts in found.items()
        if master.questions[name].points and is_copied(master.questions[name], parts)
    ]
