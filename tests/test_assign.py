import copy

import nbformat
import pytest

from tests.sample_homework import MASTER, run, save, submission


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
