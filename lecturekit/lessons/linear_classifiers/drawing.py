"""Drawing for lesson 05."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.figures.parts import cursor, patients

_LIMITS = (-3, 5)


def _level(theta: np.ndarray, score: float) -> np.ndarray:
    """Two far-apart points that have this score, for weights of length 1."""
    foot, along = (score - theta[0]) * theta[1:], np.array([-theta[2], theta[1]])
    return np.array([foot - 12 * along, foot + 12 * along])


def _plane(ax: Axes, theta: np.ndarray, X: np.ndarray, y: np.ndarray, size: float) -> None:
    patients(ax, X, y == 1, size)
    ax.plot(*_level(theta, 0).T, color=style.INK, zorder=4)
    ax.set(xlim=_LIMITS, ylim=_LIMITS, aspect="equal", xlabel="radius", ylabel="texture")
    ax.legend()


def boundary(ax: Axes, theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
    """The boundary, and weights of length 1 as an arrow from it to the positive side."""
    _plane(ax, theta, X, y, 3.5)
    foot, across = -theta[0] * theta[1:], 0.15 * np.array([-theta[2], theta[1]])
    tip, neck = foot + theta[1:], foot + 0.72 * theta[1:]
    ax.plot(*np.array([foot, tip, neck + across, tip, neck - across]).T, color=style.INK, zorder=5)


def scores_by_class(ax: Axes, scores: np.ndarray, y: np.ndarray) -> None:
    """A histogram of scores for each class, either side of the threshold at zero."""
    edges = np.linspace(-7, 7, 43)
    for label, name, color, dashes in ((1, "malignant", style.BLUE, "-"), (-1, "benign", style.RED, "--")):
        counts = np.histogram(scores[y == label], edges)[0]
        ax.stairs(counts, edges, color=color, linewidth=2, linestyle=dashes, label=name)
    ax.plot([0, 0], [0, 70], color=style.INK)
    ax.set(xlim=(-7, 7), ylim=(0, 70), xlabel="score", ylabel="patients")
    ax.legend()


def tiles(ax: Axes, points: np.ndarray, labellings: np.ndarray, verdicts: Sequence[bool]) -> None:
    """Up to 16 labellings of points within ±1, eight to a row, each class inside its rubber band."""
    for count, (labels, separable) in enumerate(zip(labellings, verdicts)):
        centre = np.array([3.4 * (count % 8), -4 * (count // 8)])
        for label, look in ((1, style.POSITIVE), (-1, style.NEGATIVE)):
            own = centre + points[labels == label]
            # The triangles on every three points cover the band's region; repeats give the edges.
            for corners in combinations_with_replacement(own, 3):
                ax.fill(
                    *np.transpose(corners), color=style.tint(look["color"]), linewidth=3, zorder=-len(own)
                )
            ax.plot(*own.T, **style.varied(look, markersize=8))
        if not separable:
            frame = centre + 1.45 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
            ax.plot(*frame.T, **style.CURSOR)
            ax.text(centre[0], centre[1] - 1.6, "no line", ha="center", va="top")
    ax.set(xlim=(-1.7, 25.5), ylim=(-6.4, 1.7), aspect="equal")
    ax.set_axis_off()


def shares(
    ax: Axes, knob: Sequence[int], measured: np.ndarray, exact: np.ndarray, at: int, name: str
) -> None:
    """The measured share of separable labellings beside Cover's, with a cursor."""
    ax.plot(knob, exact, label="Cover's count", **style.varied(style.FIT, zorder=2))
    ax.plot(knob, measured, label="measured", **style.varied(style.DATA, markersize=4))
    cursor(ax, at)
    ax.set(xlim=(0, knob[-1] + 1), ylim=(-0.03, 1.03), xlabel=name, ylabel="share separable")
    ax.legend()


def margin(
    ax: Axes, theta: np.ndarray, gamma: float, X: np.ndarray, y: np.ndarray, unseen: np.ndarray
) -> None:
    """The boundary in a band that reaches γ either side, over a cloud of unseen patients."""
    ax.plot(*unseen.T, **style.UNSEEN)
    ax.fill(*np.vstack([_level(theta, gamma), _level(theta, -gamma)[::-1]]).T, **style.BAND)
    _plane(ax, theta, X, y, 7)


def error_against_margin(ax: Axes, margins: Sequence[float], errors: Sequence[float], at: int) -> None:
    """A dot for each separating boundary, with the present one ringed."""
    ax.plot(margins, errors, **style.varied(style.DATA, color=style.PURPLE, markersize=4))
    ax.plot(margins[at], errors[at], clip_on=False, in_layout=False, **style.HIGHLIGHT)
    ax.set(xlim=(0, 1.1 * max(margins)), ylim=(0, 1.15 * max(errors)))
    ax.set(xlabel="margin γ", ylabel="validation error")
