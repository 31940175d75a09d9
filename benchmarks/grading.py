"""Thirty mixed submissions of our first problem set, beside `nbgrader autograde`; then 300, for memory."""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.processes import watched
from benchmarks.report import table
from lecturekit.course.assign import find_master
from lecturekit.course.edition import grading_of
from lecturekit.course.files import read_notebook, write_notebook
from lecturekit.course.lab import use_this_python

MASTER, NBGRADER = find_master("hw1"), [sys.executable, "-m", "nbgrader"]
BROKEN = {3: "while True: pass", 13: "import os; os._exit(1)", 23: None}


def write_submissions(folder: Path, handed_out: Path, count: int) -> None:
    """Each answer is right, blank or wrong. Of the first thirty, one loops, one dies and one is not JSON."""
    rng, master = np.random.default_rng(0), read_notebook(MASTER)
    for student in range(count):
        notebook = read_notebook(handed_out)
        pairs = zip(notebook["cells"], master["cells"])
        answers = [
            (c, worked) for c, worked in pairs if c["cell_type"] == "code" and grading_of(c).get("solution")
        ]
        for cell, worked in answers:
            wrong = cell["source"].replace("raise NotImplementedError()", "return 0")
            cell["source"] = (
                f"{rng.choice([worked['source'], cell['source'], wrong], p=[0.7, 0.15, 0.15])}\n# {student}"
            )
        answers[0][0]["source"] = BROKEN.get(student) or answers[0][0]["source"]
        write_notebook(path := folder / f"s{student:03}" / "hw" / MASTER.name, notebook)
        if BROKEN.get(student, "") is None:
            path.write_text("{")


def scores(path: Path, key: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig") as file:
        return {row[key][:4]: float(row["score"]) for row in csv.DictReader(file)}


def main() -> None:
    use_this_python()
    with tempfile.TemporaryDirectory() as name:
        root, grade = Path(name), [sys.executable, "-m", "lecturekit", "grade", MASTER]
        (root / "source/hw").mkdir(parents=True)
        shutil.copy(MASTER, root / "source/hw")
        watched([*NBGRADER, "generate_assignment", "hw"], root)
        for folder, count in (("submitted", 30), ("many", 300)):
            write_submissions(root / folder, root / "release/hw" / MASTER.name, count)
        runs = {
            "`lecturekit grade`, 30": watched([*grade, "submitted", "-o", "ours"], root),
            "`nbgrader autograde`, 30": watched([*NBGRADER, "autograde", "hw"], root, must_succeed=False),
            "`lecturekit grade`, 300": watched([*grade, "many", "-o", "ours-300"], root),
        }
        watched([*NBGRADER, "export"], root)
        ours, theirs = scores(root / "ours/grades.csv", "file"), scores(root / "grades.csv", "student_id")
    table(
        ["Run", "Seconds", "Grader's MB", "With workers"],
        ((run, *(f"{v:.0f}" for v in r)) for run, r in runs.items()),
    )
    sound = [student for student in ours if int(student[1:]) not in BROKEN]
    first, second, _ = runs.values()
    print(
        f"{second[0] / first[0]:.1f}× as fast; the same score on {sum(ours[s] == theirs.get(s) for s in sound)} of {len(sound)}.\n"
    )
