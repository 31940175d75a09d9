"""Drawing for lesson 10."""

import numpy as np
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.figures.parts import through_origin


def houses(ax: Axes, area: np.ndarray, price: np.ndarray, m: int, unseen: slice) -> None:
    """The first m houses, over a cloud of unseen ones."""
    ax.plot(area[unseen][::3], price[unseen][::3], label="unseen houses", **style.UNSEEN)
    ax.plot(area[:m], price[:m], label="training houses", **style.DATA)[0].set_markersize(6 if m < 100 else 3)
    ax.set(xlim=(700, 2700), ylim=(0, 5), xlabel="living area (sq ft)", ylabel="price ($100,000)")


def predictive_band(ax: Axes, at: np.ndarray, Phi: np.ndarray, posterior: tuple, sigma: float) -> None:
    """Shade two standard deviations of the predictive distribution."""
    mean, covariance = posterior
    half_width = 2 * np.sqrt(sigma**2 + np.sum((Phi @ covariance) * Phi, axis=1))
    low, high = np.clip([Phi @ mean - half_width, Phi @ mean + half_width], -1e3, 1e3)
    ax.fill_between(at, low, high, label="95% predictive band", **style.BAND)


def belief(ax: Axes, mean: np.ndarray, covariance: np.ndarray, title: str, color: str) -> None:
    """A Gaussian over two weights: its peak, and the ellipses one and two standard deviations out."""
    angle = np.linspace(0, 2 * np.pi, 80)
    ring = np.linalg.cholesky(covariance) @ [np.cos(angle), np.sin(angle)]
    for radius in (1, 2):
        ax.fill(*(mean[:, None] + radius * ring), color=color, alpha=0.25, linewidth=0)
    ax.plot(*mean, **style.varied(style.DATA, color=color, markeredgecolor="white", markersize=9))
    through_origin(ax)
    ax.set(title=title, xlim=(-0.9, 1.5), ylim=(-1.2, 1.2), aspect="equal", xlabel="weight of area")
    ax.set(xticks=[0, 1], yticks=[-1, 0, 1])


def probabilities_by_class(ax: Axes, probability: np.ndarray, y: np.ndarray) -> None:
    """Histograms of the predicted probability of spam, for spam and for the rest."""
    edges = np.linspace(0, 1, 21)
    for label, name, color in ((0, "not spam", style.RED), (1, "spam", style.BLUE)):
        share = np.histogram(probability[y == label], edges)[0] / np.sum(y == label)
        ax.stairs(share, edges, color=color, linewidth=2, hatch=None if label else "//", label=name)
    ax.set(
        xlim=(-0.02, 1.02),
        ylim=(0, 1.02),
        xlabel="predicted probability of spam",
        ylabel="share of its class",
    )
    ax.legend()
