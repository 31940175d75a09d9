"""The feedback page for a student, and the page of written answers for whoever marks them."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from lecturekit.homework.gradebook import Row
from lecturekit.homework.master import Master
from lecturekit.homework.submission import Graded

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width"><title>{title}</title>
<style>
body {{ font: 17px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }}
table {{ border-collapse: collapse; width: 100% }} img {{ max-width: 100% }}
th, td {{ text-align: left; vertical-align: top; padding: .4em .8em .4em 0; border-bottom: 1px solid #ccc }}
td:nth-child(2) {{ white-space: nowrap }}
pre {{ white-space: pre-wrap; font: inherit; background: #f3f3f3; padding: .8em }}
</style><h1>{title}</h1>
"""


def feedback(master: Master, row: Row, graded: Graded, entered: list[str]) -> str:
    page = [_HEAD.format(title=escape(f"{master.path.stem}: {row['file']}"))]
    page.append(
        f"<p><strong>{escape(row['score'])} of {master.max_score:g}</strong> ({escape(row['status'])})</p>"
    )
    if graded.marks or entered:
        page.append("<table><tr><th>Question<th>Points<th>What happened")
        for name, slot in master.questions.items():
            waiting = "" if row[name] else "Waiting to be marked."
            reason = "Marked by your instructor." if name in entered else graded.reasons.get(name, waiting)
            page.append(
                f"<tr><td>{escape(name)}<td>{escape(row[name] or '–')} of {slot.points:g}<td>{escape(reason)}"
            )
        page.append("</table>")
    page += [f"<p>{escape(note)}</p>" for note in graded.notes]
    return "\n".join(page)


def _pictures(attachments: Any) -> Iterator[str]:
    """Such as a photograph of a derivation, pasted into the cell."""
    for bundle in attachments.values() if isinstance(attachments, dict) else ():
        for kind, data in bundle.items() if isinstance(bundle, dict) else ():
            data = "".join(map(str, data)) if isinstance(data, list) else str(data)
            if kind in ("image/png", "image/jpeg", "image/gif") and re.fullmatch(r"[\w+/=\s]*", data):
                yield f'<img alt="A picture in the answer" src="data:{kind};base64,{data}">'


def marking(master: Master, name: str, submissions: Iterable[tuple[str, Graded]]) -> Iterator[str]:
    slot = master.questions[name]
    yield _HEAD.format(title=escape(f"{name}: {slot.points:g} points"))
    yield f"<p>Enter marks in the column {escape(name)} of grades.csv, then run the grader again to total them.</p>"
    if (position := master.slots.index(slot)) and slot.role == "answer":
        yield f"<h2>Question</h2><pre>{escape(master.slots[position - 1].handed_out)}</pre>"
    yield f"<h2>Model answer and rubric</h2><pre>{escape(slot.source)}</pre>"
    for file, graded in submissions:
        yield f"<h2>{escape(file)}</h2>"
        for cell in graded.written.get(name) or [{"source": "(No answer found.)", "attachments": None}]:
            yield f"<pre>{escape(cell['source'])}</pre>"
            yield from _pictures(cell["attachments"])
