"""grades.csv, which the grader and a person both write. Whatever the person entered stays."""

import csv
import io
import json
import math
from pathlib import Path
from typing import Any

from lecturekit.course.files import CourseError, write_whole
from lecturekit.homework.master import FIXED_COLUMNS, Master
from lecturekit.homework.submission import Graded

FORMAT = 1
Row = dict[str, str]


def row_name(file: str) -> str:
    """A spreadsheet would run "=1+1.ipynb" as a formula, and turn "007" into a number."""
    file = file.encode(errors="backslashreplace").decode()
    return file if file[0].isalnum() and file.lower().endswith(".ipynb") else f"./{file}"


def _text(mark: float | None) -> str:
    return "" if mark is None else f"{mark:.10g}"


class Gradebook:
    """Beside the table is a record of what the grader last wrote in each cell. A cell that differs is a person's."""

    def __init__(self, folder: Path, master: Master) -> None:
        self.path, self.record_path, self.master = (
            folder / "grades.csv",
            folder / ".grader" / "record.json",
            master,
        )
        self.record: dict[str, Any] = {"format": FORMAT, "rows": {}}
        if self.record_path.exists():
            self.record = json.loads(self.record_path.read_bytes())
        self.read()

    def read(self) -> None:
        self.columns, self.delimiter = [*FIXED_COLUMNS, *self.master.questions], ","
        self.rows: dict[str, Row] = {}
        self.loose_rows: list[Row] = []
        if not self.path.exists():
            return
        try:
            text = self.path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise CourseError(f"{self.path} is not UTF-8. Save it as 'CSV UTF-8' and run again.") from None
        for delimiter in ",;\t":
            header, *lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)) or [[]]
            ours = {name.lower(): name for name in self.columns}
            header = [
                name if name in self.columns else ours.get(name.strip().lower(), name.strip())
                for name in header
            ]
            if set(FIXED_COLUMNS) <= set(header):
                self.delimiter = delimiter
                return self._take(header, lines)
        raise CourseError(f"The first row of {self.path} must name the columns {', '.join(FIXED_COLUMNS)}.")

    def _take(self, header: list[str], lines: list[list[str]]) -> None:
        if not set(self.master.questions) & set(header):
            raise CourseError(f"{self.path} has the grades of another problem set. Choose another folder.")
        named = [name for name in header if name]
        if len(set(named)) < len(named):
            raise CourseError(f"Two columns of {self.path} have the same name. Rename one and run again.")
        self.columns = named + [name for name in self.columns if name not in named]
        for number, line in enumerate(lines, 2):
            if any(cell.strip() for k, cell in enumerate(line) if k >= len(header) or not header[k]):
                raise CourseError(
                    f"Row {number} of {self.path} has an entry in a column with no name. Name it."
                )
            row = {name: cell for name, cell in zip(header, line) if name}
            if (file := row.get("file", "").strip()) in self.rows:
                raise CourseError(f"{self.path} has two rows for {file}. Delete one and run again.")
            if file:
                self.rows[file] = row | {"file": file}
            elif any(map(str.strip, line)):
                self.loose_rows.append(row)

    def mark(self, row: Row, column: str) -> float | None:
        text = row.get(column, "").strip()
        try:
            mark = float(text.replace(",", ".")) if text else None
        except ValueError:
            mark = math.nan
        if mark is not None and not math.isfinite(mark):
            raise CourseError(
                f"In {self.path}, {column} for {row['file']} is {text!r}. A mark must be a number."
            )
        return mark

    def _total(self, row: Row) -> float:
        return round(sum(self.mark(row, name) or 0 for name in self.master.questions), 6)

    def enter(self, file: str, graded: Graded) -> Row:
        """Update one row in memory; `save` writes it."""
        row = self.rows.setdefault(file, {"file": file})
        record = self.record["rows"].setdefault(file, {"wrote": {}, "entered": []})
        summed_by_hand = self.mark(row, "score") == self._total(row)

        def offer(column: str, ours: float | None) -> None:
            found = self.mark(row, column)
            untouched = found in record["wrote"].get(column, [ours]) and column not in record["entered"]
            if found is None or untouched or (column == "score" and summed_by_hand):
                record["entered"] = [name for name in record["entered"] if name != column]
                row[column] = _text(ours) if self.delimiter == "," else _text(ours).replace(".", ",")
            elif column not in record["entered"]:
                record["entered"].append(column)
            # The old value stays on record until the table is safely written.
            record["wrote"][column] = [*record["wrote"].get(column, []), ours]

        for name in self.master.questions:
            offer(name, graded.marks.get(name))
        unmarked = sum(self.mark(row, name) is None for name in self.master.questions)
        offer("score", self._total(row))
        remarks = [f"{unmarked} to mark by hand"] * bool(unmarked and graded.marks)
        remarks += ["score set by hand"] * ("score" in record["entered"])
        row.update(status="; ".join([graded.status, *remarks]), max_score=_text(self.master.max_score))
        return row

    def entered(self, file: str) -> list[str]:
        return self.record["rows"][file]["entered"]

    def save(self) -> None:
        table = io.StringIO()
        writer = csv.DictWriter(table, self.columns, delimiter=self.delimiter)
        writer.writeheader()
        writer.writerows([self.rows[file] for file in sorted(self.rows)] + self.loose_rows)
        write_whole(self.record_path, json.dumps(self.record).encode())
        # The byte-order mark tells Excel that names such as Zoë are UTF-8.
        write_whole(self.path, table.getvalue().encode("utf-8-sig", errors="backslashreplace"))
        for record in self.record["rows"].values():
            record["wrote"] = {column: values[-1:] for column, values in record["wrote"].items()}
        write_whole(self.record_path, json.dumps(self.record).encode())
