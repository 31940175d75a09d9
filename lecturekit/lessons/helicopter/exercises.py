"""Exercises of lesson 15."""

from collections.abc import Iterator

import numpy as np

from lecturekit.checks.define import exercise, question

Record = dict[str, float]


def _logs(rng: np.random.Generator) -> Iterator[tuple]:
    for ticks, delay, longest in [(60, 2, 5), (40, 0, 3), (90, 4, 4), (50, 1, 6)]:
        twist = rng.normal(size=ticks + delay)
        yield twist[delay:], twist[:ticks] + rng.normal(0, 0.2, ticks), longest
    # So short a log that a sum of errors would favour the longest delay, which has the fewest terms.
    yield np.array([1.0, 3, 0, 2, 1]), np.array([2.0, 2, 1, 3, 2.5]), 4
    # A large last command, which np.roll would wrap round to the start.
    yield np.array([1.0, 2, 1, 2, 1, 9]), np.array([0.0, 1, 2, 1, 2, 4]), 2


def _mismatch(sent: np.ndarray, felt: np.ndarray, longest: int) -> np.ndarray:
    return np.array([np.mean((felt - np.roll(sent, d))[d:] ** 2) for d in range(longest + 1)])


def _flights(rng: np.random.Generator) -> Iterator[tuple]:
    x, z, tilt = [[[0, 1, 3]], [[2, 0, 0]]], [[[0, 3, 1]], [[0, 0, 1]]], [[[0, 2, -1]], [[0.25, 0, -3]]]
    yield np.array(x, float), np.array(z, float), np.array(tilt), 0.5, 10.0
    for shape, limit, charge in [((2, 3, 5), 0.3, 50.0), ((4, 1, 6), 0.5, 10.0), ((3, 5, 2), 0.1, 200.0)]:
        yield *rng.normal(0, 0.6, (3, *shape)), limit, charge


def _mean_cost(x: np.ndarray, z: np.ndarray, excess: np.ndarray, charge: float) -> np.ndarray:
    return (x**2 + z**2 + charge * excess**2).reshape(len(x), -1).mean(axis=1)


def _limit_cost(x: np.ndarray, z: np.ndarray, tilt: np.ndarray, limit: float, charge: float) -> np.ndarray:
    return _mean_cost(x, z, tilt - np.clip(tilt, -limit, limit), charge)


def _records(rng: np.random.Generator) -> Iterator[tuple]:
    for ours, expert in [
        ((0.9, 0.02, 1.5), (0.0, 0.01, 2.0)),
        ((1.0, 0.95, 6.0), (0.02, 0.0, 2.0)),
        ((0.8, 0.7, 1.0), (0.0, 0.1, 1.4)),
        ((0.9, 1.0, 5.0), (0.01, 0.98, 30.0)),
        ((0.1, 0.6, 2.5), (0.0, 0.4, 2.0)),
        ((0.5, 0.5, 2.0), (0.0, 0.0, 2.0)),
        ((0.7, 0.9, 9.0), (0.0, 0.5, 4.0)),
        ((0.11, 0.1, 3.0), (0.0, 0.0, 2.0)),
        ((0.6, 0.11, 3.0), (0.0, 0.0, 2.0)),
        ((0.6, 0.6, 3.0), (0.0, 0.11, 2.0)),
    ]:
        yield tuple(dict(zip(("real", "simulated", "J"), values)) for values in (ours, expert))


def _what_to_fix(ours: Record, expert: Record) -> str:
    if ours["real"] <= 0.1:
        return "none"
    if any((flier["real"] <= 0.1) != (flier["simulated"] <= 0.1) for flier in (ours, expert)):
        return "simulator"
    return "cost function" if ours["J"] <= expert["J"] else "search"


exercise(
    "15.measure_delay",
    lambda sent, felt, longest: _mismatch(sent, felt, longest).argmin(),
    _logs,
    hints=[
        "With a delay of d, `felt[d:]` lines up with the start of `sent`.",
        "`sent[:-d]` is empty when d is 0. Count the end of the slice from the front.",
    ],
    mistakes={
        "The shift goes the wrong way: a twist is felt after it is sent.": (
            lambda sent, felt, longest: _mismatch(felt, sent, longest).argmin()
        ),
        "`longest` itself is never tried.": (
            lambda sent, felt, longest: _mismatch(sent, felt, longest - 1).argmin()
        ),
        "That is the lowest mean. Return the delay that gives it.": lambda sent, felt, longest: _mismatch(
            sent, felt, longest
        ).min(),
        "The end of `sent` wraps round to meet the start of `felt`. Leave out the ticks before d.": (
            lambda sent, felt, longest: np.argmin(
                [np.mean((felt - np.roll(sent, d)) ** 2) for d in range(longest + 1)]
            )
        ),
        "A sum favours long delays, which leave fewer ticks to compare. Take the mean.": (
            lambda sent, felt, longest: np.argmin(
                _mismatch(sent, felt, longest) * (len(sent) - np.arange(longest + 1))
            )
        ),
    },
)

exercise(
    "15.limit_cost",
    _limit_cost,
    _flights,
    hints=[
        "First make an array of the excess tilt, which is zero wherever the tilt is within the limit.",
        "`np.maximum` compares entry by entry, and `np.mean` accepts a tuple of axes.",
    ],
    mistakes={
        "A steep tilt to the left, which is negative, goes free.": (
            lambda x, z, tilt, limit, charge: _mean_cost(x, z, np.maximum(tilt - limit, 0), charge)
        ),
        "This also charges for staying under the limit, so it rewards flying right at it.": (
            lambda x, z, tilt, limit, charge: _mean_cost(x, z, np.abs(tilt) - limit, charge)
        ),
        "Past the limit this charges for the whole tilt. Charge only for the excess.": (
            lambda x, z, tilt, limit, charge: _mean_cost(x, z, tilt * (np.abs(tilt) > limit), charge)
        ),
        "This averages the candidates together, and a search needs to rank them.": (
            lambda x, z, tilt, limit, charge: _limit_cost(x, z, tilt, limit, charge).mean()
        ),
    },
)

exercise(
    "15.what_to_fix",
    _what_to_fix,
    _records,
    hints=[
        "Once you know that we fly badly in reality, an honest simulator must show us failing and the "
        "expert succeeding.",
        "Compare J last: it means little in a simulator that you cannot trust.",
    ],
    mistakes={
        "This never asks how the expert does in the simulator, so too much noise still fools it.": (
            lambda ours, expert: _what_to_fix(ours, expert | {"simulated": 0})
        ),
        "The last two verdicts are swapped. What does an expert with a lower J prove?": (
            lambda ours, expert: _what_to_fix(ours | {"J": expert["J"]}, expert | {"J": ours["J"]})
        ),
        "A tie in J does not show that the search missed anything.": (
            lambda ours, expert: _what_to_fix(ours | {"J": ours["J"] + 1e-9}, expert)
        ),
    },
)

question(
    "15.real_cost",
    "A controller flies well in the simulator and crashes in the air. On those *real* flights, the pilot "
    "has a far lower $J$. Where do you start?",
    {
        "The search, since the pilot has the lower J.": (
            "The search never saw a real flight. On which flights was it asked to lower J?"
        ),
        "The simulator.": (
            "It predicted a good flight for this very controller and was wrong. The search can only be "
            "judged by J in the simulator."
        ),
        "The cost function.": (
            "J prefers the pilot's real flights to a crash, and so do you. It has done nothing wrong there."
        ),
    },
    correct="b",
    hints=["Take the three steps in order."],
)

question(
    "15.other_parts",
    "The test names the search. What have you learned about the other two parts?",
    {
        "Both are sound.": "With all three faults planted, what was the first verdict?",
        "The simulator is sound, since it passed step 1.": (
            "It agreed that one bad controller is bad. Would a wrong simulator have said otherwise?"
        ),
        "Either may still be faulty.": (
            "A poor search hides the rest: you have not yet seen what a low J in this simulator is worth."
        ),
    },
    correct="c",
    hints=["Look again at the run with three repairs."],
)
