"""Plant each of five traps in real tables, and count how often `diagnose` names it, beside skore's flags."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import lecturekit as lk
from benchmarks import real_tables
from benchmarks.real_tables import Table
from benchmarks.report import table as print_table

TRAPS = ["copies", "subjects", "time order", "giveaway", "numbers as text"]
_ROWS, _NARROW = 800, 13  # skore refits the model on each column, which takes minutes on a wide table.
_ABOUT_LEAKS = {1, 3, 11, 13}  # Overfitting, uneven splits, a golden feature, and an overlap in time.


def planted(table: Table, trap: str, seed: int) -> tuple[pd.DataFrame, pd.Series, Any]:
    """The table with the trap in it, and the column that should be named."""
    rng, visits = np.random.default_rng(seed), {"copies": 2, "subjects": 4}.get(trap, 1)
    rows = rng.permutation(np.repeat(real_tables.sample(table, _ROWS // visits, seed)[0], visits))
    X, y = table.X.iloc[rows].reset_index(drop=True), table.y.iloc[rows].reset_index(drop=True)
    numbers = X.select_dtypes("number")
    if trap == "subjects":  # Visits of one subject differ a little in every measurement.
        X[numbers.columns] = numbers + 0.15 * numbers.std().to_numpy() * rng.normal(size=numbers.shape)
        y = y if table.classifies else y + 0.15 * y.std() * rng.normal(size=len(y))
        return X.assign(code=rng.permutation(len(table.y))[rows]), y, "code"
    if trap == "time order":  # The label drifts from one stretch to the next, and a meter tells the time.
        stretch = np.arange(len(y)) * 10 // len(y)
        if table.classifies:
            y = y.mask(rng.random(len(y)) < 0.5, stretch % 2)
        else:
            y = y + y.std() * rng.normal(size=10).cumsum()[stretch]
        days = pd.date_range("2020-01-01", periods=len(y), name="day")
        return X.assign(meter=rng.random(len(y)).cumsum()).set_axis(days), y.set_axis(days), "day"
    if trap == "giveaway":
        outcome = (
            y.mask(rng.random(len(y)) < 0.01, 0).astype(str)
            if table.classifies
            else 0.07 * y * rng.normal(1, 0.002, len(y))
        )
        return X.assign(outcome=outcome), y, "outcome"
    if trap == "numbers as text":
        name = (
            numbers.loc[:, numbers.nunique() >= min(numbers.nunique().max(), 10)].corrwith(y).abs().idxmax()
        )
        X[name] = X[name].astype(str).mask(X.index == 17, "unknown")
        return X, y, name
    return X, y, None


def skore_issues(model: Any, X: Any, y: Any, ignored: Iterable[int] = ()) -> set[str]:
    from skore import CrossValidationReport, configuration

    with configuration(show_progress=False):
        report = CrossValidationReport(model, X, y, splitter=5)
        return set(
            report.checks.summarize(ignore=[f"SKD{code:03}" for code in ignored]).frame("issue")["code"]
        )


def examine(table: Table, trap: str, kind: str, seed: int, with_skore: bool = True) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    X, y, column = planted(table, trap, seed)
    model = real_tables.models(table)[kind]
    alarms = [
        (alarm.kind, alarm.column)
        for alarm in lk.diagnose(model, X, y, metric=table.metric, cv=5, trials=False).alarms
    ]
    asked = with_skore and kind == "forest" and table.X.shape[1] <= _NARROW
    flags = skore_issues(model, X, y, {*range(1, 30)} - _ABOUT_LEAKS) if asked else set()
    return {
        "trap": trap,
        "kind": kind,
        "table": table.name,
        "alarms": alarms,
        "flags": flags,
        "caught": (trap, column) in alarms if trap in TRAPS else bool(alarms),
    }


def run(listed: str, with_skore: bool = True) -> pd.DataFrame:
    tables = [table for table in real_tables.tables(listed) if table.X.ndim == 2]
    cases = [
        (table, trap, kind) for table in tables for trap in [*TRAPS, "none"] for kind in ("forest", "linear")
    ]
    return pd.DataFrame(
        Parallel(-1)(delayed(examine)(*case, seed // 2, with_skore) for seed, case in enumerate(cases))
    )


def main() -> None:
    results, rows = run(listed := real_tables.TUNING + real_tables.HELD_BACK.lstrip()), []
    for trap, found in results.groupby("trap", sort=False):
        counts = [f"{each['caught'].sum()} of {len(each)}" for _, each in found.groupby("kind")]
        flags = found["flags"].map(sorted).explode().value_counts()
        rows.append([trap, *counts, ", ".join(f"{code} ×{count}" for code, count in flags.items())])
    narrow = sum(table.X.ndim == 2 and table.X.shape[1] <= _NARROW for table in real_tables.tables(listed))
    print(f"skore was run on {narrow} tables.\n")
    print_table(["Trap", "Named, with a forest", "With a linear model", "skore's flags on the forest"], rows)
