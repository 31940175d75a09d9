"""The helper package of the lecturekit course. Names load on first use, so importing it costs nothing."""

from importlib import import_module
from typing import Any

_HOMES = {
    "figures.live": ["live", "figure"],
    "figures.controls": [
        "slider",
        "log_slider",
        "tau_slider",
        "lambda_slider",
        "size_slider",
        "choice",
        "toggle",
        "play",
    ],
    "exercises.api": ["check", "hint", "solution"],
    "diagnostics.diagnosis": ["diagnose"],
    "diagnostics.optimizer": ["optimizer_or_objective"],
    "diagnostics.ceiling": ["ceiling_analysis"],
    "diagnostics.ablation": ["ablation"],
    "diagnostics.tally": ["tally_mistakes"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = [*_HOME_OF, "datasets", "models", "style"]


def __getattr__(name: str) -> Any:
    if name in _HOME_OF:
        return getattr(import_module(f".{_HOME_OF[name]}", __name__), name)
    if name in __all__:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module 'lecturekit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
