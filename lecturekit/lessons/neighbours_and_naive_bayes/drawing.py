"""Drawing for lesson 04."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturekit import style
from lecturekit.figures.parts import bare, cursor, patients, shade_classes, tiled_digits

_RADIUS, _TEXTURE, _CELLS = (6, 29), (8, 41), 110


def _cell_centres(low: float, high: float) -> np.ndarray:
    return low + (np.arange(_CELLS) + 0.5) * (high - low) / _CELLS


PLANE = np.stack(np.meshgrid(_cell_centres(*_RADIUS), _cell_centres(*_TEXTURE)), axis=-1).reshape(-1, 2)


def neighbourhood(
    ax: Axes, X: np.ndarray, y: np.ndarray, query: np.ndarray, nearest_first: np.ndarray, k: int
) -> None:
    """A close-up of a query and its k neighbours, stretched so that scaled distances look right."""
    spread = X.std(axis=0)
    reach = 1.1 * np.linalg.norm((X[nearest_first[7]] - query) / spread) * spread
    inside = (np.abs(X - query) < 0.94 * reach).all(axis=1)
    patients(ax, X[inside], y[inside], 10)
    for neighbour in X[nearest_first[:k]]:
        ax.plot(*np.column_stack([query, neighbour]), **style.CURSOR)
    ax.plot(*query, label="new", **style.varied(style.DATA, marker="*", markersize=14))
    xlim, ylim = np.column_stack([query - reach, query + reach])
    ax.set(xlim=xlim, ylim=ylim, aspect=spread[0] / spread[1], xlabel="radius", ylabel="texture")
    ax.legend()


def regions(ax: Axes, predicted: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
    """The prediction at each point of `PLANE`, under the training patients."""
    shade_classes(ax, predicted.reshape(_CELLS, _CELLS), (*_RADIUS, *_TEXTURE), aspect="auto")
    patients(ax, X, y, 3.2)
    ax.set(xlim=_RADIUS, ylim=_TEXTURE, xlabel="radius", ylabel="texture")
    ax.legend()


def digit_rows(ax: Axes, rows: dict[str, ArrayLike]) -> None:
    """Named rows of 28 × 28 images."""
    ax.imshow(tiled_digits(rows.values()), cmap="gray_r", vmin=0, vmax=1)
    ax.set_yticks(14 + 28 * np.arange(len(rows)), list(rows))
    bare(ax)


def claimed_and_actual(ax: Axes, claimed: np.ndarray, rough: np.ndarray, y: np.ndarray) -> None:
    """For smooth and rough nuclei: the model's probability of malignancy, and the share that are malignant."""
    places, groups = np.arange(2), (~rough, rough)
    said, seen = ([values[group].mean() for group in groups] for values in (claimed, y))
    ax.bar(places - 0.18, said, 0.34, color=style.ORANGE, label="claimed")
    ax.bar(places + 0.18, seen, 0.34, color=style.GREY, hatch="//", edgecolor="white", label="actual")
    ax.set_xticks(places, ["smooth", "rough"])
    ax.set(xlim=(-0.6, 1.6), ylim=(0, 1.02), xlabel="texture", ylabel="probability of malignant")
    ax.legend()


def confidence_curves(ax: Axes, confidence: dict[int, float], accuracy: dict[int, float], at: int) -> None:
    """Both against the number of copies, with a cursor at the present one."""
    copies = list(confidence)
    ax.plot(copies, list(confidence.values()), label="confidence", color=style.ORANGE, linewidth=3)
    ax.plot(copies, list(accuracy.values()), label="accuracy", color=style.GREY, linestyle="--")
    cursor(ax, at)
    ax.set(xlim=(copies[0] - 0.3, copies[-1] + 0.3), ylim=(0.5, 1.02))
    ax.set(xlabel="copies of the feature", ylabel="mean over validation patients")
    ax.legend()
