"""A small course whose lesson can be rewritten, and a learner's copy of it."""

import json

from lecturekit.course import worked
from lecturekit.course.files import read_notebook
from tests.sample_homework import answer, cell, run, save

LESSON = "01_sample.ipynb"
CELLS = {
    "title": cell("# 01 · A sample", "markdown"),
    "setup": cell("import math\n\nrate = 2"),
    "story": cell("The rate is doubled below.", "markdown"),
    "demo": cell("doubled = 2 * rate"),
    "half": answer("half", "def half(x):", "return x / 2"),
    "end": cell("last = doubled + math.pi"),
}


def change(path, **cells):
    """By id: new source, None to delete the cell, or a list of cells to add after it. Gives the file's bytes."""
    notebook, changed = read_notebook(path), []
    for each in notebook["cells"]:
        match cells.get(each.get("id"), []):
            case str(source):
                changed.append(each | {"source": source})
            case list(added):
                changed += [each, *added]
    return save(path, notebook | {"cells": changed}).read_bytes()


def sources(path):
    return [each["source"] for each in read_notebook(path)["cells"]]


def variables(path):
    """After Run All, which goes past an error only in a cell tagged for that."""
    namespace = {}
    for each in read_notebook(path)["cells"]:
        try:
            exec(each["source"] if each["cell_type"] == "code" else "", namespace)
        except Exception:
            if "raises-exception" not in each["metadata"].get("tags", []):
                raise
    return namespace


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Course:
    def __init__(self, root, monkeypatch):
        self.ours, self.folder, self.mine = root / "worked" / LESSON, root / "mine", root / "mine" / LESSON
        cells = [each | {"id": name} for name, each in json.loads(json.dumps(CELLS)).items()]
        save(
            self.ours,
            {"cells": cells, "metadata": {"lecturekit": {"revision": 1}}, "nbformat": 4, "nbformat_minor": 5},
        )
        monkeypatch.setattr(worked, "FOLDER", self.ours.parent)
        self.copy()

    def copy(self):
        result = run("copy", self.folder)
        assert result.exit_code == 0
        return result.output
