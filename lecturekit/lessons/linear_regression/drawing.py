"""Drawing for lesson 07."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.figures.parts import cursor

_RATES = (40, 105)
_RATE, _TEMPERATURE = "chirps a minute", "temperature (°C)"
_LINE: style.Look = style.FIT | {"zorder": 2}
_WORD: style.Look = style.DATA | {"markersize": 4, "zorder": 1}
_SPOILED: style.Look = style.NEGATIVE | {"markersize": 9}
_TRAINING: style.Look = style.DATA | {"markersize": 5}
_HELD_OUT: style.Look = style.DATA | {"markerfacecolor": "white"}


def residuals(left: Axes, right: Axes, rate: np.ndarray, temp: np.ndarray, predicted: np.ndarray) -> None:
    """A line with its residuals, and the residuals alone."""
    for ax, line, points in ((left, predicted, temp), (right, np.zeros_like(temp), temp - predicted)):
        ax.vlines(rate, line, points, color=style.RED, linewidth=1.2)
        ax.plot(np.sort(rate), line[np.argsort(rate)], **_LINE)
        ax.plot(rate, points, **style.DATA)
        ax.set(xlim=_RATES, xlabel=_RATE)
    left.set(ylim=(9, 41), ylabel=_TEMPERATURE)
    right.set(ylim=(-11, 11), ylabel="residual (°C)")


def words(left: Axes, right: Axes, count: np.ndarray, top: int) -> None:
    """Count against rank on ordinary and logarithmic axes, thinned where the dots would overlap."""
    ranks = np.unique(np.geomspace(1, len(count), 250).round().astype(int))
    fitted, others = ranks[ranks <= top], ranks[ranks > top]
    for ax in (left, right):
        ax.plot(others, count[others - 1], **style.UNSEEN)
        ax.plot(fitted, count[fitted - 1], label="words fitted", **_WORD)
        ax.set(xlabel="rank", ylabel="count")
    left.set(xlim=(-20, 1000), ylim=(-3000, 30_000))
    left.axhline(0, color=style.PALE, linewidth=1, zorder=0)
    right.set(xscale="log", yscale="log", xlim=(0.8, 35_000), ylim=(0.5, 5e6))
    right.minorticks_off()


def weighted_fit(
    left: Axes, right: Axes, rate: np.ndarray, temp: np.ndarray, bad: np.ndarray, weight: np.ndarray
) -> None:
    """The readings and their weights, with the spoiled ones marked."""
    for ax, values in ((left, temp), (right, weight)):
        ax.plot(rate[~bad], values[~bad], label="good", **style.DATA)
        ax.plot(rate[bad], values[bad], label="in Fahrenheit", **_SPOILED)
        ax.set(xlim=_RATES, xlabel=_RATE)
    left.set(ylim=(10, 70), ylabel="recorded temperature")
    right.set(ylim=(-0.05, 1.05), ylabel="example weight")


def clean_line(ax: Axes, theta: np.ndarray) -> None:
    """The line fitted before the table was spoiled."""
    ax.plot(_RATES, theta[0] + theta[1] * np.array(_RATES), label="clean fit", **style.TRUTH)
    ax.legend()


def levers(
    ax: Axes, area: np.ndarray, dollars: np.ndarray, usual: np.ndarray, lines: dict[str, np.ndarray]
) -> None:
    """Price against area, with the huge houses marked and a line for each θ."""
    ends = np.array([0, 6000])
    ax.plot(area[usual], dollars[usual] / 1000, **_WORD)
    ax.plot(area[~usual], dollars[~usual] / 1000, label="huge houses", **_SPOILED)
    for (name, theta), look in zip(lines.items(), (style.TRUTH, _LINE, style.RIVAL)):
        ax.plot(ends, (theta[0] + theta[1] * ends) / 1000, label=name, **look)
    ax.set(xlim=(0, 6000), ylim=(0, 500), xlabel="living area (sq ft)", ylabel="price ($1,000)")
    ax.legend()


def extrapolation(
    ax: Axes,
    rate: np.ndarray,
    temp: np.ndarray,
    seen: np.ndarray,
    queries: Sequence[int],
    curves: list[dict[str, float]],
    at: int,
) -> None:
    """Each regressor's prediction at every query, with a cursor at one of them."""
    ax.plot(rate[seen], temp[seen], label="training", **_TRAINING)
    ax.plot(rate[~seen], temp[~seen], label="held out", **_HELD_OUT)
    for name, look in zip(curves[0], style.SERIES):
        ax.plot(queries, [curve[name] for curve in curves], label=name, **look)
    cursor(ax, at)
    ax.set(xlim=(-2, 152), ylim=(5, 45), xlabel=_RATE, ylabel=_TEMPERATURE)
    ax.legend()
