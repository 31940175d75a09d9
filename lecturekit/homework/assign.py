"""`lecturekit assign`: the edition of a problem set that students get."""

from pathlib import Path

from lecturekit.course import worked
from lecturekit.course.edition import learner_edition
from lecturekit.course.files import CourseError, read_notebook, write_notebook
from lecturekit.course.stamp import stamped
from lecturekit.course.update import untouched
from lecturekit.homework.materials import copy_files, mentioned_files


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


def assign(master: Path, folder: Path) -> list[Path]:
    """Writes the notebook, and the files beside the master that its visible code names."""
    if folder.resolve() == master.parent.resolve():
        raise CourseError(
            f"{folder} holds the master, which the student edition would replace. Choose another."
        )
    edition = learner_edition(read_notebook(master), keep_outputs=False)
    if (path := folder / master.name).exists() and not untouched(read_notebook(path)):
        raise CourseError(f"{path} exists and has been edited. Move it, or choose another folder.")
    write_notebook(path, stamped(edition, master.stem if master in worked.homework() else None))
    files = mentioned_files(
        (cell["source"] for cell in edition["cells"] if cell["cell_type"] == "code"), master
    )
    copy_files(files, master, folder)
    return [folder / master.name, *(folder / file for file in files)]
