"""The submissions in a course site's export, and the files that come along with each."""

import contextlib
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lecturekit.course.files import CourseError, Notebook, read_notebook
from lecturekit.homework.materials import is_notebook
from lecturekit.homework.naming import Named
from lecturekit.homework.students import canvas_parts

MOST_ENTRIES, MOST_UNPACKED_BYTES, MOST_OWN_BYTES = 20_000, 5_000_000_000, 200_000_000
_DOCUMENTS = {".pdf", ".zip", ".rar", ".7z", ".tar", ".tgz", ".doc", ".docx", ".odt", ".pages", ".html"}


@dataclass
class Submission:
    """`files` are the student's own, by the name that their notebook sees. `loose` may be someone else's."""

    name: str
    path: Path
    files: dict[str, Path] = field(default_factory=dict)
    loose: list[str] = field(default_factory=list)


def _unpack(archive: zipfile.ZipFile, folder: Path) -> None:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    if (
        len(archive.infolist()) > MOST_ENTRIES
        or sum(entry.file_size for entry in entries) > MOST_UNPACKED_BYTES
    ):
        raise CourseError(
            f"The zip holds more than {MOST_ENTRIES:,} entries or {MOST_UNPACKED_BYTES / 1e9:g} GB."
        )
    for entry in entries:
        parts = PurePosixPath(entry.filename.replace("\\", "/")).parts
        target = folder.joinpath(*parts)
        if ".." in parts or not target.resolve().is_relative_to(folder.resolve()):
            raise CourseError(f"The zip has an entry that leads out of it: {entry.filename!r}.")
        if target.exists():
            raise CourseError(f"The zip has two entries called {entry.filename!r}.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as packed, target.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)


@contextlib.contextmanager
def opened(export: Path, scratch: Path) -> Iterator[Path]:
    """A folder as it is, or a zip unpacked under `scratch` for as long as it is needed."""
    if export.is_dir():
        yield export
        return
    scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        try:
            with zipfile.ZipFile(export) as archive:
                _unpack(archive, Path(folder))
        except (zipfile.BadZipFile, RuntimeError, NotImplementedError, zlib.error, EOFError) as error:
            raise CourseError(f"{export} is not a folder, and can't be read as a zip: {error}.") from None
        yield Path(folder)


def row_name(file: str) -> str:
    """A spreadsheet would run "=1+1.ipynb" as a formula, and turn "007" into a number."""
    file = unicodedata.normalize("NFC", file.encode(errors="backslashreplace").decode())
    return file if file[0].isalnum() and file.lower().endswith(".ipynb") else f"./{file}"


def read_submission(path: Path, folder: Path) -> Notebook:
    if not path.resolve().is_relative_to(folder.resolve()) or path.is_symlink():
        raise CourseError(f"{path.name} is a link to another file.")
    if not is_notebook(path.name) and path.suffix.lower() in _DOCUMENTS:
        raise CourseError(f"{path.name} is not a notebook.")
    return read_notebook(path)


def _take_named(submission: Submission, nearby: dict[str, Path], folder: Path) -> None:
    """From a folder that several notebooks share, the files that this one imports or opens."""
    named = Named()
    with contextlib.suppress(CourseError):
        for cell in read_submission(submission.path, folder)["cells"]:
            named.add_code(cell["source"] if cell["cell_type"] == "code" else "")
    while new := [
        name
        for name in nearby
        if name not in submission.files and (named.names_outright(name) or named.fits(name))
    ]:
        for name in new:
            submission.files[name] = nearby[name]
            if name.endswith(".py"):
                named.add_module(name, nearby[name].read_text("utf-8", errors="replace"))


def _by_folder(paths: list[Path]) -> dict[Path, list[Path]]:
    """The paths under each folder, at any depth."""
    found: dict[Path, list[Path]] = {}
    for path in paths:
        for home in path.parents:
            found.setdefault(home, []).append(path)
    return found


def find_submissions(folder: Path, master: Path, output: Path) -> list[Submission]:
    """Every file gets a row, so that none goes unnoticed, except code and data that came along with a notebook."""
    output_is_inside = output.resolve().is_relative_to(folder.resolve())
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(
            part.startswith(".") or part in ("__MACOSX", "__pycache__")
            for part in path.relative_to(folder).parts
        )
        and path.name.lower() not in ("thumbs.db", "desktop.ini")
        and (path.is_symlink() or path.resolve() != master.resolve())
        and not (output_is_inside and path.resolve().is_relative_to(output.resolve()))
    ]
    notebooks = [path for path in files if is_notebook(path.name)]
    extras = [path for path in files if not (is_notebook(path.name) or path.is_symlink())]
    found = {path: Submission(path.relative_to(folder).as_posix(), path) for path in files}
    homes, under = _by_folder(notebooks), _by_folder(extras)
    for path in notebooks:
        # A student's own folder holds one notebook. Canvas has one folder, and begins each name with the student's.
        inside = under.get(path.parent, [])
        if student := canvas_parts(path.name):
            parts = {extra: canvas_parts(extra.name) for extra in inside}
            found[path].files = {
                part[1]: extra for extra, part in parts.items() if part and part[0] == student[0]
            }
        elif len(homes[path.parent]) == 1 and path.parent != folder:
            found[path].files = {extra.relative_to(path.parent).as_posix(): extra for extra in inside}
        else:
            others = homes.keys() - set(path.parents)
            nearby = {
                extra.relative_to(path.parent).as_posix(): extra
                for extra in inside
                if not canvas_parts(extra.name)
                and extra.suffix.lower() not in _DOCUMENTS
                and others.isdisjoint(extra.parents)
            }
            if nearby:
                _take_named(found[path], nearby, folder)
            found[path].loose = list(found[path].files) if notebooks[1:] else []
    along = {
        path
        for each in found.values()
        for path in each.files.values()
        if path.suffix.lower() not in _DOCUMENTS
    }
    submissions, names = [each for path, each in found.items() if path not in along], set[str]()
    for each in submissions:
        each.name = row_name(each.name)
        while each.name in names:  # Two spellings of one accented name.
            each.name += " (2)"
        names.add(each.name)
    return submissions
