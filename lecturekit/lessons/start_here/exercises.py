"""The exercise of the start page."""

import numpy as np

from lecturekit.checks.define import exercise

exercise(
    "00.penalty",
    lambda theta, lam: lam * np.linalg.norm(theta[1:]) ** 2,
    lambda rng: [(rng.normal(1, 2, n).round(1), lam) for n, lam in [(3, 0.5), (2, 3.0), (6, 10.0)]],
    hints=[
        "`theta[1:]` is every entry but the first.",
        "Square those entries, add them up, and multiply by λ.",
    ],
    mistakes={
        "The intercept is penalized too. Leave `theta[0]` out.": lambda theta, lam: lam * theta @ theta,
        "That is the length of the weights. The penalty has its square.": (
            lambda theta, lam: lam * np.linalg.norm(theta[1:])
        ),
        "The sum is right. Now weigh it by `lam`.": lambda theta, lam: theta[1:] @ theta[1:],
        "This adds and then squares. Square each weight first.": lambda theta, lam: (
            lam * theta[1:].sum() ** 2
        ),
    },
)
