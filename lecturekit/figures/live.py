"""`lk.live` and `lk.figure`: controls plus a function that makes ordinary matplotlib calls."""

import inspect
import io
import re
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from numbers import Number
from typing import Any, overload

import numpy as np

from lecturekit.figures.canvas import Canvas, Draw
from lecturekit.figures.controls import Control, Points, as_control
from lecturekit.figures.freezing import frozen
from lecturekit.figures.output import notebook_shell, publish
from lecturekit.figures.panel import Shape
from lecturekit.figures.picture import Picture

MOST_PANELS = 12
_PROGRESS_BAR = re.compile(r"\r[^\r\n]*\[[\d:]+[<,][^\]\n]*\] *\n?")


def _count_panels(draw: Draw, controls: dict[str, Control]) -> int:
    """The parameters that come first and have neither a control nor a default are the axes."""
    signature = inspect.signature(draw)
    panels = 0
    for name, parameter in signature.parameters.items():
        positional = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
        if name in controls or parameter.default is not parameter.empty or not positional:
            break
        panels += 1
    if not 1 <= panels <= MOST_PANELS:
        raise TypeError(
            f"A drawing function starts with one parameter for each panel, 1 to {MOST_PANELS} of them: "
            f"def draw({', '.join(['ax', *controls])}). Then draw with ax.plot(...)."
        )
    try:
        signature.bind(*range(panels), **controls)
    except TypeError as error:
        raise TypeError(f"The controls do not match the drawing function's parameters: {error}.") from None
    return panels


def _shape(panels: int, figsize: Any, width_ratios: Any, rows: Any = 1, projection: Any = None) -> Shape:
    if not isinstance(rows, int) or rows < 1 or panels % rows:
        raise ValueError(f"{panels} panels do not fill {rows} rows.")
    columns = panels // rows
    if width_ratios is not None and len(width_ratios) != columns:
        raise ValueError(f"width_ratios has {len(width_ratios)} entries for {columns} panels in a row.")
    projections = [projection] * panels if projection is None or isinstance(projection, str) else projection
    if len(projections) != panels:
        raise ValueError(f"projection has {len(projections)} entries for {panels} panels.")
    size = figsize or (7.5 if columns == 1 else 9.6, 1.4 + 2.8 * rows)
    return Shape(size, (1,) * columns if width_ratios is None else tuple(width_ratios), tuple(projections))


def _readout(printed: str, result: Any) -> str:
    """What a terminal would be left showing, less progress bars, and then the text or number returned."""
    text = re.sub(r"(?m)^.*\r", "", _PROGRESS_BAR.sub("\r", printed.replace("\r\n", "\n")))
    if issubclass(type(result), float | np.floating):
        return f"{text}{result:.6g}"
    return f"{text}{result if issubclass(type(result), str | Number | np.bool_) else ''}".strip()


class LiveFigure:
    """Shows itself with its controls. Call it with keyword values for a still picture."""

    def __init__(
        self,
        draw: Draw,
        controls: dict[str, Any],
        figsize: tuple[float, float] | None = None,
        width_ratios: Sequence[float] | None = None,
        description: str | None = None,
    ) -> None:
        parameters = inspect.signature(draw).parameters
        defaults = {name: p.default for name, p in parameters.items() if p.default is not p.empty}
        takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        # These two are controls like any other if the function takes them.
        layout = {
            name: given
            for name, given in controls.items()
            if name in ("rows", "projection")
            and name not in parameters
            and (not takes_any or type(given) in (int, str))
        }
        self.controls = {
            name: as_control(name, given, defaults.get(name))
            for name, given in controls.items()
            if name not in layout
        }
        shape = _shape(_count_panels(draw, self.controls), figsize, width_ratios, **layout)
        flat = [k for k, kind in enumerate(shape.projections) if not kind]
        for control in self.controls.values():
            if isinstance(control, Points) and control.panel not in flat:
                raise ValueError(f"{control.label} needs a panel with plain x and y axes, counted from 0.")
        self.name = getattr(draw, "__name__", "figure")
        self.description = " ".join((description or draw.__doc__ or self.name.replace("_", " ")).split())
        self.canvas = Canvas(shape, reuse=bool(self.controls))
        self.draw = frozen(draw)

    def frame(self, positions: dict[str, Any]) -> Picture:
        """The picture with each control at a position. Its pixels last until the next frame."""

        def draw(*panels: Any) -> str:
            values = {name: control.value_at(positions[name]) for name, control in self.controls.items()}
            with redirect_stdout(io.StringIO()) as printed:
                result = self.draw(*panels, **values)
            return _readout(printed.getvalue(), result)

        options = [positions[name] for name, c in self.controls.items() if c.kind in ("choice", "toggle")]
        try:
            image, readout = self.canvas.render(draw, tuple(options))
        except NameError as error:
            error.add_note(
                "A figure keeps the names that it had when its cell ran. Define this one, then rerun the cell."
            )
            raise
        settings = [f"{c.label}: {c.name_at(positions[name])}" for name, c in self.controls.items()]
        return Picture(image, self.description, "  ·  ".join(settings), readout)

    def __call__(self, **values: Any) -> Picture:
        if unknown := values.keys() - self.controls.keys():
            raise TypeError(
                f"No control is called {min(unknown)}. This figure has: {', '.join(self.controls)}."
            )
        picture = self.frame(
            {
                name: c.position(values[name]) if name in values else c.start
                for name, c in self.controls.items()
            }
        )
        return replace(picture, image=picture.image.convert("RGB"))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not self.controls:
            return self()._repr_mimebundle_()
        from lecturekit.figures.view import View

        shown = (view := View(self)).first
        if isinstance(shown, str):
            return view.box._repr_mimebundle_() | {"text/plain": shown}, {"lecturekit": {}}
        still = replace(shown, settings=f"{shown.settings}  (Run All to change)")
        data, metadata = still._repr_mimebundle_()
        return view.box._repr_mimebundle_() | data, metadata | {"lecturekit": {"live": self.name}}


def _show(shown: LiveFigure) -> LiveFigure:
    if notebook_shell():
        # Not display(shown), which would print a still figure's error and let the notebook run on.
        publish(*shown._repr_mimebundle_())
    return shown


@overload
def live(
    draw: Draw,
    /,
    *,
    figsize: tuple[float, float] | None = None,
    width_ratios: Sequence[float] | None = None,
    description: str | None = None,
    **controls: Any,
) -> LiveFigure: ...
@overload
def live(
    *,
    figsize: tuple[float, float] | None = None,
    width_ratios: Sequence[float] | None = None,
    description: str | None = None,
    **controls: Any,
) -> Callable[[Draw], LiveFigure]: ...
def live(
    draw: Draw | None = None,
    /,
    *,
    figsize: tuple[float, float] | None = None,
    width_ratios: Sequence[float] | None = None,
    description: str | None = None,
    **controls: Any,
) -> Any:
    """Make a live figure. As a decorator it shows the figure at once; `live(draw, ...)` returns it.

        @lk.live(tau=lk.tau_slider())
        def prior(ax, tau):
            '''The docstring describes the picture for someone who cannot see it.'''
            ax.plot(grid, np.exp(-((grid / tau) ** 2) / 2))
            ax.set(xlim=(-3, 3), ylim=(0, 1.05))
            return f"λ = {1 / tau**2:.3g}"

    The function gets one axes for each leading parameter without a control. Text that it returns or prints
    appears under the picture. `rows=2` makes a grid, and `projection="3d"` or `"polar"` other kinds of axes.
    """
    if draw is not None:
        return LiveFigure(draw, controls, figsize, width_ratios, description)
    return lambda function: _show(LiveFigure(function, controls, figsize, width_ratios, description))


@overload
def figure(draw: Draw, /, **layout: Any) -> LiveFigure: ...
@overload
def figure(**layout: Any) -> Callable[[Draw], LiveFigure]: ...
def figure(draw: Draw | None = None, /, **layout: Any) -> Any:
    """A still figure in the course's style, shown at once: `@lk.figure` or `@lk.figure(figsize=...)`."""
    return live(**layout) if draw is None else live(**layout)(draw)
