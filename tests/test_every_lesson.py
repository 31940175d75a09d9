"""What must hold for each lesson, its figures and its exercises. Its own claims are in `lessons/`."""

import re

import numpy as np
import pytest

import lecturekit as lk
from lecturekit import worked
from lecturekit.course.edition import learner_source
from lecturekit.course.files import read_notebook
from lecturekit.exercises.api import exercises_of, worked_cell
from lecturekit.exercises.kinds import Question, Task
from tools.running import figures_in
from tools.sweep import sweep

every_lesson = pytest.mark.parametrize("name", [path.stem for path in worked.lessons()])


def cells(name, kind):
    return [cell for cell in read_notebook(worked.lesson(name))["cells"] if cell["cell_type"] == kind]


def checked(source, variables):
    """Run an exercise's cell, and give the result of the check that ends it."""
    body, _, call = source.rpartition("lk.check(")
    namespace = dict(vars(variables))
    exec(body, namespace)
    return eval(f"lk.check({call}", namespace)


@every_lesson
def test_the_learners_edition_runs_and_every_figure_draws_at_its_ends(name, run_lesson):
    figures = figures_in(vars(run_lesson(name)))
    declared = sum(len(re.findall(r"^@lk\.(live|figure)", c["source"], re.M)) for c in cells(name, "code"))
    assert len(figures) == declared, "two figures share a name"
    assert any(control.slides for figure in figures.values() for control in figure.controls.values())
    for figure in figures.values():
        assert len(figure.description.split()) >= 6, f"{figure.name} needs a description"
        sweep(figure)


@every_lesson
def test_solutions_pass_and_stubs_are_not_started(name, run_lesson):
    in_notebook = re.findall(
        r'^lk\.check\("(.+?)"', "\n".join(c["source"] for c in cells(name, "code")), re.M
    )
    assert sorted(in_notebook) == sorted(exercises_of(name))
    for exercise in exercises_of(name):
        source = worked_cell(exercise)
        stub = learner_source({"cell_type": "code", "source": source, "metadata": {}})
        assert (result := checked(source, run_lesson(name))), f"{exercise}: {result.message}"
        assert checked(stub, run_lesson(name)).status == "not started", exercise


@every_lesson
def test_each_known_mistake_gets_its_own_message(name):
    for key, task in exercises_of(name).items():
        if isinstance(task, Task):
            assert task.mistakes and len(task.hints) >= 2 and len(task.inputs()) >= 3, key
            for message, mistaken in task.mistakes.items():
                assert lk.check(key, mistaken).message == message, key


@every_lesson
def test_empty_and_constant_answers_fail(name):
    for key, task in exercises_of(name).items():
        if isinstance(task, Task):
            for constant in (None, 0, np.nan, np.array([])):
                assert lk.check(key, lambda *_, constant=constant, **__: constant).status == "not yet", key


@every_lesson
def test_each_choice_in_the_notebook_has_its_reason(name):
    notebook = read_notebook(worked.lesson(name))["cells"]
    for key, question in exercises_of(name).items():
        if isinstance(question, Question):
            position = next(k for k, cell in enumerate(notebook) if f'lk.check("{key}"' in cell["source"])
            asked = next(cell for cell in notebook[position::-1] if cell["cell_type"] == "markdown")
            assert re.findall(r"^- \*\*\((\w)\)\*\*", asked["source"], re.M) == list(question.reasons), key
            assert question.hints and len(set(question.reasons.values())) == len(question.reasons)
            for letter, reason in question.reasons.items():
                result = lk.check(key, letter)
                assert (bool(result), result.message) == (letter == question.correct, reason)


@every_lesson
def test_saved_outputs_are_whole_and_need_no_kernel(name):
    code = cells(name, "code")
    # nbval skips a cell that was never run.
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1)), "run `make refresh`"
    for cell in code:
        kinds = {kind for output in cell["outputs"] for kind in output.get("data", {})}
        assert not any("widget" in kind for kind in kinds)
        assert not any(output.get("name") == "stderr" for output in cell["outputs"])
        assert "image/png" in kinds or not re.search(r"^@lk\.(live|figure)", cell["source"], re.M)
