"""Read notebooks without trusting their form, and write files so that a crash leaves the old one whole."""

import json
import secrets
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


def read_notebook(path: Path) -> Notebook:
    """Each cell comes back with its source as one string, and with metadata."""
    try:
        if (size := path.stat().st_size) > MOST_NOTEBOOK_BYTES:
            raise CourseError(
                f"{path.name} is too large: {size / 1e6:.0f} MB, and the limit is {MOST_NOTEBOOK_BYTES / 1e6:.0f} MB."
            )
        notebook = json.loads(path.read_bytes())
        notebook["metadata"] = dict(notebook.get("metadata") or {})
        for cell in notebook["cells"]:
            cell["cell_type"] = str(cell["cell_type"])
            cell["source"] = text_of(cell.get("source") or "")
            cell["metadata"] = dict(cell.get("metadata") or {})
    except OSError as error:
        raise CourseError(f"{path.name} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise CourseError(
            f"{path.name} is not a notebook: it is not valid JSON in UTF-8 ({error})."
        ) from None
    except (KeyError, TypeError, AttributeError):
        raise CourseError(f"{path.name} is not a notebook: it has no list of well-formed cells.") from None
    return notebook


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_notebook(path: Path, notebook: Notebook) -> None:
    """In the layout that Jupyter itself writes."""
    cells = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    write_whole(path, f"{text}\n".encode())
