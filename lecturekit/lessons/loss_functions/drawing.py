"""Drawing for lesson 02."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.figures.parts import knob_axis

Pull = Callable[[np.ndarray, float], np.ndarray]
Losses = Mapping[str, Callable[[np.ndarray], np.ndarray]]
Line = tuple[float, float]

_BLUE, _RED, _GREEN = style.SERIES[:3]
_LOOKS = {
    "squared": _RED,
    "absolute": _GREEN,
    "Huber": _BLUE,
    "0/1": _BLUE,
    "hinge": _RED,
    "logistic": _GREEN,
}


def lowest_point(ax: Axes, guesses: np.ndarray, mean_loss: Sequence[float], name: str) -> None:
    """Mean loss against a guess in dollars, with a ring round the best."""
    best = int(np.argmin(mean_loss))
    ax.plot(guesses / 1000, mean_loss, color=_LOOKS[name]["color"])
    ax.plot(guesses[best] / 1000, mean_loss[best], **style.HIGHLIGHT)
    room = 0.1 * np.ptp(mean_loss)
    ax.set(xlim=guesses[[0, -1]] / 1000, ylim=(min(mean_loss) - room, max(mean_loss) + room))
    ax.set(title=f"{name}: ${guesses[best]:,}", xlabel="guess ($1,000)")


def losses_and_pulls(left: Axes, right: Axes, squared: Pull, absolute: Pull, huber: Pull) -> None:
    """Each pull against the residual, and the loss that it is the slope of."""
    r = np.linspace(-3.2, 3.2, 640)
    for name, pull in {"squared": squared, "absolute": absolute, "Huber": huber}.items():
        loss = np.cumsum(pull(r, 0)) * (r[1] - r[0])
        left.plot(r, loss - loss.min(), **_LOOKS[name])
        right.plot(r, pull(r, 0), label=name, **_LOOKS[name])
    left.set(xlim=(-3.2, 3.2), ylim=(-0.1, 4), xlabel="residual r", title="Loss")
    right.set(xlim=(-3.2, 3.2), ylim=(-3.2, 3.2), xlabel="residual r", title="Pull")
    right.legend()


def guess_among_prices(ax: Axes, dollars: np.ndarray, guess: float) -> None:
    """A histogram of prices, with their mean, their median and Huber's guess."""
    counts, edges = np.histogram(dollars / 1000, np.arange(100, 241, 10))
    top = 1.1 * counts.max()
    ax.stairs(counts, edges, fill=True, color=style.PALE, alpha=0.5)
    marks = [("median", "absolute", np.median(dollars)), ("mean", "squared", dollars.mean())]
    for label, loss, at in [*marks, (None, "Huber", guess)]:
        ax.plot([at / 1000] * 2, [0, top], label=label, **_LOOKS[loss])
    ax.set(xlim=(100, 240), ylim=(0, top), yticks=[], xlabel="price ($1,000)", title="Best guess")
    ax.legend()


def far_and_near(
    far: Axes, near: Axes, area: np.ndarray, price: np.ndarray, lines: Mapping[str, Line], without: Line
) -> None:
    """Fitted lines among the houses, at two scales. The last house is the odd one."""
    ends = np.array([0, 16_000])
    for ax, size in ((far, 3), (near, 5)):
        ax.plot(area[:-1], price[:-1], **style.varied(style.DATA, markersize=size, zorder=1))
        ax.plot(area[-1], price[-1], **style.varied(style.DATA, marker="*", markersize=15))
        for name, (intercept, slope) in lines.items():
            ax.plot(ends, intercept + slope * ends, label=name if ax is far else None, **_LOOKS[name])
        ax.set_xlabel("living area (sq ft)")
    near.plot(ends, without[0] + without[1] * ends, label="squared, without the odd house", **style.TRUTH)
    far.set(xlim=ends, ylim=(-1.5, 21.5), xticks=[0, 5000, 10_000, 15_000])
    far.set(title="From afar", ylabel="price ($100,000)")
    near.set(xlim=(600, 3150), ylim=(-0.3, 5.3), title="Close up")
    far.legend()
    near.legend()


def against_margin(ax: Axes, losses: Losses, margins: np.ndarray) -> None:
    """Each loss as a curve, over a tick for each example's margin."""
    grid = np.linspace(-6, 6, 601)
    for name, loss in losses.items():
        ax.plot(grid, loss(grid), label=name, **_LOOKS[name])
    ax.plot(margins, np.full(len(margins), -0.3), **style.varied(style.DATA, marker="|", markersize=12))
    ax.set(xlim=(-6, 6), ylim=(-0.6, 4), xlabel="margin γ (a tick for each message)", ylabel="loss")
    ax.legend()


def against_threshold(
    ax: Axes, losses: Losses, margins: np.ndarray, thresholds: Sequence[float], at: float
) -> None:
    """Each mean loss against the threshold. `margins` has a row for each threshold."""
    for name, loss in losses.items():
        steps = "steps-mid" if name == "0/1" else "default"
        ax.plot(thresholds, loss(margins).mean(axis=1), drawstyle=steps, **_LOOKS[name])
    knob_axis(ax, thresholds, at, "linear")
    ax.set(ylim=(0, 2), xlabel="threshold t", ylabel="mean loss")
