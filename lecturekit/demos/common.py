"""Drawing that several lessons share."""

from typing import Any

from matplotlib.axes import Axes

from lecturekit import style


def error_curves(ax: Axes, knob: Any, train: Any, validation: Any, at: float, scale: str = "log") -> None:
    """Training and validation error against a knob, with a cursor at its present value."""
    ax.plot(knob, train, label="training", **style.TRAIN)
    ax.plot(knob, validation, label="validation", **style.VALIDATION)
    ax.plot([at, at], [0, 1], transform=ax.get_xaxis_transform(), clip_on=False, **style.CURSOR)
    ax.set(xscale=scale, xlim=(min(knob), max(knob)))
    ax.minorticks_off()
    ax.legend()
