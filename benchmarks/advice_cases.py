"""Tables, models and sizes on which `diagnose` is tried, and what really happens with four times the rows."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import curve_fit
from sklearn import datasets as toys
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lecturekit import datasets

Table = tuple[Any, ...]  # Its name, X and y.


@dataclass(frozen=True)
class Case:
    """The first m rows are diagnosed. X and y hold at least four times as many, in random order."""

    table: str
    kind: str
    model: Any
    X: np.ndarray
    y: np.ndarray
    m: int

    @property
    def classifies(self) -> bool:
        return self.y.dtype.kind != "f"

    def error_with_four_times_the_rows(self) -> float:
        scoring = "accuracy" if self.classifies else "neg_mean_squared_error"
        scores = cross_val_score(self.model, self.X[: 4 * self.m], self.y[: 4 * self.m], scoring=scoring)
        return float(self.classifies - scores.mean())


def _models(classifies: bool) -> dict[str, Any]:
    if classifies:
        return {
            "linear": make_pipeline(StandardScaler(), LogisticRegression(max_iter=300)),
            "tree": DecisionTreeClassifier(random_state=0),
            "shallow tree": DecisionTreeClassifier(max_depth=3, random_state=0),
            "forest": RandomForestClassifier(15, random_state=0),
            "neighbours": make_pipeline(MinMaxScaler(), KNeighborsClassifier()),
            "kernel": make_pipeline(StandardScaler(), SVC()),
            "naive Bayes": make_pipeline(MinMaxScaler(), GaussianNB(var_smoothing=0.01)),
        }
    return {
        "linear": make_pipeline(StandardScaler(), Ridge()),
        "tree": DecisionTreeRegressor(random_state=0),
        "shallow tree": DecisionTreeRegressor(max_depth=3, random_state=0),
        "forest": RandomForestRegressor(15, max_features=0.3, random_state=0),
        "neighbours": make_pipeline(MinMaxScaler(), KNeighborsRegressor()),
        "kernel": make_pipeline(StandardScaler(), SVR()),
    }


def course_tables() -> Iterator[Table]:
    counts, spam = datasets.spambase()
    houses = datasets.ames()
    price, numeric = np.log(houses.pop("Sale_Price")), houses.select_dtypes("number")
    pixels, digit = datasets.mnist()
    yield "Spambase", np.log1p(counts), spam
    yield "Ames price", numeric, price
    yield "Ames storeys", numeric.drop(columns="Second_Flr_SF"), houses["House_Style"] == "One_Story"
    yield "MNIST 14×14", pixels.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)).reshape(-1, 196), digit
    yield "digits", *toys.load_digits(return_X_y=True)
    yield (
        "simulated clusters",
        *toys.make_classification(4000, 30, n_informative=8, flip_y=0.05, random_state=1),
    )
    yield "simulated moons", *toys.make_moons(4000, noise=0.35, random_state=1)
    yield "simulated Friedman", *toys.make_friedman1(4000, noise=1, random_state=1)


def cases(tables: Iterator[Table], sizes: tuple[int, ...], seed: int) -> Iterator[Case]:
    rng = np.random.default_rng(seed)
    for name, X, y in tables:
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        classifies = y.dtype.kind != "f"
        y = pd.factorize(y)[0] if classifies else (y - y.mean()) / y.std()
        for m in (size for size in sizes if 4 * size <= len(y)):
            for kind, model in _models(classifies).items():
                order = rng.permutation(len(y))[:8000]
                yield Case(name, kind, model, X[order], y[order], m)


def power_law_gain(curve: pd.DataFrame) -> float:
    """The usual rival: fit a + b·m^(−c) to the validation errors, with a, b ≥ 0, and read it off at 4m."""
    size, error = curve["size"] / curve["size"].iloc[-1], curve["validation"] / curve["validation"].iloc[-1]
    with warnings.catch_warnings(action="ignore"):
        (a, b, c), _ = curve_fit(
            lambda m, a, b, c: a + b * m**-c,
            size,
            error,
            [0.5, 0.5, 0.5],
            bounds=(0, [10, 10, 3]),
            maxfev=20_000,
        )
    return float(1 - (a + b * 4**-c))
