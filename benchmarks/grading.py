"""Thirty mixed submissions of our first problem set, beside `nbgrader autograde`; and memory from 30 to 300."""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.processes import watched
from benchmarks.report import table
from lecturekit.course.edition import grading_of
from lecturekit.course.files import read_notebook, write_notebook
from lecturekit.course.lab import use_this_python
from lecturekit.homework.assign import find_master

MASTER, NBGRADER = find_master("hw1"), [sys.executable, "-m", "nbgrader"]
GRADE = [sys.executable, "-m", "lecturekit", "grade"]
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


def memory_row(root: Path, count: int) -> list[str]:
    """A one-question set, so that 300 are quick, padded with 200 kB of text like a notebook with pictures."""
    answer, test = {"grade_id": "x", "solution": True}, {"grade_id": "q", "grade": True, "points": 1}
    for student in range(-1, count):
        cells = [
            {"cell_type": "code", "source": f"x = {student + 2}", "metadata": {"nbgrader": answer}},
            {"cell_type": "code", "source": "assert x", "metadata": {"nbgrader": test}},
            {"cell_type": "markdown", "source": "padding " * 25_000 * (student >= 0), "metadata": {}},
        ]
        write_notebook(
            root / (f"{count}/{student}.ipynb" if student >= 0 else "tiny.ipynb"), {"cells": cells}
        )
    _, own, family = watched([*GRADE, "tiny.ipynb", str(count), "-o", f"grades-{count}"], root)
    return [str(count), f"{own:.0f}", f"{family:.0f}"]


def main() -> None:
    use_this_python()
    with tempfile.TemporaryDirectory() as name:
        ((root := Path(name)) / "source/hw").mkdir(parents=True)
        shutil.copy(MASTER, root / "source/hw")
        watched([*NBGRADER, "generate_assignment", "hw"], root)
        write_submissions(root / "submitted", root / "release/hw" / MASTER.name, 30)
        our_time = watched([*GRADE, MASTER, "submitted", "-o", "ours"], root)[0]
        their_time = watched([*NBGRADER, "autograde", "hw"], root, must_succeed=False)[0]
        watched([*NBGRADER, "export"], root)
        ours, theirs = scores(root / "ours/grades.csv", "file"), scores(root / "grades.csv", "student_id")
        same = [ours[student] == theirs.get(student) for student in ours if int(student[1:]) not in BROKEN]
        print(f"Ours {our_time:.0f} s, nbgrader {their_time:.0f} s: {their_time / our_time:.1f}× as fast.")
        print(f"The same score on {sum(same)} of the {len(same)} well-formed submissions.\n")
        table(["Submissions", "Grader's peak MB", "With workers"], (memory_row(root, n) for n in (30, 300)))
