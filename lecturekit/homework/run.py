"""Grade a folder: in parallel, saving each result as it comes, so that a rerun does only what is left."""

import hashlib
import json
import re
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from tqdm import tqdm

from lecturekit.course.files import CourseError, read_notebook, write_whole
from lecturekit.homework import pages
from lecturekit.homework.gradebook import Gradebook, Row, row_name
from lecturekit.homework.master import Master
from lecturekit.homework.sandbox import Limits
from lecturekit.homework.submission import Graded, grade_notebook


def _is_notebook(path: Path) -> bool:
    return ".ipynb" in path.name.lower()


def find_submissions(folder: Path, master: Path, output: Path) -> list[Path]:
    """Every file gets a row, so that a PDF handed in is noticed, except what came along with a notebook."""
    output_is_inside = output.resolve().is_relative_to(folder.resolve())
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith(".") or part == "__MACOSX" for part in path.relative_to(folder).parts)
        and path.name.lower() not in ("thumbs.db", "desktop.ini")
        and (path.is_symlink() or path.resolve() != master.resolve())
        and not (output_is_inside and path.resolve().is_relative_to(output.resolve()))
    ]
    own_folders = {path.parent for path in files if _is_notebook(path)} - {folder}
    return [path for path in files if _is_notebook(path) or own_folders.isdisjoint(path.parents)]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


def _page_name(file: str) -> str:
    """The file's own name if it is safe everywhere. Otherwise a digest keeps two students' pages apart."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}\.ipynb", file):
        return file.removesuffix(".ipynb") + ".html"
    return f"{re.sub(r'[^0-9A-Za-z_-]+', '_', file.removesuffix('.ipynb')).strip('_')[:100]}.{_digest(file)[:8]}.html"


class _Grader:
    def __init__(self, master: Master, folder: Path, output: Path, limits: Limits) -> None:
        self.master, self.folder, self.limits = master, folder, limits
        self.results, self.cancelled = output / ".grader" / "results", threading.Event()
        named = [master.path.parent / file for file in master.files]
        data = [
            (p.name, p.stat().st_size, p.stat().st_mtime) for n in named for p in (n, *sorted(n.rglob("*")))
        ]
        self.setting = _digest(version("lecturekit"), master.slots, data, limits)

    def check_master(self) -> None:
        if (passed := self.results / self.setting).exists():
            return
        graded = grade_notebook(self.master, self.master.notebook, self.limits, self.cancelled)
        for name, reason in graded.reasons.items():
            if reason != "Passed.":
                details = " ".join([reason, *graded.notes])
                raise CourseError(f"The master fails its own test {name}, so nothing was graded. {details}")
        write_whole(passed, b"")

    def grade(self, path: Path) -> Path:
        """Gives the file that holds the result, so that memory does not grow with the class."""
        try:
            if not path.resolve().is_relative_to(self.folder.resolve()):
                raise CourseError(f"{path.name} is a link to a file outside the folder.")
            notebook = read_notebook(path)
        except CourseError as error:
            return self._save(_digest(str(error)), Graded(f"refused: {error}"))
        key = _digest(self.setting, notebook["cells"])
        if (self.results / key).exists():
            return self.results / key
        return self._save(key, grade_notebook(self.master, notebook, self.limits, self.cancelled))

    def _save(self, key: str, graded: Graded) -> Path:
        write_whole(self.results / key, json.dumps(asdict(graded)).encode())
        return self.results / key


def _load(result: Path) -> Graded:
    return Graded(**json.loads(result.read_bytes()))


def _write_page(path: Path, parts: Iterator[str] | list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", errors="backslashreplace") as page:
        page.writelines(parts)


def grade_folder(master_path: Path, folder: Path, output: Path, limits: Limits, jobs: int) -> list[Row]:
    if folder.resolve() == output.resolve():
        raise CourseError("The grades need a folder of their own, apart from the submissions.")
    master = Master(master_path)
    if not (paths := find_submissions(folder, master_path, output)):
        raise CourseError(f"There are no submissions in {folder}.")
    book, grader = Gradebook(output, master), _Grader(master, folder, output, limits)
    results: dict[str, Path] = {}
    with ThreadPoolExecutor(jobs) as pool:
        try:
            checking = pool.submit(grader.check_master)
            running = {
                pool.submit(grader.grade, p): row_name(p.relative_to(folder).as_posix()) for p in paths
            }
            checking.result()
            for done in tqdm(as_completed(running), total=len(running), unit="file", disable=None):
                file = running[done]
                results[file] = done.result()
                book.read()  # Someone may be entering marks meanwhile.
                row = book.enter(file, graded := _load(results[file]))
                book.save()
                _write_page(
                    output / "feedback" / _page_name(file),
                    [pages.feedback(master, row, graded, book.entered(file))],
                )
        finally:
            grader.cancelled.set()
            pool.shutdown(cancel_futures=True)
    for name in (name for name, slot in master.questions.items() if slot.by_hand):
        answers = ((file, _load(results[file])) for file in sorted(results))
        _write_page(output / "marking" / f"{name}.html", pages.marking(master, name, answers))
    return [book.rows[file] for file in sorted(results) if file in book.rows]
