"""Forecast the validation error at k times the rows from a learning curve."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd


class Constants(NamedTuple):
    """Fitted by `benchmarks/calibrate_forecast.py`, on tables that the advice benchmark does not use."""

    slope_kept: float = 0.87
    rise_credit: float = 0.34
    gap_decay: float = 0.37
    fall_credit: float = 0.44
    width_from_noise: float = 1.13
    width_from_gain: float = 0.91
    least_width: float = 0.06


FITTED = Constants()


@dataclass(frozen=True)
class Forecast:
    """`low` to `high` is an 80% interval. `gain` is the share of today's validation error that goes."""

    error: float
    low: float
    high: float
    gain: float


def forecast(
    curve: pd.DataFrame, times: float, constants: Constants = FITTED, worst: float = np.inf
) -> Forecast:
    """The smaller of two gains: what the curve's trend promises, and what there is room for."""
    size, train, validation = (curve[column].to_numpy(float) for column in ("size", "train", "validation"))
    se = float(curve["validation_se"].iloc[-1])
    # A scorer with no known best gives errors below zero. They are measured from a little under the lowest.
    zero = (
        float(min(train.min(), validation.min()) - np.ptp([train, validation])) if train.min() < -1e-9 else 0
    )
    train, validation = train - zero, validation - zero
    today = float(validation[-1])
    if today <= 0 or len(size) < 2:
        return Forecast(today + zero, max(today - se, 0) + zero, today + se + zero, 0.0)

    # The larger sizes count for more. A training error that still rises is a sign that the model is still learning.
    slope = -np.polyfit(np.log(size), np.log(np.maximum(validation, today / 100)), 1, w=np.sqrt(size))[0]
    rise = np.polyfit(np.log(size), train / today, 1, w=size)[0]
    trend = 1 - times ** -max(constants.slope_kept * max(slope, 0) + constants.rise_credit * max(rise, 0), 0)
    # Only part of the gap can close, unless training error is falling too, as when a fixed penalty fades.
    room = max(1 - train[-1] / today, 0) * (1 - times**-constants.gap_decay)
    room += 1 - times ** (constants.fall_credit * min(rise, 0))
    gain = float(min(trend, room))

    error = today * (1 - gain)
    noise = constants.width_from_noise * min(se / today, 1)
    factor = float(np.exp(np.linalg.norm([noise, constants.width_from_gain * gain, constants.least_width])))
    return Forecast(error + zero, error / factor + zero, min(error * factor + zero, worst), gain)
