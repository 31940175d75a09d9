"""Drawing for lesson 06."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from scipy.special import expit, logit

from lecturekit import style
from lecturekit.figures.parts import knob_axis

MODELS: list[style.Look] = [{"color": style.BLUE, "marker": "o"}, {"color": style.RED, "marker": "^"}]
_CHEAP_TO_DEAR = LinearSegmentedColormap.from_list("cheap to dear", ["#F2B98C", "white", "#8CC4E8"])
_PATIENT: style.Look = style.UNSEEN | {"marker": "|", "markersize": 9}
_GROUP: style.Look = style.DATA | {"zorder": 5, "markersize": 8}
_DEAR: style.Look = style.POSITIVE | {"markersize": 3.5}
_CHEAP: style.Look = style.NEGATIVE | {"markersize": 3.5}


def risk(left: Axes, right: Axes, patients: tuple, groups: tuple, grid: np.ndarray, z: np.ndarray) -> None:
    """The scores z along a grid of radii, as probabilities and as log-odds, with the groups' shares."""
    centres, shares = groups
    left.plot(*patients, label="patients", **_PATIENT)
    for ax, curve, points in ((left, expit(z), shares), (right, z, logit(shares))):
        ax.plot(grid, curve, label="model", **style.FIT)
        ax.plot(centres, points, label="groups", **_GROUP)
        ax.set(xlim=(grid[0], grid[-1]), xticks=[8, 12, 16, 20, 24], xlabel="mean radius")
    left.set(ylim=(-0.05, 1.05), ylabel="probability of malignant")
    right.set(ylim=(-10, 10), ylabel="log-odds")
    left.legend()


def doubt(ax: Axes, Z: np.ndarray, y: np.ndarray, m: int, theta: np.ndarray) -> None:
    """The first m patients, the boundary, and the band where the probability is from 1% to 99%."""
    heights = np.array([-4, 4])
    low, middle, high = ((z - theta[0] - theta[2] * heights) / theta[1] for z in logit([0.01, 0.5, 0.99]))
    ax.fill_betweenx(heights, low, high, label="p from 1% to 99%", **style.BAND)
    ax.plot(middle, heights, **style.CURSOR)
    ax.plot(*Z[:m][y[:m] == 1].T, label="malignant", **style.POSITIVE)
    ax.plot(*Z[:m][y[:m] == 0].T, label="benign", **style.NEGATIVE)
    ax.set(xlim=(-3, 4), ylim=(-3, 3), xlabel="worst radius (standardized)", ylabel="worst smoothness")
    ax.legend()


def lengths(
    ax: Axes, lams: Sequence[float], separable: np.ndarray, overlapping: np.ndarray, at: float
) -> None:
    """The length of the weights along two paths of λ."""
    ax.plot(lams, np.linalg.norm(separable[:, 1:], axis=1), label="20 patients, separable", **style.FIT)
    ax.plot(lams, np.linalg.norm(overlapping[:, 1:], axis=1), label="200, overlapping", **style.RIVAL)
    knob_axis(ax, lams, at)
    ax.set(ylim=(0, 30), xlabel="penalty λ", ylabel="‖θ‖")
    ax.legend()


def real_and_claimed(
    ax: Axes, sizes: Sequence[int], real: np.ndarray, claimed: np.ndarray, look: style.Look
) -> None:
    """A model's error rate against training-set size, beside the rate that its probabilities imply."""
    ax.plot(sizes, real, markersize=5, **look)
    ax.plot(sizes, claimed, linestyle=":", markersize=5, markerfacecolor="white", **look)


def calibration_axes(left: Axes, right: Axes, sizes: Sequence[int], at: int) -> None:
    """The diagonal, the cursor and the labels of the calibration figure."""
    left.plot([0, 1], [0, 1], label="calibrated", zorder=1, **style.TRUTH)
    left.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    left.set(xlabel="predicted probability of spam", ylabel="real share of spam")
    right.plot([], [], color=style.INK, label="real")
    right.plot([], [], color=style.INK, linestyle=":", label="claimed")
    knob_axis(right, sizes, at)
    right.set(ylim=(0, 0.25), xlabel="training-set size m", ylabel="error rate")
    left.legend()
    right.legend()


def town(
    ax: Axes,
    score: Callable[[np.ndarray], np.ndarray],
    place: np.ndarray,
    dear: np.ndarray,
    title: str,
    squares: int,
) -> None:
    """Houses on the unit square, over a grid shaded by the probability at the middle of each square."""
    middles = (np.arange(squares) + 0.5) / squares
    at = np.stack(np.meshgrid(middles, middles), axis=-1).reshape(-1, 2)
    shades = _CHEAP_TO_DEAR(expit(score(at)).reshape(squares, squares), bytes=True)[..., :3]
    ax.imshow(shades, extent=(0, 1, 0, 1), origin="lower", aspect="auto")
    ax.plot(*place[dear].T, label="dear", **_DEAR)
    ax.plot(*place[~dear].T, label="cheap", **_CHEAP)
    ax.set(title=title, xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
    ax.set(xlabel="west to east", ylabel="south to north")
    ax.legend()
