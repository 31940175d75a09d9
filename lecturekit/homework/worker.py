"""The process that runs one submission. It reads a step a line, and answers each with a line.

Before a test, the names that the master gave and the modules that it imported are put back as they were, so that
redefining a checker, by accident or not, gains nothing.
"""

import builtins
import contextlib
import ctypes
import json
import os
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from types import ModuleType
from typing import Any

_MISSING = object()
_LARGEST_FILE_BYTES = 500_000_000
_PR_SET_CHILD_SUBREAPER = 36


class Session:
    def __init__(self) -> None:
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        class Shell(InteractiveShell):
            def enable_gui(self, gui: Any = None) -> None:
                """There is no screen, and `%matplotlib inline` must still work."""

            def showtraceback(self, *args: Any, **kwargs: Any) -> None:
                """Nobody would read it."""

        self.shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
        self.names: dict[str, Any] = self.shell.user_ns
        self.given: dict[str, Any] = {}
        self.modules: dict[ModuleType, dict[str, Any]] = {builtins: dict(vars(builtins))}

    def remember(self, module: Any, depth: int = 1) -> None:
        if isinstance(module, ModuleType) and module not in self.modules and module.__name__ != "__main__":
            if module.__name__ == "numpy":
                __import__("numpy.testing")
            self.modules[module] = {name: value for name, value in vars(module).items() if callable(value)}
            for value in list(vars(module).values()) if depth else ():
                if (
                    getattr(value, "__name__", "").startswith(f"{module.__name__}.")
                    if type(value) is ModuleType
                    else 0
                ):
                    self.remember(value, depth - 1)

    def prepare(self, imports: list[str]) -> None:
        """Import what the master's own cells will, before the student's code can touch it."""
        scratch: dict[str, Any] = {}
        for line in imports:
            with contextlib.suppress(Exception):
                exec(line, scratch)
            for value in scratch.values():
                self.remember(value)
                self.remember(sys.modules.get(getattr(value, "__module__", "")), 0)

    @contextlib.contextmanager
    def as_given(self, protected: list[str], gives: list[str]) -> Iterator[None]:
        for module, attributes in self.modules.items():
            vars(module).update(attributes)
        theirs = {}
        for name in protected:
            given = self.given.get(name, self.modules[builtins].get(name, _MISSING))
            if given is not _MISSING and self.names.get(name, given) is not given:
                theirs[name] = self.names[name]
            if name in self.given or name in theirs:
                self.names[name] = given
        yield
        self.given |= {name: self.names[name] for name in gives if name in self.names}
        self.names.update({name: value for name, value in theirs.items() if name not in gives})

    def run(self, step: dict[str, Any]) -> dict[str, Any]:
        with self.as_given(step["protected"], step["gives"]):
            result = self.shell.run_cell(step["source"], silent=True)
        error = result.error_before_exec or result.error_in_exec
        if error is None:
            return {"error": None}
        # Only a built-in name and a line number go back: a message could quote a hidden test.
        kind = next(kind for kind in type(error).__mro__ if self.modules[builtins].get(kind.__name__) is kind)
        lines = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is self.names
        ]
        return {"error": kind.__name__, "line": lines[0] if lines else getattr(error, "lineno", 0) or 0}


def _confine(memory_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
        resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE_BYTES, _LARGEST_FILE_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Orphans then stay among this process's children, where the grader finds them.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def main() -> None:
    requests, replies = (os.fdopen(os.dup(fd), mode) for fd, mode in ((0, "r"), (1, "w")))
    for fd in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), fd)
    _confine(int(sys.argv[1]))
    steps: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()

    def listen() -> None:
        for line in requests:
            steps.put(json.loads(line))
        if sys.platform != "win32":  # The grader has gone, and nobody else would stop an endless loop.
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    session, encode = Session(), json.JSONEncoder().encode
    sys.path.insert(0, "")
    session.prepare(steps.get()["imports"])
    reply: dict[str, Any] = {"error": None}
    while True:
        replies.write(encode(reply) + "\n")
        replies.flush()
        reply = session.run(steps.get())


if __name__ == "__main__":
    main()
