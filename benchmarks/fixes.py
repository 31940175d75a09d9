"""Does the first fix help? It is applied, and scored on rows that `diagnose` never saw, beside other advisers."""

import time
import warnings
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import loguniform, randint
from sklearn.base import clone
from sklearn.metrics import get_scorer
from sklearn.model_selection import RandomizedSearchCV, cross_val_score

import lecturekit as lk
from benchmarks import real_tables
from benchmarks.real_tables import Table
from benchmarks.report import table as print_table
from lecturekit.diagnostics.verdict import verdict

_CLEARLY = 0.05  # The share of the error that counts as clearly helped or hurt.
_RANGES = {
    "C": loguniform(1e-3, 1e3),
    "alpha": loguniform(1e-3, 1e3),
    "n_neighbors": randint(1, 50),
    "min_samples_leaf": randint(1, 40),
    "learning_rate": loguniform(0.01, 0.3),
    "max_features": [0.1, 0.3, 0.6, 1.0],
}


def _by_the_rules(d: Any, model: Any) -> Any:
    """The lectures' rule taken literally, for a target a fifth below today's error."""
    found = verdict(d.train_error, d.validation_error, 0.8 * d.validation_error)
    names = (
        ["more regularization", "fewer features"]
        if found == "high variance"
        else ["less regularization", "polynomial features"]
    )
    return next((fix.estimator for name in names for fix in d.advice.tried if fix.name == name), model)


def _search(model: Any, X: Any, y: Any, metric: str, seconds: float) -> Any:
    began = time.perf_counter()
    cross_val_score(model, X, y, scoring=metric)
    tries = max(int(seconds / (time.perf_counter() - began)), 2)
    step, last = model.steps[-1]
    ranges = {
        f"{step}__{name}": values
        for name, values in _RANGES.items()
        if last.get_params().get(name, "deprecated") != "deprecated"
    }
    return RandomizedSearchCV(model, ranges, n_iter=tries, scoring=metric, random_state=0)


def examine(table: Table, kind: str, m: int, seed: int, rivals: bool = True) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    known, fresh = real_tables.sample(table, m, seed)
    model, X, y = real_tables.models(table)[kind], table.X.iloc[known], table.y.iloc[known]
    began = time.perf_counter()
    d: Any = lk.diagnose(model, X, y, metric=table.metric, cv=5, random_state=seed)
    seconds = time.perf_counter() - began

    def error(estimator: Any) -> float:
        score = get_scorer(table.metric)(clone(estimator).fit(X, y), table.X.iloc[fresh], table.y.iloc[fresh])
        return float(not table.metric.startswith("neg_")) - score

    own = error(model)
    gains = {fix.code: own - error(fix.estimator) for fix in d.advice.tried}
    first = next((fix for fix in d.advice.worth_trying[:1] if fix.code), None)
    found = {
        "`diagnose`, its first fix": gains[first.code] if first else 0,
        "The best of its candidates, with hindsight": max([0, *gains.values()]),
        "Always switch to boosting": own - error(real_tables.boosting(table)),
        "The lectures' rules, taken literally": own - error(_by_the_rules(d, model)),
    }
    if rivals:
        found["`RandomizedSearchCV`, given as long"] = own - error(
            _search(model, X, y, table.metric, seconds)
        )
    return {
        "case": (table.name, kind, m),
        "shares": {name: gain / own for name, gain in found.items()},
        "first": first and first.name,
        "trials": [
            (fix.name, fix.gain / own, fix.low / own, fix.high / own, gains[fix.code] / own)
            for fix in d.advice.tried
        ],
        "first covered": first and first.low <= gains[first.code] <= first.high,
        "alarms": [(alarm.kind, alarm.column) for alarm in d.alarms],
        "seconds": seconds,
    }


def run(listed: str, seed: int = 0, rivals: bool = True) -> list[dict[str, Any]]:
    """A third of the cases have 1,500 rows, and the rest 600."""
    cases = [(table, kind) for table in real_tables.tables(listed) for kind in real_tables.models(table)]
    sizes = [1500 if (k + k // 6) % 3 == 0 else 600 for k in range(len(cases))]
    return Parallel(-1)(
        delayed(examine)(*case, m, seed + k, rivals) for k, (case, m) in enumerate(zip(cases, sizes))
    )


def report(results: list[dict[str, Any]]) -> None:
    shares = pd.DataFrame(result["shares"] for result in results)
    rows = [
        [
            name,
            f"{column.mean():.3f}",
            f"{column.median():.3f}",
            (column > _CLEARLY).sum(),
            (column < -_CLEARLY).sum(),
        ]
        for name, column in shares.items()
    ]
    print_table(
        [
            f"{len(results)} cases",
            "Mean share of the error removed",
            "Median",
            "Clearly helped",
            "Clearly hurt",
        ],
        rows,
    )
    trials = np.array([trial[1:] for result in results for trial in result["trials"]])
    covered = np.mean((trials[:, 1] <= trials[:, 3]) & (trials[:, 3] <= trials[:, 2]))
    firsts = np.mean([result["first covered"] for result in results if result["first"]])
    ours, best, boosted = shares.mean().iloc[:3]
    print(f"{ours / best:.0%} of the best, and {ours / boosted:.2f} times boosting.")
    print(
        f"The 80% intervals cover {covered:.0%} of {len(trials)} gains, and {firsts:.0%} of the first fixes'.\n"
    )


def main() -> None:
    tuning, held_back = run(real_tables.TUNING), run(real_tables.HELD_BACK)
    report(tuning + held_back)
    print("On the tables that no constant was set on:\n")
    report(held_back)
