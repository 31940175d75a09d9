"""The migration from format 1, whose notebooks hold only a fingerprint of what was handed out.

`format_1.json.xz` has the cells of each notebook as that format's release handed them out. It never changes.
"""

import functools
import json
import lzma
import re
from pathlib import Path

from lecturekit.course.files import Cell
from lecturekit.course.stamp import fingerprint

OLD_PACKAGE = "lecturekit.demos"
_MOVED = {
    "common": "lecturekit.figures.parts",
    "clinic": "lecturekit.lessons.your_own_project.clinic",
    "faulty_system": "lecturekit.lessons.your_own_project.faulty_system",
    "mysteries": "lecturekit.homework.mysteries",
}
_NAME = r"(\w+)(?: +as +(\w+))?"


@functools.cache
def handed_out() -> dict[str, list[Cell]]:
    return json.loads(lzma.decompress(Path(__file__).with_name("format_1.json.xz").read_bytes()))


def lesson_with(original: str | None) -> str | None:
    return next((name for name, cells in handed_out().items() if fingerprint(cells) == original), None)


def _home(module: str) -> str:
    return _MOVED.get(module, f"lecturekit.lessons.{module}.drawing")


def _moved(line: str) -> str:
    def imports(found: re.Match[str]) -> str:
        return "; ".join(
            "from {} import {} as {}".format(*_home(module).rsplit(".", 1), alias or module)
            for module, alias in re.findall(_NAME, found[1])
        )

    line = re.sub(rf"from lecturekit\.demos import +({_NAME}(?: *, *{_NAME})*)", imports, line)
    return re.sub(r"lecturekit\.demos\.(\w+)", lambda found: _home(found[1]), line)


def with_new_imports(cells: list[Cell], ours: list[Cell]) -> list[Cell]:
    """A line that is not among `ours` is the learner's, and stays as a comment above its replacement."""
    our_lines = {line for cell in ours for line in cell["source"].split("\n")}

    def rewritten(line: str) -> str:
        if line.lstrip().startswith("#") or (moved := _moved(line)) == line:
            return line
        return moved if line in our_lines else f"# Moved by an update: {line}\n{moved}"

    return [
        cell | {"source": "\n".join(map(rewritten, cell["source"].split("\n")))}
        if cell["cell_type"] == "code"
        else cell
        for cell in cells
    ]
