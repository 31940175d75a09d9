"""The memory of the kernel and of the page, over 50 reruns of a figure's cell and then ten minutes of dragging."""

import math
import tempfile
import time
from pathlib import Path

import nbformat
import psutil

from benchmarks.report import table
from tools.browser import lab

SOURCE = """
import numpy as np, lecturekit as lk
big, grid = np.ones(125_000_000 // 8), np.linspace(0, 1, 200)
@lk.live(k=(1, 5000))
def power(ax, k):
    ax.plot(grid, big[k] * grid ** (k / 1000), label="power")
    ax.set(xlim=(0, 1), ylim=(0, 1), title=f"k = {k}"), ax.legend()
"""


def megabytes(after: str) -> list[str]:
    children = [
        (" ".join(each.cmdline()), each.memory_info().rss) for each in psutil.Process().children(True)
    ]
    kinds = "ipykernel_launcher", "--type=renderer"
    return [
        after,
        *(f"{max(size for command, size in children if kind in command) / 1e6:.0f}" for kind in kinds),
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, lab(Path(folder)) as jupyter:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SOURCE)], metadata=kernel)
        nbformat.write(notebook, Path(folder, "power.ipynb"))
        jupyter.open("power.ipynb")
        page, rows = jupyter.page, []
        for run in range(1, 51):
            jupyter.command("notebook:run-all-cells")
            page.locator("img.lk-picture").wait_for()
            rows += [megabytes(f"{run} runs")] * (run in (5, 25, 50))
        page.locator(".noUi-handle").hover()
        track = page.locator(".noUi-base").bounding_box()
        assert track
        page.mouse.down()
        began = time.monotonic()
        for minutes in (1, 3, 5, 10):
            while (seconds := time.monotonic() - began) < 60 * minutes:
                page.mouse.move(track["x"] + track["width"] * (1 + math.sin(seconds)) / 2, track["y"])
                page.wait_for_timeout(50)
            rows.append(megabytes(f"{minutes} min of dragging"))
    table(["After", "Kernel, MB", "Page, MB"], rows)
