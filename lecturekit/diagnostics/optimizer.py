"""`lk.optimizer_or_objective`: when a rival does better, did we solve our problem badly, or solve the wrong one?"""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from lecturekit.diagnostics.finding import Finding, ranked_bars, rounded
from lecturekit.diagnostics.paired import mean_interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Culprit = Literal["optimizer", "objective", "no problem", "inconclusive"]
_TIE = 1e-6


@dataclass(frozen=True, repr=False, eq=False)
class Blame(Finding):
    """`table` has the rows objective and measure, and the columns ours, rival, and rival_lead, low and high."""

    verdict: Culprit
    reason: str
    table: pd.DataFrame
    gradient_norm: float | None

    @property
    def summary(self) -> str:
        rows = [
            f"{name.capitalize()}: ours {rounded(r['ours'])}, the rival's {rounded(r['rival'])}."
            for name, r in self.table.iterrows()
        ]
        return "\n".join([f"Verdict: {self.verdict}", " ".join(rows), self.reason])

    @property
    def _figsize(self) -> tuple[float, float]:
        return 7.5, 2.4

    def draw(self, ax: "Axes") -> None:
        """By how much the rival leads us on the objective and on the measure, with intervals."""
        scale = self.table[["ours", "rival"]].abs().max(axis=1).replace(0, 1) / 100
        lead, low, high = (self.table[column] / scale for column in ("rival_lead", "low", "high"))
        ranked_bars(ax, ["objective", "measure"], lead, low, high)
        reach = 1.1 * max(low.abs().max(), high.abs().max(), 1)
        ax.set(xlim=(-reach, reach), xlabel="← ours is better    difference (%)    the rival is better →")
        ax.set_title(self.verdict)


def _compare(name: str, function: Callable[[Any], Any], ours: Any, rival: Any, maximize: bool) -> list[float]:
    mine, theirs = (np.asarray(function(copy.deepcopy(solution)), dtype=float) for solution in (ours, rival))
    if mine.shape != theirs.shape or mine.ndim > 1 or mine.size == 0:
        raise ValueError(f"{name} must return one number, or one for each example, for both solutions.")
    for whose, values in (("our", mine), ("the rival's", theirs)):
        if not np.isfinite(values).all():
            raise ValueError(f"{name} is NaN or infinite at {whose} solution.")
    return [mine.mean(), theirs.mean(), *mean_interval(theirs - mine if maximize else mine - theirs)]


def _judge(
    objective: pd.Series, measure: pd.Series, steepness: float | None, flat: float
) -> tuple[Culprit, str]:
    if measure["rival_lead"] <= _TIE * abs(measure["ours"]):
        return "no problem", "The rival does no better on the measure, so there is nothing to explain."
    if measure["low"] <= 0:
        return (
            "inconclusive",
            "The rival's lead on the measure could be chance. Measure both on more examples.",
        )
    tie = _TIE * abs(objective["ours"])
    if objective["low"] > tie:
        return "optimizer", (
            "The rival beats us on our own objective, so we have not found its optimum. "
            "Run longer, or use a better optimizer."
        )
    if steepness is not None and steepness > flat:
        return "optimizer", (
            f"The rival does not beat our objective, but our gradient is still {steepness:.2g} of its size at zero, "
            "so we have not converged. Finish optimizing, then test again."
        )
    if objective["high"] > tie:
        return "inconclusive", "The two are too close on the objective to tell. Evaluate it on more examples."
    proof = (
        "This does not prove that we converged." if steepness is None else "Our gradient is close to zero."
    )
    return "objective", (
        f"Our objective prefers our solution, and the measure prefers the rival's: change the objective. {proof}"
    )


def optimizer_or_objective(
    ours: Any,
    rival: Any,
    objective: Callable[[Any], Any],
    measure: Callable[[Any], Any],
    *,
    maximize_objective: bool = False,
    maximize_measure: bool = False,
    gradient: Callable[[Any], Any] | None = None,
    flat: float = 1e-3,
) -> Blame:
    """`ours` and `rival` are anything that the two functions accept: parameters, fitted models, controllers.

    `objective` is what training optimizes and `measure` what you care about; both are lower-is-better unless you
    say otherwise. Either may return a value for each example or trial, and then chance is allowed for. With the
    objective's `gradient`, ours counts as converged only if its norm is below `flat` times the norm at zero.
    """
    table = pd.DataFrame(
        [
            _compare("objective", objective, ours, rival, maximize_objective),
            _compare("measure", measure, ours, rival, maximize_measure),
        ],
        index=["objective", "measure"],
        columns=["ours", "rival", "rival_lead", "low", "high"],
    )
    norm = steepness = None
    if gradient is not None:
        norm, at_zero = (
            float(np.linalg.norm(gradient(np.array(ours, dtype=float) * share))) for share in (1, 0)
        )
        if not np.isfinite([norm, at_zero]).all():
            raise ValueError("gradient is NaN or infinite at our solution or at zero.")
        steepness = norm / (at_zero or 1)
    return Blame(*_judge(table.iloc[0], table.iloc[1], steepness, flat), table, norm)
