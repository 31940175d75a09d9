"""The mystery cases of homework 5: the clinic's systems with one fault each, chosen by a student's id."""

import hashlib
from numbers import Integral

import numpy as np

from lecturekit.lessons.your_own_project.faulty_system import FAULTS, VALIDATION, System, parts_with

NAMES = "ABCDE"


class Mystery:
    """Raw measurements of two classifiers, "ours" and "rival", and nothing else. Reading them is left to you."""

    def __init__(self, name: str, system: System) -> None:
        self.name, self._sites = name, system.parts.site[VALIDATION].copy()
        self._measured = {
            whose: (system.mistakes(theta, system.training), system.mistakes(theta), system.objective(theta))
            for whose, theta in (("ours", system.theta), ("rival", system.rival))
        }

    def __repr__(self) -> str:
        return f"Mystery case {self.name}"

    def training_mistakes(self, whose: str = "ours") -> np.ndarray:
        """True for each training example that this classifier gets wrong."""
        return self._of(whose)[0].copy()

    def validation_mistakes(self, whose: str = "ours") -> np.ndarray:
        """True for each validation example that this classifier gets wrong."""
        return self._of(whose)[1].copy()

    def objective(self, whose: str = "ours") -> float:
        """Our objective J at this classifier's θ. Lower is better."""
        return self._of(whose)[2]

    def sites(self) -> np.ndarray:
        """The site that each validation example came from."""
        return self._sites.copy()

    def _of(self, whose: str) -> tuple[np.ndarray, np.ndarray, float]:
        if whose not in self._measured:
            raise ValueError(f'The classifiers are "ours" and "rival", not {whose!r}.')
        return self._measured[whose]


def mystery_cases(student_id: object) -> list[Mystery]:
    """Five cases, or none unless the id is some text or a whole number. Case and surrounding space are ignored."""
    text = str(student_id).strip().casefold()
    if not text or not isinstance(student_id, str | Integral):
        return []

    def number(purpose: object) -> int:
        return int.from_bytes(hashlib.sha256(f"{text}/{purpose}".encode()).digest()[:8])

    # Two of each fault are in the hat, so the last case cannot be had by elimination. The hash alone draws them,
    # so a student and a grader with different versions of NumPy agree. The hidden tests repeat this draw.
    hat = sorted(enumerate(FAULTS * 2), key=lambda ticket: number(ticket[0]))
    return [
        Mystery(name, System(parts_with([fault], number(name)), [fault]))
        for name, (_, fault) in zip(NAMES, hat)
    ]
