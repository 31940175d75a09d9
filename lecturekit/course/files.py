"""Read notebooks without trusting their form, and write files so that a crash leaves the old one whole."""

import json
import os
import re
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]
Cell = dict[str, Any]
MOST_NOTEBOOK_BYTES = 50_000_000


class CourseError(Exception):
    """A problem that the user can mend, in one sentence."""


def text_of(value: Any) -> str:
    """The notebook format stores text either whole or as a list of lines."""
    return ("".join(value) if isinstance(value, list) else value).replace("\r\n", "\n")


def read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MOST_NOTEBOOK_BYTES:
            raise CourseError(
                f"{path.name} is too large: {size / 1e6:.0f} MB, and the limit is {MOST_NOTEBOOK_BYTES / 1e6:.0f} MB."
            )
        return path.read_bytes()
    except OSError as error:
        raise CourseError(f"{path.name} can't be read: {error.strerror}.") from None


def parse_notebook(content: bytes, name: str) -> Notebook:
    """Each cell comes back with its source as one string, and with metadata."""
    try:
        notebook = json.loads(content)
        notebook["metadata"] = dict(notebook.get("metadata") or {})
        for cell in notebook["cells"]:
            cell["cell_type"] = str(cell["cell_type"])
            cell["source"] = text_of(cell.get("source") or "")
            cell["metadata"] = dict(cell.get("metadata") or {})
    except (ValueError, RecursionError) as error:
        raise CourseError(f"{name} can't be read: it is not valid JSON in UTF-8 ({error}).") from None
    except (KeyError, TypeError, AttributeError):
        raise CourseError(
            f"{name} can't be read as a notebook: it has no list of well-formed cells."
        ) from None
    return notebook


def read_notebook(path: Path) -> Notebook:
    return parse_notebook(read_bytes(path), path.name)


def new_cell(kind: str, source: str) -> Cell:
    ran: Cell = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **ran}


def with_ids(cells: list[Cell]) -> list[Cell]:
    """Each with a valid id that no other has."""
    named: dict[str, Cell] = {}
    for cell in cells:
        name = cell.get("id")
        if not (isinstance(name, str) and re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name)) or name in named:
            name = secrets.token_hex(6)
        named[name] = cell | {"id": name}
    return list(named.values())


def write_whole(path: Path, content: bytes, only_if: Callable[[], bool] = lambda: True) -> bool:
    """`only_if` is asked at the last moment, and its answer returned."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("wb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if wanted := only_if():
            partial.replace(path)
        return wanted
    finally:
        partial.unlink(missing_ok=True)


def notebook_bytes(notebook: Notebook) -> bytes:
    """In the layout that Jupyter itself writes."""
    cells = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")


def write_notebook(path: Path, notebook: Notebook) -> None:
    write_whole(path, notebook_bytes(notebook))
