"""Drawing and set-up for lesson 03."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturekit import style
from lecturekit.figures.parts import bare, cursor, knob_axis, tiled_digits

_SIDE = 28  # of an MNIST image, in pixels


def fit_and_truth(
    ax: Axes, x: np.ndarray, y: np.ndarray, grid: np.ndarray, fit: np.ndarray, truth: np.ndarray
) -> None:
    """A simulated sample, the curve behind it and the curve fitted to it."""
    ax.plot(x, y, **style.varied(style.DATA, markersize=6 if len(x) < 100 else 2.5))
    ax.plot(grid, truth, label="true wave", **style.TRUTH)
    ax.plot(grid, fit, label="fit", **style.FIT)
    ax.set(xlim=(-1, 1), ylim=(-2.5, 2.5), xticks=[-1, 0, 1], xlabel="x", ylabel="y", title="One sample")
    ax.legend()


def gap(ax: Axes, sizes: Sequence[int], errors: ArrayLike, noise: float, at: int) -> None:
    """The two errors against m, with the gap shaded. `errors` has a row (training, generalization) for each m."""
    training, generalization = np.transpose(errors)
    ax.plot(sizes, training, label="training", **style.TRAIN)
    ax.plot(sizes, generalization, label="generalization", **style.VALIDATION)
    ax.plot([sizes[0], sizes[-1]], [noise, noise], label="σ²", **style.TARGET)
    ax.fill_between(sizes, training, generalization, **style.varied(style.BAND, color=style.PURPLE))
    cursor(ax, at)
    ax.set(xscale="log", yscale="log", xlim=(0.92 * sizes[0], 1.08 * sizes[-1]), ylim=(0.025, 4.5))
    ax.set(
        xlabel="training-set size m", ylabel="mean squared loss (log scale)", title="Median of many samples"
    )
    ax.set_xticks([20, 50, 100, 200, 400], ["20", "50", "100", "200", "400"])
    ax.set_yticks([0.03, 0.1, 0.3, 1, 3], ["0.03", "0.1", "0.3", "1", "3"])
    ax.minorticks_off()
    ax.legend()


def intervals(
    ax: Axes, estimate: np.ndarray, half_width: np.ndarray, covers: np.ndarray, truth: float
) -> None:
    """An error bar for each test set. Those that miss the truth stand out."""
    number = np.arange(1, len(estimate) + 1)
    low, high = 100 * np.clip([estimate - half_width, estimate + half_width], 0, 1)
    for rows, label, look in ((covers, "covers it", style.POSITIVE), (~covers, "misses it", style.NEGATIVE)):
        ax.vlines(number[rows], low[rows], high[rows], color=look["color"], linewidth=1.6)
        ax.plot(number[rows], 100 * estimate[rows], label=label, **look)
    ax.plot([0, len(number) + 1], [100 * truth] * 2, label="true error", **style.TARGET)
    ax.set(xlim=(0, len(number) + 1), ylim=(-1.5, 52), xlabel="test set", ylabel="error rate (%)")
    ax.legend()


def contests(
    ax: Axes, tried: Sequence[int], choosing: np.ndarray, untouched: np.ndarray, truth: np.ndarray
) -> None:
    """Three measures of the winner's error, against the number of models compared."""
    ax.plot(tried, 100 * choosing, label="on the set that chose it", marker="^", **style.RIVAL)
    ax.plot(tried, 100 * untouched, label="on an untouched set", **style.POSITIVE)
    ax.plot(tried, 100 * truth, label="true error", **style.TARGET)
    ax.set(xscale="log", xlim=(0.9 * tried[0], 1.1 * tried[-1]), ylim=(0, 12))
    ax.set(xlabel="filters compared", ylabel="winner's error rate (%)")
    ax.set_xticks(tried, map(str, tried))
    ax.minorticks_off()
    ax.legend()


def photo_rows(ax: Axes, collected: np.ndarray, in_use: np.ndarray, nine: np.ndarray) -> None:
    """The same 4s and 9s twice: as they were collected, and as they are met in use."""
    shown = np.array([np.flatnonzero(~nine)[:6], np.flatnonzero(nine)[:6]])
    for photos, bottom in ((collected, 2.3), (in_use, 0)):
        # Black is set below 0, since small differences are hard to see among the darkest greys.
        ax.imshow(
            tiled_digits(photos[shown]), cmap="gray", vmin=-0.2, vmax=0.7, extent=(0, 6, bottom, bottom + 2)
        )
    ax.set(xlim=(0, 6), ylim=(0, 4.3))
    ax.set_yticks([1, 3.3], ["in use", "collected"], rotation=90, verticalalignment="center")
    bare(ax)


def tested_and_in_use(ax: Axes, strengths: Sequence[float], errors: ArrayLike, at: float) -> None:
    """Error against the strength of the shortcut. `errors` has a row (test, in use) for each strength."""
    tested, in_use = 100 * np.transpose(errors)
    ax.plot(strengths, tested, label="on the test set", **style.FIT)
    ax.plot(strengths, in_use, label="in use", zorder=5, **style.RIVAL)
    knob_axis(ax, strengths, at, "linear")
    ax.set(ylim=(-2, 60), xticks=strengths[::2])
    ax.set(xlabel="extra brightness", ylabel="error rate (%)")
    ax.legend()


def digits_by_group(ax: Axes, images: np.ndarray, digit: np.ndarray, leans_left: np.ndarray) -> None:
    """Each digit from each group: a clear case, though not the most extreme."""
    by_slant = np.argsort(slant(images))
    members = [
        [by_slant[((digit == d) & group)[by_slant]] for d in range(10)] for group in (leans_left, ~leans_left)
    ]
    shown = np.array(
        [[rows[int(rank * len(rows))] for rows in group] for group, rank in zip(members, (0.15, 0.85))]
    )
    ax.imshow(tiled_digits(images[shown]), cmap="gray_r", extent=(0, 10, 0, 2))
    ax.set_yticks([1.5, 0.5], ["leaning left", "the rest"])
    bare(ax)


def slant(images: np.ndarray) -> np.ndarray:
    """How far each digit's ink moves right for each pixel up. It is negative for a digit that leans left."""
    down, across = np.divmod(np.arange(_SIDE**2), _SIDE)

    def mean(values: np.ndarray) -> np.ndarray:
        return images @ values / images.sum(axis=1)

    return (mean(down) * mean(across) - mean(down * across)) / (mean(down**2) - mean(down) ** 2)
