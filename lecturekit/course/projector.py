"""`lecturekit present`: a lesson's headings and live figures, large, with the code hidden."""

import os
import re
import secrets
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from lecturekit.course.files import CourseError, Notebook, new_cell, read_notebook, with_ids, write_notebook
from lecturekit.course.lab import use_this_python

_STYLE = """%%html
<style>
body { --jp-widgets-font-size: 20px; --jp-widgets-inline-height: 38px; --jp-widgets-inline-width-tiny: 130px;
       --jp-widgets-slider-handle-size: 24px; --jp-content-font-size1: 20px; }
body .lk-stage { width: min(100%, 66vh * var(--lk-aspect)); }
.lk-picture { width: 100%; }
.lk-controls .widget-toggle-button { font-size: 20px; }
h2 { margin-top: 2em !important; }
</style>"""


def slides(lesson: Notebook) -> Notebook:
    """The other code still runs, unseen, since the figures need it. A heading with no figure is left out."""
    cells, heading, last_figure = [new_cell("code", _STYLE)], None, 0
    for cell in lesson["cells"]:
        if cell["cell_type"] == "markdown":
            cells += [new_cell("markdown", title) for title in re.findall(r"(?m)^# .*", cell["source"])]
            heading = [heading, *re.findall(r"(?m)^## .*", cell["source"])][-1]
        elif cell["cell_type"] == "code" and "lk.live(" in cell["source"]:
            cells += [new_cell("markdown", heading)] if heading else []
            cells.append(new_cell("code", cell["source"]))
            heading, last_figure = None, len(cells)
        elif cell["cell_type"] == "code":
            cells.append(new_cell("code", f"%%capture\n{cell['source']}\n"))
    if not last_figure:
        raise CourseError("That notebook has no live figure to present.")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": cells[:last_figure],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def present(path: Path, voila_options: Sequence[str]) -> None:
    if not find_spec("voila"):
        raise CourseError("Presenting needs voila. Install it with: python -m pip install voila")
    from voila.app import Voila

    use_this_python()
    notebook = slides(read_notebook(path))
    # The code expects the notebook's own folder, where its data files are.
    notebook["cells"].insert(0, new_cell("code", f"__import__('os').chdir({str(path.parent.resolve())!r})"))
    with tempfile.TemporaryDirectory() as folder:
        write_notebook(shown := Path(folder, path.name), notebook | {"cells": with_ids(notebook["cells"])})
        token = os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
        Voila.launch_instance([str(shown), f"--token={token}", "--Voila.ip=127.0.0.1", *voila_options])
