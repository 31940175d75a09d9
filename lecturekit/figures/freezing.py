"""Give a figure its own copy of the notebook variables it uses, so that later cells cannot change it."""

import copy
import functools
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

SHARED_ABOVE_BYTES = 200_000_000


def _global_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _from_notebook(value: Any) -> bool:
    return getattr(value, "__module__", None) == "__main__"


class _Freezer:
    def __init__(self) -> None:
        self.copies: dict[int, Any] = {}
        self.namespace: dict[str, Any] = {"__name__": "__main__", "__builtins__": __builtins__}

    def freeze(self, value: Any) -> Any:
        if id(value) not in self.copies:
            # A container that holds itself finds the original here and stops.
            self.copies[id(value)] = value
            self.copies[id(value)] = self._copy(value)
        return self.copies[id(value)]

    def _copy(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            return self._copy_function(value) if _from_notebook(value) else value
        if isinstance(value, functools._lru_cache_wrapper) and _from_notebook(value):
            return functools.lru_cache(**value.cache_parameters())(self.freeze(value.__wrapped__))
        if isinstance(value, functools.partial):
            return functools.partial(
                self.freeze(value.func), *self.freeze(value.args), **self._copy(value.keywords)
            )
        if type(value) in (list, tuple):
            return type(value)(self.freeze_all(value))
        if type(value) is dict:
            return dict(zip(value, self.freeze_all(value.values())))
        try:
            return value if value.__sizeof__() > SHARED_ABOVE_BYTES else copy.deepcopy(value)
        except Exception:  # Modules, open files and the like have no copy.
            return value

    def freeze_all(self, values: Any) -> list[Any]:
        return [self.freeze(value) for value in values]

    def _copy_function(self, original: FunctionType) -> FunctionType:
        old_cells = original.__closure__ or ()
        cells = tuple(CellType() for _ in old_cells)
        in_notebook = original.__globals__.get("__name__") == "__main__"
        namespace = self.namespace if in_notebook else original.__globals__
        function = FunctionType(original.__code__, namespace, original.__name__, None, cells)
        self.copies[id(original)] = function
        function.__defaults__ = self.freeze(original.__defaults__)
        function.__kwdefaults__ = self.freeze(original.__kwdefaults__)
        for cell, old in zip(cells, old_cells):
            if old != CellType():
                cell.cell_contents = self.freeze(old.cell_contents)
        for name in _global_names(original.__code__) if in_notebook else ():
            if name in original.__globals__:
                namespace[name] = self.freeze(original.__globals__[name])
        return function


def frozen(function: Any) -> Any:
    """`function` with today's values of the variables that it, and the notebook functions it calls, read."""
    return _Freezer().freeze(function)
