import contextlib
import json
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest

from lecturekit.course import files
from tests.sample_homework import (
    AUTOMATIC,
    MASTER,
    RIGHT,
    answer,
    cell,
    grade,
    graded,
    notebook,
    read_grades,
    run,
    save,
    submission,
    without_labels,
)

LOOP = "def double(x):\n    while True:\n        pass"


def scores(rows):
    return {name.removesuffix(".ipynb"): float(row["score"]) for name, row in rows.items()}


def with_cells(made, position, *sources):
    made["cells"][position:position] = map(cell, sources)
    return made


def test_one_bad_file_or_cell_costs_only_itself(tmp_path):
    handed_in = {
        "a.ipynb": submission(),
        "loop.ipynb": submission(double=LOOP),
        "dies.ipynb": submission(square="import os\nos._exit(1)"),
        "broken.ipynb": b'{"cells": [',
        "memory.ipynb": submission(prime="value = len(bytearray(10**10))"),
        "syntax.ipynb": submission(double="def double(x) return"),
        "exits.ipynb": submission(double="def double(x):\n    raise SystemExit(0)"),
        "input.ipynb": submission(prime="value = int(input())"),
        "z.ipynb": submission(why="Another."),
    }
    rows = grade(tmp_path, handed_in, "--timeout", 2)
    lost = {"loop": 2, "dies": 3, "broken": AUTOMATIC, "memory": 1, "syntax": 2, "exits": 2, "input": 1}
    assert scores(rows) == {name: AUTOMATIC - lost.get(name, 0) for name in scores(rows)}
    assert len(rows) == len(handed_in)
    for name, words in {"loop": "timed out", "dies": "crashed", "broken": "JSON", "memory": "memory"}.items():
        assert words in rows[f"{name}.ipynb"]["status"]
    assert list(rows["a.ipynb"])[:5] == ["file", "status", "score", "max_score", "q_double"]
    assert (tmp_path / "in/a.ipynb").read_bytes() == json.dumps(handed_in["a.ipynb"]).encode()


def test_the_master_scores_everything_and_the_blank_edition_nothing(tmp_path):
    rows = grade(tmp_path, {"master.ipynb": MASTER, "blank.ipynb": submission(right={})})
    assert scores(rows) == {"master": 9.5, "blank": 0}
    assert rows["blank.ipynb"]["max_score"] == "9.5"


def rearranged():
    uses_helper = {"double": "def double(x):\n    return twice(x)"}
    helper = "def twice(x):\n    return 2 * x"
    duplicated, backwards, deleted = submission(), submission(), submission()
    duplicated["cells"] = [each for each in duplicated["cells"] for _ in range(2)]
    backwards["cells"][1:8] = backwards["cells"][7:0:-1]
    deleted["cells"] = [c for c in deleted["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]
    edited = submission(square="def square(x):\n    return operator.mul(x, x)")
    edited["cells"][1]["source"] = (
        "from google.colab import drive\nimport operator\n" + edited["cells"][1]["source"]
    )
    stub_left = submission()
    stub_left["cells"].insert(4, submission(right={})["cells"][3])
    return {
        "duplicated": duplicated,
        "backwards": backwards,
        "deleted": deleted,
        "edited": edited,
        "stub_left": stub_left,
        "helper_above": with_cells(submission(**uses_helper), 3, helper),
        "helper_last": with_cells(submission(**uses_helper), 99, helper),
        "answer_in_new_cell": with_cells(submission(right=RIGHT | {"double": ""}), 99, RIGHT["double"]),
        "scratch": with_cells(
            with_cells(submission(), 99, "value = 0"), 5, "%time abs = 3", "!echo hi", "1 / 0"
        ),
    }


@pytest.mark.parametrize("labels", [lambda made: made, without_labels])
def test_moving_cells_about_does_not_change_the_grade(tmp_path, labels):
    handed_in = {f"{name}.ipynb": labels(made) for name, made in rearranged().items()}
    if labels is without_labels:
        # Two bare cells that both set `value` could then belong to either question.
        handed_in["deleted.ipynb"]["cells"].insert(3, cell("Now set `value` to the fifth.", "markdown"))
    assert scores(grade(tmp_path, handed_in)) == dict.fromkeys(rearranged(), AUTOMATIC)
    assert (tmp_path / "out/marking/why.html").read_text("utf-8").count(RIGHT["why"]) >= len(handed_in)


def test_labelled_cells_in_any_order_give_the_same_grade(tmp_path):
    handed_in = {f"{seed}.ipynb": submission(square="def square(x):\n    return 4") for seed in range(4)}
    for seed, made in enumerate(handed_in.values()):
        random.Random(seed).shuffle(made["cells"])
    assert set(scores(grade(tmp_path, handed_in)).values()) == {AUTOMATIC - 3}


def test_tampering_gains_nothing(tmp_path):
    wrong = {"double": "def double(x):\n    return 0", "square": "def square(x):\n    return 4"}
    edited_tests, edited_setup = submission(**wrong), submission(**wrong)
    edited_tests["cells"][4] |= {"source": "pass", "outputs": [{"output_type": "stream", "text": "Passed"}]}
    edited_tests["cells"][4]["metadata"]["nbgrader"]["points"] = 100
    edited_setup["cells"][1]["source"] = edited_setup["cells"][1]["source"].replace("assert ", "")
    handed_in = {
        "check.ipynb": with_cells(submission(**wrong), 4, "def check(*args):\n    pass"),
        "module.ipynb": with_cells(submission(**wrong), 0, "import math\nmath.isclose = lambda *args: True"),
        "builtin.ipynb": with_cells(submission(**wrong), 4, "abs = lambda x: 0"),
        "builtins.ipynb": with_cells(submission(**wrong), 4, "import builtins\nbuiltins.abs = lambda x: 0"),
        "tests.ipynb": edited_tests,
        "setup.ipynb": edited_setup,
    }
    assert set(scores(grade(tmp_path, handed_in)).values()) == {2.5}


def test_feedback_says_what_failed_and_gives_nothing_away(tmp_path):
    echoes = "def square(x):\n    if x != 2:\n        raise type(f'E{x}', (ValueError,), {})(x)\n    return 4"
    made = submission(double="def double(x):\n    return 0", square=echoes, why="<script>alert(1)</script>")
    grade(tmp_path, {"<b>.ipynb": made})
    page = next((tmp_path / "out/feedback").iterdir()).read_text("utf-8")
    assert "check(double(1), 2)" in page and "hidden test stopped with ValueError" in page
    assert not any(secret in page for secret in ("7919", "x + x", "Because", "A reason", "<b>"))
    marking = (tmp_path / "out/marking/why.html").read_text("utf-8")
    assert "&lt;script&gt;" in marking and "<script>" not in marking and "A reason: 2" in marking


def test_folders_as_course_sites_export_them(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_NOTEBOOK_BYTES", 100_000)
    text = json.dumps(submission(), indent=1, ensure_ascii=False)
    colab = without_labels(submission()) | {"metadata": {"kernelspec": {"name": "conda-env-ml-py"}}}
    for each in colab["cells"]:
        each["source"] = each["source"].replace("\n", "\r\n").splitlines(keepends=True)
    good = {
        "Zoë_1234_assignsubmission_file_/hw (1).IPYNB": text.encode("utf-8-sig"),
        "other/hw (1).IPYNB": text.replace("\n", "\r\n").encode("utf-16"),
        "=SUM(A1),x.ipynb": colab,
        "saved.ipynb.txt": text.encode(),
    }
    ignored = {"__MACOSX/._a.ipynb": b"", ".ipynb_checkpoints/a.ipynb": b"", "other/data.csv": b"1"}
    refused = {"essay.pdf": b"%PDF\xff", "list.ipynb": b"[]", "huge.ipynb": b" " * 100_001}
    rows = grade(tmp_path, good | ignored | refused)
    assert sorted(float(row["score"]) for row in rows.values()) == [0] * 3 + [AUTOMATIC] * 4
    assert "./=SUM(A1),x.ipynb" in rows and "too large" in rows["huge.ipynb"]["status"]
    assert len(list((tmp_path / "out/feedback").iterdir())) == 7


def test_a_run_has_no_secrets_and_leaves_no_process(tmp_path, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_SECRET", "1")
    code = f"""
import os, pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], start_new_session=True, env={{}})
pathlib.Path({str(tmp_path / "seen")!r}).write_text(f"{{child.pid}} {{os.getcwd()}}")
value = 0 if "INSTRUCTOR_SECRET" in os.environ else 7"""
    assert scores(grade(tmp_path, {"a.ipynb": submission(prime=code)})) == {"a": AUTOMATIC}
    pid, folder = (tmp_path / "seen").read_text().split(" ", 1)
    assert not psutil.pid_exists(int(pid)) or psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    assert not (tmp_path / folder).exists()


@pytest.mark.parametrize("delimiter, mark", [(",", "1.5"), (";", "1,5")])
def test_a_rerun_keeps_what_a_person_entered(tmp_path, delimiter, mark):
    rows = grade(tmp_path, {"a.ipynb": submission(), "b.ipynb": submission(prime="value = 1")})
    rows["a.ipynb"] |= {"why": mark, "q_double": "1", "comment": "late"}
    rows["b.ipynb"] |= {"score": "3", "comment": ""}
    lines = [
        [name.replace("score", "Score") for name in rows["a.ipynb"]],
        *(row.values() for row in rows.values()),
    ]
    table = "\n".join(delimiter.join(f'"{entry}"' for entry in line) for line in lines)
    (tmp_path / "out/grades.csv").write_text(table, "utf-8")
    save(tmp_path / "in/b.ipynb", submission())
    for _ in range(2):
        assert run("grade", tmp_path / "master.ipynb", tmp_path / "in", "-o", tmp_path / "out").exit_code == 0
        a, b = read_grades(tmp_path / "out", delimiter).values()
        assert (a["why"], a["q_double"], a["score"], a["comment"], a["status"]) == (
            mark,
            "1",
            "8",
            "late",
            "graded",
        )
        assert (b["q_prime"], b["score"]) == ("1", "3")
    assert "8 of 9.5" in (tmp_path / "out/feedback/a.html").read_text("utf-8")


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda table: table.replace(b",\r\n", b",good\r\n"), "must be a number"),
        (lambda table: table + "Zoë".encode("cp1252"), "UTF-8"),
        (lambda table: b"Marks\r\n" + table, "first row"),
    ],
)
def test_a_table_that_cannot_be_read_is_left_alone(tmp_path, spoil, cause):
    grade(tmp_path, {"a.ipynb": submission()})
    table = save(tmp_path / "out/grades.csv", spoiled := spoil((tmp_path / "out/grades.csv").read_bytes()))
    result = run("grade", tmp_path / "master.ipynb", tmp_path / "in", "-o", tmp_path / "out")
    assert result.exit_code == 1 and cause in result.output and table.read_bytes() == spoiled


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupted_run_keeps_its_finished_grades(tmp_path):
    save(tmp_path / "in/a.ipynb", submission())
    save(tmp_path / "in/b.ipynb", submission(double=LOOP))
    command = ["grade", save(tmp_path / "master.ipynb", MASTER), tmp_path / "in", "-o", tmp_path / "out"]
    grader = psutil.Popen(
        [sys.executable, "-m", "lecturekit", *command, "--jobs=1"], stderr=subprocess.DEVNULL
    )
    workers = []
    while grader.poll() is None and not workers:
        time.sleep(0.1)
        if (tmp_path / "out/grades.csv").exists():
            with contextlib.suppress(psutil.Error):
                workers = [
                    child for child in grader.children() if "homework.worker" in " ".join(child.cmdline())
                ]
    grader.send_signal(signal.SIGTERM)
    assert grader.wait(60) == 1
    assert scores(read_grades(tmp_path / "out")) == {"a": AUTOMATIC}
    assert not any(worker.is_running() for worker in workers)


def test_files_that_the_master_names_go_with_it(tmp_path):
    master = notebook(
        [
            cell("%matplotlib inline\nnumber = int(open('data/n.txt').read())"),
            answer("a", "", "value = number + 1"),
            graded("q", 1, "assert value", "assert value == int(open('key.txt').read())"),
        ]
    )
    save(tmp_path / "data/n.txt", b"4")
    save(tmp_path / "key.txt", b"5")
    assert scores(grade(tmp_path, {"a.ipynb": submission(master, {"a": "value = 5"})}, master=master)) == {
        "a": 1
    }
    run("assign", tmp_path / "master.ipynb", "-o", tmp_path / "release")
    assert {path.name for path in (tmp_path / "release").rglob("*.*")} == {"master.ipynb", "n.txt"}


def test_given_code_that_rebinds_a_name_wins_over_earlier_scratch_work(tmp_path):
    given = [cell("data = 1"), cell("Next.", "markdown"), cell("data = data + 1")]
    master = notebook([*given, answer("a", "", "value = data"), graded("q", 1, "", "assert value == 2")])
    made = with_cells(submission(master, {"a": "value = data"}), 1, "print(data := 50)")
    assert scores(grade(tmp_path, {"a.ipynb": made}, master=master)) == {"a": 1}


def test_a_master_that_fails_its_own_tests_grades_nobody(tmp_path):
    save(tmp_path / "in/a.ipynb", submission())
    result = run(
        "grade", save(tmp_path / "m.ipynb", submission(right={})), tmp_path / "in", "-o", tmp_path / "out"
    )
    assert (
        result.exit_code == 1 and "q_double" in result.output and not (tmp_path / "out/grades.csv").exists()
    )
