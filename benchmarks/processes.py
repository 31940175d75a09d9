"""Run a command, and watch its time and memory."""

import contextlib
import itertools
import subprocess
import time
from pathlib import Path
from typing import Any

import psutil


def watched(
    command: list[Any], folder: Path | None = None, must_succeed: bool = True
) -> tuple[float, float, float]:
    """Seconds, the process's own peak in MB, and the peak with its children."""
    began, own, family = time.perf_counter(), 0, 0
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    for tick in itertools.takewhile(lambda _: process.poll() is None, itertools.count()):
        with contextlib.suppress(psutil.Error):
            if tick % 20 == 0:  # Finding the children is slow enough to disturb what is being timed.
                watching = process, *process.children(recursive=True)
            sizes = [each.memory_info().rss for each in watching]
            own, family = max(own, sizes[0]), max(family, sum(sizes))
        time.sleep(0.05)
    if process.returncode and must_succeed:
        raise RuntimeError(f"{command} failed with status {process.returncode}.")
    return time.perf_counter() - began, own / 1e6, family / 1e6
