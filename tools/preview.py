"""Look at a lesson without a browser: a sheet for each live figure, at its default and at each control's ends.

python -m tools.preview LESSON [FOLDER]
"""

import statistics
import sys
import time
from pathlib import Path

from PIL import Image

from lecturekit.course import worked
from lecturekit.course.files import read_notebook
from lecturekit.figures.live import LiveFigure
from lecturekit.figures.picture import jpeg
from tools.running import figures_in, run_here


def sheet(figure: LiveFigure) -> Image.Image:
    settings: list[dict[str, object]] = [{}]
    for name, control in figure.controls.items():
        stops = (0, len(control.values) - 1) if control.slides else range(len(control.values))
        settings += [{name: control.values[stop]} for stop in stops if stop != control.start]
    pictures = [figure(**values).captioned().reduce(2) for values in settings]
    width, height = max(p.width for p in pictures), max(p.height for p in pictures) + 12
    page = Image.new("RGB", (min(len(pictures), 2) * width, (len(pictures) + 1) // 2 * height), "white")
    for count, picture in enumerate(pictures):
        page.paste(picture, (count % 2 * width, count // 2 * height))
    return page


def slider_costs(figure: LiveFigure) -> list[str]:
    """Processor time a frame, over the stops next to each slider's default."""
    costs, start = [], {name: control.start for name, control in figure.controls.items()}
    for name, control in figure.controls.items():
        if control.slides:
            figure.frame(start)
            painted, times = figure.canvas.sheets_made, []
            for stop in sorted(range(len(control.values)), key=lambda stop: abs(stop - control.start))[1:13]:
                began = time.process_time()
                jpeg(figure.frame(start | {name: stop}).image)
                times.append(time.process_time() - began)
            repainted = figure.canvas.sheets_made - painted
            costs.append(
                f"{name} {1000 * statistics.median(times):.0f} ms" + " (new figures)" * bool(repainted)
            )
    return costs


if __name__ == "__main__":
    lesson, folder = worked.lesson(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else "build/preview")
    folder.mkdir(parents=True, exist_ok=True)
    for name, figure in figures_in(run_here(read_notebook(lesson))).items():
        sheet(figure).save(path := folder / f"{lesson.name[:2]}_{name}.png")
        print(path, ", ".join(slider_costs(figure)))
