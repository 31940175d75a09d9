"""A small master with plain asserts, as an instructor might write it, and ways to answer it."""

import atexit
import contextlib
import copy
import csv
import functools
import json
import textwrap

from click.testing import CliRunner

from lecturekit.cli import main
from lecturekit.course.edition import learner_edition
from lecturekit.course.files import read_notebook
from lecturekit.homework.assign import find_master
from lecturekit.homework.master import Master
from lecturekit.homework.run import Grader
from lecturekit.homework.running.launcher import Limits

atexit.register((_STARTED := contextlib.ExitStack()).close)


def cell(source, kind="code", grade_id=None, points=None, solution=False):
    made = {"cell_type": kind, "source": source, "metadata": {}}
    if kind == "code":
        made |= {"outputs": [], "execution_count": None}
    if grade_id:
        grading = {
            "grade_id": grade_id,
            "grade": points is not None,
            "solution": solution,
            "locked": not solution,
        }
        made["metadata"]["nbgrader"] = grading | ({} if points is None else {"points": points})
    return made


def notebook(cells):
    cells = [each | {"id": f"cell-{k}"} for k, each in enumerate(cells)]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


def answer(name, head, body):
    indent = "    " if head else ""
    lines = [head, f"{indent}### BEGIN SOLUTION", indent + body, f"{indent}### END SOLUTION"]
    return cell("\n".join(filter(None, lines)), grade_id=name, solution=True)


def graded(name, points, visible, hidden):
    return cell(f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS", "code", name, points)


MASTER = notebook(
    [
        cell("# A problem set", "markdown"),
        cell(
            "import math\n\ndef check(got, wanted):\n    assert math.isclose(got, wanted)", grade_id="setup"
        ),
        cell("Write `double`.", "markdown"),
        answer("double", "def double(x):", "return x + x + 0"),
        graded("q_double", 2, "check(double(1), 2)", "check(double(7919), 15838)"),
        cell("Write `square`.", "markdown"),
        answer("square", "def square(x):", "return x * x * 1"),
        graded(
            "q_square", 3, "assert square(2) == 4", "assert abs(square(7919) - 62710561) < 1, 'secret 7919'"
        ),
        cell("Set `value` to the fourth prime.", "markdown"),
        answer("prime", "", "value = 3 + 4"),
        graded("q_prime", 1, "assert value > 0", "assert value == 7"),
        cell("Now set `value` to the fifth.", "markdown"),
        answer("next_prime", "", "value = 5 + 6"),
        graded("q_next", 1.5, "assert value > 1", "assert value == 11"),
        cell("Why does it work?", "markdown"),
        cell(
            "Because.\n=== BEGIN MARK SCHEME ===\nA reason: 2\n=== END MARK SCHEME ===",
            "markdown",
            "why",
            2,
            True,
        ),
    ]
)
AUTOMATIC = 7.5
RIGHT = {
    "double": "def double(x):\n    return 2 * x",
    "square": "def square(x):\n    return x**2",
    "prime": "value = 7",
    "next_prime": "value = 11",
    "why": "My own reason, Zoë says.",
}


def submission(master=MASTER, right=RIGHT, **answers):
    made = learner_edition(copy.deepcopy(master), keep_outputs=False)
    for each in made["cells"]:
        each["source"] = (right | answers).get(
            each["metadata"].get("nbgrader", {}).get("grade_id"), each["source"]
        )
    return made


def without_labels(made):
    for each in made["cells"]:
        each["metadata"] = {}
        each.pop("id", None)
    return made


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def read_grades(folder, delimiter=","):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        return {row["file"]: row for row in csv.DictReader(table, delimiter=delimiter)}


def grade(folder, files, *options, master=MASTER):
    for name, content in files.items():
        save(folder / "in" / name, content)
    result = run(
        "grade", save(folder / "master.ipynb", master), folder / "in", "-o", folder / "out", *options
    )
    assert result.exit_code == 0, result.output
    return read_grades(folder / "out")


@functools.lru_cache(maxsize=1)
def grader_of(path):
    """Started once for the tests of one set, since its libraries take seconds to load."""
    _STARTED.close()
    grader = Grader(Master(path), Limits(seconds=120))
    grader.start(_STARTED)
    return grader


def grade_ours(name, made):
    return grader_of(find_master(name)).grade(made)


def questions_lost(name, **answers):
    """The tests that one of our masters fails once these answer cells, by grade_id, have this source."""
    made = read_notebook(find_master(name))
    cells = {each["metadata"].get("nbgrader", {}).get("grade_id"): each for each in made["cells"]}
    for grade_id, source in answers.items():
        cells[grade_id]["source"] = textwrap.dedent(source)
    result = grade_ours(name, made)
    return {question for question, reason in result.reasons.items() if reason != "Passed."}
