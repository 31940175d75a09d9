"""A question with choices to click.

It is three outputs: the text, the choices, and the reason for the one chosen. Only the choices are a widget, and a
list is saved in its place, so a saved notebook reads whole with no kernel.
"""

import contextlib
import secrets
from dataclasses import replace
from pathlib import Path

from lecturekit.checks.define import Question
from lecturekit.checks.judge import judge
from lecturekit.checks.result import shown
from lecturekit.figures.output import Bundle, publish, show

# Running a cell clears its output, so a click is also kept in a file beside the notebook.
ANSWERS = Path(".lecturekit", "answers")
_STYLE = """<style>
.lk-choice.jupyter-button { width: auto; max-width: 52em; height: auto; padding: 0.45em 0.8em; margin: 3px 2px;
  white-space: normal; text-align: left; line-height: 1.4; font-size: var(--jp-content-font-size1, 14px); }
.lk-choice.jupyter-button:focus-visible { outline: 2px solid var(--jp-brand-color1, #0072B2); }
</style>"""


def clicked(question: Question, folder: Path) -> str | None:
    """The letter last clicked in this folder. The choice's words are what is kept, since letters can change."""
    try:
        words = (folder / ANSWERS / question.name).read_text("utf-8", errors="replace")
    except OSError:
        return None
    return next((letter for letter, choice in question.choices.items() if choice == words), None)


def _remember(question: Question, letter: str, folder: Path) -> None:
    with contextlib.suppress(OSError):  # In a read-only folder, the click still shows.
        (folder / ANSWERS).mkdir(parents=True, exist_ok=True)
        (folder / ANSWERS / question.name).write_text(question.choices[letter], "utf-8")


def listed(by_letter: dict[str, str]) -> str:
    return "\n".join(f"- **({letter})** {text}" for letter, text in by_letter.items())


def _reason(question: Question, letter: str | None) -> Bundle:
    if letter is None:
        return {"text/plain": ""}
    result = judge(question, letter)
    return shown(question, replace(result, message=f"You chose ({letter}). {result.message}"))


def ask(question: Question) -> None:
    import ipywidgets as widgets

    folder, display_id = Path.cwd(), secrets.token_hex(8)
    labels = {letter: f"({letter}) {choice}" for letter, choice in question.choices.items()}
    buttons = {letter: widgets.Button(description=label) for letter, label in labels.items()}

    def mark(chosen: str | None) -> None:
        for letter, button in buttons.items():
            button.icon = "dot-circle-o" if letter == chosen else "circle-o"

    def choose(letter: str) -> None:
        _remember(question, letter, folder)
        mark(letter)
        publish(_reason(question, letter), transient={"display_id": display_id}, update=True)

    for letter, button in buttons.items():
        button.add_class("lk-choice").on_click(lambda _, letter=letter: choose(letter))
    mark(earlier := clicked(question, folder))
    box = widgets.VBox([widgets.HTML(_STYLE, layout={"display": "none"}), *buttons.values()])
    saved = f"{listed(question.choices)}\n\n*To click one, choose Run → Run All Cells.*"
    choices = {"text/plain": "\n".join(labels.values()), "text/markdown": saved}
    show({"text/plain": question.text, "text/markdown": question.text})
    show(box._repr_mimebundle_() | choices, {"lecturekit": {"question": question.name}})
    publish(_reason(question, earlier), transient={"display_id": display_id})
