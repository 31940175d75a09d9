"""Exercises of lesson 13."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lecturekit.checks.define import exercise, question


def _paired_errors(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([10.0, 20, 30]), np.array([9.0, 18, 24])
    for splits, gain in [(5, 3.0), (10, -1.5), (3, 0.8), (20, 0.3)]:
        before = rng.normal(40, 5, splits)
        yield before, before - rng.normal(gain, 1, splits)


def _paired_gain(before: np.ndarray, after: np.ndarray) -> tuple[float, float]:
    covariance = np.cov(before, after)
    return before.mean() - after.mean(), np.sqrt((np.trace(covariance) - 2 * covariance[0, 1]) / len(before))


def _connections(widths: list[int]) -> int:
    return sum(inputs * units for inputs, units in pairwise(widths))


def _count_weights(n: int, layers: list[int]) -> int:
    return _connections([n, *layers, 1]) + sum(layers) + 1


def _curves(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([100, 400, 1600]), np.array([0.5, 0.3, 0.2]), 0.1, 4
    for points, floor, rate, times in [(4, 0.05, 0.5, 4), (6, 0.2, 1.0, 2), (5, 0.1, 0.3, 10)]:
        sizes = 50 * 2 ** np.arange(points)
        yield sizes, floor + 3 * sizes**-rate * rng.lognormal(0, 0.15, points), floor, times


def _extrapolate(sizes: np.ndarray, errors: np.ndarray, floor: float, times: float) -> float:
    x, y = np.log(sizes), np.log(errors - floor)
    slope = np.cov(x, y)[0, 1] / x.var(ddof=1)
    return floor + np.exp(y.mean() + slope * (x.max() + np.log(times) - x.mean()))


exercise(
    "13.paired_gain",
    _paired_gain,
    _paired_errors,
    hints=[
        "Start with one gain for each split. A fix that lowers the error has a positive gain.",
        "Both results come from that one array. `before` and `after` are not needed again.",
    ],
    mistakes={
        "The sign is reversed: a lower error after the fix is a positive gain.": (
            lambda before, after: _paired_gain(after, before)
        ),
        "This treats the two arrays as unrelated. A hard split is hard both times, so subtract first.": (
            lambda before, after: (
                np.mean(before - after),
                np.sqrt((before.var(ddof=1) + after.var(ddof=1)) / len(before)),
            )
        ),
        "That is the spread of single gains. Their mean is steadier than any one of them.": (
            lambda before, after: (np.mean(before - after), np.std(before - after, ddof=1))
        ),
        "The standard error is a little small. NumPy's `std` divides by k unless told otherwise.": (
            lambda before, after: (np.mean(before - after), np.std(before - after) / len(before) ** 0.5)
        ),
    },
)

exercise(
    "13.count_weights",
    _count_weights,
    lambda rng: [(2, [5]), (7, [4, 3]), (3, [6, 2, 4]), (9, [])],
    hints=[
        "List the widths from the inputs to the output, and take each neighbouring pair in turn.",
        "How many numbers does one unit need if the layer before it has 7 values? And 4 such units?",
    ],
    mistakes={
        "The intercepts are missing. Each hidden unit has one, and so has the output.": (
            lambda n, layers: _connections([n, *layers, 1])
        ),
        "The output unit is missing. It has weights and an intercept too.": (
            lambda n, layers: _connections([n, *layers]) + sum(layers)
        ),
        "An intercept belongs to the unit that receives the sum. The inputs have none.": (
            lambda n, layers: _connections([n, *layers, 1]) + n + sum(layers)
        ),
    },
)

exercise(
    "13.extrapolate",
    _extrapolate,
    _curves,
    hints=[
        "Move the floor to the left side and take logarithms: log(error − floor) = log a − b log m.",
        "`np.polyfit(x, y, 1)` returns a line's slope and intercept, and `np.polyval` evaluates it.",
        "Evaluate the line at the logarithm of the new size, then undo both steps, last one first.",
    ],
    mistakes={
        "That is only the part above the floor.": (
            lambda sizes, errors, floor, times: _extrapolate(sizes, errors, floor, times) - floor
        ),
        "This curve heads for zero, not for the floor. Only the part above the floor is a power of m.": (
            lambda sizes, errors, floor, times: _extrapolate(sizes, errors, 0, times)
        ),
        "This is the error at m = `times`. The new size is `times` times the largest one.": (
            lambda sizes, errors, floor, times: _extrapolate(sizes, errors, floor, times / sizes.max())
        ),
        "This line goes through the two end points only. Fit it to all of them.": (
            lambda sizes, errors, floor, times: _extrapolate(sizes[[0, -1]], errors[[0, -1]], floor, times)
        ),
    },
)

question(
    "13.next_month",
    "Training error is 19%, validation error is 20%, and the target is 8%, which people reach. Where "
    "should next month go?",
    {
        "Into labelling three times as many examples.": (
            "More examples work by closing the gap. How much of the 12-point shortfall is gap?"
        ),
        "Into finding new features.": (
            "The model misses the target on its own training rows. That is bias, and features can mend it."
        ),
        "Into choosing a smaller set of features.": (
            "Fewer features cannot fit the training rows any better, and 19% there is the trouble."
        ),
    },
    correct="b",
    hints=["Split the shortfall into the training error's excess over the target, and the gap."],
)

question(
    "13.larger_network",
    "You go from 4 hidden units to 100. Training error falls far below the target, and validation error "
    "rises. What do you try first?",
    {
        "Raise λ.": (
            "The bias has gone and variance has come. A penalty is the cheapest way to trade some back."
        ),
        "Add a second hidden layer.": (
            "That adds flexibility, and the training error says that there is already more than enough."
        ),
        "Go back to 4 units and stay there.": (
            "That brings back the small network's bias, before the large one has had a fair trial."
        ),
    },
    correct="a",
    hints=["Give the new network a verdict. Then recall what calmed the map of prices."],
)

question(
    "13.flat_curve",
    "A model has 0% training error, and 25% validation error at each of 500, 2,000 and 8,000 rows. What "
    "will 32,000 rows probably give?",
    {
        "About 12%, where the two curves meet halfway.": (
            "Nothing makes the curves meet halfway, or at all. Has either of them begun to move?"
        ),
        "Nearly 0%, since the gap must close.": (
            "A model that can memorize any number of rows may keep its gap for ever."
        ),
        "About 25%.": (
            "Sixteen times the rows bought nothing, so four times more is a poor bet. Regularize instead."
        ),
    },
    correct="c",
    hints=["What did the last two fourfold increases buy?"],
)
