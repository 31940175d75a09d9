"""Decide whether a result is the expected one, and say how it differs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

# Wide enough for float32 and for an iterative solver, and narrow enough to refuse an answer 1% off.
_RELATIVE, _OF_LARGEST = 2e-3, 1e-4
_ROUNDING, _AS_GOOD_AS_ZERO = 1e-13, 1e-7
_NO_RETURN = "It returned None. Is there a `return` on every path?"
WRONG_VALUE = "The value is not right."


def _dense(value: Any) -> Any:
    return value.toarray() if hasattr(value, "toarray") else value


def _close(got: np.ndarray, expected: np.ndarray) -> bool:
    if expected.dtype.kind in "biu":
        return np.allclose(got, expected, rtol=0, atol=1e-3)
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    slack = _OF_LARGEST * largest if largest > _ROUNDING else _AS_GOOD_AS_ZERO
    return np.allclose(got, expected, rtol=_RELATIVE, atol=slack, equal_nan=True)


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
        if np.asarray(got).dtype.kind in "USMm" + "c" * (expected.dtype.kind != "c"):
            raise TypeError
        got = np.asarray(got, dtype=np.result_type(expected, float))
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
    if expected.dtype.kind == "b":
        return WRONG_VALUE
    if not got.any():
        return "It returned zero throughout."
    if _close(-got, expected):
        return "The size is right, but the sign is not."
    return WRONG_VALUE


def _numbers(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value)
    except ValueError:  # Its parts differ in length.
        return None
    return array if array.dtype.kind in "biufc" and (array.size or not isinstance(value, list)) else None


def _has_parts(value: Any) -> bool:
    return isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0


def _label_difference(got: Any, expected: Any) -> str | None:
    """Between two pandas objects. A plain array has no labels to get wrong."""
    for kind, theirs, ours in zip(("row", "column"), getattr(got, "axes", []), getattr(expected, "axes", [])):
        if len(theirs) == len(ours) and not theirs.equals(ours):
            return f"The {kind} labels begin {list(theirs[:6])}, where {list(ours[:6])} is needed."
    return None


def difference(got: Any, expected: Any) -> str | None:
    """None if they agree. Anything but a plain array of numbers is compared part by part."""
    if got is None or expected is None:
        return None if got is expected else WRONG_VALUE if expected is None else _NO_RETURN
    got, expected = _dense(got), _dense(expected)
    if labels := _label_difference(got, expected):
        return labels
    if isinstance(expected, Mapping):
        if not isinstance(got, Mapping) or set(got) != set(expected):
            return "It should return a dict with the keys that the exercise names."
        parts = {f"The entry {key!r}": (got[key], expected[key]) for key in expected}
    elif hasattr(expected, "columns") and hasattr(got, "columns") and got.shape == expected.shape:
        parts = {
            f"The column {name!r}": (got.iloc[:, k], expected.iloc[:, k]) for k, name in enumerate(expected)
        }
    elif not isinstance(expected, tuple) and (numbers := _numbers(expected)) is not None:
        return _number_difference(got, numbers)
    elif _has_parts(expected):
        if not _has_parts(got) or len(got) != len(expected):
            commas = ", separated by commas" * isinstance(expected, tuple)
            return f"It should return {len(expected)} things{commas}."
        rows = (value.to_numpy() if hasattr(value, "columns") else value for value in (got, expected))
        parts = {f"Part {k + 1} of the result": pair for k, pair in enumerate(zip(*rows))}
    else:
        blank = ("<NA>", "NaT")  # These are equal to nothing, not even themselves.
        if str(got) in blank or str(expected) in blank:
            return None if str(got) == str(expected) else WRONG_VALUE
        same = not _has_parts(got) and got == expected
        return None if same else WRONG_VALUE
    return next((f"{name}: {found}" for name, pair in parts.items() if (found := difference(*pair))), None)
