"""Small simulators that several lessons share."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def wave_truth(x: np.ndarray) -> np.ndarray:
    """The curve that `wave` adds noise to."""
    return np.sin(4 * x) + 0.5 * x


def wave(m: int, noise: float = 0.3, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Simulated x, y: x uniform on [-1, 1], y a wave plus Gaussian noise. A larger m extends a smaller one."""
    inputs, errors = np.random.default_rng(seed).spawn(2)
    x = inputs.uniform(-1, 1, m)
    return x, wave_truth(x) + errors.normal(0, noise, m)


def simulated_word_counts(m: int, n: int = 30_000, seed: int = 0) -> tuple["csr_array", np.ndarray]:
    """Simulated mail as sparse X, y: X[i, j] is 1 if message i has word j, and y = 1 is spam.

    A word's frequency falls as 1/rank, and each word leans a little to one class. The language is the same for
    every seed; the seed draws the messages.
    """
    from scipy.sparse import csr_array

    lean = np.random.default_rng(n).normal(0, 0.28, n)
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, m)
    rows = np.repeat(np.arange(m, dtype=np.int32), rng.integers(100, 300, m))
    words = np.empty_like(rows)
    for label, sign in enumerate((-1, 1)):
        frequency = np.exp(sign * lean) / (np.arange(n) + 10)
        words[y[rows] == label] = rng.choice(n, np.sum(y[rows] == label), p=frequency / frequency.sum())
    return csr_array((np.ones(len(rows), bool), (rows, words)), shape=(m, n)).astype(float), y
