"""Write out the input that an answer failed on, so that the learner can work it by hand."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

SMALL = 40  # The most values that are written out.
_MOST_LETTERS = 400


def _plain(value: Any) -> Any:
    if hasattr(value, "toarray"):
        return value.toarray()
    return value.to_numpy() if hasattr(value, "to_numpy") else value


def size(value: Any) -> int:
    """How many values there are in it."""
    if isinstance(shape := getattr(value, "shape", None), tuple):
        return int(np.prod(shape))
    if isinstance(value, Mapping):
        return size(list(value.values()))
    return sum(map(size, value)) if isinstance(value, list | tuple) else 1


def _written(value: Any) -> str:
    if hasattr(value, "columns"):
        return f"a DataFrame {_written(value.to_dict('list'))}"
    if hasattr(value, "to_dict") and list(value.index) != list(range(len(value))):
        return f"a Series {_written(value.to_dict())}"
    value = _plain(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1 or abs(value) > 1e9 else f"{round(value, 3):.12g}"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_written(key)}: {_written(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(map(_written, value)))
    if callable(value) and hasattr(value, "__name__"):
        return (value.__doc__ or f"the function {value.__name__}").strip().partition("\n")[0]
    return repr(value)


def written(value: Any) -> str:
    """Whole if it is small, and otherwise its shape and how it begins."""
    if size(value) > SMALL and hasattr(value, "shape"):
        return f"shape {value.shape}, beginning {_written(np.ravel(_plain(value))[:6])}"
    if size(value) > SMALL and isinstance(value, tuple) and len(value) <= SMALL:
        return f"({'; '.join(map(written, value))})"
    text = _written(value[: SMALL + 1] if isinstance(value, list | tuple) else value)
    return text if len(text) <= _MOST_LETTERS and size(value) <= SMALL else f"{text[:_MOST_LETTERS]} …"


def arguments(names: Sequence[str], case: Sequence[Any]) -> str:
    lines = ["Tried with:", *(f"    `{name} = {written(value)}`" for name, value in zip(names, case))]
    if any(size(value) > SMALL for value in case):
        lines.append("To have these whole, write `inputs = lk.check(...).inputs`.")
    return "\n".join(lines)
