"""The mystery cases of homework 5: the clinic's systems with one fault each, chosen by a student's id."""

import hashlib
from functools import cached_property
from numbers import Integral

import numpy as np

from lecturekit.lessons.your_own_project.faulty_system import FAULTS, VALIDATION, System, parts_with

NAMES = "ABCDE"


class Mystery:
    """Raw measurements of two classifiers, "ours" and "rival". Reading them is left to you."""

    def __init__(self, name: str, fault: str, seed: int) -> None:
        self.name, self._fault, self._seed = name, fault, seed

    def __repr__(self) -> str:
        return f"Mystery case {self.name}"

    def training_mistakes(self, whose: str = "ours") -> np.ndarray:
        """True for each training example that this classifier gets wrong."""
        return self._system.mistakes(self._theta(whose), self._system.training)

    def validation_mistakes(self, whose: str = "ours") -> np.ndarray:
        """True for each validation example that this classifier gets wrong."""
        return self._system.mistakes(self._theta(whose))

    def objective(self, whose: str = "ours") -> float:
        """Our objective J at this classifier's θ. Lower is better."""
        return self._system.objective(self._theta(whose))

    def sites(self) -> np.ndarray:
        """The site that each validation example came from."""
        return self._system.parts.site[VALIDATION].copy()

    @cached_property
    def _system(self) -> System:
        return System(parts_with([self._fault], self._seed), [self._fault])

    def _theta(self, whose: str) -> np.ndarray:
        if whose not in ("ours", "rival"):
            raise ValueError(f'The classifiers are "ours" and "rival", not {whose!r}.')
        return self._system.theta if whose == "ours" else self._system.rival


def mystery_cases(student_id: object) -> list[Mystery]:
    """Five cases, or none unless the id is some text or a whole number. Case and surrounding space are ignored."""
    text = str(student_id).strip().casefold()
    if not text or not isinstance(student_id, str | Integral):
        return []

    def number(purpose: object) -> int:
        return int.from_bytes(hashlib.sha256(f"{text}/{purpose}".encode()).digest()[:8])

    # Two of each fault are in the hat, so the last case cannot be had by elimination. The hash alone draws them,
    # so a student and a grader with different versions of NumPy agree.
    hat = sorted(enumerate(FAULTS * 2), key=lambda ticket: number(ticket[0]))
    return [Mystery(name, fault, number(name)) for name, (_, fault) in zip(NAMES, hat)]
