"""Every slider in JupyterLab, from key press to new picture, beside `ipywidgets.interact` with pyplot."""

import statistics
import tempfile
from pathlib import Path

import nbformat

from benchmarks.report import table
from lecturekit.course import worked
from tools.browser import Lab, lab

INTERACT = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
from lecturekit import datasets, models
(x, y), grid, lams = datasets.wave(30), np.linspace(-1, 1, 200), np.logspace(-8, 2, 51)
errors = np.mean((models.scores(models.ridge(models.powers(x, 9), y, lams), models.powers(x, 9)) - y) ** 2, axis=1)

@ipywidgets.interact(lam=ipywidgets.FloatLogSlider(1e-6, min=-8, max=2))
def usual(lam):
    _, (left, right) = plt.subplots(1, 2, figsize=(9.6, 4.2))
    left.plot(x, y, "o", label="data")
    left.plot(grid, models.scores(models.ridge(models.powers(x, 9), y, lam), models.powers(grid, 9)), label="fit")
    right.semilogx(lams, errors, label="training")
    right.axvline(lam)
    left.legend(), right.legend(), plt.show()
"""
STOPWATCH = """handle => {
  const pictures = () => [...handle.closest('.jp-OutputArea').querySelectorAll('img')];
  const old = pictures()[0].src;
  window.lap = new Promise(done => addEventListener('keydown', press => {
    const poll = () => {
      const [now] = pictures(), waited = performance.now() - press.timeStamp;
      (now?.complete && now.src !== old) || waited > 3000 ? done(waited) : requestAnimationFrame(poll);
    };
    poll();
  }, {once: true, capture: true}));
}"""


def milliseconds(jupyter: Lab, name: str) -> list[float]:
    jupyter.run_all(name)
    page, medians = jupyter.page, []
    page.wait_for_timeout(2000)
    for handle in page.locator(".jp-OutputArea .noUi-handle").all():
        handle.scroll_into_view_if_needed()
        handle.focus()
        at_end = handle.evaluate("h => h.ariaValueNow === h.ariaValueMax")
        laps = []
        for key in ["ArrowRight", "ArrowLeft"][:: -1 if at_end else 1] * 4:
            handle.evaluate(STOPWATCH)
            page.keyboard.press(key)
            laps.append(page.evaluate("window.lap"))
            page.wait_for_timeout(100)
        medians.append(statistics.median(laps))
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown(); }")
    return medians


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, lab(Path(folder)) as jupyter:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        usual = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(INTERACT)], metadata=kernel)
        nbformat.write(usual, Path(folder, "interact.ipynb"))
        before = milliseconds(jupyter, "interact.ipynb")
        ours = {lesson.name[:2]: milliseconds(jupyter, lesson.name) for lesson in worked.lessons()}
        interact = statistics.mean(before + milliseconds(jupyter, "interact.ipynb"))
    table(["Lesson", "ms"], ((name, ", ".join(f"{ms:.0f}" for ms in times)) for name, times in ours.items()))
    ratios = [interact / ms for times in ours.values() for ms in times]
    print(
        f"interact {interact:.0f} ms; {len(ratios)} sliders: "
        f"median {statistics.median(ratios):.1f}×, worst {min(ratios):.1f}×\n"
    )
