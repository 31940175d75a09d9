"""Signs in a table that a shuffled split would flatter a model. They cost no fit, and `evaluation` tests each."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors

from lecturekit.diagnostics.columns import INDEX, as_times, codes, is_number, is_timely
from lecturekit.diagnostics.problem import Problem

_MOST_COLUMNS, _SAMPLE, _MOST_ROWS_COMPARED = 300, 5000, 6000
_EXACT, _PAIRS, _MOST_COMPARED, _MOST_VISITS = 0.02, 400, 40, 12
_ID_NAME = re.compile(
    r"(?i)(^|[^a-z])id$|^id[^a-z]|(?-i:[a-z]I[dD]$)|subject|patient|person|user|customer|participant"
)


def _with_index(table: pd.DataFrame) -> Iterator[tuple[Any, pd.Series]]:
    for level in range(table.index.nlevels) if not isinstance(table.index, pd.RangeIndex) else ():
        yield table.index.names[level] or INDEX, pd.Series(table.index.get_level_values(level))
    yield from list(table.items())[:_MOST_COLUMNS]


def times(problem: Problem) -> list[tuple[Any, np.ndarray]]:
    """The columns that hold times, with each row's place. The first is in row order, if any is."""
    columns = _with_index(problem.table) if problem.table is not None else iter(())
    found = [(name, places) for name, column in columns if (places := as_times(name, column)) is not None]
    return sorted(found, key=lambda each: (np.diff(each[1]) < 0).any())


def _row_hashes(X: Any, table: pd.DataFrame | None, rng: np.random.Generator | None = None) -> np.ndarray:
    """With `rng`, of a table in which each column has been shuffled alone."""
    if table is None:
        return np.asarray(X @ np.random.default_rng(0).normal(size=X.shape[1])).ravel()
    if all(dtype.kind in "fiub" and isinstance(dtype, np.dtype) for dtype in table.dtypes) and rng is None:
        weights = np.random.default_rng(0).integers(1, 2**62, table.shape[1], np.uint64) * 2 + 1
        bits = (table.to_numpy(float) + 0.0).view(np.uint64)
        return ((bits ^ (bits >> np.uint64(29))) * weights).sum(axis=1)
    hashes = np.zeros(len(table), np.uint64)
    for _, column in table.items():
        own = pd.util.hash_array(codes(column))
        hashes = hashes * np.uint64(1_000_003) + (own if rng is None else rng.permutation(own))
    return hashes


def _repeated(groups: np.ndarray) -> float:
    return float(pd.Series(groups).duplicated(keep=False).mean())


def _counts_rows(column: pd.Series) -> bool:
    return column.dtype.kind != "f" and not pd.Series(codes(column)).duplicated().any()


def copies(problem: Problem) -> tuple[np.ndarray, float] | None:
    """A code that copies share, and the share of rows with a copy. None where chance would repeat that many."""
    X, table = problem.X, problem.table
    if table is None and not sparse.issparse(X):
        return None
    if table is not None and table.shape[1] > 3:  # A row number makes copies differ.
        ends = {0, 1, 2, table.shape[1] - 1}
        table = table.iloc[
            :, [k not in ends or not _counts_rows(c) for k, (_, c) in enumerate(table.items())]
        ]
    groups = pd.factorize(_row_hashes(X, table))[0]
    if (share := _repeated(groups)) < 0.02 or groups.max() < max(len(groups) / 20, 10):
        return None
    one_column = table is None or table.shape[1] == 1
    by_chance = 0 if one_column else _repeated(_row_hashes(X, table, np.random.default_rng(0)))
    labels = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(problem.y), index=False))[0]
    agree = _repeated(groups.astype(np.int64) * len(groups) + labels) / share
    return (
        (groups, share)
        if by_chance < share / 2 and agree > 0.7 or agree > 0.99 and problem.classes is None
        else None
    )


def _ranks(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each column from 0 to 1 if it is a number, or else as codes; and which are numbers."""
    numeric = np.array([is_number(column) for _, column in table.items()])
    columns = [
        column.rank(pct=True).to_numpy(float, na_value=-0.5) if number else codes(column)
        for number, (_, column) in zip(numeric, table.items())
    ]
    return np.column_stack(columns), numeric


def _likeness_within(groups: np.ndarray, features: pd.DataFrame, rng: np.random.Generator) -> float:
    """How far apart two rows of one group are, as a share of how far two of neighbouring groups are.

    The label is the last of `features`. For a measurement this is near 1, since nearby values are alike too.
    """
    order = np.flatnonzero(groups >= 0)[np.argsort(groups[groups >= 0], kind="stable")]
    sizes = np.bincount(groups[order])
    starts = np.cumsum(sizes) - sizes
    own = rng.choice(np.flatnonzero(sizes > 1), _PAIRS)
    first, neighbour = rng.integers(0, sizes[own]), np.where(own + 1 < len(sizes), own + 1, own - 1)
    second = (first + rng.integers(1, sizes[own])) % sizes[own]
    rows = order[
        np.r_[
            starts[own] + first, starts[own] + second, starts[neighbour] + rng.integers(0, sizes[neighbour])
        ]
    ]
    ranks, numeric = _ranks(features.iloc[rows])
    one, *others = np.split(ranks, 3)
    within, across = (np.where(numeric, abs(one - other), one != other).mean(axis=0) for other in others)
    ratios = within[across > 0.02] / across[across > 0.02]
    return (
        min(np.median(ratios), 0.15 + within[-1] / max(across[-1], 1e-9) if across[-1] else 1)
        if len(ratios)
        else 1
    )


def _pairs_are_unique(groups: np.ndarray, moments: np.ndarray) -> bool:
    cells = (groups.max() + 1) * (moments.max() + 1)
    return cells <= 3 * len(groups) and pd.Index(groups * (moments.max() + 2) + moments).is_unique


def subjects(problem: Problem, apart_from: list[Any]) -> tuple[Any, np.ndarray] | None:
    """The column that best marks out rows which belong together, and a code for each of its values."""
    if (table := problem.table) is None:
        return None
    rng, m, found = np.random.default_rng(0), len(table), []
    label = problem.y.reshape(m, -1)[:, 0] if problem.classes is None else pd.Categorical(problem.classes)
    moments = {name: codes(c) for name, c in _with_index(table) if is_timely(name) and c.nunique() <= m / 3}
    for name, column in _with_index(table):
        if name in apart_from or (column.dtype.kind == "f" and column.head(4 * _SAMPLE).is_unique):
            continue
        is_id, groups = bool(_ID_NAME.search(str(name))), codes(column, sort=True)
        sizes = np.bincount(groups[groups >= 0], minlength=1)
        # A panel has one row for each subject at each moment.
        is_id |= name not in moments and any(_pairs_are_unique(groups, each) for each in moments.values())
        named = is_id or name is INDEX
        fewest = 5 if named else max(15, np.sqrt(m) / 2)
        repeats = len(sizes) - 1 <= (m - sizes.max()) / 1.3  # Not just of one value, such as zero.
        if fewest <= len(sizes) and repeats and 1 < sizes.max() <= m / 4 and sizes.sum() >= 0.9 * m:
            others = table.iloc[:, :_MOST_COMPARED].drop(columns=name, errors="ignore").reset_index(drop=True)
            unlike = _likeness_within(groups, pd.concat([others, pd.Series(label)], axis=1), rng)
            # A few large groups are more often a category, such as a district, that new rows will share.
            unlike += 0.3 * (not named and sizes.mean() > _MOST_VISITS)
            unlike = (min(unlike, 0.9) if is_id else unlike) - 0.3 * named - 0.01 * (column.dtype.kind != "f")
            alone = len(sizes) + np.cumsum(groups < 0) - 1
            found.append((unlike, name, np.where(groups < 0, alone, groups)))
    best = min(found, key=lambda each: each[0], default=None)
    return best[1:] if best and best[0] < 0.62 else None


def near_copies(problem: Problem) -> np.ndarray | None:
    """A code shared by rows that lie far closer together than rows otherwise do."""
    if (table := problem.table) is None or not 40 <= len(table) <= _MOST_ROWS_COMPARED:
        return None
    numbers = table.iloc[
        :, [k for k, (_, column) in enumerate(table.items()) if is_number(column)][:_MOST_COLUMNS]
    ].astype(float)
    if (numbers.head(500).nunique() > 10).sum() < 4:
        return None
    Z = np.nan_to_num(((numbers - numbers.mean()) / numbers.std()).to_numpy(np.float32), posinf=0, neginf=0)
    distances, neighbours = NearestNeighbors(n_neighbors=12, algorithm="brute").fit(Z).kneighbors()
    close = distances < 0.3 * distances[:, -1:]
    if close.any(axis=1).mean() < 0.7:  # Rounded numbers alone can bunch half the rows.
        return None
    links = sparse.coo_array(
        (np.ones(close.sum()), (np.nonzero(close)[0], neighbours[close])), (len(Z), len(Z))
    )
    count, groups = connected_components(links, directed=False)
    return groups if count >= 10 else None


def _unexplained(column: pd.Series, target: np.ndarray) -> float:
    """The share of the label's spread left when each row is predicted from the others like it in this column."""
    if is_number(column) and column.nunique() > (bins := min(len(column) // 8, 100)):
        groups = np.nan_to_num(
            column.rank(pct=True).to_numpy(float, na_value=np.nan) * bins - 1e-9, nan=bins
        ).astype(int)
    else:
        groups = codes(column) + 1
    others = np.bincount(groups)[groups, None] - 1
    sums = np.column_stack([np.bincount(groups, each) for each in target.T])[groups] - target
    return float(
        ((np.where(others, sums / np.maximum(others, 1), 0) - target) ** 2).sum() / (target**2).sum()
    )


def _formula(numbers: pd.DataFrame, y: np.ndarray) -> list[Any]:
    """Two columns whose sum, difference, product or ratio is the label."""
    for transform in (lambda values: values, np.log):
        with np.errstate(all="ignore"):
            A, b = transform(numbers.to_numpy(float, na_value=np.nan)), transform(y)
        usable = np.isfinite(A).mean(axis=0) > 0.9
        rows = np.isfinite(A[:, usable]).all(axis=1) & np.isfinite(b)
        if usable.sum() < 3 or rows.sum() < 20:
            continue
        A, b = A[rows][:, usable], b[rows]
        C, with_b = np.cov(A.T), (A - A.mean(axis=0)).T @ (b - b.mean()) / (len(b) - 1)
        for sign in (1, -1):
            left = (
                b.var(ddof=1)
                + np.add.outer(np.diag(C), np.diag(C))
                + 2 * sign * C
                - 2 * np.add.outer(with_b, sign * with_b)
            )
            if left.min() < 1e-3 * b.var():
                return list(
                    dict.fromkeys(
                        numbers.columns[usable][sorted(np.unravel_index(left.argmin(), left.shape))]
                    )
                )
    return []


def _is_flag(column: pd.Series, classes: int) -> bool:
    kinds = codes(column)
    return kinds.max() < 3 * classes or np.mean((kinds < 0) | column.isin([0]).to_numpy()) > 0.1


def giveaways(problem: Problem, trusted: list[Any]) -> list[Any]:
    """A column that nearly tells the label by itself, or two that tell it exactly."""
    if (
        problem.table is None
        or problem.table.shape[1] < 2
        or problem.y.ndim > 1
        or (problem.classes is None and problem.y.dtype.kind not in "iuf")
    ):
        return []
    rows = np.random.default_rng(0).permutation(len(problem.y))[:_SAMPLE]
    table = problem.table.iloc[rows, :_MOST_COLUMNS].drop(columns=trusted, errors="ignore")
    if problem.classes is None:
        target = pd.Series(problem.y[rows]).rank().to_numpy()[:, None]
    else:
        target = np.eye(21)[np.minimum(problem.classes[rows], 20)][:, : problem.classes.max() + 1]
    if not (target := target - target.mean(axis=0)).any() or table.empty:
        return []
    left = np.array([_unexplained(column, target) for _, column in table.items()])
    if left.min() < _EXACT:
        return list(table.columns[left < _EXACT][:5])
    # Several good measurements are a well-measured quantity, and a leak stands alone. But a recoded label has
    # few values and a few slips, and may bring companions, such as an amount that is zero for one class.
    order = np.argsort(left)
    ranked = [*left[order], 1]
    for count in range(1, min(4, len(left))):
        names = table.columns[order[:count]]
        if problem.classes is None:
            limit = 0.05 * (count == 1)
        else:
            flags = [_is_flag(table.iloc[:, k], target.shape[1]) for k in order[:count]]
            limit = 0.45 if all(flags) else 0.15 * (any(flags) or count == 1)
        if ranked[count - 1] < limit and ranked[count] > 1.6 * ranked[count - 1]:
            return list(names)
    numbers = table.iloc[:, [k for k, (_, column) in enumerate(table.items()) if is_number(column)]]
    pair = _formula(numbers, problem.y[rows].astype(float)) if problem.classes is None else []
    return pair if len(pair) == 2 else []
