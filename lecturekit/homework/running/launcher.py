"""Start workers with limits on time and memory, and end each with all that it started."""

import contextlib
import json
import os
import queue
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from lecturekit.course.files import CourseError

TIMED_OUT, OUT_OF_MEMORY, CRASHED = "timed out", "ran out of memory", "crashed"
_STARTUP_SECONDS, _SECONDS_TO_STOP, _LONGEST_REPLY, _NAMES_AT_ONCE = 300, 2, 5_000_000, 400
_MODULE = __name__.rpartition(".")[0]
CAN_FORK = sys.platform == "linux"


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2000
    confined: bool = True


class WorkerLost(Exception):
    """Its argument is TIMED_OUT, OUT_OF_MEMORY or CRASHED."""


class Cancelled(Exception):
    pass


def _cannot_confine(cause: str) -> CourseError:
    return CourseError(
        f"This system cannot confine the students' code ({cause}), so nothing was graded. Grade on Linux 5.12 or "
        "later with user namespaces allowed. Or, if you trust the code as you would your own, add --trusted."
    )


def _environment(home: Path) -> dict[str, str]:
    import matplotlib

    # Without a font list, matplotlib would spend seconds making one.
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, home)
    path = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd().resolve()]
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ},
        **{name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), str(home)),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"), "1"),
        # A leftover `!pip install` should give up at once.
        **dict.fromkeys(("PIP_NO_INDEX", "PIP_DRY_RUN", "CONDA_DRY_RUN"), "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([*path, str(Path(__file__).parents[3])]),
        "PYTHONHASHSEED": "0",
        "USER": "student",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }


class Worker:
    def __init__(
        self, requests: IO[bytes], replies: IO[bytes], limits: Limits, cancelled: threading.Event
    ) -> None:
        self.requests, self.replies, self.limits, self.cancelled = requests, replies, limits, cancelled
        self.top: psutil.Process | None = None
        self.supervisors = 0

    def ask(self, request: dict[str, Any] | None, seconds: float | None = None) -> dict[str, Any]:
        answer: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=lambda: answer.put(self._exchange(request)), daemon=True).start()
        deadline = time.monotonic() + (seconds or self.limits.seconds + _SECONDS_TO_STOP)
        while not self.cancelled.is_set():
            try:
                return dict(json.loads(answer.get(timeout=0.2)))
            except (ValueError, TypeError, RecursionError):
                raise WorkerLost(CRASHED) from None
            except queue.Empty:
                if self.top and not self.top.is_running():
                    raise WorkerLost(CRASHED) from None
                if self._megabytes() > self.limits.megabytes:
                    raise WorkerLost(OUT_OF_MEMORY) from None
                if time.monotonic() > deadline:
                    raise WorkerLost(TIMED_OUT) from None
        raise Cancelled

    def _exchange(self, request: dict[str, Any] | None) -> bytes:
        try:
            if request is not None:
                self.requests.write(json.dumps(request).encode() + b"\n")
                self.requests.flush()
            return self.replies.readline(_LONGEST_REPLY)
        except (OSError, ValueError):
            return b""

    def _family(self) -> list[psutil.Process]:
        """Eldest first."""
        with contextlib.suppress(psutil.Error):
            return [self.top, *self.top.children(recursive=True)] if self.top else []
        return []

    def _megabytes(self) -> float:
        total = 0
        for process in self._family()[self.supervisors :]:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total / 1e6

    def close(self) -> None:
        for process in reversed(self._family()):
            with contextlib.suppress(psutil.Error):
                process.kill()
        for pipe in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                pipe.close()


class Launcher:
    """On Linux, workers are forked from a server that holds the libraries. Elsewhere each starts afresh."""

    def __init__(self, limits: Limits, cancelled: threading.Event) -> None:
        if limits.confined and not CAN_FORK:
            raise _cannot_confine("it is not Linux")
        self.limits, self.cancelled = limits, cancelled
        self.scratch = tempfile.TemporaryDirectory(prefix="lecturekit-", ignore_cleanup_errors=True)
        (home := Path(self.scratch.name, "home")).mkdir()
        self.options: dict[str, Any] = {"env": _environment(home), "cwd": home, "start_new_session": True}
        self.server: subprocess.Popen | None = None
        if CAN_FORK:
            self.socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            frozen = ["-P", "-m", f"{_MODULE}.confinement", str(home)] * limits.confined
            with theirs, Path(self.scratch.name, "log").open("wb") as log:
                self.server = subprocess.Popen(
                    [sys.executable, *frozen, "-P", "-m", f"{_MODULE}.forkserver", str(theirs.fileno())],
                    stdin=subprocess.DEVNULL, stdout=log, stderr=log, pass_fds=[theirs.fileno()], **self.options,
                )  # fmt: skip

    def preload(self, modules: Iterable[str]) -> None:
        names = list(modules) if self.server else []
        with contextlib.suppress(OSError):
            for start in range(0, len(names), _NAMES_AT_ONCE):
                self.socket.send(json.dumps(names[start : start + _NAMES_AT_ONCE]).encode())

    def _pipes(self, stack: contextlib.ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        (request_out, request_in), (reply_out, reply_in) = os.pipe(), os.pipe()
        if self.server:
            with contextlib.suppress(OSError):  # Then no reply comes, which is reported.
                socket.send_fds(self.socket, [b"[]"], [request_out, reply_in])
        else:
            command = [sys.executable, "-P", "-m", f"{_MODULE}.worker"]
            options: Any = {
                "stdin": request_out,
                "stdout": reply_in,
                "stderr": subprocess.DEVNULL,
            } | self.options
            stack.callback(stack.enter_context(subprocess.Popen(command, **options)).kill)
        os.close(request_out)
        os.close(reply_in)
        return os.fdopen(request_in, "wb"), os.fdopen(reply_out, "rb")

    @contextlib.contextmanager
    def worker(self, files: dict[str, Path], hidden: list[Path], rules: dict[str, Any]) -> Iterator[Worker]:
        """In a folder of its own with these `files`. The first of `hidden` is the master's folder."""
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(
                tempfile.TemporaryDirectory(dir=self.scratch.name, ignore_cleanup_errors=True)
            )
            worker = stack.enter_context(
                contextlib.closing(Worker(*self._pipes(stack), self.limits, self.cancelled))
            )
            job = {
                "files": {name: str(path.resolve()) for name, path in files.items()},
                "hidden": [str(path.resolve()) for path in hidden],
                "folder": folder,
                "rules": rules,
                "confined": self.limits.confined,
                "seconds": self.limits.seconds,
                "bytes": self.limits.megabytes * 10**6,
            }
            try:
                worker.top = psutil.Process(worker.ask(None, _STARTUP_SECONDS)["pid"])
                worker.supervisors = CAN_FORK + self.limits.confined
                refusal = worker.ask(job, _STARTUP_SECONDS).get("refused")
            except WorkerLost as lost:
                if str(lost) == OUT_OF_MEMORY:
                    raise CourseError(
                        "The master's libraries alone need more memory: raise --memory."
                    ) from None
                said = (
                    Path(self.scratch.name, "log").read_text(errors="replace").strip() if self.server else ""
                )
                refusal = said.rpartition("\n")[2] or f"Python {lost}"
            if refusal:
                raise (
                    _cannot_confine(refusal)
                    if self.limits.confined
                    else CourseError(f"No code could be run: {refusal}")
                )
            yield worker

    def close(self) -> None:
        if self.server:
            self.socket.close()
            self.server.kill()
            self.server.wait()
        self.scratch.cleanup()
