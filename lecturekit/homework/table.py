"""grades.csv as a spreadsheet saves it."""

import csv
import io
import math
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from lecturekit.course.files import CourseError
from lecturekit.homework.master import FIXED_COLUMNS

Row = dict[str, str]


@dataclass
class Table:
    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    delimiter: str = ","

    def as_bytes(self) -> bytes:
        writer = csv.DictWriter(
            text := io.StringIO(), self.columns, delimiter=self.delimiter, extrasaction="ignore"
        )
        writer.writeheader()
        writer.writerows(self.rows)
        # The byte-order mark tells Excel that names such as Zoë are UTF-8.
        return text.getvalue().encode("utf-8-sig", errors="backslashreplace")

    def number(self, mark: float | None) -> str:
        return "" if mark is None else f"{mark:.10g}".replace(".", "." if self.delimiter == "," else ",")


def mark_in(row: Row, column: str) -> float | None:
    text = row.get(column, "").strip()
    try:
        mark = float(text.replace(",", ".")) if text else None
    except ValueError:
        mark = math.nan
    if mark is not None and not math.isfinite(mark):
        raise CourseError(f"In grades.csv, {column} for {row['file']} is {text!r}. A mark must be a number.")
    return mark


def _rows(path: Path, header: list[str], lines: list[list[str]]) -> list[Row]:
    named = [name for name in header if name]
    if len(set(named)) < len(named):
        raise CourseError(f"Two columns of {path} have the same name. Rename one and run again.")
    rows = []
    for number, line in enumerate(lines, 2):
        if any(cell.strip() for k, cell in enumerate(line) if k >= len(header) or not header[k]):
            raise CourseError(f"Row {number} of {path} has an entry in a column with no name. Name it.")
        if any(map(str.strip, line)):
            row = dict.fromkeys(named, "") | {name: cell for name, cell in zip(header, line) if name}
            rows.append(row | {"file": unicodedata.normalize("NFC", row["file"].strip())})
    return rows


def parse_table(content: bytes, path: Path, ours: list[str]) -> Table:
    """The names of `ours` are recognized in any case."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8. Save it as 'CSV UTF-8' and run again.") from None
    spelled = {name.lower(): name for name in ours}
    for delimiter in ",;\t":
        header, *lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)) or [[]]
        header = [
            name if name in ours else spelled.get(name.strip().lower(), name.strip()) for name in header
        ]
        if set(FIXED_COLUMNS) <= set(header):
            return Table([name for name in header if name], _rows(path, header, lines), delimiter)
    raise CourseError(f"The first row of {path} must name the columns {', '.join(FIXED_COLUMNS)}.")
