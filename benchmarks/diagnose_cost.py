"""`diagnose` beside scikit-learn's `learning_curve`, for the same 30 fits."""

from typing import Any

from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import lecturekit as lk
from benchmarks.report import table, timed
from lecturekit.diagnostics.curve import SHARES


def row(model: Any, m: int) -> list[str]:
    X, y = make_classification(m, 20, n_informative=8, random_state=0)
    calls = [
        lambda: lk.diagnose(model, X, y, cv=5),
        lambda: lk.diagnose(model, X, y, cv=5, trials=False),
        lambda: learning_curve(model, X, y, cv=5, train_sizes=SHARES, shuffle=True),
    ]
    whole, untried, theirs = (timed(call, repeats=2)[0] for call in calls)
    within = "yes" if whole <= max(3 * theirs, theirs + 3) else "**no**"
    return [
        type(model).__name__,
        f"{m:,}",
        *(f"{seconds:.1f}" for seconds in (theirs, untried, whole)),
        within,
    ]


def main() -> None:
    models = [GaussianNB(), LogisticRegression(), DecisionTreeClassifier(), HistGradientBoostingClassifier()]
    runs = [(model, m) for model in models for m in (300, 3000, 100_000)]
    runs += [(RandomForestClassifier(), m) for m in (300, 3000)]
    columns = [
        "Model",
        "Rows",
        "`learning_curve`, s",
        "`trials=False`, s",
        "`diagnose`, s",
        "Within the limit",
    ]
    table(columns, (row(*run) for run in runs))
