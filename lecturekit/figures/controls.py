"""Sliders, choices, toggles, play buttons and points, as plain values. They become widgets only when shown."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

MOST_STOPS, MOST_POINTS = 10_001, 500


@dataclass(frozen=True)
class Control:
    """`values` lists every stop, so slow mathematics can be done once for all of them."""

    kind: Literal["slider", "play", "choice", "toggle", "points"]
    label: str
    values: tuple[Any, ...]
    names: tuple[str, ...]
    start: int
    interval_ms: int = 0

    @property
    def slides(self) -> bool:
        return self.kind in ("slider", "play")

    def value_at(self, position: Any) -> Any:
        return self.values[position]

    def name_at(self, position: Any) -> str:
        return self.names[position]

    def position(self, value: Any) -> Any:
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


@dataclass(frozen=True)
class Points(Control):
    """Its one stop is the points that it starts with. Any other position is the points themselves, as rows."""

    classes: tuple[float, ...] = ()
    panel: int = 0

    def position(self, value: Any) -> list[list[float]]:
        width = 3 if self.classes else 2
        try:
            rows = np.array(value if len(value) else np.empty((0, width)), dtype=float)
        except (TypeError, ValueError):
            rows = np.empty(0)
        if rows.shape[1:] != (width,) or not np.isfinite(rows).all():
            raise ValueError(
                f"{self.label} takes a row of numbers (x, y{', class' * (width > 2)}) for each point."
            )
        if len(rows) > MOST_POINTS:
            raise ValueError(f"{self.label} has {len(rows):,} points; the limit is {MOST_POINTS}.")
        if not np.isin(rows[:, 2:], self.classes).all():
            raise ValueError(f"The classes of {self.label} are {', '.join(map(_name, self.classes))}.")
        return rows.tolist()

    def value_at(self, position: Any) -> np.ndarray:
        rows = self.values[0] if position == 0 else self.position(position)
        return np.array(rows, dtype=float).reshape(-1, 3 if self.classes else 2)

    def name_at(self, position: Any) -> str:
        return f"{(count := len(self.value_at(position)))} point{'s' * (count != 1)}"


def _name(value: Any) -> str:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{value:,}"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e9:
        return f"{value:,.0f}"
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


def points(label: str, value: Any = (), *, classes: Iterable[float] = (), panel: int = 0) -> Control:
    """Points to add, drag and remove on a panel, counted from 0.

    The figure receives an array with a row (x, y) for each, or (x, y, class) if there are `classes`, and draws them.
    """
    empty = Points("points", label, (), ("",), 0, classes=tuple(map(float, classes)), panel=panel)
    return replace(empty, values=(empty.position(value),))


def _is_labelled(options: Iterable[Any]) -> bool:
    return all(isinstance(each, tuple) and len(each) == 2 and isinstance(each[0], str) for each in options)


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
        stops = (float(f"{widget.base**e:.{3 if e % 1 else 15}g}") for e in exponents)
        return _sliding(label, [value, *stops], value)
    return slider(label, widget.min, widget.max, widget.step, value=value)


def as_control(name: str, given: Any, default: Any = None) -> Control:
    """Read what `interact` takes too: a range as a tuple, options as a list, a bool, a widget's settings.

    As there, a range or a list starts at the function's own `default`, if it has that value.
    """

    def starting(make: Callable[..., Control], *args: Any) -> Control:
        try:
            return make(name, *args, value=default)
        except (TypeError, ValueError):
            return make(name, *args, value=None)

    match given:
        case Control():
            return given
        case bool():
            return toggle(name, given)
        case tuple([Real(), Real()] | [Real(), Real(), Real()]):
            return starting(slider, *given)
        case tuple([Real(), Real(), Real(), Real(), *_]):
            raise TypeError(
                f"{name}= has {len(given)} numbers, and a range is (low, high) or (low, high, step). For a start, "
                "use lk.slider(..., value=). For options, use a list."
            )
        case range():
            return starting(_sliding, given)
        case list() | tuple() | dict():
            return starting(choice, dict(given) if _is_labelled(given) else given)
    if type(given).__module__.startswith("ipywidgets") and (control := _from_widget(name, given)):
        return control
    raise TypeError(
        f"{name}= takes a control such as lk.slider(...) or lk.log_slider(...), a (low, high) tuple, "
        f"a list of options or a bool; not a {type(given).__name__}."
    )
