"""Which parameter of an estimator sets how flexible it is, and which way to turn it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

# For each parameter, the direction that regularizes more. An estimator's own are named in this order.
_TIGHTENS = {
    "C": "down",
    "alpha": "up",
    "lam": "up",
    "n_neighbors": "up",
    "max_depth": "down",
    "max_leaf_nodes": "down",
    "min_samples_leaf": "up",
    "gamma": "down",
    "var_smoothing": "up",
    "reg_param": "up",
    "degree": "down",
    "hidden_layer_sizes": "down",
}
# The same names where they mean something else: a quantile, a margin for splitting, an unused kernel option.
_OTHER_MEANING = {
    "GradientBoostingRegressor": {"alpha"},
    "XGBClassifier": {"gamma"},
    "XGBRegressor": {"gamma"},
}
_LOOSEST = {"alpha": 0, "lam": 0, "n_neighbors": 1, "max_depth": None, "min_samples_leaf": 1, "reg_param": 0}


def _parts(estimator: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The estimator that predicts, then the steps that feed it, each with its prefix for `set_params`."""
    inner = next(
        (name for name in ("estimator", "regressor") if hasattr(getattr(estimator, name, 0), "fit")), None
    )
    if isinstance(estimator, Pipeline):
        yield from _parts(estimator.steps[-1][1], f"{prefix}{estimator.steps[-1][0]}__")
        yield from (
            (f"{prefix}{name}__", step) for name, step in estimator.steps if hasattr(step, "interaction_only")
        )
    elif inner and inner in estimator.get_params(deep=False):
        yield from _parts(getattr(estimator, inner), f"{prefix}{inner}__")
    else:
        yield prefix, estimator


def _applies(name: str, part: Any, tighten: bool) -> bool:
    parameters = part.get_params(deep=False)
    if name not in parameters or name in _OTHER_MEANING.get(type(part).__name__, ()):
        return False
    # From scikit-learn 1.10, LogisticRegression has alpha, and uses C instead only if that was set.
    if str(parameters[name]) == "deprecated" or (
        name == "alpha" and parameters.get("C", "deprecated") != "deprecated"
    ):
        return False
    kernel = parameters.get("kernel")
    if (name == "gamma" and kernel in ("linear", "precomputed")) or (
        name == "degree" and kernel not in (None, "poly")
    ):
        return False
    if name == "max_leaf_nodes":
        return parameters[name] is not None
    return tighten or name not in _LOOSEST or str(parameters[name]) not in (str(_LOOSEST[name]), "0.0")


def knobs(estimator: Any, tighten: bool) -> list[str]:
    """Such as "`svc__C` down from 1.0". A parameter that a search tunes is named with its range."""
    grids = getattr(estimator, "param_grid", None) or getattr(estimator, "param_distributions", None) or []
    searched = {
        f"estimator__{name}" for grid in ([grids] if isinstance(grids, dict) else grids) for name in grid
    }
    found = []
    for prefix, part in _parts(estimator):
        for name, direction in _TIGHTENS.items():
            direction = direction if tighten else {"up": "down", "down": "up"}[direction]
            if prefix + name in searched:
                found.append(
                    f"extend the search's range for `{(prefix + name).removeprefix('estimator__')}` {direction}"
                )
            elif _applies(name, part, tighten):
                found.append(f"`{prefix}{name}` {direction} from {part.get_params(deep=False)[name]!r}")
    return found[:2]


def penalty_is_slight(estimator: Any) -> bool:
    """On standardized features the losses of m rows weigh about m, so a λ of 1 or less hardly holds them back."""
    if not isinstance(estimator, Pipeline) or len(estimator) < 2 or not hasattr(estimator[-2], "get_params"):
        return False
    feeder, model = estimator[-2], estimator[-1]
    scaled = any(isinstance(step, StandardScaler) for step in (feeder, *feeder.get_params().values()))
    if not scaled or type(model).__name__ not in ("Ridge", "RidgeClassifier", "LogisticRegression"):
        return False
    C: Any = getattr(model, "C", "deprecated")
    return bool(np.max(model.alpha if isinstance(C, str) else 1 / C) <= 1)
