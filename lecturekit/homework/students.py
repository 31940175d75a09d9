"""Tell from two file names whether they are one student's."""

import re
from pathlib import PurePosixPath

_COPY = r"(-\d{1,2}| ?\(\d{1,2}\))"


def canvas_parts(name: str) -> tuple[str, str] | None:
    """The student and the file's own name, from Canvas's `name_[LATE_]user_upload_file-1.ext` or Blackboard's form."""
    found = re.fullmatch(r"([^_\d]+)_(?:LATE_|late_)?(\d+)_\d+_(.+)", name) or re.fullmatch(
        r"(.+)_([^_]+)_attempt_\d{4}(?:-\d\d){5}_(.+)", name
    )
    return found and (f"{found[1]} {found[2]}", re.sub(rf"{_COPY}(?=\.\w+$)", "", found[3]))


def _by_name(earlier: str, later: str) -> bool:
    old, new = PurePosixPath(earlier), PurePosixPath(later)
    if (one := canvas_parts(old.name)) and (other := canvas_parts(new.name)):
        return one[0] == other[0]
    return old.parent == new.parent and bool(
        re.fullmatch(re.escape(old.stem) + _COPY + re.escape(old.suffix), new.name)
    )


def same_student(earlier: str, later: str, everyone: list[str]) -> bool:
    """By the course site's id, by a copy's number after the same name, or by a folder that has held only these two."""
    home = PurePosixPath(earlier).parent
    if home == PurePosixPath(later).parent and home.parts and not canvas_parts(PurePosixPath(later).name):
        in_it = sum(PurePosixPath(name).parent == home and ".ipynb" in name for name in everyone)
        return in_it <= 2 or _by_name(earlier, later)
    return _by_name(earlier, later)


def doubles_among(files: list[str]) -> dict[str, list[str]]:
    """For each file, the others that may be the same student's."""
    groups: dict[str, list[str]] = {}
    for file in files:
        path = PurePosixPath(file)
        plain = re.sub(rf"{_COPY}(?=\.\w+$)", "", file)
        own_folder = "assignsubmission" in path.parent.name and str(path.parent)
        key = (canvas_parts(path.name) or [own_folder or (plain if plain in files else file)])[0]
        groups.setdefault(key, []).append(file)
    return {file: [other for other in group if other != file] for group in groups.values() for file in group}
