"""The clinic of lesson 18: a classifier with two hidden faults, and twelve weeks in which to mend it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.diagnostics.diagnosing import diagnose
from lecturekit.diagnostics.diagnosis import Diagnosis
from lecturekit.diagnostics.finding import Finding
from lecturekit.diagnostics.optimizer import Blame, optimizer_or_objective
from lecturekit.diagnostics.tally import Tally, tally_mistakes
from lecturekit.lessons.your_own_project.faulty_system import (
    FAULTS,
    FIXES,
    TARGET,
    TEST,
    VALIDATION,
    System,
    parts_with,
)

BUDGET, DIAGNOSTIC_WEEKS, FIX_WEEKS = 12, 0.5, 4
_IN_WORDS = {
    "variance": "too many features for so few examples",
    "bias": "a curved boundary and a linear model",
    "optimizer": "gradient descent stopped early",
    "objective": "λ far too large",
    "site": "one site's sensors wired backwards",
}


def race(ax: Axes, weeks: Any, played: Any, guessed: Any, name: str) -> None:
    """Test error against the weeks spent, for a player and for the average guesser."""
    edges = np.r_[weeks, weeks[-1] + 1]
    for errors, label, look in ((played, name, style.FIT), (guessed, "guessing", style.RIVAL)):
        ax.step(edges, np.r_[errors, errors[-1]], where="post", label=label, **look)
    ax.axhline(TARGET, label="target", **style.TARGET)
    ax.set(xlim=(0, edges[-1]), ylim=(0, 0.55), xlabel="weeks", ylabel="test error")
    ax.set_xticks(np.arange(0, edges[-1], FIX_WEEKS))
    ax.set_yticks(ticks := np.arange(6) / 10, [f"{tick:.0%}" for tick in ticks])
    ax.legend()


@dataclass(frozen=True, repr=False, eq=False)
class Outcome(Finding):
    """A finished case. `fixes` maps each fix, in order, to the week in which it was done."""

    faults: tuple[str, ...]
    fixes: dict[str, float]
    _shipped_error: Callable[[Sequence[str]], float]

    def error(self, weeks: float = BUDGET) -> float:
        """The test error that you had reached after so many weeks."""
        return self._shipped_error([fix for fix, done in self.fixes.items() if done <= weeks])

    def guessing(self, weeks: float = BUDGET) -> float:
        """The same for someone who spends every week on fixes, averaged over all the orders they might pick."""
        count = min(int(weeks // FIX_WEEKS), len(FIXES))
        return float(np.mean([self._shipped_error(order) for order in permutations(FIXES, count)]))

    @property
    def summary(self) -> str:
        return (
            f"Test error {self.error():.0%}, against {self.guessing():.0%} for guessing\n"
            f"It began at {self.error(0):.0%}. The faults: {'; '.join(_IN_WORDS[f] for f in self.faults)}."
        )

    def draw(self, ax: Axes) -> None:
        """Test error week by week, for you and for the average guesser, with the target."""
        weeks = np.arange(0, BUDGET + DIAGNOSTIC_WEEKS, DIAGNOSTIC_WEEKS)
        race(ax, weeks, [self.error(w) for w in weeks], [self.guessing(w) for w in weeks], "you")


class Case:
    """A diagnostic takes half a week and a fix takes four. Repeating one, with nothing changed, is free."""

    def __init__(self, seed: int) -> None:
        order = np.random.default_rng([seed, 1]).permutation(len(FAULTS))
        self._seed, self._faults = seed, tuple(FAULTS[k] for k in order[:2])
        self._parts = parts_with(self._faults, seed)
        self._versions: dict[frozenset[str], tuple[System, float, float]] = {}
        self._paid_for: set[tuple[str, int]] = set()
        self._fixes: dict[str, float] = {}
        self._spent, self._finished = 0.0, False

    def __repr__(self) -> str:
        _, validation, _ = self._version(list(self._fixes))
        done = f" Fixes so far: {', '.join(self._fixes)}." if self._fixes else ""
        return (
            f"Case {self._seed}: validation error {validation:.0%}, target {TARGET:.0%}, "
            f"weeks left {self.weeks_left:g}.{done}"
        )

    @property
    def weeks_left(self) -> float:
        return BUDGET - self._spent

    def learning_curve(self) -> Diagnosis:
        """Bias or variance?"""
        system = self._examine("learning curve")
        rows = np.r_[VALIDATION, system.training]
        validation, training = np.split(np.arange(len(rows)), [VALIDATION.stop])
        # In the clinic a fix costs four weeks, so none is tried for free.
        return diagnose(
            system.model, *system.rows(rows), target=TARGET, cv=[(training, validation)], trials=False
        )

    def against_rival(self) -> Blame:
        """Does a linear SVM do better, and if so, is that down to our optimizer or our objective?"""
        system = self._examine("comparison")
        return optimizer_or_objective(
            system.theta, system.rival, system.objective, system.mistakes, gradient=system.gradient
        )

    def mistakes_by_site(self) -> Tally:
        """Where do the validation mistakes come from? Each site makes about a quarter of the parts."""
        system = self._examine("tally")
        X, y = system.rows(VALIDATION)
        return tally_mistakes(y, system.model.predict(X), self._parts.site[VALIDATION].tolist())

    def fix(self, name: str) -> "Case":
        """Add a fix to the earlier ones, and train again."""
        if name not in FIXES:
            raise ValueError(f"There is no fix called {name!r}. Choose from: {', '.join(FIXES)}.")
        if name not in self._fixes:
            self._spend(FIX_WEEKS, "fix")
            self._fixes[name] = self._spent
        return self

    def finish(self) -> Outcome:
        """Ship the version with the lowest validation error, open the test set, and reveal the faults."""
        self._finished = True
        return Outcome(self._faults, dict(self._fixes), self._shipped_error)

    def _spend(self, weeks: float, what: str) -> None:
        if self._finished:
            raise ValueError("This case is finished and its test set is open. Start another with Case(seed).")
        if weeks > self.weeks_left:
            raise ValueError(
                f"A {what} takes {weeks:g} weeks and you have {self.weeks_left:g}. Call finish() for your score."
            )
        self._spent += weeks

    def _examine(self, diagnostic: str) -> System:
        if (diagnostic, len(self._fixes)) not in self._paid_for:
            self._spend(DIAGNOSTIC_WEEKS, diagnostic)
            self._paid_for.add((diagnostic, len(self._fixes)))
        return self._version(list(self._fixes))[0]

    def _version(self, fixes: Sequence[str]) -> tuple[System, float, float]:
        """The system after these fixes, with its validation error and its test error."""
        if (key := frozenset(fixes)) not in self._versions:
            system = System(self._parts, self._faults, key)
            validation, test = (float(system.mistakes(system.theta, r).mean()) for r in (VALIDATION, TEST))
            self._versions[key] = system, validation, test
        return self._versions[key]

    def _shipped_error(self, fixes: Sequence[str]) -> float:
        built = (self._version(fixes[:count]) for count in range(len(fixes) + 1))
        return min(built, key=lambda version: version[1])[2]
