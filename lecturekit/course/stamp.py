"""What a learner's notebook records about its origin, in its metadata.

Format 2 is `{"format": 2, "lesson": NAME, "revision": N, "digest": TEXT, "handed_out": CELLS}`. The cells travel
inside the file, so that whichever copy of it is saved last, an update can tell the learner's changes from ours.
"""

import base64
import hashlib
import json
import zlib
from dataclasses import dataclass
from typing import Any

from lecturekit.course.edition import grading_of
from lecturekit.course.files import MOST_NOTEBOOK_BYTES, Cell, Notebook, text_of

FORMAT = 2


@dataclass(frozen=True)
class Stamp:
    """`lesson` is None for an instructor's own notebook. `original` is format 1's fingerprint."""

    format: int
    lesson: str | None
    revision: int
    handed_out: list[Cell] | None
    original: str | None
    digest: str | None = None


def essentials(cells: list[Cell]) -> list[Cell]:
    """All that an update follows: no outputs, and no metadata but the grader's."""
    return [
        {key: cell.get(key) for key in ("id", "cell_type", "source")}
        | {"metadata": {"nbgrader": grading_of(cell)} if grading_of(cell) else {}}
        for cell in cells
    ]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def fingerprint(cells: list[Cell]) -> str:
    """Of what a person wrote. Running a lesson adds outputs and perhaps an empty last cell, and neither counts."""
    return digest([[cell["cell_type"], cell["source"]] for cell in cells if cell["source"].strip()])


def _recorded(notebook: Notebook) -> dict[str, Any]:
    found = notebook["metadata"].get("lecturekit")
    return found if isinstance(found, dict) else {}


def edition_digest(edition: Notebook) -> str:
    """Of its cells and the words of their outputs, since a question's text is an output."""
    outputs = [output for cell in edition["cells"] for output in cell.get("outputs", [])]
    words = [text_of(output.get("data", {}).get("text/plain", output.get("text", ""))) for output in outputs]
    return digest([essentials(edition["cells"]), words])


def next_revision(worked: Notebook, edition: Notebook) -> dict[str, Any]:
    """The metadata of a worked notebook. Its revision rises when the learner's edition changes."""
    last, now = _recorded(worked), edition_digest(edition)
    return {"revision": last.get("revision", 0) + (last.get("digest") != now), "digest": now}


def stamped(edition: Notebook, lesson: str | None, made_from: Notebook | None = None) -> Notebook:
    """`made_from` is the course's edition, where this is a handout that differs from it."""
    # Packed, so that a search and replace over the file cannot make an edit look like the original.
    packed = base64.b64encode(zlib.compress(json.dumps(essentials(edition["cells"])).encode())).decode()
    revision = _recorded(edition).get("revision", 0) if lesson else 0
    stamp = {"format": FORMAT, "lesson": lesson, "revision": revision, "handed_out": packed}
    stamp["digest"] = edition_digest(made_from or edition)
    return edition | {"metadata": edition["metadata"] | {"lecturekit": stamp}}


def stamp_of(notebook: Notebook) -> Stamp | None:
    """None if it is missing or damaged."""
    found = _recorded(notebook)
    try:
        if (number := int(found["format"])) != FORMAT:
            return Stamp(number, None, 0, None, str(found.get("original")))
        cells = json.loads(
            zlib.decompressobj().decompress(base64.b64decode(found["handed_out"]), MOST_NOTEBOOK_BYTES)
        )
        return Stamp(
            FORMAT, found["lesson"], int(found["revision"]), essentials(cells), None, found.get("digest")
        )
    except (KeyError, TypeError, ValueError, AttributeError, zlib.error):
        return None
