"""The uncertainty of a difference measured on the same examples or folds."""

import numpy as np
from scipy.special import stdtrit


def mean_interval(differences: np.ndarray, overlap: float = 0) -> tuple[float, float, float]:
    """The mean and its 95% interval. A single difference has none, and gets NaN.

    Folds that share training rows are not independent. Nadeau and Bengio (2003) allow for that with `overlap`,
    the ratio of validation rows to training rows.
    """
    count, mean = np.size(differences), float(np.mean(differences))
    if count == 1:
        return mean, np.nan, np.nan
    half = float(stdtrit(count - 1, 0.975) * np.std(differences, ddof=1) * np.sqrt(1 / count + overlap))
    return mean, mean - half, mean + half
