"""Sliders, choices, toggles and play buttons, as plain values. They become widgets only when shown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

MOST_STOPS = 10_001


@dataclass(frozen=True)
class Control:
    """`values` lists every stop, so slow mathematics can be done once for all of them."""

    kind: Literal["slider", "play", "choice", "toggle"]
    label: str
    values: tuple[Any, ...]
    names: tuple[str, ...]
    start: int
    interval_ms: int = 0

    @property
    def slides(self) -> bool:
        return self.kind in ("slider", "play")

    def position(self, value: Any) -> int:
        """The stop with this value or name. A slider moves to its nearest stop."""
        if self.slides and isinstance(value, Real) and isinstance(self.values[0], Real):
            if not min(self.values) <= value <= max(self.values):
                raise ValueError(
                    f"{self.label} runs from {self.names[0]} to {self.names[-1]}, not to {value}."
                )
            return int(np.argmin(np.abs(np.array(self.values) - value)))
        for position, (option, name) in enumerate(zip(self.values, self.names)):
            if option is value or (np.isscalar(value) and (value == name or np.array_equal(option, value))):
                return position
        raise ValueError(f"{self.label} can be {', '.join(self.names)}; not {value!r}.")


def _name(value: Any) -> str:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{value:,}"
    return f"{value:,g}" if isinstance(value, float) else str(value)


def _sliding(
    label: str,
    stops: Iterable[Any],
    value: Any,
    kind: Literal["slider", "play"] = "slider",
    interval_ms: int = 0,
) -> Control:
    values = np.unique(list(stops)).tolist()
    if len(values) < 2:
        raise ValueError(f"The slider {label!r} needs at least two stops, from a low end to a higher one.")
    value = values[len(values) // 2] if value is None else value
    if not values[0] <= value <= values[-1]:
        raise ValueError(f"{label} runs from {values[0]} to {values[-1]}, so it cannot start at {value}.")
    values = sorted({*values, value})
    return Control(kind, label, tuple(values), tuple(map(_name, values)), values.index(value), interval_ms)


def slider(
    label: str, low: float, high: float, step: float | None = None, *, value: float | None = None
) -> Control:
    """Even steps from `low` to `high`: whole numbers if all three are, otherwise 50 steps by default."""
    if step is None:
        step = 1 if isinstance(low, Integral) and isinstance(high, Integral) else (high - low) / 50
    if not (low < high and step > 0):
        raise ValueError(f"The slider {label!r} needs low < high and a positive step.")
    count = int((high - low) / step + 1e-9) + 1
    if count > MOST_STOPS:
        raise ValueError(f"The slider {label!r} would have {count:,} stops; the limit is {MOST_STOPS:,}.")
    digits = 9 - int(np.floor(np.log10(step)))
    return _sliding(label, [round(low + step * k, digits) + 0 for k in range(count)], value)


def _log_stops(low: float, high: float, per_decade: int) -> list[float]:
    if not 0 < low < high < np.inf:
        raise ValueError(f"A log scale needs 0 < low < high, not {low} and {high}.")
    exponents = np.arange(np.ceil(np.log10(low) * per_decade), np.log10(high) * per_decade) / per_decade
    # Two digits, so that the number shown is the number used.
    rounded = (float(f"{10**exponent:.2g}") for exponent in exponents)
    return [float(low), *(stop for stop in rounded if low < stop < high), float(high)]


def log_slider(
    label: str, low: float, high: float, *, value: float | None = None, per_decade: int = 10
) -> Control:
    """Steps that multiply: `per_decade` stops for each factor of ten."""
    return _sliding(label, _log_stops(low, high, per_decade), value)


def tau_slider(
    low: float = 0.01, high: float = 100, *, value: float | None = None, per_decade: int = 10
) -> Control:
    """τ, the width of the prior, on a log scale."""
    return log_slider("prior width τ", low, high, value=value, per_decade=per_decade)


def lambda_slider(
    low: float = 1e-4, high: float = 1e4, *, value: float | None = None, per_decade: int = 5
) -> Control:
    """λ, the weight of the penalty, on a log scale."""
    return log_slider("penalty λ", low, high, value=value, per_decade=per_decade)


def size_slider(
    low: int = 5,
    high: int = 1000,
    *,
    value: int | None = None,
    per_decade: int = 10,
    label: str = "training-set size m",
) -> Control:
    """A number of examples: whole numbers on a log scale."""
    return _sliding(label, map(round, _log_stops(low, high, per_decade)), value)


def play(
    label: str, steps: Iterable[float], *, value: float | None = None, interval_ms: int = 200
) -> Control:
    """A slider over `steps` with a play button."""
    steps = list(steps)
    return _sliding(label, steps, min(steps, default=0) if value is None else value, "play", interval_ms)


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], *, value: Any = None) -> Control:
    """One of several options. With a dict, the keys are shown and the figure receives the values."""
    named = dict(options) if isinstance(options, Mapping) else {_name(option): option for option in options}
    if not named:
        raise ValueError(f"The choice {label!r} has no options.")
    parts = label, tuple(named.values()), tuple(map(str, named))
    return Control("choice", *parts, 0 if value is None else Control("choice", *parts, 0).position(value))


def toggle(label: str, value: bool = False) -> Control:
    """A box to tick."""
    return Control("toggle", label, (False, True), ("off", "on"), int(value))


def _from_widget(name: str, widget: Any) -> Control | None:
    label, value = getattr(widget, "description", "") or name, getattr(widget, "value", None)
    if hasattr(widget, "options") and not isinstance(value, tuple):
        paired = all(isinstance(option, tuple) and len(option) == 2 for option in widget.options)
        return choice(label, dict(widget.options) if paired else widget.options, value=value)
    if isinstance(value, bool):
        return toggle(label, value)
    if not (isinstance(value, int | float) and hasattr(widget, "max")):
        return None
    if hasattr(widget, "base"):
        exponents = slider(label, widget.min, widget.max, widget.step).values
        return _sliding(label, [value, *(float(f"{widget.base**e:.3g}") for e in exponents)], value)
    return slider(label, widget.min, widget.max, widget.step, value=value)


def as_control(name: str, given: Any) -> Control:
    """Read what `interact` takes too: a range as a tuple, options as a list, a bool, a widget's settings."""
    match given:
        case Control():
            return given
        case bool():
            return toggle(name, given)
        case tuple([Real(), Real()] | [Real(), Real(), Real()]):
            return slider(name, *given)
        case range():
            return _sliding(name, given, None)
        case list() | tuple() | dict():
            return choice(name, given)
    if type(given).__module__.startswith("ipywidgets") and (control := _from_widget(name, given)):
        return control
    raise TypeError(
        f"{name}= takes a control such as lk.slider(...) or lk.log_slider(...), a (low, high) tuple, "
        f"a list of options or a bool; not a {type(given).__name__}."
    )
