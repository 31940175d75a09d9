"""Cross-validation splits that respect classes, groups and time, and nested subsets of their training rows."""

import copy
import warnings
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import model_selection

FOLDS = 5


@dataclass(frozen=True)
class Split:
    """`train` is in the order in which rows join a growing training set."""

    train: np.ndarray
    validation: np.ndarray
    in_time_order: bool

    def first(self, count: int) -> np.ndarray:
        return np.sort(self.train[:count]) if self.in_time_order else self.train[:count]


def seeded_splitter(splitter: Any, seed: int) -> Any:
    splitter = copy.deepcopy(splitter)
    if getattr(splitter, "random_state", 0) is None:
        splitter.random_state = seed
    return splitter


def _default_pairs(
    m: int, folds: int, repeats: int, classes: np.ndarray | None, groups: np.ndarray | None, seed: int
) -> list[Any]:
    units = m if groups is None else groups.max() + 1
    if not 2 <= folds <= units:
        raise ValueError(
            f"{folds} folds cannot be made from {units} {'rows' if groups is None else 'groups'}."
        )
    stratified = classes is not None and np.bincount(classes).max() >= folds
    kind = f"{'Stratified' * bool(stratified)}{'Group' * (groups is not None)}KFold"
    splitters = (
        getattr(model_selection, kind)(folds, shuffle=True, random_state=seed + k) for k in range(repeats)
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return [pair for splitter in splitters for pair in splitter.split(np.empty(m), classes, groups)]


def _growth_order(
    train: np.ndarray, classes: np.ndarray | None, groups: np.ndarray | None, rng: np.random.Generator
) -> np.ndarray:
    train = rng.permutation(train)
    if groups is not None:
        # More data means more groups, not more copies of the same ones.
        train = train[np.argsort(rng.permutation(groups.max() + 1)[groups[train]], kind="stable")]
    if classes is None:
        return train
    # Each class, however rare, is there from the start. Without groups it also keeps its share all the way.
    place = np.arange(len(train)) / len(train)
    for label in np.unique(classes[train]):
        members = np.flatnonzero(classes[train] == label)
        if groups is None:
            place[members] = np.arange(len(members)) / len(members)
        place[members[0]] = 0
    return train[np.argsort(place, kind="stable")]


def forward_splits(places: np.ndarray) -> list[Split]:
    """The later half of the rows in five stretches, each predicted from all before it. No moment is cut in two."""
    order = np.argsort(places, kind="stable")
    cuts = np.searchsorted(
        places[order], places[order][(np.linspace(0.5, 1, FOLDS + 1)[:-1] * len(order)).astype(int)]
    )
    edges = np.unique([*cuts[cuts >= len(order) / 5], len(order)])
    splits = [Split(order[:start][::-1], order[start:stop], True) for start, stop in zip(edges, edges[1:])]
    return splits if len(splits) > 1 else []


def make_splits(
    X: Any, y: Any, classes: np.ndarray | None, groups: np.ndarray | None, cv: Any, folds: int, seed: int
) -> list[Split]:
    """`classes` and `groups` are codes from 0 up. Small tables are split several times, to steady the curve."""
    m = len(y)
    if cv is None:
        pairs = _default_pairs(m, folds, 3 if m <= 500 else 2 if m <= 2000 else 1, classes, groups, seed)
    elif isinstance(cv, Integral):
        pairs = _default_pairs(m, int(cv), 1, classes, groups, seed)
    else:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            pairs = list(seeded_splitter(cv, seed).split(X, y, groups) if hasattr(cv, "split") else cv)
    rows = np.arange(m)
    pairs = [(rows[train], rows[validation]) for train, validation in pairs]
    if not pairs or not all(len(train) and len(validation) for train, validation in pairs):
        raise ValueError("cv must give at least one split, with rows on both sides.")
    for train, validation in pairs:
        if np.isin(validation, train, kind="table").any():
            raise ValueError("cv puts the same row in training and validation, which would leak.")
        if groups is not None and np.isin(groups[validation], groups[train]).any():
            raise ValueError(
                "cv ignores the groups and puts one on both sides of a split; use GroupKFold or cv=None."
            )
    timed = len(pairs) > 1 and all(train.max() < validation.min() for train, validation in pairs)
    rng = np.random.default_rng(seed)
    return [
        Split(
            np.sort(train)[::-1] if timed else _growth_order(train, classes, groups, rng), validation, timed
        )
        for train, validation in pairs
    ]
