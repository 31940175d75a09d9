"""Rank the lectures' fixes for a verdict, and list the ones not worth the time."""

from dataclasses import dataclass
from typing import Any

from lecturekit.diagnostics.forecast import Forecast
from lecturekit.diagnostics.knobs import knobs, penalty_is_slight
from lecturekit.diagnostics.metrics import Metric
from lecturekit.diagnostics.verdict import Verdict

_WORTH_COLLECTING, _BEST_BET = 0.05, 0.2  # Shares of the error that four times the rows must remove.


@dataclass(frozen=True)
class Fix:
    name: str
    detail: str

    def __str__(self) -> str:
        return f"{self.name}: {self.detail}"


@dataclass(frozen=True, repr=False)
class Advice:
    """`worth_trying` is in order, best first."""

    worth_trying: tuple[Fix, ...]
    not_worth_it: tuple[Fix, ...]

    def __repr__(self) -> str:
        lines = ["Try, in this order:"] * bool(self.worth_trying)
        lines += [f"  {place}. {fix}" for place, fix in enumerate(self.worth_trying, 1)]
        lines += ["Don't bother with:"] * bool(self.not_worth_it)
        reasons = dict.fromkeys(fix.detail for fix in self.not_worth_it)
        lines += [
            f"  {', '.join(f.name for f in self.not_worth_it if f.detail == why)}: {why}" for why in reasons
        ]
        return "\n".join(lines)


def _dismissed(fixes: list[Fix], reason: str) -> list[Fix]:
    return [Fix(fix.name, reason) for fix in fixes]


def advise(verdict: Verdict, estimator: Any, at_four: Forecast, metric: Metric, has_target: bool) -> Advice:
    tighter, looser = (", or ".join(knobs(estimator, tighten)) for tighten in (True, False))
    against_variance = [
        Fix("more regularization", tighter or "use a penalized or simpler version of this model"),
        Fix("fewer features", "select them inside the pipeline, so that each fold chooses its own"),
    ]
    against_bias = [
        Fix("polynomial features", "or a more flexible model, to get more out of the features you have"),
        Fix("more features", "read the mistakes, and add what you would need to get them right"),
    ]
    if looser and penalty_is_slight(estimator):
        against_bias.append(Fix("less regularization", f"{looser}, though the penalty is slight already"))
    elif looser:
        against_bias.insert(0, Fix("less regularization", looser))
    data = [Fix("more data", f"four times the rows should give about {metric.show(at_four.error)}")]
    helps = bool(at_four.gain >= _WORTH_COLLECTING)
    flat = [] if helps else _dismissed(data, "the validation curve has levelled off")
    with_data = data + against_variance if at_four.gain >= _BEST_BET else against_variance + data * helps
    match verdict:
        case "on target":
            trying, skipping = [], _dismissed(data + against_variance + against_bias, "the target is met")
        case "high variance":
            trying = with_data
            skipping = flat + _dismissed(against_bias, "the model fits its training rows well enough already")
        case "high bias":
            # A fixed penalty fades as the rows grow, so more data can lower even the training error.
            fades = bool(at_four.gain >= _BEST_BET)
            trying = against_bias + data * fades
            skipping = _dismissed(
                data * (not fades) + against_variance, "they narrow the gap, and the gap is not the trouble"
            )
        case "high bias and variance":
            # New information can lower the bias without adding much variance, so it comes first.
            against_bias.sort(key=lambda fix: fix.name != "more features")
            trying, skipping = against_bias[:1] + data * helps + against_bias[1:] + against_variance, flat
        case _ if has_target:
            trying, skipping = [Fix("more data", "to measure the error closely enough to tell")], []
        case _:
            trying = [
                Fix("a target", "pass target=, the error you need or that a person reaches"),
                *data * helps,
            ]
            skipping = flat
    return Advice(tuple(trying), tuple(skipping))
