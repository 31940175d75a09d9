"""Make the learner's edition of a worked notebook in nbgrader's format: no solutions, no hidden tests."""

import ast
import copy
import re
import textwrap
from difflib import get_close_matches

from lecturekit.course.files import Cell, CourseError, Notebook

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = REGIONS = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
_MARKERS = [f"{edge} {region}" for edge in ("BEGIN", "END") for region in REGIONS]
_DECORATED = re.compile(r"\s*(?:#+|=+|%+|//+|<!--)\s*(.*?)[\s#=%>-]*")
_EDGE, _SUBJECT = "(begin|start|end|stop)", r"(solutions?|hidden([ _-]tests?)?)"
_REWORDED = re.compile(rf"{_EDGE}[ _-]*(of )?{_SUBJECT}|{_SUBJECT}[ _-]*{_EDGE}s?", re.IGNORECASE)
YOUR_ANSWER = "YOUR ANSWER HERE"


def grading_of(cell: Cell) -> dict:
    found = cell["metadata"].get("nbgrader")
    return found if isinstance(found, dict) else {}


def cell_name(cell: Cell, position: int) -> str:
    label = grading_of(cell).get("grade_id") or cell["source"].strip().partition("\n")[0][:40]
    return f"Cell {position + 1} ({label})"


def _marker(line: str) -> str | None:
    """The marker on this line. One that is nearly a marker is refused, since it would leak what it encloses."""
    decorated = _DECORATED.fullmatch(line)
    words = decorated[1] if decorated else line.strip()
    if words in _MARKERS:
        return words
    has_an_edge = get_close_matches(re.split(r"[\W_]", words.upper())[0], ["BEGIN", "END"], n=1, cutoff=0.6)
    misspelt = (
        has_an_edge and len(words) < 30 and get_close_matches(words.upper(), _MARKERS, n=1, cutoff=0.85)
    )
    if (decorated and (misspelt or _REWORDED.fullmatch(words))) or any(marker in line for marker in _MARKERS):
        meant = get_close_matches(words.upper(), _MARKERS, n=1, cutoff=0)[0]
        raise CourseError(f"{line.strip()!r} looks like a marker. Write '### {meant}' on a line of its own.")
    return None


def regions(source: str) -> list[tuple[str | None, str]]:
    """The source cut at its markers, as (region or None, text)."""
    parts: list[tuple[str | None, list[str]]] = [(None, [])]
    for line in source.split("\n"):
        marker, inside = _marker(line), parts[-1][0]
        if marker is None:
            parts[-1][1].append(line)
        elif marker.startswith("BEGIN") and inside is None:
            parts.append((marker.removeprefix("BEGIN "), []))
        elif marker == f"END {inside}":
            parts.append((None, []))
        else:
            raise CourseError(
                f"'{marker}' comes " + (f"before 'END {inside}'." if inside else "with no BEGIN.")
            )
    if parts[-1][0]:
        raise CourseError(f"'BEGIN {parts[-1][0]}' has no END.")
    return [(region, "\n".join(lines)) for region, lines in parts if region or lines]


def _stub(solution: str) -> str:
    first = next((line for line in solution.split("\n") if line.strip()), "")
    indent = first[: len(first) - len(first.lstrip())]
    try:
        statements = ast.parse(solution).body
    except SyntaxError:
        statements = []
    match statements:
        # Outside a function, raising would stop Run All.
        case [ast.Assign(targets=[ast.Name(id=name)])]:
            return f"{name} = ...  # {YOUR_ANSWER}"
    return textwrap.indent("# YOUR CODE HERE\nraise NotImplementedError()", indent)


def learner_source(cell: Cell) -> str:
    parts = regions(cell["source"])
    is_code = cell["cell_type"] == "code"
    if grading_of(cell).get("solution") and not any(region == SOLUTION for region, _ in parts):
        parts = [
            (SOLUTION, "")
        ]  # As in nbgrader: with no markers, the whole of an answer cell is the solution.
    kept = [
        text if region is None else _stub(text) if is_code else YOUR_ANSWER
        for region, text in parts
        if region in (None, SOLUTION)
    ]
    return "\n".join(kept)


def _protect(cell: Cell, grading: dict) -> None:
    """As nbgrader does: Jupyter then refuses to delete such a cell, and to edit it unless it is for an answer."""
    is_locked = not grading.get("solution") and any(grading.get(key) for key in ("locked", "grade", "task"))
    if is_locked or grading.get("grade"):
        cell["metadata"] |= {"deletable": False} | ({"editable": False} if is_locked else {})


def learner_edition(master: Notebook, keep_outputs: bool) -> Notebook:
    """With `keep_outputs`, cells that lose nothing keep what they showed, so a lesson reads before it is run."""
    edition = copy.deepcopy(master)
    edition["metadata"].pop("widgets", None)
    for position, cell in enumerate(edition["cells"]):
        try:
            source = learner_source(cell)
        except CourseError as error:
            raise CourseError(f"{cell_name(cell, position)}: {error}") from None
        stripped, cell["source"] = source != cell["source"], source
        if grading := grading_of(cell):
            _protect(cell, grading)
        if stripped and "attachments" in cell:
            cell["attachments"] = {name: data for name, data in cell["attachments"].items() if name in source}
        if cell["cell_type"] == "code":
            cell["outputs"] = cell.get("outputs", []) if keep_outputs and not stripped else []
            # Jupyter shows 0 as "not run", and nbval refuses outputs under None.
            cell["execution_count"] = 0 if cell["outputs"] else None
            for output in cell["outputs"]:
                output.update({"execution_count": None} if "execution_count" in output else {})
    return edition
