"""The mathematics that several lessons need. One objective: sum of losses + λ‖θ‖², intercept not penalized."""

from lecturekit.models.features import powers, scores
from lecturekit.models.library import c_or_alpha
from lecturekit.models.logistic_path import logistic
from lecturekit.models.ridge_path import ridge

__all__ = ["c_or_alpha", "logistic", "powers", "ridge", "scores"]
