"""How much lower an objective can still go, whatever the scale of the features.

A gradient's norm changes with the features' units. What Newton's method gains does not, and a lower value that has
really been reached is a proof.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize

Function = Callable[[np.ndarray], Any]
_MOST_FOR_NEWTON, _STEPS = 1000, 6


def _curvature(gradient: Function, theta: np.ndarray, size: float) -> np.ndarray:
    """By differences, twice: the first pass finds a step that suits each weight's own scale."""
    at, steps = gradient(theta), 1e-7 * np.maximum(abs(theta), 1e-3)
    for _ in range(2):
        H = np.array(
            [(gradient(theta + step * unit) - at) / step for step, unit in zip(steps, np.eye(len(theta)))]
        )
        steps = np.where(
            np.diag(H) > 0, 1e-4 * np.sqrt(size / np.where(np.diag(H) > 0, np.diag(H), 1)), steps
        )
    return (H + H.T) / 2


def lowest_found(
    objective: Function, gradient: Function, hessian: Function | None, theta: np.ndarray, enough: float
) -> float:
    """The lowest value reached from `theta`. It stops once that is below `enough`."""
    value = objective(theta)
    if len(theta) > _MOST_FOR_NEWTON and hessian is None:
        return min(
            value, minimize(objective, theta, jac=gradient, method="L-BFGS-B", options={"maxiter": 200}).fun
        )
    for _ in range(_STEPS):
        H = hessian(theta) if hessian else _curvature(gradient, theta, abs(value) or 1)
        scale = np.sqrt(np.where(abs(np.diag(H)) > 0, abs(np.diag(H)), 1))
        strengths, directions = np.linalg.eigh(H / np.outer(scale, scale))
        step = (
            directions @ (directions.T @ (gradient(theta) / scale) / np.maximum(abs(strengths), 1e-9)) / scale
        )
        tries = ((objective(theta - step / 4**k), theta - step / 4**k) for k in range(12))
        lower, theta = next(((found, there) for found, there in tries if found < value), (value, theta))
        if lower < enough or value - lower < 0.01 * (value - enough):
            return lower
        value = lower
    return value
