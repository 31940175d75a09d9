"""Drawing for lesson 09."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.figures.parts import cursor

_THIN: style.Look = style.VALIDATION | {"linewidth": 1.2}
_TRIAL: style.Look = style.DATA | {"color": style.ORANGE, "markeredgecolor": style.INK}


def curves_with_minima(ax: Axes, lams: Sequence[float], curves: np.ndarray, title: str) -> None:
    """Each row of `curves` against λ, with a dot at its lowest point."""
    ax.plot(lams, curves.T, **_THIN)
    ax.plot(np.array(lams)[curves.argmin(axis=1)], curves.min(axis=1), **style.DATA)
    ax.set(xscale="log", xlim=(lams[0], lams[-1]), ylim=(0, 0.5), title=title)
    ax.set(xlabel="penalty λ", ylabel="held-out error")
    ax.minorticks_off()


def trials_on_map(
    ax: Axes, loss: np.ndarray, lams: np.ndarray, offsets: np.ndarray, trials: np.ndarray, title: str
) -> None:
    """Trials, as points of the unit square, over the loss for each offset (row) and λ (column)."""
    ax.imshow(np.log(loss), extent=(0, 1, 0, 1), origin="lower", aspect="auto", cmap="Blues_r", vmax=0)
    ax.plot(*trials.T, clip_on=False, in_layout=False, **_TRIAL)
    # The λ ticks stay clear of the corner, where they would run into the offset's.
    for set_ticks, values, ticks in (
        (ax.set_xticks, lams, [1 / 8, 0.5, 7 / 8]),
        (ax.set_yticks, offsets, [0, 0.5, 1]),
    ):
        set_ticks(ticks, [f"{values[0] * (values[-1] / values[0]) ** tick:,g}" for tick in ticks])
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="penalty λ", ylabel="offset c", title=title)


def best_against_budget(ax: Axes, budgets: Sequence[int], found: dict[str, list[float]], at: int) -> None:
    """The loss that each kind of search reaches, with a cursor at the present budget."""
    for (name, losses), look in zip(found.items(), (style.RIVAL, style.FIT)):
        ax.plot(budgets, losses, label=name, **look)
    cursor(ax, at)
    ax.set(xlim=(0, budgets[-1]), xlabel="trials", ylabel="best loss, on average")
    ax.legend()
