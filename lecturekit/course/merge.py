"""Merge a new edition into a learner's copy, cell by cell, given the edition that their copy began as.

Code is never merged line by line: two edits that touch different lines can still break each other.
"""

import ast
import builtins
from dataclasses import dataclass

from lecturekit.course import code
from lecturekit.course.edition import grading_of
from lecturekit.course.files import Cell, new_cell
from lecturekit.course.pairing import content, pair

CARRY_ON = "raises-exception"  # Jupyter's own tag: Run All goes past an error in such a cell.
_BOTH = "The cell above is new. You had changed the one that it replaces"
_GONE = "The course no longer has a cell that you had changed"


@dataclass(frozen=True)
class Merged:
    """`doubled` counts the learner's cells that now stand under a line that says why."""

    cells: list[Cell]
    renewed: int
    doubled: int


def _sources(cells: list[Cell]) -> list[str]:
    return [cell["source"] for cell in cells if cell["cell_type"] == "code"]


def _defined(cells: list[Cell]) -> set[str]:
    return {name for source in _sources(cells) for name in code.defined(source)}


def _needed(cells: list[Cell]) -> set[str]:
    return {name for source in _sources(cells) for name in code.needed(source)} - vars(builtins).keys()


def _why(text: str) -> Cell:
    return new_cell("markdown", f"> **Kept by an update.** {text}")


def _unlabelled(cell: Cell) -> Cell:
    return cell | {"id": None, "metadata": {k: v for k, v in cell["metadata"].items() if k != "nbgrader"}}


def _tolerated(cell: Cell) -> Cell:
    """The learner's code may use something that has changed, and must not hold up the rest of the lesson."""
    tags = cell["metadata"].get("tags", [])
    if CARRY_ON in tags or not (
        _needed([cell]) or any("lecturekit" in source for source in _sources([cell]))
    ):
        return cell
    return cell | {"metadata": cell["metadata"] | {"tags": [*tags, CARRY_ON]}}


def _relabelled(theirs: Cell, ours: Cell) -> Cell:
    labels = {"nbgrader": grading_of(ours)} if grading_of(ours) else {}
    return theirs | {"id": ours.get("id"), "metadata": _unlabelled(theirs)["metadata"] | labels}


class _Merge:
    def __init__(self, base: list[Cell], theirs: list[Cell], ours: list[Cell]) -> None:
        self.base, self.theirs, self.ours = base, theirs, ours
        in_theirs, in_ours = pair(base, theirs), pair(base, ours)
        # Each of these maps a position among their cells, or among ours.
        self.began_as = {j: base[i] for i, j in in_theirs.items()}
        self.became = {j: in_ours[i] for i, j in in_theirs.items() if i in in_ours}
        self.was = {k: base[i] for i, k in in_ours.items()}
        self.held = {k: j for j, k in self.became.items()}
        self.renewed = {
            k for k, cell in enumerate(ours) if k not in self.was or content(self.was[k]) != content(cell)
        }
        self.dropped = len(base) - len(in_ours)
        self.we_reordered = [in_ours[i] for i in sorted(in_ours)] != sorted(self.was)

    def edited(self, j: int) -> bool:
        return content(self.theirs[j]) != content(self.began_as[j]) and bool(content(self.theirs[j])[1])

    def own_definitions(self, j: int) -> str:
        """What they added to a cell under names of their own, which their other cells may need."""
        given = {ast.dump(statement) for statement in code.statements(self.began_as[j]["source"])}
        added = [
            ast.unparse(s) for s in code.statements(self.theirs[j]["source"]) if ast.dump(s) not in given
        ]
        taken = _defined(self.ours)
        return "\n".join(
            text
            for text in added
            if code.imports(text) or (code.defined(text) and not code.defined(text) & taken)
        )

    def set_aside(self, j: int, reason: str) -> list[Cell]:
        mine = self.theirs[j]
        if mine["cell_type"] != "code":
            return [_why(f"{reason}, so yours is below."), _unlabelled(mine)]
        own = self.own_definitions(j)
        carried = " What you defined in it still runs, in the cell after it." * bool(own)
        return [
            _why(f"{reason}, so yours is below, as text that does not run.{carried}"),
            new_cell("raw", mine["source"]),
            *[_tolerated(new_cell("code", own))] * bool(own),
        ]

    def for_ours(self, k: int) -> list[Cell]:
        new, j = self.ours[k], self.held.get(k)
        if j is None:
            return [new] * (k in self.renewed)
        mine = self.theirs[j]
        if content(mine) == content(new) or k not in self.renewed:
            unrun = content(mine) == content(new) and "outputs" in new and not mine.get("execution_count")
            return [
                _relabelled(mine, new) | {key: new[key] for key in ("outputs", "execution_count") if unrun}
            ]
        if not self.edited(j):
            return [new]
        if not grading_of(self.was[k]).get("solution"):
            return [new, *self.set_aside(j, _BOTH)]
        if grading_of(new).get("grade"):  # Whoever marks it looks in the labelled cell.
            return [
                _unlabelled(new),
                _why(f"{_BOTH}. Your answer, below, is what is marked."),
                _relabelled(mine, new),
            ]
        why = _why(f"{_BOTH}. Your answer, below, still counts. If you answer above, delete it.")
        return [new, why, _tolerated(_unlabelled(mine))]

    def for_theirs(self, j: int) -> list[Cell]:
        if j not in self.began_as:
            added = _tolerated(self.theirs[j])
            return [
                added | {"id": None} if added.get("id") in [cell.get("id") for cell in self.ours] else added
            ]
        return self.set_aside(j, _GONE) if self.edited(j) else []

    def order(self) -> list[int]:
        """Their order of our cells, unless we changed ours. A cell that they lack follows the one before it."""
        last, places = -1, []
        for k in range(len(self.ours)):
            places.append(last := self.held.get(k, last))
        return sorted(range(len(self.ours)), key=lambda k: 0 if self.we_reordered else places[k])

    def cells(self) -> list[Cell]:
        following: dict[int | None, list[Cell]] = {}
        anchor = None
        for j in range(len(self.theirs)):
            anchor = self.became.get(j, anchor)
            following.setdefault(anchor, []).extend([] if j in self.became else self.for_theirs(j))
        rest = (cell for k in self.order() for cell in [*self.for_ours(k), *following.get(k, [])])
        return [*following.get(None, []), *rest]

    def runnable_cells(self) -> list[Cell]:
        """A cell of ours that they deleted or rewrote comes back if the update needs a name from it."""
        while True:
            cells = self.cells()
            their_concern = (
                _needed(self.theirs) - _defined(self.theirs) - _needed([self.ours[k] for k in self.renewed])
            )
            missing = _needed(cells) - _defined(cells) - their_concern
            wanted = {k for k, cell in enumerate(self.ours) if _defined([cell]) & missing} - self.renewed
            if not wanted:
                return cells
            self.renewed |= wanted


def merge(base: list[Cell], theirs: list[Cell], ours: list[Cell]) -> Merged:
    merging = _Merge(base, theirs, ours)
    cells = merging.runnable_cells()
    doubled = sum(cell["source"].startswith(_why("")["source"]) and cell not in theirs for cell in cells)
    return Merged(cells, len(merging.renewed) + merging.dropped, doubled)
