"""`lk.live` and `lk.figure`: controls plus a function that makes ordinary matplotlib calls."""

import inspect
import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING, Any, overload

from lecturekit.figures.canvas import Canvas, Draw
from lecturekit.figures.controls import Control, as_control
from lecturekit.figures.freezing import frozen
from lecturekit.figures.output import notebook_shell, publish
from lecturekit.figures.picture import Picture

if TYPE_CHECKING:
    from lecturekit.figures.view import View

MOST_PANELS = 6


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
            f"def draw({', '.join(['ax', *controls])}). Draw with ax.plot(...), not plt.plot(...)."
        )
    try:
        signature.bind(*range(panels), **controls)
    except TypeError as error:
        raise TypeError(f"The controls do not match the drawing function's parameters: {error}.") from None
    return panels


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
        self.controls = {name: as_control(name, given) for name, given in controls.items()}
        panels = _count_panels(draw, self.controls)
        if width_ratios is not None and len(width_ratios) != panels:
            raise ValueError(f"width_ratios has {len(width_ratios)} entries for {panels} panels.")
        self.name = getattr(draw, "__name__", "figure")
        self.description = " ".join((description or draw.__doc__ or self.name.replace("_", " ")).split())
        self.canvas = Canvas(figsize or (7.5 if panels == 1 else 9.6, 4.2), width_ratios or [1] * panels)
        self.draw = frozen(draw)

    def frame(self, positions: dict[str, int]) -> Picture:
        """The picture with each control at a position. Its pixels last until the next frame."""
        values = {name: control.values[positions[name]] for name, control in self.controls.items()}

        def draw(*panels: Any) -> str:
            with redirect_stdout(io.StringIO()) as printed:
                result = self.draw(*panels, **values)
            return (printed.getvalue() + (result if isinstance(result, str) else "")).strip()

        image, readout = self.canvas.render(draw)
        settings = [
            f"{control.label}: {control.names[positions[name]]}" for name, control in self.controls.items()
        ]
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

    def view(self) -> "View":
        from lecturekit.figures.view import View

        return View(self.controls, self.description, self.frame)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not self.controls:
            return self()._repr_mimebundle_()
        view = self.view()
        shown = view.redraw()
        if isinstance(shown, str):
            return view.box._repr_mimebundle_() | {"text/plain": shown}, {}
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
    appears under the picture. Frames are fastest while the limits, ticks and axis labels stay the same.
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
