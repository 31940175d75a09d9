"""`lecturekit assign`: the edition of a problem set that students get."""

import posixpath
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from lecturekit.course import worked
from lecturekit.course.files import Cell, CourseError, read_notebook, with_ids, write_notebook, write_whole
from lecturekit.course.stamp import stamped
from lecturekit.course.update import untouched
from lecturekit.homework.master import Master
from lecturekit.homework.materials import Materials

_LOCAL_LINK = re.compile(
    r"(?s:```.*?```)|`[^`\n]*`|\$\$?[^$]*\$\$?|(?<!!)\[([^\]\n]*)\]\((?!\w+:|#)([^)#\s]+)[^)]*\)"
)


def find_master(name: str) -> Path:
    """A path, or the start of the name of one of the course's own sets, such as "hw3"."""
    if Path(name).is_file():
        return Path(name)
    for path in worked.homework():
        if name in (path.stem, path.name, path.stem.partition("_")[0]):
            return path
    raise CourseError(
        f"There is no file {name}. The course's own sets are hw1 to hw{len(worked.homework())}."
    )


def _without_dead_links(cell: Cell, present: list[str]) -> Cell:
    def kept(link: re.Match[str]) -> str:
        return link[0] if not link[2] or posixpath.normpath(unquote(link[2])) in present else link[1]

    return (
        cell | {"source": _LOCAL_LINK.sub(kept, cell["source"])} if cell["cell_type"] == "markdown" else cell
    )


def assign(
    path: Path, folder: Path, include: Sequence[str] = (), exclude: Sequence[str] = ()
) -> dict[str, str | None]:
    """Write the handout. Gives each file beside the master, with the reason that it stayed back or None."""
    if path.resolve().is_relative_to(folder.resolve()):
        raise CourseError(f"{folder} holds the master, which students must not get. Choose another folder.")
    master = Master(path)
    materials = Materials(master, [folder], include, exclude)
    if (notebook := folder / path.name).exists() and not untouched(read_notebook(notebook)):
        raise CourseError(f"{notebook} exists and has been edited. Move it, or choose another folder.")
    if left := [name for name, reason in materials.reasons.items() if reason and (folder / name).is_file()]:
        secret = [
            name
            for name in left
            if not name.endswith(".ipynb") and materials.reasons[name] != "the handout does not name it"
        ]
        if secret:
            raise CourseError(
                f"{folder} already has {secret[0]}, which should stay back. Delete it, or choose another folder."
            )
    editions = {name: materials.stripped(name) for name in materials.handed_out}
    cells = [_without_dead_links(cell, [path.name, *editions]) for cell in master.edition["cells"]]
    handout = master.edition | {"cells": with_ids(cells), "nbformat_minor": 5}
    write_notebook(
        notebook, stamped(handout, path.stem if path in worked.homework() else None, master.edition)
    )
    for name, edition in editions.items():
        if edition is None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path.parent / name, folder / name)
        else:
            write_whole(folder / name, edition)
    return {path.name: None} | materials.reasons
