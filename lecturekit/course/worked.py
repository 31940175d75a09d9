"""Where the worked notebooks are: inside the installed package, or beside it in a checkout."""

from pathlib import Path

from lecturekit.course.files import read_notebook

_PACKAGE = Path(__file__).parent.parent
FOLDER = _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"
START_PAGE = "00_start_here.ipynb"


def lessons() -> list[Path]:
    return sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))


def homework() -> list[Path]:
    return sorted(FOLDER.glob("homework/hw*.ipynb"))


def title(path: Path) -> str:
    return read_notebook(path)["cells"][0]["source"].partition("\n")[0].lstrip("# ")


def lesson(name: str) -> Path:
    """The lesson with this number ("10", "2") or name ("10_map_regularization")."""
    for path in lessons():
        if name.zfill(2) in (path.name[:2], path.stem, path.stem[3:], path.name):
            return path
    raise ValueError(f"There is no lesson {name!r}. Lessons are numbered 0 to {lessons()[-1].name[:2]}.")
