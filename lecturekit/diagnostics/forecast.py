"""Forecast the validation error at k times the rows from a learning curve."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_Z80 = 1.2816


@dataclass(frozen=True)
class Forecast:
    """`low` to `high` is an 80% interval. `gain` is the share of today's validation error that goes."""

    error: float
    low: float
    high: float
    gain: float


def forecast(curve: pd.DataFrame, times: float) -> Forecast:
    size, train, validation, se = (
        curve[c].to_numpy(float) for c in ("size", "train", "validation", "validation_se")
    )
    slope = max(-np.polyfit(np.log(size), np.log(validation + 1e-12), 1, w=np.sqrt(size))[0], 0)
    gain = min(1 - times ** (-0.7 * slope), max(1 - train[-1] / (validation[-1] + 1e-12), 0))
    error = validation[-1] * (1 - gain)
    return Forecast(error, error - _Z80 * 1.3 * se[-1], error + _Z80 * 1.3 * se[-1], gain)
