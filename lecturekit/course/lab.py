"""Open a course folder in JupyterLab. This is also a server extension, which installing the package turns on."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lecturekit.course import worked
from lecturekit.course.files import Notebook

FOLDER_VARIABLE = "LECTUREKIT_COURSE"
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_live_views(notebook: Notebook) -> None:
    """A saved widget shows "model not found" once its kernel is gone. The picture or list saved with it does not."""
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


def _load_jupyter_server_extension(server: Any) -> None:
    """Beside the user's own hook and start-up file, and not in their place."""
    server.contents_manager.register_pre_save_hook(before_saving)
    ours = str(Path(__file__).with_name("kernel_startup.py"))
    if (own := os.environ.get("PYTHONSTARTUP", "")) != ours:
        os.environ.update(LECTUREKIT_OWN_STARTUP=own, PYTHONSTARTUP=ours)


def open_lab(folder: Path, jupyter_options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    use_this_python()
    os.environ[FOLDER_VARIABLE] = str(folder.resolve())
    ours = [f"--ServerApp.root_dir={folder.resolve()}", f"--LabApp.default_url=/lab/tree/{worked.START_PAGE}"]
    server = LabApp.initialize_server([*ours, *jupyter_options])
    if (
        __name__ not in server.extension_manager.extensions
    ):  # Its entry in Jupyter's settings was not installed.
        _load_jupyter_server_extension(server)
    server.start()
