"""Drawing for lesson 13."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.figures.parts import error_curves

if TYPE_CHECKING:
    from lecturekit.diagnostics.diagnosis import Diagnosis

_STAR: style.Look = style.DATA | {"marker": "*", "markersize": 14, "zorder": 6}
_OPEN_STAR: style.Look = _STAR | {"markersize": 20, "markerfacecolor": "none"}  # The forecast shows through.
_HOUSE: style.Look = style.DATA | {"markersize": 5, "markeredgecolor": "white"}
_LARGEST_GAIN_SHOWN = 15


def step_limit_expected() -> warnings.catch_warnings:
    """Each network gets the same number of steps, so running out of them is no cause for a warning."""
    from sklearn.exceptions import ConvergenceWarning

    return warnings.catch_warnings(action="ignore", category=ConvergenceWarning)


def gains(ax: Axes, gain: dict[str, float], title: str, named: bool) -> None:
    """A bar for each fix, with its value. A longer bar than the axis holds stops at the edge."""
    for row, value in enumerate(gain.values()):
        ax.barh(row, value, height=0.6, color=style.BLUE if value > 0 else style.RED)
        side, offset = ("right", -0.4) if value > 0 else ("left", 0.4)
        ax.text(offset, row, f"{value:+.1f}".replace("-", "−"), ha=side, va="center")
    ax.axvline(0, **style.CURSOR)
    ax.axhline(2.5, color=style.PALE, linewidth=1)
    ax.set_yticks(range(len(gain)), list(gain) if named else [""] * len(gain))
    ax.set(title=title, xlabel="gain ($1,000)", ylim=(len(gain) - 0.4, -0.6))
    ax.set_xlim(-_LARGEST_GAIN_SHOWN, _LARGEST_GAIN_SHOWN)


def level(ax: Axes, knob: Sequence[float], height: float, label: str) -> None:
    """An error to beat, as a dotted line across the panel."""
    ax.plot([min(knob), max(knob)], [height, height], label=label, **style.TARGET)


def fix_curves(ax: Axes, train: Any, validation: Any, at: int, target: float, title: str) -> None:
    strengths = range(len(train))
    level(ax, strengths, target, "target")
    error_curves(ax, strengths, train, validation, at, scale="linear")
    ax.set(title=title, ylim=(0, 80), xticks=strengths, xlabel="strength", ylabel="error ($1,000)")


def price_map(ax: Axes, net: Any, places: np.ndarray) -> None:
    """The network's prices, from dark at $50,000 to bright at $350,000, under the training houses."""
    side = np.linspace(-3, 3, 60)
    prices = net.predict(np.dstack(np.meshgrid(side, side)).reshape(-1, 2)).reshape(len(side), -1)
    ax.imshow(prices, origin="lower", extent=(-3, 3, -3, 3), vmin=0.5, vmax=3.5, aspect="auto")
    ax.plot(*places.T, label="training houses", **_HOUSE)
    ax.set(xlim=(-3.05, 3.05), ylim=(-3.05, 3.05), xticks=[], yticks=[])
    ax.set(title="brighter is dearer", xlabel="west to east", ylabel="south to north")
    ax.legend()


def depths(
    ax: Axes, scores: dict[tuple[int, float], float], winner: tuple[int, float], test_error: float
) -> None:
    """A line against λ for each depth. `scores` and `winner` are keyed by depth and λ."""
    for depth, look in zip(sorted({depth for depth, _ in scores}), style.SERIES):
        points = [(lam, score) for (layers, lam), score in scores.items() if layers == depth]
        ax.plot(*np.transpose(points), marker="o", label=f"{depth} layer{'s' * (depth > 1)}", **look)
    ax.plot(winner[1], scores[winner], label="winner", **style.HIGHLIGHT)
    ax.plot(1.25 * winner[1], test_error, label="its test error", **_STAR)  # Beside the ring, not under it.
    ax.set(xscale="log", xlabel="penalty λ", ylabel="validation error ($1,000)")
    ax.set(xlim=(min(scores)[1] / 1.5, max(scores)[1] * 1.5), ylim=(50, 1.05 * max(scores.values())))
    ax.minorticks_off()
    ax.legend()


def forecast_and_outcome(ax: Axes, diagnosis: "Diagnosis", sizes: list[int], errors: list[float]) -> None:
    ax.plot(sizes, errors, label="on fresh rows", **_OPEN_STAR)
    diagnosis.draw(ax)
