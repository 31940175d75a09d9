"""grades.csv, which the grader and a person both write. Whatever the person entered stays."""

import hashlib
import json
import os
import re
import secrets
from collections import Counter
from pathlib import Path

from lecturekit.course.files import CourseError, write_whole
from lecturekit.course.stamp import digest
from lecturekit.homework import record
from lecturekit.homework.master import FIXED_COLUMNS, Master
from lecturekit.homework.materials import is_notebook
from lecturekit.homework.record import WHOLE, Student, Value
from lecturekit.homework.students import doubles_among, same_student
from lecturekit.homework.table import Row, Table, mark_in, parse_table

COMMENT, PAGE, KEY = "comment_to_student", "feedback_page", "row_key"
_NOT_ENTERED = {"file", "status", "max_score", PAGE, KEY}


def comment_column(question: str) -> str:
    return f"{question}_{COMMENT}"


def page_name(file: str) -> str:
    """The file's own name if it is safe everywhere. Otherwise a digest keeps two students' pages apart."""
    stem = file.removesuffix(".ipynb")
    if re.fullmatch(r"[^\W_][\w-]{0,59}", stem) and stem == stem.casefold() and stem != file:
        return f"{stem}.html"
    readable = re.sub(r"[^\w-]+", "_", stem).strip("_-")[:60] or "file"
    return f"{readable}.{hashlib.sha256(json.dumps([file]).encode()).hexdigest()[:8]}.html"


class Gradebook:
    """`notices` are sentences for whoever runs the grader."""

    def __init__(self, folder: Path, master: Master) -> None:
        self.folder, self.path, self.master = folder, folder / "grades.csv", master
        comments = [
            comment_column(name) for name, slot in master.questions.items() if slot.by_hand and slot.points
        ]
        self.ours = [*FIXED_COLUMNS, *master.questions, *comments, COMMENT, PAGE, KEY]
        self.notices: list[str] = []
        self.present: list[str] | None = None
        self._read()
        record.claim(folder, master, self.table)
        self.record = record.load(folder, self.table, master)
        for entry in (each.entries.get(name) for each in self.record.students for name in master.questions):
            if entry and isinstance(entry["value"], str):  # A column of their own has become a question's.
                entry["value"] = mark_in({"file": "a row", "that column": entry["value"]}, "that column")
        self._take_entries()

    def _content(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def _read(self) -> None:
        self.content = self._content()
        self.table = Table() if self.content is None else parse_table(self.content, self.path, self.ours)

    def student(self, file: str) -> Student:
        if not (found := next((each for each in self.record.students if each.file == file), None)):
            self.record.students.append(found := Student(file))
        return found

    def _owners(self, rows: list[Row]) -> list[Student]:
        """By name; and where a spreadsheet has spoilt the name, by key or by the letters that are left."""
        students = self.record.students
        by_name = {name: each for each in students for name in each.former_names} | {
            s.file: s for s in students
        }
        by_key = {key: each for each in students for key in each.versions if key}
        named, owners = {id(by_name[row["file"]]) for row in rows if row["file"] in by_name}, list[Student]()
        if twice := [
            name
            for name, count in Counter(row["file"] for row in rows).items()
            if count > 1 and "?" not in name
        ]:
            raise CourseError(f"{self.path} has two rows for {twice[0]}. Delete one and run again.")
        for row in rows:
            if not (owner := by_name.get(row["file"])):
                spoilt = re.compile(re.escape(row["file"]).replace(r"\?", "."))
                fitting = [each for name, each in by_name.items() if spoilt.fullmatch(name)]
                owner = by_key.get(row.get(KEY, "").strip()) or (fitting[0] if len(fitting) == 1 else None)
                if not owner or id(owner) in named:
                    owner = self.student(row["file"])
                named.add(id(owner))
            owners.append(owner)
        return owners

    def _value(self, row: Row, column: str) -> Value:
        if column == "score" or column in self.master.questions:
            return mark_in(row, column)
        return row.get(column, "").replace("\r\n", "\n") or None

    def _edits(self, student: Student, row: Row) -> dict[str, Value]:
        """Without its key, a cell is an entry if it holds what the grader has never written there."""
        version = student.versions.get(row.get(KEY, "").strip() or "none")
        bases = [each["cells"] for each in ([version] if version else student.versions.values())]
        own = [name for name in version["cells"] if name not in self.ours] if version else []
        values = {column: self._value(row, column) for column in [*row, *own] if column not in _NOT_ENTERED}
        edits = {
            column: value
            for column, value in values.items()
            if not any(_same(value, base.get(column)) for base in bases or [{}])
        }
        if edits.get("score") == round(sum(mark_in(row, name) or 0 for name in self.master.questions), 6):
            edits["score"] = None  # They have only added it up.
        return edits

    def _take_row(self, student: Student, row: Row, seen_before: bool) -> None:
        key = row.get(KEY, "").strip()
        work = student.versions.get(key, {"work": student.work})["work"]
        for column, value in self._edits(student, row).items():
            entry, edit = student.entries.get(column), digest([key, column, value])
            if value == student.entered(column):
                continue
            if entry and (seen_before or (edit in student.taken and entry["key"] != key)):
                self.notices.append(
                    f"{student.file}: an older copy has {column} as {_shown(value)}. "
                    f"Your later entry, {_shown(entry['value'])}, stays."
                )
                continue
            student.entries[column] = {"value": value, "key": key, "work": _work_for(column, work)}
            student.taken.append(edit)
        if not row["status"].strip() and key in student.versions:
            student.looked_at = work.get(WHOLE)
            for column, entry in student.entries.items():
                entry["work"] = _work_for(column, work)

    def _take_entries(self) -> None:
        kept, table = self.record, self.table
        rows, loose = (
            [row for row in table.rows if row["file"]],
            [row for row in table.rows if not row["file"]],
        )
        seen_before, owners = (mark := digest(table.rows)) in kept.tables, self._owners(rows)
        for student, row in zip(owners, rows):
            self._take_row(student, row, seen_before)
        kept.tables += [mark] * (not seen_before)
        # Only from the latest copy does a missing row mean that someone deleted it.
        keys = [(list(each.versions)[-1], row.get(KEY)) for each, row in zip(owners, rows) if each.versions]
        if keys and not seen_before and all(latest == key for latest, key in keys):
            kept.loose = loose
            kept.students = [
                each for each in kept.students if each.entries or any(each is one for one in owners)
            ]
        kept.loose += [row for row in loose if row not in kept.loose]
        filled = {name for each in kept.students for name in each.entries if each.entered(name) is not None}
        filled |= {name for row in kept.loose for name, text in row.items() if text}
        former = self._former_questions() - filled
        columns = [*(name for name in table.columns if name not in former), *self.ours]
        kept.columns = list(dict.fromkeys([*columns, *(name for name in kept.columns if name in filled)]))

    def _former_questions(self) -> set[str]:
        return {name for each in self.record.students for name in each.automatic} - set(self.master.questions)

    def expect(self, files: dict[str, str | None]) -> None:
        """`files` are those handed in, each with a digest of its work. A row whose file has a new name follows it."""
        self.present = list(files)
        known = {each.file for each in self.record.students}
        gone, new = (
            [s for s in self.record.students if s.file not in files],
            [f for f in files if f not in known],
        )
        everyone = [*known, *new]

        # The export's own folder may have a new name. A file that moved with it unchanged is the evidence.
        before, now = _without_shared_folder([s.file for s in gone]), _without_shared_folder(list(files))
        renamed = any(
            before[s.file] == now[f] and s.work.get(WHOLE, "") == files[f] for s in gone for f in new
        )

        def is_theirs(student: Student, file: str) -> bool:
            if renamed and before[student.file] in now.values():
                return before[student.file] == now[file]
            moved = Path(student.file).name == Path(file).name and student.work.get(WHOLE, "") == files[file]
            return moved or (files[file] is not None and same_student(student.file, file, everyone))

        pairs = [(student, file) for student in gone for file in new if is_theirs(student, file)]
        for student, file in pairs:
            if sum(student is other or file == name for other, name in pairs) == 1:
                student.former_names.append(student.file)
                student.file = file
        self.record.students = [
            each
            for each in self.record.students
            if each.file in files or each.entries or each.status.startswith("graded")
        ]
        for file in files:
            self.student(file)

    def enter(self, file: str, status: str, marks: dict[str, float | None], work: dict[str, str]) -> Student:
        student = self.student(file)
        student.status, student.automatic, student.work = (
            status,
            dict.fromkeys(student.automatic) | marks,
            work,
        )
        student.looked_at = student.looked_at or work.get(WHOLE)
        for column, entry in student.entries.items():
            entry["work"] = entry["work"] or _work_for(column, work)
        return student

    def _out_of_range(self, student: Student) -> dict[str, str]:
        most = {name: slot.points or 0 for name, slot in self.master.questions.items()} | {
            "score": self.master.max_score
        }
        return {
            name: f"{name} is {mark:g}, outside 0 to {points:g}"
            for name, points in most.items()
            if (mark := student.entered(name)) is not None and not 0 <= mark <= points
        }

    def marks(self, student: Student) -> dict[str, float | None]:
        """Those that count, and the score. A mark outside its range waits to be put right."""
        waiting = [name for name in self._out_of_range(student) if not student.entries[name].get("stands")]
        marks = {name: student.automatic.get(name) for name in self.master.questions}
        for name in (name for name in marks if student.entered(name) is not None):
            marks[name] = None if name in waiting else student.entered(name)
        total = round(sum(mark or 0 for mark in marks.values()), 6)
        return marks | {"score": total if student.entered("score") is None else student.entered("score")}

    def _remarks(self, student: Student, others: list[str]) -> list[str]:
        marks, entered = (
            self.marks(student),
            [n for n in ["score", *self.master.questions] if student.entered(n) is not None],
        )
        remarks = [student.status or "not graded"]
        if self.present is not None and student.file not in self.present:
            remarks.append("no such file among the submissions")
        if student.looked_at not in (None, student.work.get(WHOLE)):
            remarks.append("resubmitted")
        remarks += [f"was {name}" for name in student.former_names[-1:] if "resubmitted" in remarks]
        changed = [n for n in entered if student.entries[n]["work"] not in (None, _work_for(n, student.work))]
        remarks += [f"look again at {', '.join(changed)}, marked on earlier work"] * bool(changed)
        remarks += [f"may be the same student as {name}" for name in others]
        for name, fault in self._out_of_range(student).items():
            remarks.append(fault if marks[name] is not None else f"{fault}, and is not counted")
        unmarked = sum(marks[name] is None for name in self.master.questions)
        remarks += [f"{unmarked} to mark by hand"] * bool(
            unmarked and not student.status.startswith("refused")
        )
        return remarks + ["score set by hand"] * ("score" in entered)

    def _row(self, student: Student, others: list[str], everyone: str) -> Row:
        cells: dict[str, Value] = {
            name: student.entered(name) for name in self.record.columns if name not in _NOT_ENTERED
        }
        cells |= {name: mark for name, mark in self.marks(student).items() if cells[name] is None}
        version = {
            "cells": {name: value for name, value in cells.items() if value is not None},
            "work": student.work,
            "class": everyone,  # So that a copy from before someone joined is not taken for the latest.
        }
        key = list(student.versions)[-1] if student.versions else ""
        if not key or student.versions[key] != version:
            student.versions[key := f"k{secrets.token_hex(4)}"] = version
        row = {
            name: value if isinstance(value, str) else self.table.number(value)
            for name, value in cells.items()
        }
        return row | {
            "file": student.file,
            "status": "; ".join(self._remarks(student, others)),
            "max_score": self.table.number(self.master.max_score),
            PAGE: f"feedback/{page_name(student.file)}" if student.status else "",
            KEY: key,
        }

    def save(self) -> list[Row]:
        """The record is written first, so that a failure in between loses nothing."""
        while True:
            if self._content() != self.content:  # Someone is entering marks meanwhile.
                self._read()
                self._take_entries()
            students = sorted(self.record.students, key=lambda each: each.file)
            files = [each.file for each in students]
            doubles, everyone = doubles_among([file for file in files if is_notebook(file)]), digest(files)
            rows = [
                self._row(s, doubles.get(s.file, []), everyone) for s in students if s.status or s.entries
            ]
            content = Table(self.record.columns, rows + self.record.loose, self.table.delimiter).as_bytes()
            record.save(self.folder, self.record)
            if content == self.content or write_whole(
                self.path, content, only_if=lambda: self._content() == self.content
            ):
                self.content = content
                return rows


def _without_shared_folder(files: list[str]) -> dict[str, str]:
    shared = os.path.commonprefix(files)
    return {file: file[shared.rfind("/") + 1 :] for file in files}


def _work_for(column: str, work: dict[str, str]) -> str | None:
    return work.get(column, work.get(WHOLE))


def _same(one: Value, other: Value) -> bool:
    """A spreadsheet may respell a number, even in a column of the person's own."""
    try:
        return (
            one == other
            or abs(float(str(one).replace(",", ".")) - float(str(other).replace(",", "."))) < 1e-9
        )
    except ValueError:
        return False


def _shown(value: Value) -> str:
    return "empty" if value is None else f"{value:g}" if isinstance(value, float) else repr(value)
