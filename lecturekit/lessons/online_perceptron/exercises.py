"""Exercises of lesson 11."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from lecturekit.checks.define import Function, exercise, question

# From a score and a label to the multiple of x that is added to θ, or None if no mistake is counted.
Rule = Callable[[float, int], float | None]
_MOST_PASSES = 20


def _right_rule(score: float, y: int) -> float | None:
    return y if (score >= 0) != (y > 0) else None


_ZERO_ONE = "This mixes 0/1 labels into the perceptron, whose labels and predictions are ±1. "
_WRONG_RULES: dict[str, Rule] = {
    _ZERO_ONE + "A prediction of 0 never equals −1, so every negative example counts as a mistake.": (
        lambda score, y: y if int(score >= 0) != y else None
    ),
    _ZERO_ONE + "With y = 0 the step y·x is nothing, so negative examples teach it nothing.": (
        lambda score, y: max(y, 0) if _right_rule(score, y) else None
    ),
    _ZERO_ONE + "The lecture's y − prediction needs both to be 0 or 1, and here y can be −1.": (
        lambda score, y: y - int(score >= 0) or None
    ),
    "The step is twice too long. y − prediction is the rule for 0/1 labels; with ±1 it comes to ±2.": (
        lambda score, y: 2 * y if _right_rule(score, y) else None
    ),
    "A score of 0 counts as a mistake for both labels, as with `np.sign` or `y * score <= 0`. "
    "A tie predicts +1, and that can be right.": lambda score, y: y if y * score <= 0 else None,
    "A score of 0 never counts as a mistake, so θ could never leave 0. A tie predicts +1, and that can be wrong.": (
        lambda score, y: y if y * score < 0 else None
    ),
    "A score of exactly 0 predicts −1 here. A tie should predict +1.": (
        lambda score, y: y if (score > 0) != (y > 0) else None
    ),
}


def _with_wrong_rules(function: Function) -> dict[str, Function]:
    return {message: partial(function, rule=rule) for message, rule in _WRONG_RULES.items()}


def _rounds(rng: np.random.Generator) -> Iterator[tuple]:
    """Each label against a score that is negative, positive and tied. Whole numbers make the ties exact."""
    for n, score, y in [(2, -2, 1), (3, 1, -1), (1, 3, 1), (4, -1, -1), (3, 0, 1), (2, 0, -1)]:
        weights, x = rng.integers(1, 4, (2, n)).astype(float)
        yield np.r_[score - weights @ x, weights], x, y, 0.5 if n % 2 else 0.25


def _update(
    theta: np.ndarray, x: np.ndarray, y: int, alpha: float, rule: Rule = _right_rule, constant: float = 1
) -> np.ndarray:
    return theta + alpha * (rule(theta[0] + theta[1:] @ x, y) or 0) * np.r_[constant, x]


def _streams(rng: np.random.Generator) -> Iterator[tuple]:
    """Whole numbers again, so that ties are exact and occur after the first round too."""
    for m, n, first_label in [(12, 2, -1), (20, 3, 1), (9, 5, 1), (30, 4, -1)]:
        X = rng.integers(-4, 5, (m, n)).astype(float)
        scores = X @ np.arange(2, n + 2)
        X, y = X[scores != 0], np.where(scores[scores != 0] > 0, 1, -1)
        yield X, y * y[0] * first_label
    yield np.array([[1.0, 2], [2, -1], [-1, 1]]), np.array([-1, 1, -1])
    yield np.array([[1.0], [2]]), np.array([1, -1])  # No θ separates these, so all the passes are used.


def _replay(
    X: np.ndarray, y: np.ndarray, rule: Rule = _right_rule, passes: int = _MOST_PASSES
) -> tuple[np.ndarray, list[int]]:
    theta, counts = np.zeros(X.shape[1]), []
    for _ in range(passes):
        counts.append(0)
        for x, label in zip(X, y):
            multiple = rule(theta @ x, label)
            theta = theta + (multiple or 0) * x
            counts[-1] += multiple is not None
        if not counts[-1]:
            break
    return theta, counts


def _reporting(change: Function) -> Function:
    """The right θ, with the counts reported wrongly."""

    def answer(X: np.ndarray, y: np.ndarray) -> tuple:
        theta, counts = _replay(X, y)
        return theta, change(counts)

    return answer


def _forgetful(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, list[int]]:
    theta, counts = _replay(X, y, passes=1)
    return theta, counts * _MOST_PASSES


def _separators(rng: np.random.Generator) -> Iterator[tuple]:
    for m, n in [(5, 2), (8, 3), (4, 6)]:
        X, u = rng.normal(0, 2, (m, n)), rng.normal(0, 3, n)
        yield X, np.where(X @ u > 0, 1, -1), u
    X, u = np.array([[2.0, 1], [-1, -3], [1, -2]]), np.array([3.0, 4])
    yield X, np.array([1, -1, 1]), u
    yield X, np.array([1, -1, -1]), np.array([9.0, 4])
    yield X, np.array([1, -1, -1]), np.array([2.0, 1])  # The last example lies on the boundary.


def _bound(
    X: np.ndarray,
    y: np.ndarray,
    u: np.ndarray,
    length: Function = np.linalg.norm,
    radius: Function = lambda X: np.linalg.norm(X, axis=1).max(),
    summary: Function = np.min,
) -> float:
    margins = y * (X @ u) / length(u)
    return (radius(X) / summary(margins)) ** 2 if margins.min() > 0 else np.inf


exercise(
    "11.update",
    _update,
    _rounds,
    hints=[
        "The intercept is the weight of a feature that is always 1. Put that 1 in front of x.",
        "Predict +1 if the score is 0 or more, and −1 otherwise. If that equals y, return θ as it is.",
        "After a mistake every weight, θ₀ included, moves by α times the label times its own feature.",
    ],
    mistakes=_with_wrong_rules(_update)
    | {
        "θ moves even when the prediction was right. The perceptron learns only from mistakes.": (
            partial(_update, rule=lambda score, y: y)
        ),
        "The intercept never moves. It is a weight like the others: what is its feature?": (
            partial(_update, constant=0)
        ),
        "`alpha` is not used. It scales the whole step.": lambda theta, x, y, alpha: _update(theta, x, y, 1),
        "The step goes the wrong way: it leaves this example's score further from its label.": (
            lambda theta, x, y, alpha: _update(theta, x, y, -alpha)
        ),
    },
)

exercise(
    "11.replay",
    _replay,
    _streams,
    hints=[
        "Use two loops: passes outside, examples inside. θ is set to zero once, before both.",
        "In each round predict first. If the prediction is wrong, count it and then update.",
        "After each pass append its count, and only then stop if the count was 0.",
    ],
    mistakes=_with_wrong_rules(_replay)
    | {
        "Every pass is the same, because θ goes back to 0 each time. Keep what it has learned.": _forgetful,
        "θ is right, but the list leaves out the last pass, the one with no mistakes.": (
            _reporting(lambda counts: counts[:-1])
        ),
        "θ is right, but that is the total. Return a list with a count for each pass.": _reporting(sum),
        "It carries on after a pass with no mistakes. Stop there.": (
            _reporting(lambda counts: counts + [0] * (_MOST_PASSES - len(counts)))
        ),
        "The count runs on from pass to pass, so it never returns to 0. Start it afresh each time.": (
            _reporting(lambda counts: np.cumsum(counts + [0] * (_MOST_PASSES - len(counts))))
        ),
    },
)

exercise(
    "11.mistake_bound",
    _bound,
    _separators,
    hints=[
        "Scale u to length 1. Then y·uᵀx is the distance from the boundary, negative on the wrong side.",
        "D and γ must hold for every example, so each is set by the worst one. "
        "`np.linalg.norm(X, axis=1)` gives the length of each row.",
    ],
    mistakes={
        "u is used at the length it came with. Doubling u moves no boundary, so it should not change γ.": (
            partial(_bound, length=lambda u: 1)
        ),
        "That is D/γ. Look again at the last step of the proof.": lambda *case: np.sqrt(_bound(*case)),
        "γ is taken as the average distance. The proof needs a distance that every example keeps.": (
            partial(_bound, summary=np.mean)
        ),
        "D is taken as the norm of the whole matrix. It should be the length of one row.": (
            partial(_bound, radius=np.linalg.norm)
        ),
        "D is taken as the largest single entry. It should be the length of a whole row.": (
            partial(_bound, radius=lambda X: np.abs(X).max())
        ),
        "The bound is finite even with an example on the wrong side. Squaring, or `abs`, hides the sign.": (
            lambda X, y, u: _bound(X, np.sign(X @ u), u)
        ),
    },
)

question(
    "11.longer_stream",
    "A stream has D = 2 and γ = 0.5. The perceptron has made 10 mistakes, none in the last 1,000 rounds. "
    "What is guaranteed for the next million?",
    {
        "At most 6 mistakes.": (
            "The bound is (2/0.5)² = 16 for the whole stream, and 10 are spent. Rounds do not come into it."
        ),
        "Only that there are at most 16.": (
            "The proof counts mistakes from θ = 0, not from today. Does the allowance ever start again?"
        ),
        "No mistakes: it has converged.": (
            "A quiet spell proves nothing: an example may yet land between its boundary and the true one."
        ),
    },
    correct="a",
    hints=["Work out (D/γ)². Over what stretch of the stream does it count mistakes?"],
)

question(
    "11.learning_rate",
    "You rerun the perceptron from θ = 0 with steps of $\\tfrac14 yx$. What happens to its mistakes?",
    {
        "There are more, as it learns more slowly.": (
            "Each step is shorter, but so is the θ that it has to turn. Write θ after two mistakes."
        ),
        "There are fewer, as it overshoots less.": (
            "That can happen in gradient descent, where the size of the score matters. Does it matter here?"
        ),
        "They are exactly the same.": (
            "From θ = 0, every θ is a quarter of what it was. No score changes sign, so no prediction changes."
        ),
    },
    correct="c",
    hints=[
        "θ starts at 0 and is a sum of steps. What do shorter steps do to that sum, and to the sign of θᵀx?"
    ],
)

question(
    "11.noise_features",
    "A stream has D = 1. You append 99 useless features, each ±1 at random. What happens to the bound "
    "that the old boundary proves?",
    {
        "Nothing, since n is not in it.": (
            "n is not in the formula, but D and γ are measured on the new, longer vectors. Check each."
        ),
        "It grows 100-fold.": (
            "u ignores the new features, so γ is as it was, but D² goes from 1 to 100. Features cost through D."
        ),
        "It is lost, since there is no margin now.": (
            "Give u a weight of 0 on each new feature. What is each example's distance from its boundary now?"
        ),
    },
    correct="b",
    hints=["Pad u with zeros. Work out what becomes of y·uᵀx, and of ‖x‖²."],
)
