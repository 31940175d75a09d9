"""Undo a learner's splitting or joining of cells that we have since changed, so that old code cannot outlive new."""

from lecturekit.course.edition import grading_of
from lecturekit.course.files import Cell
from lecturekit.course.pairing import pair


def _lines(*cells: Cell) -> list[str]:
    return [line.rstrip() for cell in cells for line in cell["source"].split("\n") if line.strip()]


def _run_of_pieces(cells: list[Cell], at: int, paired: set[int], whole: Cell) -> list[int]:
    """`at`, and the unpaired cells next to it that are mostly lines of `whole` which it lacks."""
    rest, run = set(_lines(whole)) - set(_lines(cells[at])), [at]
    for step in (-1, 1):
        k = at + step
        while 0 <= k < len(cells) and k not in paired and cells[k]["cell_type"] == cells[at]["cell_type"]:
            if 2 * sum(line in rest for line in _lines(cells[k])) < max(len(_lines(cells[k])), 1):
                break
            run.append(k)
            k += step
    return sorted(run)


def regrouped(base: list[Cell], theirs: list[Cell], changed: set[int]) -> tuple[list[Cell], set[int]]:
    """Their cells, cut as `base` is wherever it has `changed`; and the base cells that are to be renewed with it."""
    pairs, forced = pair(base, theirs), set[int]()
    used, taken = set(pairs), set(pairs.values())
    replaced: dict[int, list[Cell]] = {}
    for i, j in pairs.items():
        olds, mine = _run_of_pieces(base, i, used, theirs[j]), _run_of_pieces(theirs, j, taken, base[i])
        if len(olds) + len(mine) == 2 or not changed & set(olds):
            continue
        used, taken = used | set(olds), taken | set(mine)
        cells = {k: base[k] for k in olds}
        if _lines(*cells.values()) != _lines(*(theirs[k] for k in mine)):
            holder = next((k for k in olds if grading_of(base[k]).get("solution")), i)
            joined = theirs[j] | {"source": "\n".join(theirs[k]["source"] for k in mine)}
            cells[holder] = joined | {key: base[holder][key] for key in ("id", "metadata")}
        replaced |= {k: [] for k in mine} | {j: list(cells.values())}
        forced |= set(olds)
    return [cell for j, own in enumerate(theirs) for cell in replaced.get(j, [own])], forced
