"""Turn any scikit-learn scorer into an error with a name, for which lower is better."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import get_scorer, get_scorer_names

from lecturekit.diagnostics.finding import rounded

_NAMES = {"accuracy": "error rate", "balanced_accuracy": "balanced error rate", "r2": "1 − R²"}


def _accuracy(model: Any, X: Any, y: np.ndarray) -> float:
    return float((np.reshape(model.predict(X), y.shape) == y).reshape(len(y), -1).all(axis=1).mean())


def _minus_squared_error(model: Any, X: Any, y: np.ndarray) -> float:
    return -float(np.mean((np.reshape(model.predict(X), y.shape) - y.astype(float)) ** 2))


# scikit-learn's scorers check the labels on every call, which can take longer than a quick model's fit.
_PLAIN = {"accuracy": _accuracy, "neg_mean_squared_error": _minus_squared_error}


@dataclass(frozen=True)
class Metric:
    """The error is `best` minus the scorer's score. Where `best` is None, the scores must tell."""

    scorer: Any
    label: str
    best: float | None

    def settled(self, scores: np.ndarray) -> "Metric":
        if self.best is not None and not np.nanmax(scores) > self.best + 1e-9:
            return self
        return Metric(self.scorer, self.label, 1 if 0 < np.nanmax(scores) <= 1 + 1e-9 else 0)

    def errors(self, scores: np.ndarray) -> np.ndarray:
        return (self.settled(scores).best or 0) - scores

    @property
    def name(self) -> str:
        if self.label.startswith("neg_"):
            return self.label.removeprefix("neg_").replace("_", " ")
        return _NAMES.get(self.label, f"1 − {self.label}") if self.best else f"minus {self.label}"

    def format_axis(self, axis: Any) -> None:
        if self.name.endswith("error rate"):
            axis.set_major_formatter(lambda error, _: f"{100 * error:g}%")

    def show(self, error: float) -> str:
        return f"{error:.1%}" if self.name.endswith("error rate") else rounded(error)


def as_metric(metric: Any, classifier: bool) -> Metric:
    if metric == "accuracy" and not classifier:
        raise ValueError("metric='accuracy' needs a classifier, and this estimator is not one.")
    metric = metric or ("accuracy" if classifier else "neg_mean_squared_error")
    if isinstance(metric, str):
        metric = f"neg_{metric}" if f"neg_{metric}" in get_scorer_names() else metric
        if metric not in get_scorer_names():
            raise ValueError(f"{metric!r} is not a metric; sklearn.metrics.get_scorer_names() lists them.")
        return Metric(_PLAIN.get(metric) or get_scorer(metric), metric, 0 if metric.startswith("neg_") else 1)
    if not callable(metric):
        raise TypeError(f"metric must be a scorer or the name of one, not a {type(metric).__name__}.")
    label = getattr(getattr(metric, "_score_func", metric), "__name__", "score").removesuffix("_score")
    if hasattr(metric, "_sign"):
        return Metric(metric, f"neg_{label}", 0) if metric._sign < 0 else Metric(metric, label, 1)
    try:
        inspect.signature(metric).bind("estimator", "X", "y")
    except TypeError:
        raise TypeError(
            f"metric takes (estimator, X, y); wrap {label} in sklearn.metrics.make_scorer."
        ) from None
    return Metric(metric, label.replace("<lambda>", "score"), None)
