"""The feedback page for a student, and the pages for whoever marks the written answers."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Any
from urllib.parse import quote

from lecturekit.course.edition import MARK_SCHEME, regions
from lecturekit.homework import markup
from lecturekit.homework.gradebook import COMMENT, comment_column, page_name
from lecturekit.homework.master import Master
from lecturekit.homework.record import Student
from lecturekit.homework.submission import Graded

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width"><title>{title}</title>
<style>
body {{ font: 17px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }}
table {{ border-collapse: collapse; width: 100% }} img {{ max-width: 100%; max-height: 24em; display: block }}
th, td {{ text-align: left; vertical-align: top; padding: .4em .8em .4em 0; border-bottom: 1px solid #ccc }}
td:nth-child(2) {{ white-space: nowrap }} td p {{ margin: 0 }}
pre {{ white-space: pre-wrap; font-size: .85em; background: #f3f3f3; padding: .8em }}
section {{ border-left: 4px solid #0072B2; padding-left: 1em; margin: 1em 0; overflow-x: auto }}
body > h2 {{ border-top: 1px solid #ccc; padding-top: 1em }} small {{ color: #555 }}
math {{ font-family: "STIX Two Math", "Cambria Math", "Latin Modern Math", "DejaVu Math TeX Gyre", math }}
math[display=block] {{ margin: .6em 0 }}
</style><h1>{title}</h1>
"""


def feedback(master: Master, student: Student, marks: dict[str, float | None], graded: Graded | None) -> str:
    page = [_HEAD.format(title=escape(f"{master.path.stem}: {student.file}"))]
    waiting = [name for name in master.questions if marks[name] is None]
    refused = student.status.startswith("refused")
    so_far = f" so far, with {len(waiting)} still to be marked" if waiting and not refused else ""
    page.append(f"<p><strong>{marks['score']:g} of {master.max_score:g}</strong>{so_far}.</p>")
    page += [f"<p>Your file was {escape(student.status)}</p>"] * refused
    if comment := student.entered(COMMENT):
        page.append(f"<section>{markup.prose(comment)}</section>")
    if not refused or student.entries:
        page.append("<table><tr><th>Question<th>Points<th>What happened")
        for name, slot in master.questions.items():
            reason = (graded.reasons if graded else {}).get(name, "")
            if student.entered(name) is not None or name in waiting:
                unmarked = "Not graded." if refused and not slot.by_hand else "Waiting to be marked."
                reason = unmarked if name in waiting else "Marked by your instructor."
            said = markup.prose(student.entered(comment_column(name)) or "")
            mark = "–" if name in waiting else f"{marks[name]:g}"
            page.append(f"<tr><td>{escape(name)}<td>{mark} of {slot.points:g}<td>{escape(reason)}{said}")
        page.append("</table>")
    page += [f"<p>{escape(note)}</p>" for note in (graded.notes if graded else [])]
    return "\n".join(page)


def _outputs(outputs: list[dict[str, str]]) -> Iterator[str]:
    for output in outputs:
        yield (
            markup.picture("image/png", output["png"])
            if "png" in output
            else markup.verbatim(output.get("text", ""))
        )


def _part(part: dict[str, Any]) -> Iterator[str]:
    if part["source"].strip():
        yield "<small>Typed in a neighbouring cell:</small>" * bool(part.get("elsewhere"))
        yield f"<section>{(markup.prose if part['kind'] == 'markdown' else markup.verbatim)(part['source'])}"
        attachments = part["attachments"]  # Such as a photograph of a derivation, pasted into the cell.
        for bundle in attachments.values() if isinstance(attachments, dict) else ():
            yield from (
                markup.picture(*item) for item in (bundle.items() if isinstance(bundle, dict) else ())
            )
        yield "</section>"


def whole(file: str, graded: Graded) -> Iterator[str]:
    yield _HEAD.format(title=escape(file))
    yield f"<p>{escape(graded.status)}</p>"
    for part in graded.cells:
        yield from _part(part)
        yield "<small>As the student saved it; the graded run showed nothing here:</small>" * bool(
            part["saved"]
        )
        yield from _outputs(part["outputs"] or part["saved"])


def marking(master: Master, name: str, submissions: Iterable[tuple[str, Graded]]) -> Iterator[str]:
    slot = master.questions[name]
    yield _HEAD.format(title=escape(f"{name}: {slot.points:g} points"))
    yield (
        f"<p>In grades.csv, enter marks under {escape(name)} and comments under {escape(comment_column(name))}. "
        "Then run the grader again.</p>"
    )
    if (position := master.slots.index(slot)) and slot.role == "answer":
        yield f"<h2>Question</h2>{markup.prose(master.slots[position - 1].handed_out)}"
    parts = regions(slot.source)
    model = "\n".join(text for region, text in parts if region != MARK_SCHEME)
    yield f"<h2>Model answer</h2>{(markup.verbatim if slot.is_code else markup.prose)(model)}"
    yield from (f"<h2>Rubric</h2>{markup.prose(text)}" for region, text in parts if region == MARK_SCHEME)
    for file, graded in submissions:
        yield f"<h2>{escape(file)}</h2>"
        if name not in graded.written:
            yield f"<p>{escape(graded.status)}</p>"
            continue
        *answer, shown = graded.written[name]
        yield f'<p><a href="submissions/{quote(page_name(file))}">The whole submission</a></p>'
        yield "<p><strong>Most of this is the model answer's own words.</strong></p>" * (
            f" {name} is copied" in graded.status
        )
        yield "<p>No answer found.</p>" * (not answer)
        for part in answer:
            yield from _part(part)
        if shown["outputs"]:
            yield from [
                "<details open><summary>What their code showed</summary>",
                *_outputs(shown["outputs"]),
                "</details>",
            ]
