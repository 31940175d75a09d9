"""What a learner has done, read from the outputs saved in their notebooks."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from lecturekit import worked
from lecturekit.course.files import CourseError, Notebook, read_notebook, text_of
from lecturekit.exercises.api import statuses_in


@dataclass
class LessonProgress:
    lesson: str
    statuses: dict[str, str]
    problems: list[str] = field(default_factory=list)

    def named(self, status: str) -> list[str]:
        return [name for name, found in self.statuses.items() if found == status]


def _shown_text(notebook: Notebook) -> str:
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs") or []]
    return "\n".join(text_of(output.get("data", {}).get("text/plain", "")) for output in outputs)


def progress(folder: Path) -> list[LessonProgress]:
    """A check that passed in any copy of a lesson counts, since an update may have put a second one beside it."""
    if not any(folder.glob("[0-9][0-9]_*.ipynb")):
        raise CourseError(
            f"There is no course in {folder}. Name its folder, or make one with `lecturekit copy`."
        )
    report = []
    for master in worked.lessons():
        code = "\n".join(cell["source"] for cell in read_notebook(master)["cells"])
        names = re.findall(r'^lk\.check\("([\w.]+)"', code, re.MULTILINE)
        lesson = LessonProgress(master.stem, dict.fromkeys(names, "not started"))
        for path in sorted(folder.glob(f"{master.stem}*.ipynb")):
            try:
                found = statuses_in(_shown_text(read_notebook(path)))
            except CourseError as error:
                lesson.problems.append(str(error))
                continue
            for name, status in found.items():
                if lesson.statuses.get(name, "passed") != "passed" and status != "not started":
                    lesson.statuses[name] = status
        report.append(lesson)
    return report
