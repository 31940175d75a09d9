"""`lk.optimizer_or_objective`: when a rival does better, did we solve our problem badly, or solve the wrong one?"""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from lecturekit.diagnostics.convergence import lowest_found
from lecturekit.diagnostics.finding import Finding, rounded
from lecturekit.diagnostics.paired import mean_interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Culprit = Literal["optimizer", "objective", "no problem", "inconclusive"]
_TIE = 1e-6


@dataclass(frozen=True, repr=False, eq=False)
class Blame(Finding):
    """`table` has the rows objective and measure, and the columns ours, rival, and rival_lead, low and high.

    `left_to_gain` is the share of the objective that a few more steps took off, where there is a gradient.
    """

    verdict: Culprit
    reason: str
    table: pd.DataFrame
    gradient_norm: float | None
    left_to_gain: float | None
    _maximized: tuple[bool, bool]

    @property
    def summary(self) -> str:
        rows = [
            f"{name.capitalize()}: ours {rounded(r['ours'])}, the rival's {rounded(r['rival'])}."
            for name, r in self.table.iterrows()
        ]
        return "\n".join([f"Verdict: {self.verdict}", " ".join(rows), self.reason])

    @property
    def _figsize(self) -> tuple[float, float]:
        return 8.5, 2.2

    def draw(self, ax: "Axes") -> None:
        """Our value and the rival's on the objective and on the measure, each in its own unit."""
        ax.axis("off")
        self._drawing(ax.inset_axes((0.1, 0.1, 0.35, 0.8)), ax.inset_axes((0.62, 0.1, 0.35, 0.8)))

    @property
    def _drawing(self) -> Callable[..., None]:
        def both(left: "Axes", right: "Axes") -> None:
            """Our value and the rival's on the objective and on the measure, each in its own unit."""
            from lecturekit import style

            for ax, (name, row), maximized in zip((left, right), self.table.iterrows(), self._maximized):
                ours, rival, sign = row["ours"], row["rival"], 1 if maximized else -1
                ax.plot(ours, 0, **style.varied(style.POSITIVE, markersize=11))
                ax.plot(rival, 1, **style.varied(style.NEGATIVE, markersize=11))
                ax.hlines(1, ours + sign * row["low"], ours + sign * row["high"], color=style.INK)
                ax.axvline(ours, **style.CURSOR)
                winner = (
                    "a tie"
                    if not row["rival_lead"]
                    else "the rival wins"
                    if row["rival_lead"] > 0
                    else "we win"
                )
                ax.set(
                    title=f"{name}: {winner}",
                    xlabel="higher is better →" if maximized else "← lower is better",
                )
                ax.set_yticks([0, 1], ["ours", "rival"])
                ends = [
                    ours,
                    rival,
                    *np.nan_to_num(ours + sign * row[["low", "high"]].to_numpy(float), nan=ours),
                ]
                margin = 0.25 * (np.ptp(ends) or abs(ours) or 1)
                ax.set(ylim=(1.6, -0.6), xlim=(min(ends) - margin, max(ends) + margin))
                ax.locator_params(axis="x", nbins=4)

        return both


def _compare(
    name: str, function: Callable[[Any], Any], ours: Any, rival: Any, maximize: bool, exact: bool
) -> list[float]:
    mine, theirs = (np.asarray(function(copy.deepcopy(solution)), dtype=float) for solution in (ours, rival))
    if mine.shape != theirs.shape or mine.ndim > 1 or mine.size == 0:
        raise ValueError(f"{name} must return one number, or one for each example, for both solutions.")
    for whose, values in (("our", mine), ("the rival's", theirs)):
        if not np.isfinite(values).all():
            raise ValueError(f"{name} is NaN or infinite at {whose} solution.")
    lead = theirs - mine if maximize else mine - theirs
    return [mine.mean(), theirs.mean(), *mean_interval(lead.mean() if exact else lead)]


def _left_to_gain(objective: Any, gradient: Any, hessian: Any, ours: Any, sign: int, flat: float) -> float:
    def on_flat(function: Any, shape: tuple[int, ...]) -> Any:
        def call(theta: np.ndarray) -> Any:
            with np.errstate(all="ignore"):
                values = sign * np.asarray(function(theta.reshape(np.shape(ours)).copy()), dtype=float)
            return values.reshape(shape) if shape else values.mean()

        return call

    theta = np.array(ours, dtype=float).ravel()
    J, slope = on_flat(objective, ()), on_flat(gradient, (-1,))
    if not np.isfinite(slope(theta)).all():
        raise ValueError("gradient is NaN or infinite at our solution.")
    # An objective that can reach zero would otherwise never be close enough to it.
    size = max(abs(J(theta)), flat * abs(np.nan_to_num(J(0 * theta) - J(theta), posinf=0))) or 1
    curvature = hessian and on_flat(hessian, (len(theta), len(theta)))
    return float((J(theta) - lowest_found(J, slope, curvature, theta, J(theta) - flat * size)) / size)


def _judge(table: pd.DataFrame, left: float | None, flat: float) -> tuple[Culprit, str]:
    # With no interval, a lead is exact.
    objective, measure = (row.fillna(row["rival_lead"]) for _, row in table.iterrows())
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
    if left is not None and left > flat:
        return "optimizer", (
            f"The rival does not beat our objective, but a step or two more improves it by {left:.1%}, "
            "so we have not converged. Finish optimizing, then test again."
        )
    if objective["high"] > tie:
        return "inconclusive", "The two are too close on the objective to tell. Evaluate it on more examples."
    proof = "This does not prove that we converged." if left is None else "More steps gain next to nothing."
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
    hessian: Callable[[Any], Any] | None = None,
    flat: float = 1e-3,
    noisy_objective: bool = False,
) -> Blame:
    """`ours` and `rival` are anything that the two functions accept: parameters, fitted models, controllers.

    `objective` is what training optimizes and `measure` what you care about; both are lower-is-better unless you
    say otherwise. If `measure` returns a value for each example, chance is allowed for. The objective is exact,
    unless it is a `noisy_objective` with a value for each random trial. With its `gradient`, ours counts as
    converged only if Newton's method improves the objective by less than the share `flat`. `hessian` saves time.
    """
    table = pd.DataFrame(
        [
            _compare("objective", objective, ours, rival, maximize_objective, not noisy_objective),
            _compare("measure", measure, ours, rival, maximize_measure, False),
        ],
        index=["objective", "measure"],
        columns=["ours", "rival", "rival_lead", "low", "high"],
    )
    norm = left = None
    if gradient is not None:
        left = _left_to_gain(objective, gradient, hessian, ours, -1 if maximize_objective else 1, flat)
        norm = float(np.linalg.norm(gradient(np.array(ours, dtype=float))))
    return Blame(*_judge(table, left, flat), table, norm, left, (maximize_objective, maximize_measure))
