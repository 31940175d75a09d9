"""Drawing for the start page. Its cell must be short, or Jupyter scrolls past the slider when it is run."""

import numpy as np
from matplotlib.axes import Axes

from lecturekit import datasets, models, style


def fit_through_noise(ax: Axes, lam: float) -> None:
    x, y = datasets.wave(14)
    grid = np.linspace(-1, 1, 200)
    theta = models.ridge(models.powers(x, 12), y, lam)
    ax.plot(grid, datasets.wave_truth(grid), label="the truth", **style.TRUTH)
    ax.plot(x, y, label="14 simulated examples", **style.DATA)
    ax.plot(grid, models.scores(theta, models.powers(grid, 12)), label="the fit", **style.FIT)
    ax.set(xlim=(-1, 1), ylim=(-2.2, 2.2), xticks=[-1, 0, 1], xlabel="x", ylabel="y")
    ax.legend()
