"""Drawing for lesson 01."""

import numpy as np
from matplotlib.axes import Axes

from lecturekit import datasets, style
from lecturekit.figures.parts import shade_classes

_PIXELS = 120
_ticks = np.linspace(-2.1, 2.1, _PIXELS)
GRID = np.stack(np.meshgrid(_ticks, _ticks), axis=-1).reshape(-1, 2)


def wave_distribution(ax: Axes, noise: float) -> None:
    """What `datasets.wave` draws from: the average label at each x, and the band that holds 95% of labels."""
    x = np.linspace(-1, 1, 200)
    average = datasets.wave_truth(x)
    ax.plot(x, average, label="average y under P", **style.TRUTH)
    ax.fill_between(x, average - 2 * noise, average + 2 * noise, label="95% of P", **style.BAND)


def regions(ax: Axes, predicted: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
    """The label predicted at each point of GRID, under the training examples."""
    edges = (_ticks[0], _ticks[-1])
    shade_classes(ax, predicted.reshape(_PIXELS, -1), edges * 2)
    ax.plot(*X[y == 1].T, label="y = 1", **style.varied(style.POSITIVE, markersize=5))
    ax.plot(*X[y == 0].T, label="y = 0", **style.varied(style.NEGATIVE, markersize=5))
    ax.set(
        xlim=edges, ylim=edges, xlabel="feature 1", ylabel="feature 2", xticks=[-2, 0, 2], yticks=[-2, 0, 2]
    )
    ax.legend()


def ranking(ax: Axes, errors: dict[str, float], chosen: str) -> None:
    """A bar for each hypothesis class, with the chosen one dark."""
    rows = np.arange(len(errors))
    colors = [style.INK if name == chosen else style.PALE for name in errors]
    ax.hlines(rows, 0, list(errors.values()), colors=colors, linewidth=24)
    for row, error in enumerate(errors.values()):
        ax.text(error + 0.01, row, f"{error:.1%}", va="center")
    ax.set_yticks(rows, list(errors))
    ax.set_xticks([0, 0.25, 0.5], ["0%", "25%", "50%"])
    ax.set(xlim=(0, 0.68), ylim=(len(errors) - 0.4, -0.6), xlabel="error rate on new examples")


def guesses(ax: Axes, errors: np.ndarray) -> None:
    """A histogram of the guesses' error rates, scaled to its tallest bar, with the best guess marked."""
    counts, edges = np.histogram(errors, bins=50, range=(0, 1))
    ax.stairs(counts / counts.max(), edges, fill=True, color=style.PALE, label="all k guesses")
    ax.plot([errors.min()] * 2, [0, 1.05], label="the best", clip_on=False, **style.FIT)
    ax.set(xlim=(-0.02, 1.02), ylim=(0, 1.05), yticks=[], xlabel="training error", ylabel="how many guesses")
    ax.legend()


def best_by_dimension(ax: Axes, ns: tuple, best: list[float], at: int) -> None:
    """The best guess's error against the number of features, with a ring at the present one."""
    ax.plot(ns, best, label="best of k", **style.FIT)
    ax.plot(at, best[ns.index(at)], **style.HIGHLIGHT)
    ax.plot([ns[0], ns[-1]], [0.5, 0.5], label="tossing a coin", **style.TARGET)
    ax.set(
        xscale="log",
        xlim=(ns[0] / 1.3, ns[-1] * 1.3),
        ylim=(-0.03, 0.6),
        xlabel="features n",
        ylabel="training error",
    )
    ax.set_xticks([2, 10, 100], ["2", "10", "100"])
    ax.minorticks_off()
    ax.legend()
