"""`diagnose` beside scikit-learn's `learning_curve`, for the same 30 fits."""

import tracemalloc
from collections.abc import Callable
from typing import Any

from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import lecturekit as lk
from benchmarks.report import table, timed
from lecturekit.diagnostics.curve import SHARES


def peak_megabytes(call: Callable[[], Any]) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(model: Any, m: int) -> list[str]:
    X, y = make_classification(m, 20, n_informative=8, random_state=0)
    calls = [
        lambda: lk.diagnose(model, X, y, cv=5),
        lambda: learning_curve(model, X, y, cv=5, train_sizes=SHARES, shuffle=True),
    ]
    ours, theirs = (timed(call, repeats=5)[0] for call in calls)
    memory = [f"{peak_megabytes(call):.0f}" for call in calls]
    return [type(model).__name__, f"{m:,}", f"{ours:.2f}", f"{ours / theirs:.2f}×", *memory]


def main() -> None:
    models = [GaussianNB(), LogisticRegression(), DecisionTreeClassifier(max_depth=3, max_features=2)]
    columns = ["Model", "Rows", "Seconds", "Against `learning_curve`", "Our MB", "Its MB"]
    table(columns, (row(model, m) for model in models for m in (300, 10_000, 100_000)))
