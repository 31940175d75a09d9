"""The process that runs one notebook. It reads a job, then a cell a line, and answers each with a line."""

import builtins
import json
import numbers
import os
import queue
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from lecturekit.homework.running import confinement
from lecturekit.homework.running.guards import Guards
from lecturekit.homework.running.libraries import libraries
from lecturekit.homework.running.shell import OUTPUTS, Shell, new_shell

_SPACE_BYTES, _MOST_PROCESSES = 500_000_000, 256
_BUILT_IN = {value: name for name, value in vars(builtins).items() if isinstance(value, type)}
Message = dict[str, Any]


class _OutOfTime(KeyboardInterrupt):
    """As when a person interrupts the kernel: the cell stops, and what it had defined stays."""


def _interrupt(*_: Any) -> None:
    raise _OutOfTime


def _set_alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):  # Elsewhere, and for code that ignores it, the grader ends the process.
        signal.signal(signal.SIGALRM, _interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _move_in(job: Message, forked: bool) -> None:
    home, folder = Path.home(), Path(job["folder"])

    def furnish(root: Path) -> None:
        for name, source in job["files"].items():
            (target := root / folder.relative_to(folder.anchor) / name).parent.mkdir(
                parents=True, exist_ok=True
            )
            shutil.copyfile(source, target)

    def furnish_with_home(root: Path) -> None:
        shutil.copytree(home, root / home.relative_to("/"), dirs_exist_ok=True)
        (root / folder.relative_to("/")).mkdir(parents=True, exist_ok=True)
        furnish(root)

    if job["confined"]:
        hidden = list(map(Path, job["hidden"]))
        space = _SPACE_BYTES + sum(map(os.path.getsize, job["files"].values()))
        confinement.confine(folder, libraries(not_from=hidden[0]), hidden, space, furnish_with_home)
    else:
        furnish(Path(folder.anchor))
        if forked:
            confinement.adopt_orphans()
            confinement.wait_for_child()
    os.chdir(folder)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(folder)))
    tempfile.tempdir = None
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_DATA: job["bytes"],
            resource.RLIMIT_FSIZE: _SPACE_BYTES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, most in (
            limits | ({resource.RLIMIT_NPROC: _MOST_PROCESSES} if job["confined"] else {})
        ).items():
            resource.setrlimit(kind, (most, most))


def _outcome(result: Any, names: dict[str, Any]) -> Message:
    """Of an error, only a built-in name and a line number go back: a message could quote a hidden test."""
    error = result.error_before_exec or result.error_in_exec
    if error is None:
        is_number = isinstance(result.result, numbers.Real) and not isinstance(result.result, bool)
        return {"value": float(result.result)} if is_number and not abs(result.result) > 1e300 else {}
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is names]
    return {
        "error": next(_BUILT_IN[kind] for kind in type(error).__mro__ if kind in _BUILT_IN),
        "line": lines[0] if lines else getattr(error, "lineno", 0) or 0,
        "timed_out": isinstance(error, _OutOfTime),
        "module": str(error.name) if isinstance(error, ModuleNotFoundError) else "",
        "errno": error.errno if isinstance(error, OSError) and isinstance(error.errno, int) else 0,
    }


def _run(step: Message, shell: Shell, guards: Guards, seconds: float) -> Message:
    is_test = step["kind"] == "test"
    with (
        nullcontext()
        if step["kind"] == "student"
        else guards.masters_cell(is_test, step["binds"], step["checkers"])
    ):
        try:
            _set_alarm(seconds)
            outcome = _outcome(shell.run_cell(step["source"], store_history=True), shell.user_ns)
            _set_alarm(0)
        except _OutOfTime:
            outcome = {"error": "KeyboardInterrupt", "timed_out": True}
    guards.watch_new_modules()
    if guards.learning:
        outcome |= {"free": sorted(guards.free), "loaded": _libraries_loaded()}
    return outcome | {"outputs": OUTPUTS.take()}


def _libraries_loaded() -> list[str]:
    files = {
        name: str(getattr(module, "__dict__", {}).get("__file__"))
        for name, module in list(sys.modules.items())
    }
    here = str(Path.cwd())
    return [name for name, file in files.items() if not file.startswith(here) and not name.endswith("__")]


def serve(request_pipe: int, reply_pipe: int, shell: Shell, forked: bool) -> None:
    requests, replies, encode, process = (
        os.fdopen(request_pipe),
        os.fdopen(reply_pipe, "w"),
        json.dumps,
        os.getpid,
    )

    def reply(message: Message) -> None:
        replies.write(encode(message) + "\n")
        replies.flush()

    reply({"pid": os.getpid()})
    job = json.loads(requests.readline())
    try:
        _move_in(job, forked)
    except OSError as error:
        return reply({"refused": str(error)})
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    steps: queue.SimpleQueue[Message] = queue.SimpleQueue()

    def listen(decode: Any = json.loads) -> None:
        for line in requests:
            steps.put(decode(line))
        os._exit(1)  # The grader has gone, and nobody else would stop an endless loop.

    threading.Thread(target=listen, daemon=True).start()
    sys.stdout = sys.stderr = OUTPUTS
    sys.path.insert(0, "")
    sys.argv[1:] = []
    shell.ast_transformers.append(guards := Guards(shell.user_ns, job["rules"]))
    reply({})
    own = process()
    while True:
        outcome = _run(steps.get(), shell, guards, job["seconds"])
        if process() != own:  # A cell forked, and this is its child.
            os._exit(0)
        reply(outcome)


if __name__ == "__main__":
    pipes = os.dup(0), os.dup(1)
    os.dup2(2, 1)
    serve(*pipes, new_shell(), forked=False)
