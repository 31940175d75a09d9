"""Simulated parts from four factories. Each has sensor readings, and later passes or fails."""

from typing import NamedTuple

import numpy as np

SITES = np.array(["north", "east", "south", "west"])
SENSORS = 8
_NOISE = 0.1
_SHARED = 1.5  # Every sensor also feels the room's temperature, so the readings are correlated.


class Parts(NamedTuple):
    """`X` is what the sensors report, and `X_rewired` what they would report with every cable the right way round."""

    X: np.ndarray
    X_rewired: np.ndarray
    y: np.ndarray
    site: np.ndarray


def simulated_parts(
    m: int, seed: int = 0, *, curved: bool = False, useless: int = 0, miswired: bool = False
) -> Parts:
    """y = 1 is a part that fails. The seed draws the rule for failing as well as the parts.

    With `curved`, the rule has squares in it. `useless` adds that many columns of noise. With `miswired`, one
    site reports its readings with the sign reversed.
    """
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=SENSORS)
    weights -= weights.mean()
    weights = weights / np.linalg.norm(weights) + 0.04
    X = rng.normal(size=(m, SENSORS)) + _SHARED * rng.normal(size=(m, 1))
    strain = X @ weights
    if curved:
        strain += 0.25 * (X[:, 0] ** 2 - X[:, 1] ** 2)
    y = (strain + rng.normal(0, _NOISE, m) > 0).astype(int)
    site, odd_site = rng.choice(SITES, m), rng.choice(SITES)
    X = np.column_stack([X, rng.normal(size=(m, useless))])
    return Parts(np.where((miswired & (site == odd_site))[:, None], -X, X), X, y, site)
