"""`lk.diagnose`: a learning curve, a verdict, a forecast and advice, for any scikit-learn estimator."""

from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lecturekit.diagnostics.advice import Advice, Fix, advise
from lecturekit.diagnostics.curve import learning_curve
from lecturekit.diagnostics.finding import Finding, literal
from lecturekit.diagnostics.forecast import Forecast, forecast
from lecturekit.diagnostics.metrics import Metric
from lecturekit.diagnostics.problem import Problem, Trouble
from lecturekit.diagnostics.verdict import Verdict, verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FURTHEST_FORECAST = 100
_READINGS = {
    "on target": "The validation error is clearly below the target.",
    "high bias": "The model misses the target even on its own training rows.",
    "high variance": "Most of the shortfall is the gap between training and validation.",
    "high bias and variance": "The model misses the target on its own training rows, and the gap is large too.",
    "inconclusive": "The validation error is too close to the target to tell with this many rows.",
}
_READINGS_WITHOUT_TARGET = {
    "high variance": "With no target only the gap is judged, and it is large. There may be bias too.",
    "inconclusive": "With no target only the gap is judged, and it is not clearly large. Bias needs a target.",
}


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis(Finding):
    verdict: Verdict
    train_error: float
    validation_error: float
    target: float | None
    curve: pd.DataFrame
    advice: Advice
    trouble: Trouble
    _metric: Metric
    _complete: bool

    @property
    def metric(self) -> str:
        """The name of the error. The target is in the same unit."""
        return self._metric.name

    def forecast(self, times: float = 4) -> Forecast:
        """The validation error with `times` as many rows, and an 80% interval."""
        if not 1 <= times <= FURTHEST_FORECAST:
            raise ValueError(f"A forecast is for 1 to {FURTHEST_FORECAST} times the rows, not {times}.")
        if not self._complete:
            raise ValueError(f"There is no forecast, because {self.trouble.sentences()[0]}")
        return forecast(self.curve, times)

    @property
    def summary(self) -> str:
        show = self._metric.show
        target = "" if self.target is None else f", against a target of {show(self.target)}"
        lines = [
            f"Verdict: {self.verdict}",
            f"The {self.metric} is {show(self.train_error)} in training and {show(self.validation_error)} "
            f"(standard error {show(self.curve['validation_se'].iloc[-1])}) in validation{target}.",
        ]
        if self._complete:
            ahead = self.forecast(4)
            lines += [
                (_READINGS_WITHOUT_TARGET if self.target is None else _READINGS)[self.verdict],
                f"With four times the rows, expect {show(ahead.error)} "
                f"(80% interval {show(ahead.low)} to {show(ahead.high)}).",
            ]
        return "\n".join([*lines, *self.trouble.sentences(), str(self.advice)])

    def draw(self, ax: "Axes") -> None:
        """Training and validation error against training-set size, with the target and the forecast."""
        from lecturekit import style

        size, ticks = self.curve["size"], list(self.curve["size"].iloc[::-2])
        for column, name, look in (
            ("train", "training", style.TRAIN),
            ("validation", "validation", style.VALIDATION),
        ):
            error, se = self.curve[column], self.curve[f"{column}_se"]
            ax.plot(size, error, marker="o", markersize=4, label=name, **look)
            ax.fill_between(size, error - se, error + se, **style.BAND | {"color": look["color"]})
        if self.target is not None:
            ax.axhline(self.target, label="target", **style.TARGET)
        highest = max(self.validation_error, self.train_error, self.target or 0)
        if self._complete:
            ahead, ticks = self.forecast(4), [*ticks, 4 * size.iloc[-1]]
            reach = [[ahead.error - ahead.low], [ahead.high - ahead.error]]
            ax.errorbar(
                ticks[-1], ahead.error, reach, fmt="D", color=style.PURPLE, capsize=5, label="forecast"
            )
        if self.curve["train"].min() >= 0 and highest > 0:
            # The smallest sizes can be wild enough to flatten the rest of the picture.
            ax.set_ylim(-0.02 * highest, 1.1 * min(max(highest, ax.dataLim.y1), 4 * highest))
        self._metric.format_axis(ax.yaxis)
        ax.set(xscale="log", xlim=(size.iloc[0] / 1.15, max(ticks) * 1.2), ylabel=literal(self.metric))
        ax.set(xlabel="training-set size m", title=self.verdict)
        ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        ax.minorticks_off()
        ax.legend()


def _check_target(target: Any, problem: Problem) -> None:
    if target is None:
        return
    if not isinstance(target, Real) or not np.isfinite(float(target)):
        raise ValueError(f"target must be a number, the error that you need, not {target!r}.")
    metric = problem.metric
    if target < 0 and metric.label.startswith("neg_"):
        raise ValueError(
            f"target is a {metric.name}, a positive number; for a score of {target:g} pass {-target:g}."
        )
    if problem.classes is not None and metric.best == 1 and target > 1 - 1 / (problem.classes.max() + 1):
        raise ValueError(
            f"target is the {metric.name} that you need, and {target:g} is worse than guessing; "
            "for a score of 95%, pass 0.05."
        )


def diagnose(
    estimator: Any,
    X: Any,
    y: Any,
    target: float | None = None,
    metric: Any = None,
    cv: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: int | None = 0,
) -> Diagnosis:
    """Say why a model misses `target`, what more data would buy, and what to try.

    `target` is an error, lower is better: the error rate or mean squared error unless `metric` names a scorer.
    `cv`, `groups` and `n_jobs` are as in scikit-learn, but the default split is shuffled. Only copies are fitted.
    """
    problem = Problem(estimator, X, y, metric, cv, groups, random_state)
    _check_target(target, problem)
    curve, trouble, complete = learning_curve(problem, n_jobs)
    train, validation, train_se, validation_se = map(
        float, curve.iloc[-1][["train", "validation", "train_se", "validation_se"]]
    )
    if complete:
        found = verdict(train, validation, target, train_se, validation_se)
        advice = advise(found, estimator, forecast(curve, 4), problem.metric, target is not None)
    else:
        found, advice = (
            "inconclusive",
            Advice((Fix("mend the failing fits", "a verdict needs every fold"),), ()),
        )
    return Diagnosis(found, train, validation, target, curve, advice, trouble, problem.metric, complete)
