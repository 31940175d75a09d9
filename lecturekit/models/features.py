"""From inputs to features, and from features to scores."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def powers(x: ArrayLike, degree: int) -> np.ndarray:
    """Columns x, x², …, x^degree. There is no column of ones: the models add the intercept."""
    return np.vander(np.asarray(x, dtype=float), degree + 1, increasing=True)[:, 1:]


def scores(theta: ArrayLike, X: Any) -> np.ndarray:
    """θ₀ + θ₁x₁ + … for each row of X. A path of several θ gives a row of scores for each."""
    theta = np.asarray(theta)
    return np.asarray(X @ theta[..., 1:].T).T + theta[..., :1]
