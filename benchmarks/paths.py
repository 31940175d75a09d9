"""A path of 40 λ, beside a scikit-learn fit for each."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.report import table, timed
from lecturekit import datasets, models

LAMS = np.logspace(3, -2, 40)


def tables() -> Iterator[tuple[str, Any, np.ndarray]]:
    counts, spam = datasets.spambase()
    pixels, digit = datasets.mnist()
    rng = np.random.default_rng(0)
    yield "Spambase", scale(np.log1p(counts))[:100], spam.to_numpy()[:100]
    yield "Spambase", scale(np.log1p(counts)), spam.to_numpy()
    yield "MNIST, odd or even", pixels[:3000, ::3], digit[:3000] % 2
    for m, n in [(100_000, 50), (200, 10_000)]:
        X = rng.normal(size=(m, n))
        yield "simulated", X, (X[:, :20].sum(axis=1) + rng.normal(0, 3, m) > 0).astype(int)
    for m in (100, 2000):
        yield "simulated sparse words", *datasets.simulated_word_counts(m)


def each(model: Any, knob: str, values: np.ndarray, X: Any, y: np.ndarray) -> np.ndarray:
    fits = (model.set_params(**{knob: value}).fit(X, y) for value in values)
    return np.array([np.r_[fit.intercept_, fit.coef_.ravel()] for fit in fits])


def apart(ours: np.ndarray, theirs: np.ndarray) -> str:
    return f"{np.max(np.linalg.norm(ours - theirs, axis=1) / np.linalg.norm(ours, axis=1)):.0e}"


def ridge_row(name: str, X: Any, y: np.ndarray) -> list[str]:
    ours, path = timed(models.ridge, X, y, LAMS, repeats=5)
    loop, theirs = timed(each, Ridge(tol=1e-8), "alpha", LAMS, X, y)
    built_in = f"{timed(RidgeCV(LAMS).fit, X, y)[0] / ours:.1f}×"
    size = f"{name}, {X.shape[0]:,} × {X.shape[1]:,}"
    return [size, f"{1000 * ours:.1f}", f"{loop / ours:.0f}×", built_in, apart(path, theirs)]


def logistic_row(name: str, X: Any, y: np.ndarray) -> list[str]:
    ours, path = timed(models.logistic, X, y, LAMS, repeats=5)
    row = [f"{name}, {X.shape[0]:,} × {X.shape[1]:,}", f"{1000 * ours:.1f}"]
    tight = {"tol": 1e-8, "max_iter": 10_000}
    for options in (tight, tight | {"warm_start": True}, {}):
        loop, theirs = timed(
            each, LogisticRegression(**options), *models.c_or_alpha(1 / (2 * LAMS)).popitem(), X, y
        )
        row.append(f"{loop / ours:.1f}× ({apart(path, theirs)})")
    return row


def main() -> None:
    warnings.filterwarnings("ignore", message=".*failed to converge")
    # With more threads than one, small scikit-learn fits get slower, which would flatter us.
    threadpool_limits(1)
    table(
        ["Ridge", "Ours, ms", "`Ridge` per λ", "`RidgeCV`", "Difference"], (ridge_row(*t) for t in tables())
    )
    columns = ["Logistic", "Ours, ms", "Per λ, `tol=1e-8`", "The same, warm starts", "Per λ, defaults"]
    table(columns, (logistic_row(*t) for t in tables()))
