"""Ridge regression for many λ from one factorization."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecturekit.models.inputs import Centred, checked, is_sparse

_WORST_CONDITION = 1e8  # The normal equations keep about eight digits up to here.
_LARGEST_SPARSE_GRAM = 500
_MOST_DENSE_CELLS = 30_000_000


def ridge(X: Any, y: ArrayLike, lam: ArrayLike) -> np.ndarray:
    """θ, intercept first, that minimizes Σ(y − θ₀ − θᵀx)² + λ‖θ‖². An array of λ gives a row each.

    This is scikit-learn's `Ridge(alpha=λ)`. Where λ = 0 leaves many best fits, it gives the shortest θ.
    """
    X, y, lam = checked(X, y, lam)
    lams, data, centred_y = lam.ravel(), Centred(X), y - y.mean()
    route = _by_lanczos if is_sparse(X) and min(X.shape) > _LARGEST_SPARSE_GRAM else _by_gram
    weights, doubtful = route(data, centred_y, lams)
    if doubtful.any():
        if is_sparse(X) and X.shape[0] * X.shape[1] > _MOST_DENSE_CELLS:
            weights[doubtful] = [_by_lsmr(data, centred_y, one) for one in lams[doubtful]]
        else:
            dense = Centred(X.toarray()) if is_sparse(X) else data
            weights[doubtful] = _by_qr(dense.X, centred_y, lams[doubtful])
    path = data.with_intercept(weights, y.mean())
    return path if lam.ndim else path[0]


def _by_gram(data: Centred, y: np.ndarray, lams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One eigendecomposition serves every λ. Also says for which λ rounding may have spoiled the answer."""
    gram = data.gram()
    if data.wide:
        # Centring leaves an eigenvalue of zero, in a direction that y lacks. Lifting it changes no answer.
        gram += np.trace(gram) / len(gram) ** 2
    values, vectors = np.linalg.eigh(gram)
    cancelled = len(y) * data.shift @ data.shift
    doubtful = (values.min(initial=np.inf) + lams) * _WORST_CONDITION <= values.max(initial=0) + cancelled
    shrunk = np.where(doubtful, np.inf, values[:, None] + lams)
    solved = vectors @ ((vectors.T @ (y if data.wide else data.transposed_times(y)))[:, None] / shrunk)
    return (data.transposed_times(solved) if data.wide else solved).T, doubtful


def _without_constant_direction(rows: np.ndarray) -> np.ndarray:
    """Reflect so that the mean lands in the first row, and drop it: what rounding left there could pass for rank."""
    root = np.sqrt(len(rows))
    return rows[1:] - (rows[0] + rows.sum(axis=0) / root) / (1 + root)


def _by_qr(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    """Slower, and accurate for columns that are nearly dependent or in wildly different units."""
    from scipy import linalg

    if len(X) == 1:
        return np.zeros((len(lams), X.shape[1]))
    X, y = _without_constant_direction(X), _without_constant_direction(y)
    norms = np.linalg.norm(X, axis=0)
    norms[norms == 0] = 1
    # The rank is judged on columns of equal length, so that a small unit is not taken for no information.
    scaled = X / norms
    if len(X) > 2 * X.shape[1]:
        y, scaled = linalg.qr_multiply(scaled, y)
    projected, R, order = linalg.qr_multiply(scaled, y, pivoting=True)
    rank = np.sum(np.abs(np.diag(R)) > max(*X.shape, 500) * np.finfo(float).eps)
    weights = np.zeros((len(lams), X.shape[1]))
    if rank == 0:
        return weights
    R, projected = R[:rank] * norms[order], projected[:rank]
    # Largest rows and columns first: in that order the SVD keeps the small singular values accurate.
    graded_y, graded, by_size = linalg.qr_multiply(R, projected, pivoting=True)
    V, singular, Ut = linalg.svd(graded.T, full_matrices=False, lapack_driver="gesvd")
    weights[:, order[by_size]] = (singular * (Ut @ graded_y) / (singular**2 + lams[:, None])) @ V.T
    return weights


def _by_lanczos(data: Centred, y: np.ndarray, lams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For large sparse X. Adding λI leaves a Krylov space unchanged, so one space serves every λ."""
    from scipy.linalg import solve_banded

    inner, outer = (data.transposed_times, data.times) if data.wide else (data.times, data.transposed_times)
    start = y if data.wide else data.transposed_times(y)
    length = np.linalg.norm(start)
    if length == 0:
        return np.zeros((len(lams), data.shape[1])), np.zeros(len(lams), bool)
    basis, beside, diagonal = [np.zeros_like(start), start / length], [0.0], list[float]()
    pivots, residuals = np.ones(len(lams)), np.where(lams > 0, 1.0, 0.0)
    while len(diagonal) < min(3 * len(start), _MOST_DENSE_CELLS // len(start)):
        step = outer(inner(basis[-1])) - beside[-1] * basis[-2]
        diagonal.append(step @ basis[-1])
        step -= diagonal[-1] * basis[-1]
        pivots = np.where(lams > 0, diagonal[-1] + lams - beside[-1] ** 2 / pivots, 1)
        beside.append(float(np.linalg.norm(step)))
        residuals *= beside[-1] / np.abs(pivots)
        if residuals.max() < 1e-10:
            break
        basis.append(step / beside[-1])
    doubtful = (lams == 0) | ~(residuals < 1e-10)
    first = length * np.eye(1, len(diagonal))[0]
    mixes = np.zeros((len(lams), len(diagonal)))
    for row in np.flatnonzero(~doubtful):
        mixes[row] = solve_banded((1, 1), np.array([beside[:-1], diagonal + lams[row], beside[1:]]), first)
    solved = mixes @ np.array(basis[1 : len(diagonal) + 1])
    return (data.transposed_times(solved.T).T if data.wide else solved), doubtful


def _by_lsmr(data: Centred, y: np.ndarray, lam: float) -> np.ndarray:
    from scipy.sparse.linalg import LinearOperator, lsmr

    operator = LinearOperator(data.shape, data.times, data.transposed_times, dtype=float)
    steps = 20 * min(data.shape)
    weights, _, taken, *_ = lsmr(operator, y, np.sqrt(lam), atol=1e-13, btol=1e-13, conlim=0, maxiter=steps)
    if taken >= steps:
        raise ValueError(f"Ridge did not converge at λ = {lam:g}. Scale the columns of X, or raise λ.")
    return weights
