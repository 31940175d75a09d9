"""Start a worker in its own folder with limits on time and memory, and end it with all that it started."""

import contextlib
import json
import os
import queue
import secrets
import shutil
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

_MARK = "LECTUREKIT_RUN"
_STARTUP_SECONDS = 120
TIMED_OUT, OUT_OF_MEMORY, CRASHED = "timed out", "ran out of memory", "crashed"


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2000


class WorkerLost(Exception):
    """Its argument is TIMED_OUT, OUT_OF_MEMORY or CRASHED."""


class Cancelled(Exception):
    pass


def _environment(home: Path, mark: str) -> dict[str, str]:
    import matplotlib

    # Without a font list, matplotlib would spend seconds making one for each submission.
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, home)
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), str(home)),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"), "1"),
        # A leftover `!pip install` must not change the instructor's packages.
        **dict.fromkeys(("PIP_NO_INDEX", "PIP_DRY_RUN", "CONDA_DRY_RUN"), "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([*filter(None, sys.path[1:]), str(Path(__file__).parents[2])]),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "Agg",
        _MARK: mark,
    }


class Worker:
    def __init__(self, folder: Path, home: Path, limits: Limits, cancelled: threading.Event) -> None:
        self.limits, self.cancelled, self.mark = limits, cancelled, secrets.token_hex(16)
        self.older = set(psutil.pids())
        self.process = psutil.Popen(
            [sys.executable, "-P", "-m", "lecturekit.homework.worker", str(limits.megabytes * 10**6)],
            cwd=folder,
            env=_environment(home, self.mark),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.family: set[psutil.Process] = set()

    def start(self, imports: list[str]) -> None:
        self.ask({"imports": imports}, _STARTUP_SECONDS)

    def ask(self, request: dict[str, Any], seconds: float | None = None) -> dict[str, Any]:
        threading.Thread(target=self._exchange, args=(request,), daemon=True).start()
        deadline = time.monotonic() + (seconds or self.limits.seconds)
        while not self.cancelled.is_set():
            try:
                reply = json.loads(self.replies.get(timeout=0.2))
                return {"error": reply["error"] and str(reply["error"]), "line": int(reply.get("line", 0))}
            except (ValueError, KeyError, TypeError):
                raise WorkerLost(CRASHED) from None
            except queue.Empty:
                if self.process.poll() is not None:
                    raise WorkerLost(CRASHED) from None
                if self._megabytes() > self.limits.megabytes:
                    raise WorkerLost(OUT_OF_MEMORY) from None
                if time.monotonic() > deadline:
                    raise WorkerLost(TIMED_OUT) from None
        raise Cancelled

    def _exchange(self, request: dict[str, Any]) -> None:
        try:
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
            self.replies.put(self.process.stdout.readline(1000))
        except (OSError, ValueError):
            self.replies.put(b"")

    def _megabytes(self) -> float:
        total = 0
        with contextlib.suppress(psutil.Error):
            self.family = {self.process, *self.process.children(recursive=True)}
        for process in self.family:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total / 1e6

    def _marked(self) -> set[psutil.Process]:
        """Processes that left the family still carry the environment that it gave them."""
        found = set()
        for pid in set(psutil.pids()) - self.older:
            with contextlib.suppress(psutil.Error):
                if (process := psutil.Process(pid)).environ().get(_MARK) == self.mark:
                    found.add(process)
        return found

    def close(self) -> None:
        self._megabytes()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        doomed = self.family | {self.process} | self._marked()
        while doomed:
            for process in doomed:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            self.process.wait()
            doomed = self._marked()
        for pipe in (self.process.stdin, self.process.stdout):
            with contextlib.suppress(OSError):
                pipe.close()
