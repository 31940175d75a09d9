"""Keep live figures in step with the notebook's cells: no frame is drawn during one, and a rerun frees its figures."""

import functools
import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lecturekit.figures.output import notebook_shell


class Cells:
    def __init__(self, shell: Any) -> None:
        self.shell, self.lock, self.freed = shell, threading.RLock(), False
        self.closers: dict[str | None, list[Callable[[], None]]] = {}
        self.depth = int(self._running() is not None)
        if shell:
            shell.events.register("pre_run_cell", self._before)
            shell.events.register("post_run_cell", self._after)

    def _running(self) -> str | None:
        """The cell's id, or its code if the front end gives no id."""
        request = self.shell.get_parent() if hasattr(self.shell, "get_parent") else {}
        if request.get("header", {}).get("msg_type") != "execute_request":
            return None
        return request.get("metadata", {}).get("cellId") or request["content"]["code"]

    def _before(self, _: Any) -> None:
        with self.lock:
            self.depth += 1  # A magic such as %%capture runs a cell within a cell.
            if self.depth == 1 and (cell := self._running()):
                for close in self.closers.pop(cell, []):
                    close()
                    self.freed = True

    def _after(self, _: Any) -> None:
        self.depth = max(self.depth - 1, 0)
        if self.freed and not self.depth:  # A function and its variables refer to each other.
            self.freed = False
            gc.collect()

    def on_rerun(self, close: Callable[[], None]) -> None:
        if cell := self._running():
            self.closers.setdefault(cell, []).append(close)

    @contextmanager
    def idle(self) -> Iterator[bool]:
        """JupyterLab's widgets talk to a thread of their own. A frame there would catch a cell's prints and plots."""
        with self.lock:
            yield not self.depth or threading.current_thread() is threading.main_thread()


@functools.cache
def cells() -> Cells:
    return Cells(notebook_shell())
