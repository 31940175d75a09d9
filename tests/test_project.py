"""The project as a whole: its packaging, its imports, its links, and that its notebook tests can fail."""

import ast
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

from lecturekit import worked
from lecturekit.course.files import read_notebook
from tests.sample_homework import cell, notebook, save

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"worked", "style"},
    {"figures", "models", "datasets"},
    {"diagnostics"},
    {"exercises", "demos"},
    {"course"},
    {"cli"},
    {"__main__", "__init__"},
]


def test_the_conda_environment_is_in_step_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    *listed, from_pip = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    nbval = next(name for name in project["optional-dependencies"]["test"] if name.startswith("nbval"))
    wanted = {f"python{project['requires-python']}", "pip", nbval, *project["dependencies"]}
    assert {name.replace("matplotlib-base", "matplotlib") for name in listed} == wanted
    assert from_pip == {"pip": ["--editable ."]}


def test_imports_run_one_way():
    height = {name: level for level, names in enumerate(LAYERS) for name in names}
    for path in (ROOT / "lecturekit").rglob("*.py"):
        home = path.relative_to(ROOT / "lecturekit").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("lecturekit"):
                for used in node.module.split(".")[1:2] or [alias.name for alias in node.names]:
                    assert height[used] <= height[home], f"{path.name} imports {used}"


def test_a_lesson_from_the_wheel_runs_alone_in_an_empty_folder(tmp_path):
    wheel = next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    script = """
import nbclient, nbformat, lecturekit as lk
from lecturekit.cli import main
assert "installed" in lk.__file__
main(["copy", "course"], standalone_mode=False)
lesson = nbformat.read("course/10_map_regularization.ipynb", 4)
lesson.cells.append(nbformat.v4.new_code_cell("lk.solution('10.tau_to_lambda'); print(lk.__file__)"))
nbclient.execute(lesson, cwd="empty", timeout=120)
print(lesson.cells[-1].outputs)
"""
    (tmp_path / "empty").mkdir()
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert b" added" in done.stdout and b"sigma**2" in done.stdout and b"installed" in done.stdout, (
        done.stderr
    )


def test_nbval_as_configured_fails_a_wrong_number_and_an_unknown_magic(tmp_path):
    printed = {"execution_count": 1, "outputs": [{"output_type": "stream", "name": "stdout", "text": "3\n"}]}
    planted = [
        cell("print(1 + 2)") | printed,
        cell("print(1 + 1)") | printed,
        cell("%unknown") | {"execution_count": 3},
    ]
    path = save(tmp_path / "planted.ipynb", notebook(planted))
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "--rootdir", tmp_path, path]
    assert b"2 failed, 1 passed" in subprocess.run(command, capture_output=True).stdout


def prose(path):
    if path.suffix == ".md":
        return path.read_text("utf-8")
    return "\n".join(
        each["source"] for each in read_notebook(path)["cells"] if each["cell_type"] == "markdown"
    )


def anchors(path):
    """As JupyterLab makes them for a notebook, and as GitHub does for Markdown."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(path))
    plain = headings if path.suffix == ".ipynb" else (re.sub(r"[^\w -]", "", h.lower()) for h in headings)
    return {heading.replace(" ", "-") for heading in plain}


@pytest.mark.parametrize(
    "path",
    [*worked.lessons(), *worked.homework(), ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))],
    ids=lambda path: f"in {path.name}",
)
def test_links_lead_somewhere(path):
    text = re.sub(r"(?s)```.*?```|`.*?`|\$\$.*?\$\$", "", prose(path))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
        # A learner's folder has the notebooks and nothing else.
        assert path.suffix == ".md" or target.suffix == ".ipynb", file


def test_each_lesson_leads_to_the_next_and_the_start_page_to_all():
    lessons = worked.lessons()
    for this, following in zip(lessons, lessons[1:]):
        assert following.name in prose(this).rpartition("**Next:**")[2]
    for page in (lessons[0], ROOT / "docs/lectures.md"):
        assert all(lesson.name in prose(page) for lesson in lessons[1:])
