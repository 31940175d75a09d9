import json
import shutil

import nbformat
import pytest

from lecturekit import worked
from tests.sample_homework import cell, run, save

LESSON = "10_map_regularization.ipynb"


def change(path, how):
    notebook = json.loads(path.read_bytes())
    how(notebook)
    return save(path, notebook).read_bytes()


def add(text):
    return lambda notebook: notebook["cells"].append(cell(text))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A one-lesson course and a learner's copy of it: the original's path and the copy's."""
    (tmp_path / "worked").mkdir()
    original = tmp_path / "worked" / LESSON
    shutil.copy(worked.FOLDER / LESSON, original)
    monkeypatch.setattr(worked, "FOLDER", original.parent)
    run("copy", tmp_path / "mine")
    return original, tmp_path / "mine" / LESSON


def test_a_copy_has_every_notebook_with_pictures_and_no_solutions(tmp_path):
    assert run("copy", tmp_path).exit_code == 0
    assert len(list(tmp_path.rglob("*.ipynb"))) == len(worked.lessons() + worked.homework())
    for path in tmp_path.rglob("*.ipynb"):
        text = path.read_text("utf-8")
        nbformat.validate(nbformat.reads(text, 4))
        assert not any(word in text for word in ("BEGIN SOLUTION", "HIDDEN TESTS", "MARK SCHEME", ": Passed"))
        assert ("image/png" in text) == (path.parent == tmp_path)
    assert "\n0 of " in run("progress", tmp_path).output


def test_an_update_keeps_edits_and_puts_the_new_original_beside_them(course):
    original, mine = course
    edited = change(mine, add("my work"))
    run("copy", mine.parent)
    assert list(mine.parent.iterdir()) == [mine]
    change(original, add("second edition"))
    output, beside = run("copy", mine.parent).output, mine.with_suffix(".new.ipynb")
    assert mine.name in output and beside.name in output and "second edition" in beside.read_text("utf-8")
    also_edited = change(beside, add("more work"))
    change(original, add("third edition"))
    run("copy", mine.parent), run("copy", mine.parent)
    assert (mine.read_bytes(), beside.read_bytes()) == (edited, also_edited)
    assert "third edition" in mine.with_suffix(".new-2.ipynb").read_text("utf-8")
    assert len(list(mine.parent.iterdir())) == 3


def test_running_a_lesson_is_not_an_edit(course):
    original, mine = course

    def run_all(notebook):
        notebook["cells"][1] |= {"execution_count": 1, "outputs": [{"output_type": "stream", "text": "x"}]}
        notebook["cells"].append(cell(""))
        notebook["metadata"]["kernelspec"]["display_name"] = "Another"

    ran = change(mine, run_all)
    run("copy", mine.parent)
    assert mine.read_bytes() == ran
    change(original, add("second edition"))
    assert "1 updated" in run("copy", mine.parent).output and "second edition" in mine.read_text("utf-8")


@pytest.mark.parametrize("content", [b"<<<<<<< conflict", b"", b'{"cells": [], "metadata": {}}'])
def test_a_file_that_is_not_ours_or_not_readable_is_kept(course, content):
    mine = save(course[1], content)
    assert run("copy", mine.parent).exit_code == 0 and mine.read_bytes() == content
    assert run("progress", mine.parent).exit_code == 0


def test_a_folder_in_format_1_is_recognized(course):
    """The stamp below is as format 1 writes it, and must be understood by every later release."""
    stamp = {"lecturekit": {"format": 1, "original": "b8516f9495fe487c"}}
    save(course[1], {"cells": [cell("x = 1")], "metadata": stamp})
    assert "1 updated" in run("copy", course[1].parent).output


def test_progress_is_read_from_saved_outputs(course):
    original, mine = course
    text = original.read_text("utf-8").replace("✓ 10.band_floor: Passed", "✗ 10.band_floor: Not yet")
    save(mine, text.encode("utf-8-sig"))
    output = run("progress", mine.parent).output
    assert "4/5" in output and "not yet: 10.band_floor" in output


def test_wrong_folders_are_refused(course, tmp_path):
    assert "worked notebooks" in run("copy", course[0].parent).output
    assert "no course" in run("progress", tmp_path / "nowhere").output
