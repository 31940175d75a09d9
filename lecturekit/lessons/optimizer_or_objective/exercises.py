"""Exercises of lesson 14."""

from collections.abc import Callable, Iterator

import numpy as np

from lecturekit.checks.define import exercise, question

Objective = Callable[[np.ndarray], float]


def _shifted(theta: np.ndarray, by: float) -> np.ndarray:
    return theta + by * np.eye(len(theta))[0]


def _bowl(theta: np.ndarray) -> float:
    """the sum of (θⱼ − 2)²"""
    return float(np.sum((theta - 2) ** 2))


def _steep(theta: np.ndarray) -> float:
    """the sum of exp(θⱼ)"""
    return float(np.sum(np.exp(theta)))


def _twisted(theta: np.ndarray) -> float:
    """the product of the θⱼ, plus θ₀²"""
    return float(np.prod(theta) + theta[0] ** 2)


def _contests(rng: np.random.Generator) -> Iterator[tuple]:
    yield _bowl, np.array([1.0, 2]), np.array([8.0, 8]), np.array([0.1, 0.25, 1])
    yield _bowl, np.array([2.0, 2, 1.9]), np.array([1.0, 3, 2]), np.array([0.5, 1, 2])
    yield _bowl, np.array([1.0, 1]), np.array([0.5, 0.5]), np.array([1.0, 2])
    yield _bowl, np.array([0.5, 0.5, 0.5]), np.array([1.0, 2, 2]), np.array([1.0, 4])


def _scaled(objective: Objective, theta: np.ndarray, scales: np.ndarray) -> np.ndarray:
    return np.array([objective(scale * theta) for scale in scales])


def _landscapes(rng: np.random.Generator) -> Iterator[tuple]:
    yield _bowl, np.array([1.0, 4]), 0.1
    yield _steep, rng.normal(size=5), 0.05
    yield _twisted, rng.normal(1, 1, 3), 0.2


def _slopes(objective: Objective, theta: np.ndarray, up: float, down: float) -> np.ndarray:
    rises = [objective(theta + up * unit) - objective(theta - down * unit) for unit in np.eye(len(theta))]
    return np.array(rises) / (up + down)


exercise(
    "14.cautious",
    lambda theta, w: _shifted(theta, -np.log(w)),
    lambda rng: [(rng.normal(size=n).round(1), w) for n, w in [(3, 10), (6, 2.5), (2, 0.5)]],
    hints=[
        "Blocking is a mistake with probability 1 − p, and letting through with probability p. "
        "Write down the expected cost of each.",
        "Rearrange the inequality into one about the odds p / (1 − p). The score is their logarithm.",
    ],
    mistakes={
        "This blocks more mail as w grows. A dearer mistake should make the filter slower to block.": (
            lambda theta, w: _shifted(theta, np.log(w))
        ),
        "w is a threshold for the odds, but the score is not the odds.": (
            lambda theta, w: _shifted(theta, -w)
        ),
        "w / (w + 1) is the threshold for p. The intercept is in the units of the score.": (
            lambda theta, w: _shifted(theta, -w / (w + 1))
        ),
        "Every entry has moved. Only the intercept should.": lambda theta, w: theta - np.log(w),
    },
)

exercise(
    "14.optimizer_failed",
    lambda objective, ours, rival, scales: bool((_scaled(objective, rival, scales) < objective(ours)).any()),
    _contests,
    hints=[
        "Evaluate the objective at `scale * rival` for each scale.",
        "One multiple that beats us is proof enough, so only the lowest of those values matters.",
    ],
    mistakes={
        "This tries the rival only as it stands. Another multiple of it may beat us.": (
            lambda objective, ours, rival, scales: objective(rival) < objective(ours)
        ),
        "This asks every multiple to beat us. One is enough.": (
            lambda objective, ours, rival, scales: _scaled(objective, rival, scales).max() < objective(ours)
        ),
        "A tie proves nothing: both could be at the minimum.": (
            lambda objective, ours, rival, scales: _scaled(objective, rival, scales).min() <= objective(ours)
        ),
        "This looks for a higher objective. We minimize, so it is a lower one that beats us.": (
            lambda objective, ours, rival, scales: _scaled(objective, rival, scales).max() > objective(ours)
        ),
    },
)

exercise(
    "14.gradient_norm",
    lambda objective, theta, step: np.linalg.norm(_slopes(objective, theta, step, step)),
    _landscapes,
    hints=[
        "Each row of `step * np.eye(len(theta))` moves one entry and leaves the others alone.",
        "A slope is the rise over the run. How far apart are the two points that you evaluate?",
    ],
    mistakes={
        "This is twice too large. How far is it from a step down to a step up?": (
            lambda objective, theta, step: 2 * np.linalg.norm(_slopes(objective, theta, step, step))
        ),
        "This only steps up, so it sees a slope even at the minimum. Step both ways.": (
            lambda objective, theta, step: np.linalg.norm(_slopes(objective, theta, step, 0))
        ),
        "That is the gradient itself. Return its length.": (
            lambda objective, theta, step: _slopes(objective, theta, step, step)
        ),
        "This moves all the entries together, and their slopes can cancel. Move one at a time.": (
            lambda objective, theta, step: abs(objective(theta + step) - objective(theta - step)) / (2 * step)
        ),
    },
)

question(
    "14.certain",
    "A rival beats you on the measure. Your $J$ is 410 at your θ and 380 at the rival's. What do you know "
    "for certain?",
    {
        "Your θ does not minimize your J.": (
            "A θ with a lower J exists, so yours is not the minimum. The objective may be faulty as well."
        ),
        "Your J is a good stand-in for the measure.": (
            "J ranks these two filters as the measure does. Its own minimum could still be a poor filter."
        ),
        "The rival's θ minimizes your J.": "380 is lower than 410, but nothing says that no θ gets 350.",
    },
    correct="a",
    hints=["You have seen J at just two points. Which claim needs no others?"],
)

question(
    "14.two_objectives",
    "You raise $w$ from 1 to 10 and train to convergence again. The final $J$ goes from 226 to 511. What "
    "does that tell you?",
    {
        "The new filter is worse than the old one.": (
            "Under the new weights the old filter's J would rise too. Were the two scored in the same way?"
        ),
        "The optimizer has more trouble with the new objective.": (
            "Both runs converged. Think what multiplying most of the losses by ten does to their sum."
        ),
        "Nothing about which filter is better.": (
            "These are values of two different functions. Compare filters on one J, or on the measure."
        ),
    },
    correct="c",
    hints=["Keep θ fixed and raise w. What happens to J, and what happens to the predictions?"],
)
