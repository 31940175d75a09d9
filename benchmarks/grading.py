"""Mixed submissions beside `nbgrader autograde`, memory from 30 to 300, and honest notebooks beside a kernel."""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.processes import watched
from benchmarks.report import table
from lecturekit.course import worked
from lecturekit.course.edition import grading_of
from lecturekit.course.files import read_notebook, write_notebook
from lecturekit.course.lab import use_this_python
from lecturekit.homework.assign import find_master
from tools.honest import compare_with_jupyter

NBGRADER = [sys.executable, "-m", "nbgrader"]
GRADE = [sys.executable, "-m", "lecturekit", "grade"]
BROKEN = {3: "while True: pass", 13: "import os; os._exit(1)", 23: None}


def write_submissions(folder: Path, path: Path, handed_out: Path, count: int) -> None:
    """Each answer is right, blank or wrong. Of thirty or more, one loops, one dies and one is not JSON."""
    rng, master = np.random.default_rng(0), read_notebook(path)
    broken = BROKEN if count >= 30 else {}
    for student in range(count):
        notebook = read_notebook(handed_out)
        pairs = zip(notebook["cells"], master["cells"])
        answers = [
            (c, solved) for c, solved in pairs if c["cell_type"] == "code" and grading_of(c).get("solution")
        ]
        for cell, solved in answers:
            wrong = cell["source"].replace("raise NotImplementedError()", "return 0")
            cell["source"] = (
                f"{rng.choice([solved['source'], cell['source'], wrong], p=[0.7, 0.15, 0.15])}\n# {student}"
            )
        answers[0][0]["source"] = broken.get(student) or answers[0][0]["source"]
        write_notebook(saved := folder / f"s{student:03}" / "hw" / path.name, notebook)
        if broken.get(student, "") is None:
            saved.write_text("{")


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


def beside_nbgrader(root: Path, master: Path, count: int) -> list[str]:
    (root / "source/hw").mkdir(parents=True)
    shutil.copy(master, root / "source/hw")
    watched([*NBGRADER, "generate_assignment", "hw"], root)
    write_submissions(root / "submitted", master, root / "release/hw" / master.name, count)
    our_time = watched([*GRADE, master, "submitted", "-o", "ours"], root)[0]
    their_time = watched([*NBGRADER, "autograde", "hw"], root, must_succeed=False)[0]
    watched([*NBGRADER, "export"], root)
    ours, theirs = scores(root / "ours/grades.csv", "file"), scores(root / "grades.csv", "student_id")
    same = [ours[name] == theirs.get(name) for name in ours if count < 30 or int(name[1:]) not in BROKEN]
    times = [f"{our_time:.1f}", f"{their_time:.1f}", f"{their_time / our_time:.1f}×"]
    return [master.stem[:3], str(count), *times, f"{sum(same)} of {len(same)}"]


def main() -> None:
    use_this_python()
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        runs = [(find_master("hw1"), 30), *((master, 8) for master in worked.homework())]
        table(
            ["Set", "Submissions", "Ours, s", "nbgrader, s", "Ratio", "Same score"],
            (beside_nbgrader(root / f"run-{k}", *run) for k, run in enumerate(runs)),
        )
        table(["Submissions", "Grader's peak MB", "With workers"], (memory_row(root, n) for n in (30, 300)))
        ours, jupyter = compare_with_jupyter(range(120), root / "honest")
        print(f"The same marks as a real kernel: {sum(ours[s] == jupyter[s] for s in ours)} of {len(ours)}.")
