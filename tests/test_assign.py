import copy

import nbformat
import pytest

from tests.sample_homework import MASTER, cell, graded, notebook, run, save, submission


def test_the_student_edition_has_no_solution_and_no_hidden_test(tmp_path):
    master = copy.deepcopy(MASTER)
    master["cells"][7]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "62710561"}]
    assert run("assign", save(tmp_path / "hw.ipynb", master), "-o", tmp_path / "out").exit_code == 0
    text = (tmp_path / "out/hw.ipynb").read_text()
    assert not any(
        secret in text for secret in ("x + x", "3 + 4", "7919", "62710561", "Because", "A reason", "BEGIN")
    )
    assert "assert square(2) == 4" in text and "value = ..." in text
    nbformat.validate(nbformat.reads(text, 4))


@pytest.mark.parametrize(
    "position, right, wrong",
    [
        (3, "    ### END SOLUTION", ""),
        (3, "    ### BEGIN SOLUTION\n", ""),
        (3, "SOLUTION", "SOLUTON"),
        (3, "BEGIN SOLUTION", "begin solution"),
        (3, "END SOLUTION", "END HIDDEN TESTS"),
        (4, "HIDDEN TESTS", "HIDDEN TEST"),
        (4, "HIDDEN TESTS", "HIDDEN"),
        (4, "\n### BEGIN", "  ### BEGIN"),
    ],
)
def test_a_bad_marker_is_refused_and_its_cell_named(tmp_path, position, right, wrong):
    master = copy.deepcopy(MASTER)
    master["cells"][position]["source"] = master["cells"][position]["source"].replace(right, wrong)
    result = run("assign", save(tmp_path / "hw.ipynb", master), "-o", tmp_path / "out")
    assert result.exit_code == 1 and f"Cell {position + 1} (" in result.output and "double" in result.output
    assert not (tmp_path / "out").exists()


def test_neither_the_master_nor_someones_work_is_overwritten(tmp_path):
    master, work = save(tmp_path / "hw.ipynb", MASTER), save(tmp_path / "out/hw.ipynb", submission())
    before = master.read_bytes(), work.read_bytes()
    assert [run("assign", master, "-o", folder).exit_code for folder in (tmp_path, tmp_path / "out")] == [
        1,
        1,
    ]
    assert (master.read_bytes(), work.read_bytes()) == before


def handed_out(tmp_path, cells, beside, *options):
    for name in beside:
        save(tmp_path / "set" / name, beside[name] if isinstance(beside, dict) else b"1")
    result = run("assign", save(tmp_path / "set/hw.ipynb", notebook(cells)), "-o", tmp_path / "out", *options)
    assert result.exit_code == 0, result.output
    went = {
        path.relative_to(tmp_path / "out").as_posix()
        for path in (tmp_path / "out").rglob("*")
        if path.is_file()
    }
    assert all(
        f"Kept back {name}: " in result.output
        for name in set(beside) - went
        if not name.startswith("results")
    )
    return went - {"hw.ipynb"}


BESIDE = [
    "data/train.csv",
    "data/labels.csv",
    "data/fold1.csv",
    "data/fold2.csv",
    "data/fold9.csv",
    "train.csv",
    "my plot.png",
    "notes.txt",
    "solutions/notes.py",
    "results/grades.csv",
    "results/.grader/record.json",
]
USES_SECRETS = graded("q", 1, "", "open(os.path.join(DATA, 'labels.csv')), open('data/fold9.csv')")


@pytest.mark.parametrize(
    "shown, expected",
    [
        (cell('open(os.path.join("data", "train.csv"))'), {"data/train.csv"}),
        (cell('DATA = Path("data")\nopen(DATA / "train.csv")'), {"data/train.csv"}),
        (cell('x = {"results": 1, "solutions": 2, "data": 3}\nopen("results/grades.csv")'), set()),
        (cell('folds = [open(f"data/fold{k}.csv") for k in (1, 2)]'), {"data/fold1.csv", "data/fold2.csv"}),
        (cell('for name in ["train"]:\n    open("data/{}.csv".format(name))'), {"data/train.csv"}),
        (cell("!head notes.txt"), {"notes.txt"}),
        (cell("![A plot](my%20plot.png) Read `notes.txt`.", "markdown"), {"my plot.png", "notes.txt"}),
        (cell("We score you on data/fold9.csv, which you don't have.", "markdown"), set()),
    ],
)
def test_only_the_files_that_students_are_meant_to_have_go(tmp_path, shown, expected):
    assert handed_out(tmp_path, [shown, USES_SECRETS], BESIDE) == expected


def test_a_file_can_be_named_or_held_back_by_hand(tmp_path):
    options = [
        "--include",
        "data/fold*",
        "--include",
        tmp_path / "set/notes.txt",
        "--exclude",
        "data/fold9.csv",
    ]
    assert handed_out(tmp_path, [USES_SECRETS], BESIDE, *options) == {
        "data/fold1.csv",
        "data/fold2.csv",
        "notes.txt",
    }
    assert (
        "No file"
        in run("assign", tmp_path / "set/hw.ipynb", "-o", tmp_path / "out", "--include", "typo").output
    )


def test_modules_go_without_their_solutions(tmp_path):
    beside = {
        "model.py": b"import util\r\ndef f():\r\n    ### BEGIN SOLUTION\r\n"
        b"    import secret\r\n    ### END SOLUTION\r\n",
        "util.py": b"# hidden tests\n",
        "secret.py": b"",
    }
    assert handed_out(tmp_path, [cell("from model import f  # hidden tests\n# hidden tests")], beside) == {
        "model.py",
        "util.py",
    }
    assert "secret" not in (text := (tmp_path / "out/model.py").read_text()) and "NotImplementedError" in text


def test_autotest_is_refused_before_students_start(tmp_path):
    master = save(tmp_path / "hw.ipynb", notebook([cell("### AUTOTEST f(1)", "code", "q", 1)]))
    assert (
        "AUTOTEST" in run("assign", master, "-o", tmp_path / "out").output and not (tmp_path / "out").exists()
    )


def test_a_handout_is_locked_has_no_dead_link_and_counts_as_current(tmp_path):
    for _ in range(2):
        assert run("assign", "hw5", "-o", tmp_path).exit_code == 0
    cells = nbformat.read(path := next(tmp_path.iterdir()), 4).cells
    assert "Needs lessons 12 to 18" in cells[0].source and not any(".ipynb" in each.source for each in cells)
    for each in cells:
        assert each.metadata.get("editable", True) != each.metadata.get("nbgrader", {}).get("locked", False)
    before = path.read_bytes()
    assert run("update", path).exit_code == 0 and path.read_bytes() == before
