"""Does the advice come true? Each case is diagnosed, and then really given four times the rows."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone

import lecturekit as lk
from benchmarks.advice_cases import Case, cases, course_tables, power_law_gain
from benchmarks.report import table
from benchmarks.traps import skore_issues
from lecturekit.diagnostics.verdict import verdict


def true_errors(case: Case) -> tuple[float, float]:
    """Training error, and error on all the other rows, over five fresh training sets of the same size."""
    rng, errors = np.random.default_rng(0), []
    for _ in range(5):
        parts = np.split(rng.permutation(len(case.y))[:4000], [case.m * 4 // 5])
        model = clone(case.model).fit(case.X[parts[0]], case.y[parts[0]])
        misses = (model.predict(case.X[rows]) - case.y[rows] for rows in parts)
        errors.append([np.mean(miss != 0 if case.classifies else miss**2) for miss in misses])
    train, validation = np.mean(errors, axis=0)
    return train, validation


def clear_targets(train: float, validation: float) -> Iterator[tuple[str, float]]:
    yield "met", 1.5 * validation + 0.01
    if train < validation / 2:
        yield "variance", train + (validation - train) / 3
    if train > validation / 2:
        yield "bias", train / 2


def skore_flags(case: Case) -> str:
    codes = skore_issues(case.model, case.X[: case.m], case.y[: case.m], ignored=range(3, 30))
    return (
        " and ".join(name for code, name in (("SKD001", "overfit"), ("SKD002", "underfit")) if code in codes)
        or "none"
    )


def examine(case: Case) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    warnings.simplefilter("ignore")
    d = lk.diagnose(case.model, case.X[: case.m], case.y[: case.m], trials=False)
    later, ahead, last = case.error_with_four_times_the_rows(), d.forecast(4), d.curve.iloc[-1]
    gains = {
        "real": 1 - later / d.validation_error,
        "`diagnose`": ahead.gain,
        "three-parameter power law": power_law_gain(d.curve),
        "half the gap closes": (1 - d.train_error / d.validation_error) / 2,
        "no change": 0,
        "covered": ahead.low <= later <= ahead.high,
        "guessing": d.verdict == "no better than guessing",
        "alarm": bool(d.alarms),
        "simulated": case.table.startswith("simulated"),
    }
    flags = skore_flags(case)
    verdicts = [
        {
            "truth": truth,
            "verdict": verdict(
                d.train_error, d.validation_error, target, last["train_se"], last["validation_se"]
            ),
            "skore": flags,
            "met later": later <= target,
        }
        for truth, target in clear_targets(*true_errors(case))
    ]
    return gains, verdicts


def main() -> None:
    results = Parallel(-1)(
        delayed(examine)(case) for case in cases(course_tables(), (250, 400, 700, 1000), seed=1)
    )
    gains = pd.DataFrame(gain for gain, _ in results)
    verdicts = pd.DataFrame(row for _, rows in results for row in rows)
    groups = {"All": gains, "Real": gains[~gains["simulated"]], "Simulated": gains[gains["simulated"]]}
    misses = [
        [name, *(f"{(g[name] - g['real']).abs().mean():.3f}" for g in groups.values())]
        for name in gains.columns[1:5]
    ]
    covered = ["80% interval covers", *(f"{g['covered'].mean():.0%}" for g in groups.values())]
    table(
        ["Mean miss in relative gain", *(f"{name} ({len(g)})" for name, g in groups.items())],
        [*misses, covered],
    )
    for column in ("verdict", "skore"):
        counts = pd.crosstab(verdicts["truth"], verdicts[column])
        table([f"Truth, against {column}", *counts.columns], counts.itertuples())
    expected = verdicts["truth"].replace(
        {"met": "on target", "variance": "high variance", "bias": "high bias"}
    )
    right = np.array([found.startswith(wanted) for found, wanted in zip(verdicts["verdict"], expected)])
    wrong = ~right & (verdicts["verdict"] != "inconclusive")
    biased = verdicts[verdicts["verdict"] == "high bias"]
    print(
        f"{gains['guessing'].sum()} cases are no better than guessing, and {gains['alarm'].sum()} raise an alarm."
    )
    print(f"{len(verdicts)} verdicts: {right.mean():.1%} right, {wrong.mean():.1%} wrong.")
    print(
        f"After 'high bias', four times the rows met the target in {biased['met later'].sum()} of {len(biased)}.\n"
    )
