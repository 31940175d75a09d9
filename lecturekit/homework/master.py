"""A master notebook as the grader sees it: given code, answer cells, tests and written answers."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from lecturekit.course import code
from lecturekit.course.edition import SOLUTION, cell_name, grading_of, learner_edition, regions
from lecturekit.course.files import Cell, CourseError, read_notebook
from lecturekit.homework import materials

FIXED_COLUMNS = ["file", "status", "score", "max_score"]


@dataclass(frozen=True)
class Slot:
    """One cell of the master. It is a question if it has points."""

    role: Literal["text", "given", "answer", "test"]
    is_code: bool
    label: str
    cell_id: str | None
    grade_id: str | None
    source: str
    handed_out: str
    points: float | None

    @property
    def by_hand(self) -> bool:
        return self.points is not None and self.role != "test"

    @cached_property
    def defines(self) -> frozenset[str] | set[str]:
        return code.defined(self.source) - code.defined(code.imports(self.source)) if self.is_code else set()

    def visible_line(self, number: int) -> str | None:
        """This line of the source, if students were shown it."""
        lines = [line for region, text in regions(self.source) if region is None for line in text.split("\n")]
        line = self.source.split("\n")[number - 1] if 0 < number <= self.source.count("\n") + 1 else None
        return line.strip() if line in lines and line else None


def _slot(cell: Cell, handed_out: Cell, position: int) -> Slot:
    grading, is_code, label = grading_of(cell), cell["cell_type"] == "code", cell_name(cell, position)
    role: Literal["text", "given", "answer", "test"] = "given" if is_code else "text"
    if grading.get("solution") or any(region == SOLUTION for region, _ in regions(cell["source"])):
        role = "answer"
    if is_code and grading.get("grade") and not grading.get("solution"):
        role = "test"
    if role == "test" and re.search(r"(?m)^\s*###\s*(HASHED )?AUTOTEST", cell["source"]):
        raise CourseError(f"{label} uses AUTOTEST, which is not supported. Write its tests as plain asserts.")
    points = None
    if grading.get("grade") or grading.get("task"):
        points = grading.get("points")
        if not isinstance(points, int | float) or not 0 <= points < float("inf"):
            raise CourseError(f"{label} is graded, but has no number of points.")
        if not re.fullmatch(r"\w[\w. -]*", str(grading.get("grade_id") or "")):
            raise CourseError(f"{label} needs a grade_id of letters, digits, _ and -.")
    return Slot(
        role,
        is_code,
        label,
        cell.get("id"),
        grading.get("grade_id"),
        cell["source"],
        handed_out["source"],
        points,
    )


class Master:
    def __init__(self, path: Path) -> None:
        self.path, self.notebook = path, read_notebook(path)
        pairs = zip(self.notebook["cells"], learner_edition(self.notebook, keep_outputs=False)["cells"])
        self.slots = [_slot(cell, handed_out, position) for position, (cell, handed_out) in enumerate(pairs)]
        self.questions: dict[str, Slot] = {}
        for slot in (slot for slot in self.slots if slot.points is not None):
            if slot.grade_id in [*self.questions, *FIXED_COLUMNS]:
                raise CourseError(f"{slot.label} needs a grade_id that no other question or column has.")
            self.questions[str(slot.grade_id)] = slot
        if not self.questions:
            raise CourseError(
                f"{path.name} has no cell with points in its nbgrader metadata. Is it the master?"
            )
        self.max_score = sum(slot.points or 0 for slot in self.questions.values())
        self.files = materials.mentioned_files((slot.source for slot in self.slots if slot.is_code), path)
        self.answer_names = {name for slot in self.slots if slot.role == "answer" for name in slot.defines}
