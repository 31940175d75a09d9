"""Open a course folder in JupyterLab."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lecturekit.course.files import Notebook

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_live_views(notebook: Notebook) -> None:
    """A saved widget shows "model not found" once its kernel is gone. The picture saved with it does not."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if "lecturekit" in output.get("metadata", {}):
                output["data"].pop(_WIDGET_VIEW, None)


def before_saving(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        drop_live_views(model["content"])


def use_this_python() -> None:
    """The standard kernel starts whichever `python` is first on the path, and it must be one with lecturekit."""
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])


def open_lab(folder: Path, jupyter_options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    use_this_python()
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            "--LabApp.default_url=/lab/tree/00_start_here.ipynb",
            f"--FileContentsManager.pre_save_hook={__name__}.{before_saving.__name__}",
            *jupyter_options,
        ]
    )
