"""Drawing for lesson 08, and its choice of solver for the L1 penalty."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb

from lecturekit import models, style
from lecturekit.figures.parts import knob_axis, many_lines, through_origin

_SOLUTION: style.Look = style.DATA | {"markersize": 9, "zorder": 5}
_SIDE = 28
_TILE = _SIDE + 2
_SIGNED = LinearSegmentedColormap.from_list("signed", [style.RED, "white", style.BLUE])


def l1_logistic(X: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """θ, intercept first, of scikit-learn's logistic regression with an L1 penalty on the weights alone."""
    from sklearn.linear_model import LogisticRegression

    penalty = models.c_or_alpha(C)
    if "alpha" in penalty:  # The version that deprecates C also replaces liblinear.
        solver: dict[str, object] = {"solver": "newton-cd"}
    else:
        # liblinear penalizes the intercept too. Scaling it by 100 makes that charge negligible.
        solver = {"solver": "liblinear", "intercept_scaling": 100}
    model = LogisticRegression(**penalty, **solver, l1_ratio=1, random_state=0).fit(X, y)
    return np.r_[model.intercept_, model.coef_[0]]


def touching_contours(ax: Axes, X: np.ndarray, y: np.ndarray, theta: np.ndarray, power: int) -> None:
    """The contours of the squared loss and of Σ|θⱼ|^power that pass through θ. X has two centred columns."""
    angle = np.linspace(0, 2 * np.pi, 201)
    circle = np.array([np.cos(angle), np.sin(angle)])
    ball = circle / np.linalg.norm(circle, power, axis=0) * np.linalg.norm(theta, power)
    best, root = np.linalg.lstsq(X, y)[0], np.linalg.cholesky(X.T @ X).T
    ellipse = best[:, None] + np.linalg.norm(root @ (theta - best)) * np.linalg.solve(root, circle)
    through_origin(ax)
    ax.plot(*ball, label="equal penalty", **style.FIT)
    ax.plot(*ellipse, label="equal loss", **style.RIVAL)
    ax.plot(*best, label="least squares", **style.NEGATIVE)
    ax.plot(*theta, label="solution", **_SOLUTION)
    ax.set(xlim=(-0.75, 1.2), ylim=(-0.75, 0.85), aspect="equal", xticks=[-0.5, 0, 0.5, 1])
    ax.set(yticks=[-0.5, 0, 0.5], xlabel="weight of BMI", ylabel="weight of glucose")
    ax.legend()


def weight_paths(ax: Axes, lams: Sequence[float], path: np.ndarray, at: float, named: dict[str, int]) -> None:
    """Each column of `path` against λ, with the `named` ones in colour and a cursor at the present λ."""
    many_lines(ax, lams, np.delete(path.T, list(named.values()), axis=0), color=style.PALE, linewidth=1.5)
    for (name, column), look in zip(named.items(), style.SERIES):
        ax.plot(lams, path[:, column], label=name, **look)
    knob_axis(ax, lams, at)
    ax.set(ylim=(-0.5, 0.5), xlabel="penalty λ", ylabel="weight")
    ax.legend()


def _weight_colors(weights: np.ndarray) -> np.ndarray:
    # Full colour from half the largest weight, so that one pixel does not wash out the rest.
    colors = _SIGNED(0.5 + weights / (np.abs(weights).max() or 1))[..., :3]
    colors[weights == 0] = to_rgb(style.PALE)
    return colors


def digit_rows(ax: Axes, means: np.ndarray, weights: dict[str, np.ndarray]) -> None:
    """A row of mean images over a row for each array of weights, tiled into one image to be drawn fast."""
    rows = [np.repeat(1 - means[..., None], 3, axis=2), *map(_weight_colors, weights.values())]
    tiles = np.reshape(rows, (len(rows), len(means), _SIDE, _SIDE, 3))
    framed = np.pad(tiles, [(0, 0), (0, 0), (1, 1), (1, 1), (0, 0)], constant_values=1)
    sheet = framed.swapaxes(1, 2).reshape(len(rows) * _TILE, len(means) * _TILE, 3)
    ax.imshow(sheet, extent=(-0.5, len(means) - 0.5, len(rows) - 0.5, -0.5))
    ax.set_yticks(range(len(rows)), ["mean image", *weights])
    ax.set(xticks=range(len(means)), xlabel="digit")
    ax.tick_params(length=0)
    ax.set_frame_on(False)
