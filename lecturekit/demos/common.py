"""Drawing that several lessons share."""

from typing import Any

from matplotlib.axes import Axes

from lecturekit import style


def cursor(ax: Axes, at: float) -> None:
    """A vertical line at a slider's value, still visible when that is an end of the axis."""
    ax.plot([at, at], [0, 1], transform=ax.get_xaxis_transform(), clip_on=False, **style.CURSOR)


def knob_axis(ax: Axes, knob: Any, at: float, scale: str = "log") -> None:
    """Make the x axis span a slider's values, with a cursor at the present one."""
    cursor(ax, at)
    ax.set(xscale=scale, xlim=(min(knob), max(knob)))
    ax.minorticks_off()


def error_curves(ax: Axes, knob: Any, train: Any, validation: Any, at: float, scale: str = "log") -> None:
    """Training and validation error against a knob, with a cursor at its present value."""
    ax.plot(knob, train, label="training", **style.TRAIN)
    ax.plot(knob, validation, label="validation", **style.VALIDATION)
    knob_axis(ax, knob, at, scale)
    ax.legend()
