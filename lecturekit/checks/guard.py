"""Run a learner's function so that an endless loop cannot hang the notebook, and watch it for broadcasts."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

SECONDS_PER_CALL = 4.0


class OutOfTime(BaseException):
    """Not an Exception, so that the answer's own `except Exception` lets it through."""


def within_time(call: Callable[[], Any]) -> Any:
    """Raise OutOfTime inside `call` if it runs long. Unlike an alarm signal, this works on Windows too."""
    caller, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def interrupt() -> None:
        wait = SECONDS_PER_CALL
        while not finished.wait(wait):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(caller, ctypes.py_object(OutOfTime))
            wait = 0.1

    threading.Thread(target=interrupt, daemon=True).start()
    try:
        return call()
    finally:
        finished.set()


def column_broadcasts(call: Callable[..., Any], arguments: tuple[Any, ...]) -> set[int]:
    """Each m for which `call` combined an (m, 1) array with an (m,) one."""
    found: set[int] = set()

    def plain(value: Any) -> Any:
        return np.asarray(value) if isinstance(value, Watched) else value

    def watched(value: Any) -> Any:
        return value.view(Watched) if type(value) is np.ndarray and value.ndim else value

    class Watched(np.ndarray):
        __array_priority__ = 1.0

        def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
            shapes = {np.shape(value) for value in inputs} if ufunc.signature is None else set()
            found.update(shape[0] for shape in shapes if len(shape) == 1 < shape[0] and (*shape, 1) in shapes)
            if "out" in options:
                options["out"] = tuple(map(plain, options["out"]))
            return watched(getattr(ufunc, method)(*map(plain, inputs), **options))

    call(tuple(map(watched, arguments)))
    return found
