"""Decide whether a result is the expected one, and say how it differs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

# Wide enough for float32 and for an iterative solver, and narrow enough to refuse an answer 1% off.
_RELATIVE, _OF_LARGEST, _ABSOLUTE = 2e-3, 1e-4, 1e-7
WRONG_VALUE = "The value is not right."


def _dense(value: Any) -> Any:
    return value.toarray() if hasattr(value, "toarray") else value


def _close(got: np.ndarray, expected: np.ndarray) -> bool:
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return np.allclose(got, expected, rtol=_RELATIVE, atol=_ABSOLUTE + _OF_LARGEST * largest, equal_nan=True)


def _shape_difference(got: tuple[int, ...], expected: tuple[int, ...]) -> str:
    if not expected:
        return f"It returned an array of shape {got}, where one number is needed."
    message = f"It returned {f'shape {got}' if got else 'one number'}, where shape {expected} is needed."
    if len(expected) == 1 and got == expected * 2:
        message += (
            f" A column of shape ({got[0]}, 1) that meets an array of shape {expected} broadcasts to that."
        )
    return message


def _number_difference(got: Any, expected: np.ndarray) -> str | None:
    try:
        if np.asarray(got).dtype.kind in "USc":
            raise TypeError
        got = np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        return f"It returned a {type(got).__name__} that is not a number or an array of numbers."
    if got.shape != expected.shape and not (got.size == 1 and expected.ndim == 0):
        return (
            "It returned an empty array." if got.size == 0 else _shape_difference(got.shape, expected.shape)
        )
    if _close(got, expected):
        return None
    if (~np.isfinite(got) & np.isfinite(expected)).any():
        return "The result contains NaN or infinity. Look for a division by zero, an overflow or a log of 0."
    if not got.any():
        return "It returned zero throughout."
    if _close(-got, expected):
        return "The size is right, but the sign is not."
    return WRONG_VALUE


def difference(got: Any, expected: Any) -> str | None:
    """None if they agree. A tuple is compared part by part, and a dict key by key."""
    if got is None:
        return None if expected is None else "It returned None. Is there a `return` on every path?"
    if expected is None:
        return WRONG_VALUE
    got, expected = _dense(got), _dense(expected)
    if isinstance(expected, tuple):
        if not (isinstance(got, tuple | list) or getattr(got, "ndim", 0) > 0) or len(got) != len(expected):
            return f"It should return {len(expected)} things, separated by commas."
        parts = {f"Part {k + 1} of the result": pair for k, pair in enumerate(zip(got, expected))}
    elif isinstance(expected, Mapping):
        if not isinstance(got, Mapping) or set(got) != set(expected):
            return "It should return a dict with the keys that the exercise names."
        parts = {f"The entry {key!r}": (got[key], expected[key]) for key in expected}
    elif np.asarray(expected).dtype.kind in "USO":
        same = np.asarray(got, dtype=object).tolist() == np.asarray(expected, dtype=object).tolist()
        return None if same else WRONG_VALUE
    else:
        return _number_difference(got, np.asarray(expected, dtype=float))
    return next((f"{name}: {found}" for name, pair in parts.items() if (found := difference(*pair))), None)
