"""Read two errors against a target."""

from typing import Literal

Verdict = Literal[
    "on target",
    "high bias",
    "high variance",
    "high bias and variance",
    "inconclusive",
    "no better than guessing",
    "too good to be true",
    "numbers read as text",
]
CLEAR = 1.28  # Standard errors by which a difference must exceed zero: nine times in ten, the sign is right.


def verdict(
    train: float, validation: float, target: float | None, train_se: float = 0, validation_se: float = 0
) -> Verdict:
    """The shortfall, validation − target, is (train − target) + (validation − train): bias and variance."""
    gap = validation - train
    if target is None:
        return "high variance" if gap > max(CLEAR * validation_se, abs(validation) / 5) else "inconclusive"
    shortfall = validation - target
    if shortfall <= -CLEAR * validation_se:
        return "on target"
    if shortfall <= CLEAR * validation_se:
        return "inconclusive"
    bias = train - target > max(CLEAR * train_se, shortfall / 5)
    variance = gap > shortfall / 3
    if bias:
        return "high bias and variance" if variance else "high bias"
    return "high variance" if gap > shortfall / 2 else "high bias"
