"""X as a table whose columns can be examined, whatever form it came in."""

import re
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

INDEX = "the index"
_DRESSING = r"[\s$€£¥%']|(?<=\d),(?=\d{3}(?!\d))"
_TIME_WORDS = set("date datetime time timestamp year month week day period t".split())
_DATE = (
    r"\d{4}[-/]\d\d?([-/]\d\d?)?($|[ T])|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d($| )"
    r"|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d|[A-Za-z]{3,9} \d\d?, \d{4}"
)
_FEWEST_NUMBERS, _MOSTLY = 8, 0.7


def as_table(X: Any) -> pd.DataFrame | None:
    """With its columns named as the user would name them. None for a sparse matrix or an array of arrays."""
    if isinstance(X, pd.DataFrame):
        return X
    if sparse.issparse(X):
        return None
    if hasattr(X, "columns"):  # Another library's table.
        return pd.DataFrame({name: np.asarray(X[name]) for name in X.columns})
    if isinstance(X, pd.Series) or isinstance(X[0], str):
        return X.to_frame(X.name or "text") if isinstance(X, pd.Series) else pd.DataFrame({"text": list(X)})
    try:
        return pd.DataFrame(np.asarray(X), copy=False).infer_objects() if np.ndim(X) == 2 else None
    except ValueError:
        return None


def title(name: Any) -> str:
    return name if name is INDEX else f"`{name}`" if isinstance(name, str) else f"column {name}"


def is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_complex_dtype(column)


def codes(column: pd.Series, sort: bool = False) -> np.ndarray:
    """From 0 up, and -1 for a blank."""
    try:
        return pd.factorize(column, sort=sort)[0]
    except TypeError:  # Mixed types, or lists.
        return pd.factorize(column.astype(str), sort=sort)[0]


def as_numbers(column: pd.Series) -> pd.Series:
    text = (
        column.astype(str)
        .str.replace(_DRESSING, "", regex=True)
        .str.replace(r"^(-?\d+),(\d+)$", r"\1.\2", regex=True)
    )
    return pd.to_numeric(text, errors="coerce").astype(float).replace([np.inf, -np.inf], np.nan)


@dataclass(frozen=True)
class TextNumbers:
    """A column of numbers that is held as text, and the first cell that made it so."""

    column: Any
    row: Any
    cell: str | None

    def __str__(self) -> str:
        cause = f": row {self.row} says {self.cell[:40]!r}" if self.cell else ""
        return f"{title(self.column)} holds numbers as text{cause}"


def text_numbers(name: Any, column: pd.Series) -> TextNumbers | None:
    if is_number(column) or column.dtype.kind in "mM" or isinstance(column.dtype, pd.CategoricalDtype):
        return None
    filled = column.dropna()
    sample = as_numbers(filled.iloc[:: max(len(filled) // 300, 1)])
    if not sample.notna().mean() >= _MOSTLY or sample.nunique() < _FEWEST_NUMBERS:
        return None
    if filled.head(300).astype(str).str.match(r"0\d{3}").any():  # Codes keep their leading zeros.
        return None
    odd = filled[pd.to_numeric(filled, errors="coerce").isna().to_numpy()]
    if len(odd):
        return TextNumbers(name, odd.index[0], str(odd.iloc[0]))
    # Whole numbers that are all well formed were made text on purpose, as postcodes are.
    return TextNumbers(name, None, None) if (sample % 1).any() else None


def is_timely(name: Any) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", str(name))
    return not _TIME_WORDS.isdisjoint(word.lower() for word in words)


def _dates(column: pd.Series) -> pd.Series | None:
    if not (sample := column.dropna().head(20).astype(str)).str.match(_DATE).all():
        return None
    # pandas takes the form from the first date, and "May" doesn't say whether months are cut short.
    form = "mixed" if "May" in "".join(sample.head(1)) else None
    with warnings.catch_warnings(action="ignore"):
        readings = [
            pd.to_datetime(column.astype(str), errors="coerce", dayfirst=first, utc=True, format=form)
            for first in (False, True)
        ]
    return max(readings, key=pd.Series.count)


def as_times(name: Any, column: pd.Series) -> np.ndarray | None:
    """Each row's place in time, if the column holds dates, or numbers in order under a name that means time."""
    times: pd.Series | None = None
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        times = column
    elif not is_number(column):
        times = _dates(column)
    elif is_timely(name):
        in_order = column.is_monotonic_increasing or column.is_monotonic_decreasing
        # Written as 20240131, or as seconds since 1970.
        times = column if in_order or column.min() > 19_000_000 else None
    if times is None or times.notna().mean() <= 0.95 or times.nunique() < 6:
        return None
    return codes(times, sort=True)
