"""Drawing for lesson 12."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lecturekit import style
from lecturekit.figures.parts import cursor, many_lines

_HIGHEST_ERROR = 0.9
_NOISE: style.Look = {"color": "#E6E6E6", "linewidth": 0, "zorder": 0}
_TRUTH_ON_TOP: style.Look = style.TRUTH | {"color": style.INK, "zorder": 5}
# Degree, λ and the largest training set of each curve that the questions ask about.
UNLABELLED = {"A": (2, 0.001, 20), "B": (1, 0.001, 200), "C": (12, 0.01, 20)}


def _wave(ax: Axes, grid: np.ndarray, truth: np.ndarray) -> None:
    ax.plot(grid, truth, label="truth f", **_TRUTH_ON_TOP)
    ax.set(xlim=(-1, 1), ylim=(-2.5, 2.5), xticks=[-1, 0, 1], xlabel="x", ylabel="y")
    ax.legend()


def many_fits(ax: Axes, grid: np.ndarray, fits: np.ndarray, truth: np.ndarray) -> None:
    """The first 20 fits, the average of them all, and the truth."""
    many_lines(ax, grid[::2], fits[:20, ::2], color=style.ORANGE, linewidth=0.9, label="20 of the fits")
    ax.plot(grid, fits.mean(axis=0), label="average fit", **style.FIT)
    _wave(ax, grid, truth)


def one_fit(
    ax: Axes, x: np.ndarray, y: np.ndarray, grid: np.ndarray, fit: np.ndarray, truth: np.ndarray
) -> None:
    ax.plot(x, y, label="one training set", **style.DATA)[0].set_markersize(5 if len(x) < 100 else 2.5)
    ax.plot(grid, fit, label="its fit", **style.FIT)
    _wave(ax, grid, truth)


def stacked_error(ax: Axes, degrees: Sequence[int], parts: Any, noise: float, at: int) -> None:
    """Noise, squared bias and variance, one on top of another. `parts` has the last two for each degree."""
    with_bias, total = noise + np.cumsum(parts, axis=1).T
    ax.fill_between(degrees, 0, noise, label="noise", **_NOISE)
    ax.fill_between(degrees, noise, with_bias, label="bias²", color=style.BLUE, linewidth=0)
    ax.fill_between(degrees, with_bias, total, label="variance", color=style.ORANGE, linewidth=0)
    cursor(ax, at)
    ax.set(xlim=(degrees[0], degrees[-1]), ylim=(0, _HIGHEST_ERROR), xticks=degrees)
    ax.set(xlabel="degree", ylabel="expected squared error")
    ax.legend()


def curves(
    ax: Axes, sizes: Any, train: np.ndarray, validation: np.ndarray, target: float, noise: float
) -> None:
    """A learning curve and its target, with the errors below the Bayes error shaded."""
    ax.plot(sizes, train, label="training", **style.TRAIN)
    ax.plot(sizes, validation, label="validation", **style.VALIDATION)
    ends = [sizes[0] / 2, sizes[-1] * 2]
    ax.plot(ends, [target, target], label="target", **style.TARGET)
    ax.fill_between(ends, 0, noise, label="Bayes error", **_NOISE)
    ax.set(xscale="log", xlim=(sizes[0] / 1.07, sizes[-1] * 1.07), xlabel="training-set size m")
    ax.set_xticks([10, 30, 100, 300], ["10", "30", "100", "300"])
    ax.minorticks_off()
    ax.set(ylim=(0, _HIGHEST_ERROR), ylabel="mean squared error")
    ax.legend()


def shortfall(ax: Axes, m: int, train: float, validation: float, target: float) -> None:
    """Bars at m for the gap, and for any excess of the training error over the target."""
    cursor(ax, m)
    ax.plot([m, m], [train, validation], label="gap", color=style.ORANGE, linewidth=9, solid_capstyle="butt")
    excess = [target, max(train, target)]
    ax.plot([m, m], excess, label="excess", color=style.BLUE, linewidth=5, solid_capstyle="butt")


def signs(left: Axes, right: Axes, measured: dict[str, Any]) -> None:
    """A row of marks for each filter: its gaps on the left, and the falls in its error on the right."""
    titles = "gap at m = 400", "fall from m = 300 to 400"
    for ax, column, title in zip((left, right), (0, 1), titles):
        for row, (pairs, look) in enumerate(zip(measured.values(), (style.POSITIVE, style.NEGATIVE))):
            spread = np.linspace(-0.25, 0.25, len(pairs))
            ax.plot(np.array(pairs)[:, column], row + spread, alpha=0.7, **look)
        ax.axvline(0, **style.CURSOR)
        ax.set(title=title, xlim=(-0.1, 0.18), ylim=(1.5, -0.5), xlabel="difference in error rate")
        ax.set_yticks([0, 1], list(measured))
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def unlabelled(panels: list[Axes], learning_curve: Callable[..., Any], target: float) -> None:
    """Learning curves that do not say which line is which, or what the model is."""
    for ax, (name, (degree, lam, most)) in zip(panels, UNLABELLED.items()):
        sizes = np.geomspace(0.7 * most, most, 4).round().astype(int)
        ax.plot(sizes, np.transpose(learning_curve(sizes, degree, lam)), color=style.BLUE, marker="o")
        ax.axhline(target, **style.TARGET)
        ax.set(title=name, xlim=(0.67 * most, 1.03 * most), ylim=(0, 1.2), xticks=[])
        ax.set(xlabel="training-set size m")
    panels[0].set_ylabel("mean squared error")
