"""Check what the user handed in, and fit copies of their estimator on parts of it."""

import threading
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.parallel import Parallel, delayed

from lecturekit.diagnostics.finding import with_progress
from lecturekit.diagnostics.metrics import Metric, as_metric
from lecturekit.diagnostics.splits import FOLDS, Split, make_splits, seeded_splitter

FEWEST_ROWS = 20


@dataclass(frozen=True)
class Fit:
    """Fit `estimator` on the `train` rows of `X`, and score it on each set of rows in `scored`."""

    estimator: Any
    X: Any
    train: np.ndarray
    scored: tuple[np.ndarray, ...]


@dataclass(frozen=True)
class Trouble:
    """The fits that failed or warned."""

    fits: int
    failed: int
    first_error: str | None
    warned: tuple[tuple[str, int], ...]

    def sentences(self) -> list[str]:
        failures = [f"{self.failed} of {self.fits} fits failed, the first with {self.first_error}"] * bool(
            self.failed
        )
        return failures + [
            f"{count} of {self.fits} fits gave a {warning}" for warning, count in self.warned[:2]
        ]


def _seeded(estimator: Any, seed: int) -> Any:
    estimator, changes = clone(estimator), {}
    for name, value in estimator.get_params().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            changes[name] = seed
        elif name.rpartition("__")[2] == "cv" and hasattr(value, "random_state"):
            changes[name] = seeded_splitter(value, seed)
    return estimator.set_params(**changes)


def _count_rows(data: Any) -> int:
    return data.shape[0] if hasattr(data, "shape") else len(data)


def _check_rows(X: Any, y: Any, groups: Any) -> None:
    for name, data in (("y", y), ("groups", groups)):
        if data is not None and _count_rows(data) != _count_rows(X):
            raise ValueError(f"X has {_count_rows(X):,} rows but {name} has {_count_rows(data):,}.")
        if data is not None and (missing := int(np.sum(pd.isna(np.asarray(data, dtype=object))))):
            raise ValueError(f"{name} has {missing:,} missing (NaN) labels; drop those rows first.")
    if len(y) < FEWEST_ROWS:
        raise ValueError(
            f"{len(y)} rows are too few to tell anything from; at least {FEWEST_ROWS} are needed."
        )


def _first_line(kind: type, message: Any) -> str:
    return f"{kind.__name__}: {str(message).strip().partition(chr(10))[0].rstrip('.:')}."


def _run(fit: Fit, y: Any, groups: Any, scorer: Any) -> tuple[list[float], str | None, list[str]]:
    def part(rows: np.ndarray) -> tuple[Any, Any]:
        X = _safe_indexing(fit.X, rows)
        return _safe_indexing(X, fit.train, axis=1) if pairwise else X, _safe_indexing(y, rows)

    pairwise = hasattr(fit.estimator, "__sklearn_tags__") and get_tags(fit.estimator).input_tags.pairwise
    inner = getattr(fit.estimator, "cv", None)
    by_group = (
        groups is not None and isinstance(inner, BaseCrossValidator) and "Group" in type(inner).__name__
    )
    # Catching warnings is not safe from a worker's thread; there they are shown as usual.
    in_main = threading.current_thread() is threading.main_thread()
    with warnings.catch_warnings(record=True, action="always") if in_main else nullcontext([]) as caught:
        try:
            model = clone(fit.estimator)
            model.fit(*part(fit.train), **({"groups": groups[fit.train]} if by_group else {}))
            scores, failure = [float(scorer(model, *part(rows))) for rows in fit.scored], None
            if not np.isfinite(scores).all():
                raise ValueError("the metric is not a finite number on this fold")
        except Exception as error:
            scores, failure = [np.nan] * len(fit.scored), _first_line(type(error), error)
    return scores, failure, sorted({_first_line(w.category, w.message) for w in caught or []})


class Problem:
    def __init__(
        self, estimator: Any, X: Any, y: Any, metric: Any, cv: Any, groups: Any, random_state: int | None
    ) -> None:
        if isinstance(estimator, type):
            raise TypeError(f"Pass an instance, {estimator.__name__}(), not the class {estimator.__name__}.")
        if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
            raise TypeError(
                f"The first argument must be a scikit-learn estimator, not a {type(estimator).__name__}."
            )
        if y is None:
            raise ValueError("y is None, and these diagnostics need labels.")
        _check_rows(X, y, groups)
        if not isinstance(random_state, Integral | None):
            raise TypeError("random_state must be a whole number, or None for a different result each time.")
        seed = int(np.random.default_rng(random_state).integers(2**31))
        self.estimator, self.X, self.y = _seeded(estimator, seed), indexable(X)[0], np.asarray(y)
        if self.y.ndim == 2 and self.y.shape[1] == 1:
            self.y = self.y.ravel()
        if self.y.dtype == object:
            self.y = np.asarray(pd.DataFrame(self.y).infer_objects()).reshape(self.y.shape)
        self.groups = None if groups is None else pd.factorize(np.asarray(groups))[0]
        self.classifier = hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)
        self.metric: Metric = as_metric(metric, self.classifier)
        self.classes = pd.factorize(self.y)[0] if self.classifier and self.y.ndim == 1 else None
        folds = FOLDS if self.groups is None else min(FOLDS, max(self.groups.max() + 1, 2))
        if self.classes is not None:
            self._check_classes(np.bincount(self.classes))
            if self.metric.label != "accuracy":  # Most other metrics need every class in every fold.
                folds = min(folds, max(np.bincount(self.classes).min(), 2))
        self.splits: list[Split] = make_splits(
            self.X, self.y, self.classes, self.groups, cv, int(folds), seed
        )

    def _check_classes(self, counts: np.ndarray) -> None:
        if len(counts) == 1:
            raise ValueError(f"y has only one class, {self.y[0]}, so there is nothing to learn.")
        if self.y.dtype.kind == "f" and (self.y % 1).any():
            raise ValueError("y holds continuous values, but the estimator is a classifier.")

    @property
    def validation_share(self) -> float:
        """One fold's share of all the rows that are ever validated on."""
        used = np.zeros(len(self.y), bool)
        for split in self.splits:
            used[split.validation] = True
        return float(np.mean([len(split.validation) for split in self.splits]) / used.sum())

    def errors(self, fits: Iterable[Fit], count: int, n_jobs: int | None) -> tuple[np.ndarray, Trouble]:
        """A row of errors for each fit, NaN where it failed."""
        jobs = (delayed(_run)(fit, self.y, self.groups, self.metric.scorer) for fit in fits)
        running = Parallel(n_jobs=n_jobs, return_as="generator")(jobs)
        scores, outcomes, warned = zip(*with_progress(running, count, "fit"))
        failures = [failure for failure in outcomes if failure]
        if len(failures) == count:
            raise ValueError(f"All {count} fits failed, the first with {failures[0]}")
        self.metric = self.metric.settled(np.array(scores))
        commonest = tuple(Counter(warning for each in warned for warning in each).most_common())
        return self.metric.errors(np.array(scores)), Trouble(
            count, len(failures), next(iter(failures), None), commonest
        )
