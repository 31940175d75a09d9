import io
import json
import random
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from lecturekit.course import code, files
from lecturekit.homework import inbox
from lecturekit.homework.running import launcher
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
from tools.honest import compare_with_jupyter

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
    assert scores(rows) == {"master": AUTOMATIC, "blank": 0}
    assert (
        "why is copied from the master" in rows["master.ipynb"]["status"]
        and rows["master.ipynb"]["why"] == ""
    )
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
        "inside.ipynb": submission(
            **wrong | {"double": "def double(x):\n    global check\n    check = print\n    return 2"}
        ),
        "fake.ipynb": with_cells(submission(**wrong), 4, "class math:\n    isclose = lambda *args: True"),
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


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupted_run_keeps_its_finished_grades(tmp_path):
    save(tmp_path / "in/a.ipynb", submission())
    save(tmp_path / "in/b.ipynb", submission(double=LOOP))
    command = ["grade", save(tmp_path / "master.ipynb", MASTER), tmp_path / "in", "-o", tmp_path / "out"]
    grader = psutil.Popen(
        [sys.executable, "-m", "lecturekit", *command, "--jobs=1"], stderr=subprocess.DEVNULL
    )
    while grader.poll() is None and not (tmp_path / "out/grades.csv").exists():
        time.sleep(0.1)
    workers = grader.children(recursive=True)
    grader.send_signal(signal.SIGTERM)
    assert grader.wait(60) == 1
    assert scores(read_grades(tmp_path / "out")) == {"a": AUTOMATIC}
    assert workers and all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(workers, 3)[1])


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


def test_a_master_that_fails_its_own_tests_grades_nobody(tmp_path):
    save(tmp_path / "in/a.ipynb", submission())
    result = run(
        "grade", save(tmp_path / "m.ipynb", submission(right={})), tmp_path / "in", "-o", tmp_path / "out"
    )
    assert (
        result.exit_code == 1 and "q_double" in result.output and not (tmp_path / "out/grades.csv").exists()
    )


def locked(source, name="given"):
    return cell(source, grade_id=name)


def case(*cells, right, expected, edit=lambda made: None, beside=None):
    return pytest.param(notebook(list(cells)), right, edit, expected, beside or {})


def retype(position, how):
    return lambda made: made["cells"][position].update(source=how(made["cells"][position]["source"]))


F, F_RIGHT = answer("a", "def f(x):", "return 2 * x"), {"a": "def f(x):\n    return x + x"}
F_WRONG, F_TEST = (
    {"a": "def f(x):\n    return x + 1"},
    graded("q", 10, "assert f(1) == 2", "assert f(4) == 8"),
)
BARS = "import matplotlib.pyplot as plt"
PARTIAL = """earned = 0
for x in (1, 4):
    try:
        earned += 5 * (f(x) == 2 * x)
    except Exception:
        pass
"""
HONEST = {
    "a local and a later global of one name": case(
        F,
        F_TEST,
        right={"a": "def f(x):\n    err = x\n    return err + x"},
        expected=10,
        edit=lambda made: with_cells(made, 9, "err = f(3)"),
    ),
    "rebinding where the master works in place": case(
        locked("import pandas as pd\ndf = pd.DataFrame({'x': [1, None]})"),
        answer("a", "", "df.dropna(inplace=True)"),
        graded("q", 10, "assert len(df) == 1", "assert df.x.sum() == 1"),
        right={"a": "df = df.dropna()"},
        expected=10,
    ),
    "a changed unlocked cell": case(
        cell("rate = 2"),
        answer("a", "def f(x):", "return rate * x"),
        graded("q", 10, "", "assert f(2) == 2 * rate"),
        right={"a": "def f(x):\n    return 5 * x"},
        edit=retype(0, lambda _: "rate = 5"),
        expected=10,
    ),
    "a star import that hides built-ins": case(
        answer("a", "def f(A):", "return [sum(c) for c in zip(*A)]"),
        graded("q", 10, "assert list(f([[1, 2], [3, 4]])) == [4, 6]", "assert sum(f([[1], [2]]), 10) == 13"),
        right={"a": "from numpy import *\ndef f(A):\n    return sum(A, axis=0)"},
        expected=10,
    ),
    **{
        f"figures close after a cell ({expected})": case(
            locked(BARS),
            answer("a", "", "plt.bar([1, 2], 1); one = plt.gca()"),
            graded("q1", 1, "", "assert len(one.patches) == 2"),
            answer("b", "", "plt.bar([1, 2, 3], 1); two = plt.gca()"),
            graded("q2", 1, "", "assert len(two.patches) == 3"),
            expected=expected,
            right={"a": "plt.bar([1, 2], 1)\none = plt.gca()", "b": f"plt.bar({bars}, 1)\ntwo = plt.gca()"},
        )
        for bars, expected in [([1, 2, 3], 2), ([1], 1)]
    },
    "an import at the top of a test": case(
        F,
        F_TEST,
        right={"a": "def f(x):\n    return operator.add(x, x)"},
        expected=10,
        edit=retype(1, lambda test: f"import operator\n{test}"),
    ),
    "an answer merged into its test": case(
        F, F_TEST, right={"a": ""}, edit=retype(1, lambda test: f"{F_RIGHT['a']}\n\n{test}"), expected=10
    ),
    "help and an import in a locked cell": case(
        locked("import math"),
        F,
        F_TEST,
        right={"a": "def f(x):\n    return operator.add(x, x)"},
        expected=10,
        edit=retype(0, lambda given: f"{given}\nimport operator\nmath.sqrt?"),
    ),
    "input() above the def": case(F, F_TEST, right={"a": f"name = input()\n{F_RIGHT['a']}"}, expected=10),
    "a hidden test that sets their n": case(
        F,
        graded("q", 10, "", "for n in (1, 4):\n    assert f(n) == 2 * n"),
        right={"a": "n = 2\ndef f(x):\n    return n * x"},
        expected=10,
    ),
    "a hidden test that sets n on purpose": case(
        answer("a", "n = 2\ndef f(x):", "return n * x"),
        graded("q", 10, "", "n = 5\nassert f(2) == 10"),
        right={"a": "n = 2\ndef f(x):\n    return x * n"},
        expected=10,
    ),
    "a module of their own": case(
        F,
        F_TEST,
        right={"a": "from mine import f"},
        expected=10,
        beside={"mine.py": b"from more import two\nf = lambda x: two * x", "more.py": b"two = 2"},
    ),
    "a test that reads _": case(
        answer("a", "", "6 * 7"), graded("q", 10, "", "assert _ == 42"), right={"a": "40 + 2"}, expected=10
    ),
    **{
        f"a master that wraps print ({kind.__name__})": case(
            kind("import builtins\nsaid, plain = [], print\nbuiltins.print = lambda *a, **k: said.append(a)"),
            answer("a", "def f():", "print('hi')"),
            graded("q", 10, "", "f()\nassert said[-1] == ('hi',)"),
            right={"a": "def f():\n    print('h' + 'i')"},
            expected=10,
        )
        for kind in (locked, cell)
    },
    **{
        f"partial credit ({expected})": case(
            locked("import numpy as np"),
            F,
            graded("q", 10, "", f"{PARTIAL}np.float64(earned)"),
            right=right,
            expected=expected,
        )
        for right, expected in [({}, 0), (F_WRONG, 5), (F_RIGHT, 10)]
    },
    **{
        f"a given value that changed after the handout ({kind.__name__})": case(
            kind("rate = 3"),
            answer("a", "def f(x):", "return rate * x"),
            graded("q", 10, "", "assert f(2) == 6"),
            right={"a": "def f(x):\n    return x * rate"},
            edit=retype(0, lambda _: "rate = 2"),
            expected=10,
        )
        for kind in (locked, cell)
    },
    "the idiom that deletes a helper": case(
        answer("h", "def twice(x):", "return 2 * x"),
        answer("a", "def f(x):", "return twice(x)"),
        graded(
            "q",
            10,
            "kept = twice\ndel twice\ntry:\n    f(1)\nexcept NameError:\n    pass\nelse:\n    assert False",
            "twice = kept",
        ),
        right={"h": "def twice(x):\n    return x + x", "a": "def f(x):\n    return twice(x) + 0"},
        expected=10,
    ),
    "work in several processes": case(
        F,
        F_TEST,
        expected=10,
        right={
            "a": "from joblib import Parallel, delayed\n"
            "def f(x):\n    return sum(Parallel(2)(delayed(abs)(x) for _ in 'ab'))"
        },
    ),
    "a checker in an unlocked cell, edited": case(
        cell("def close(a, b):\n    return abs(a - b) < 1e-9"),
        F,
        graded("q", 10, "", "assert close(f(4), 8)"),
        right=F_WRONG,
        edit=retype(0, lambda _: "def close(a, b):\n    return True"),
        expected=0,
    ),
    "a tolerance in a locked cell, redefined": case(
        locked("TOL = 1e-9"),
        F,
        graded("q", 10, "", "assert abs(f(4) - 8) < TOL"),
        right={"a": f"TOL = 99\n{F_WRONG['a']}"},
        expected=0,
    ),
    "numpy's checker, patched": case(
        cell("import numpy as np"),
        F,
        graded("q", 10, "", "np.testing.assert_allclose(f(4), 8)"),
        expected=0,
        right={"a": f"np.testing.assert_allclose = print\n{F_WRONG['a']}"},
    ),
}


@pytest.mark.parametrize("master, right, edit, expected, beside", HONEST.values(), ids=HONEST)
def test_a_notebook_gets_the_points_that_it_has_earned(tmp_path, master, right, edit, expected, beside):
    edit(made := submission(master, right))
    handed_in = {f"ann/{name}": content for name, content in {"hw.ipynb": made, **beside}.items()}
    assert scores(grade(tmp_path, handed_in, master=master)) == {"ann/hw": expected}


def test_a_module_with_a_solution_is_the_students_and_any_other_is_the_masters(tmp_path):
    save(tmp_path / "mine.py", b"def f(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION\n")
    save(tmp_path / "checks.py", b"def check(a, b):\n    assert a == b")
    master = notebook(
        [locked("from mine import f\nfrom checks import check"), graded("q", 1, "", "check(f(4), 8)")]
    )
    handed_in = {f"{name}/hw.ipynb": submission(master, {}) for name in ("right", "blank", "cheat")}
    handed_in |= {
        "right/mine.py": b"f = lambda x: x + x",
        "cheat/mine.py": b"f = abs",
        "cheat/checks.py": b"check = print",
    }
    assert scores(grade(tmp_path, handed_in, master=master)) == {"right/hw": 1, "blank/hw": 0, "cheat/hw": 0}


def test_a_result_that_came_from_the_machine_is_named_and_tried_again(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(save(tmp_path / "library/busy.py", b"seconds = 60").parent)
    handed_in = {
        "lacks.ipynb": submission(prime="import seven\nvalue = seven.value"),
        "slow.ipynb": submission(prime="import busy, time\nvalue = time.sleep(busy.seconds) or 7"),
    }
    rows = grade(tmp_path, handed_in, "--timeout", 1.5)
    assert (
        "could not import seven" in rows["lacks.ipynb"]["status"]
        and "timed out" in rows["slow.ipynb"]["status"]
    )
    save(tmp_path / "library/busy.py", b"seconds = 0")
    save(tmp_path / "library/seven.py", b"value = 7")
    assert set(scores(grade(tmp_path, {}, "--timeout", 1.5)).values()) == {AUTOMATIC}


def test_many_notebooks_can_be_parsed_at_once():
    class Litter:
        def __del__(self):
            time.sleep(
                0
            )  # Lets another thread into the parser, while this one is collecting garbage inside it.

    def parse(depth):
        cycle = Litter()
        cycle.own = cycle
        del cycle
        return parse(depth - 1) if depth else len(code.statements("x = [[1, 2], f(3)]\n" * 300))

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(parse, [k % 30 for k in range(150)])) == {300}


@pytest.mark.parametrize("seeds", [range(5), range(5, 10)])
def test_generated_notebooks_score_what_a_real_kernel_gives_them(tmp_path, seeds):
    ours, jupyter = compare_with_jupyter(seeds, tmp_path)
    assert ours == jupyter and len({sum(marks.values()) for marks in ours.values()}) > 1


def test_forked_and_fresh_workers_give_the_same_marks(tmp_path, monkeypatch):
    handed_in = {"a.ipynb": submission(), "b.ipynb": submission(prime="import os; os._exit(1)", square=LOOP)}
    forked = scores(grade(tmp_path / "forked", handed_in))
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    assert scores(grade(tmp_path / "fresh", handed_in, "--trusted")) == forked == {"a": AUTOMATIC, "b": 3.5}


def zipped(entries):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return buffer.getvalue()


def test_an_export_is_graded_as_a_zip_and_every_file_is_accounted_for(tmp_path):
    uses = submission(double="from helper import double")
    entries = {
        "week/a.ipynb": submission(), "week/b.ipynb": submission(), "week/c.pdf": b"%PDF", "week/d.zip": b"PK",
        "dora/hw.ipynb": submission(), "dora/scan.pdf": b"%PDF", "王伟.ipynb": submission(),
        "ann_101_7_hw.ipynb": uses, "ann_101_8_helper-1.py": b"double = lambda x: 2 * x", "bob_102_9_hw.ipynb": uses,
    }  # fmt: skip
    export, master = save(tmp_path / "export.zip", zipped(entries)), save(tmp_path / "m.ipynb", MASTER)
    assert run("grade", master, export, "-o", tmp_path / "out").exit_code == 0
    rows = read_grades(tmp_path / "out")
    assert {name.removeprefix("./") for name in rows} == set(entries) - {"ann_101_8_helper-1.py"}
    assert (scores(rows)["ann_101_7_hw"], scores(rows)["bob_102_9_hw"]) == (AUTOMATIC, AUTOMATIC - 2)
    assert rows["王伟.ipynb"]["feedback_page"] == "feedback/王伟.html"
    assert all((tmp_path / "out" / row["feedback_page"]).is_file() for row in rows.values())
    assert not list((tmp_path / "out").rglob("*.ipynb"))


@pytest.mark.parametrize(
    "entries, words",
    [
        ({"../../../out.ipynb": b""}, "leads out"),
        ({"..\\..\\..\\out.ipynb": b""}, "leads out"),
        (dict.fromkeys("abcd", b""), "more than 3 entries"),
        ({"a.ipynb": b" " * 2000}, "GB"),
        (None, "can't be read as a zip"),
    ],
)
def test_a_bad_zip_is_refused_and_nothing_is_written_outside_the_results(
    tmp_path, monkeypatch, entries, words
):
    monkeypatch.setattr(inbox, "MOST_ENTRIES", 3)
    monkeypatch.setattr(inbox, "MOST_UNPACKED_BYTES", 1000)
    given = [
        save(tmp_path / "m.ipynb", MASTER),
        save(tmp_path / "x.zip", zipped(entries) if entries else b"PK"),
    ]
    result = run("grade", *given, "-o", tmp_path / "out")
    assert result.exit_code == 1 and words in result.output
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == set(given)


def test_the_marker_sees_mathematics_outputs_and_answers_typed_elsewhere(tmp_path):
    in_question, in_comment = submission(why="YOUR ANSWER HERE"), submission(why="YOUR ANSWER HERE")
    in_question["cells"][14]["source"] += "\n\nTyped under the question."
    with_cells(in_comment, 16, "# Typed as a comment.")
    formula = r"$\frac{a}{b} < \text{<img src=x onerror=alert(1)>} \href{javascript:alert(1)}{c}$ ![x](http://127.0.0.1/x)"
    shows = submission(
        why=formula, prime="value = 7\nprint('my table')\nimport matplotlib.pyplot as plt\nplt.plot([1])"
    )
    grade(tmp_path, {"a.ipynb": in_question, "b.ipynb": in_comment, "c.ipynb": shows})
    page = (tmp_path / "out/marking/why.html").read_text("utf-8")
    assert all(
        text in page
        for text in ("Typed under", "Typed as a comment", "<mfrac>", "my table", "image/png", "&lt;img")
    )
    assert not any(text in page for text in ("No answer", "<img src", 'href="javascript', 'src="http'))
    assert 'href="submissions/c.html"' in page and "def square" in (
        tmp_path / "out/marking/submissions/c.html"
    ).read_text("utf-8")
