"""The widgets of a live figure: its controls, one image replaced in place, and the readout under it."""

import html
import traceback
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from lecturekit.figures.controls import Control
from lecturekit.figures.picture import Picture, jpeg, screen_size

_LABEL = {"description_width": "12em"}
_MOST_BUTTONS = 6
NOT_DRAWN = "This figure could not be drawn."


def _widget(control: Control) -> tuple[Any, Any]:
    """The widget whose value is the control's position, and the row that shows it."""
    if control.kind == "toggle":
        box = widgets.Checkbox(bool(control.start), description=control.label, indent=False)
        box.layout = widgets.Layout(width="auto", margin="2px 1.5em 2px 0.5em")
        return box, box
    options = [(name, position) for position, name in enumerate(control.names)]
    shared = {"options": options, "value": control.start, "description": control.label}
    if control.kind == "choice" and len(options) > _MOST_BUTTONS:
        chooser = widgets.Dropdown(**shared, style=_LABEL, layout={"width": "32em"})
    elif control.kind == "choice":
        chooser = widgets.ToggleButtons(**shared, style=_LABEL | {"button_width": "auto"})
        chooser.add_class("widget-inline-hbox")
    else:
        chooser = widgets.SelectionSlider(
            **shared, style=_LABEL, layout={"width": "46em", "max_width": "98%"}
        )
    row = [chooser]
    if control.kind == "play":
        row.append(widgets.Play(control.start, min=0, max=len(options) - 1, interval=control.interval_ms))
        widgets.jslink((row[1], "value"), (chooser, "index"))
    return chooser, widgets.HBox(row, layout={"width": "100%"})


def explain(error: Exception) -> str:
    """The error, with the innermost line of the user's own code that led to it."""
    own = [
        summary
        for summary, (frame, _) in zip(
            traceback.extract_tb(error.__traceback__), traceback.walk_tb(error.__traceback__)
        )
        if frame.f_globals.get("__name__") == "__main__"
    ]
    place = f"\nin {own[-1].name}(), at: {own[-1].line}" if own else ""
    return f"{type(error).__name__}: {error}{place}"


class View:
    def __init__(
        self, controls: dict[str, Control], description: str, frame: Callable[[dict[str, int]], Picture]
    ) -> None:
        self.frame = frame
        made = {name: _widget(control) for name, control in controls.items()}
        self.inputs = {name: chooser for name, (chooser, _) in made.items()}
        self.image = widgets.Image(format="jpeg", layout={"display": "none"})
        self.image.add_class("lk-picture")
        self.readout = widgets.HTML().add_class("lk-readout")
        rows = widgets.Box([row for _, row in made.values()], layout={"flex_flow": "row wrap"})
        # The image widget has no alt text, so the description stands beside it, for screen readers only.
        spoken = widgets.HTML(
            f'<div role="img" aria-label="{html.escape(description)}" style="height: 1px"></div>'
        )
        self.box = widgets.VBox([rows.add_class("lk-controls"), spoken, self.image, self.readout])
        for chooser in self.inputs.values():
            chooser.observe(lambda _: self.redraw(), "value")

    def redraw(self) -> Picture | str:
        """Show the frame for the controls' positions, or the error that it raised. Returns what it showed."""
        try:
            picture = self.frame({name: int(chooser.value) for name, chooser in self.inputs.items()})
        except Exception as error:
            message = f"{NOT_DRAWN}\n{explain(error)}"
            self.image.layout.visibility = "hidden"
            self._say(message, "color: var(--jp-error-color1, #b00)")
            return message
        self.image.value = jpeg(picture.image)
        if not self.image.width:
            self.image.width, self.image.height = screen_size(picture.image)
            self.image.layout = widgets.Layout(max_width="100%", height="auto")
        self.image.layout.visibility = None
        self._say(picture.readout, "font-variant-numeric: tabular-nums")
        return picture

    def _say(self, text: str, css: str) -> None:
        self.readout.value = (
            f'<div role="status" style="white-space: pre-wrap; line-height: 1.5; font-size: 1.15em; {css}">'
            f"{html.escape(text)}</div>"
        )
