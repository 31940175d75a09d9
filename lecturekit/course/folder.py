"""Copy the course into a learner's folder, and update it later without overwriting their work."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lecturekit import worked
from lecturekit.course.edition import learner_edition
from lecturekit.course.files import CourseError, Notebook, read_notebook, write_notebook

FORMAT = 1
Action = Literal["added", "updated", "current", "kept"]


@dataclass(frozen=True)
class Copied:
    path: Path
    action: Action
    new_original: Path | None = None


def fingerprint(notebook: Notebook) -> str:
    """Of what a person wrote. Running a lesson adds outputs and perhaps an empty last cell, and neither counts."""
    cells = [[cell["cell_type"], cell["source"]] for cell in notebook["cells"] if cell["source"].strip()]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]


def place(edition: Notebook, path: Path) -> Action | None:
    """None if `path` holds work that began from another original, or that cannot be read."""
    new = fingerprint(edition)
    edition["metadata"]["lecturekit"] = {"format": FORMAT, "original": new}
    if not path.exists():
        write_notebook(path, edition)
        return "added"
    try:
        theirs = read_notebook(path)
    except CourseError:
        return None
    stamp = theirs["metadata"].get("lecturekit")
    original, now = stamp.get("original") if isinstance(stamp, dict) else None, fingerprint(theirs)
    if now == new:
        return "current"
    if now == original:
        write_notebook(path, edition)
        return "updated"
    return "kept" if original == new else None


def _places_beside(path: Path) -> Iterator[Path]:
    for count in itertools.count(1):
        yield path.with_suffix(".new.ipynb" if count == 1 else f".new-{count}.ipynb")


def copy_course(folder: Path) -> list[Copied]:
    if folder.resolve().is_relative_to(worked.FOLDER.resolve()):
        raise CourseError(f"{folder} holds the worked notebooks. Choose another folder for your copy.")
    report = []
    for master in worked.lessons() + worked.homework():
        edition = learner_edition(read_notebook(master), keep_outputs=master.parent == worked.FOLDER)
        path = folder / master.relative_to(worked.FOLDER)
        if action := place(edition, path):
            report.append(Copied(path, action))
        else:
            report.append(Copied(path, "kept", next(p for p in _places_beside(path) if place(edition, p))))
    return report
