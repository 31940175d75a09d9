"""Set-up and drawing for lesson 18."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.figures.parts import cursor
from lecturekit.lessons.your_own_project.clinic import race
from lecturekit.lessons.your_own_project.faulty_system import TARGET


def spoiled(houses: pd.DataFrame) -> pd.DataFrame:
    """A copy with two accidents: a stretch of prices sorted on their own, and lost prices filled with the median."""
    price = houses["price"].to_numpy(copy=True)
    price[900:1500] = np.sort(price[900:1500])
    lost = np.random.default_rng(0).random(len(price)) < 0.2
    lost[900:1500] = False
    price[lost] = np.median(price)
    return houses.assign(price=price)


def average_race(ax: Axes, weeks: tuple, played: np.ndarray, guessed: np.ndarray, now: float) -> None:
    """`played` and `guessed` have a row for each week and a column for each case."""
    race(ax, weeks, played.mean(axis=1), guessed.mean(axis=1), "diagnosing")
    cursor(ax, now)
    ax.set_title("average")


def each_case(ax: Axes, played: np.ndarray, guessed: np.ndarray) -> None:
    """The two test errors of each case, joined by a line."""
    cases = np.arange(len(played))
    ax.vlines(cases, played, guessed, color=style.PALE)
    ax.plot(cases, guessed, label="guessing", **style.NEGATIVE)[0].set_markersize(9)
    ax.plot(cases, played, label="diagnosing", **style.POSITIVE)
    ax.axhline(TARGET, **style.TARGET)
    ax.set(xlim=(-0.5, len(cases) - 0.5), xticks=cases, ylim=(0, 0.55), xlabel="case", title="case by case")
    ax.set_yticks(ticks := np.arange(6) / 10, [f"{tick:.0%}" for tick in ticks])
    ax.legend()
