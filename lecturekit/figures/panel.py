"""Axes that can be drawn on again and again, and that tell when their decoration has changed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.category import UnitData
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, StepPatch
from matplotlib.ticker import AutoLocator, LogLocator
from matplotlib.transforms import ScaledTranslation

# Calls whose whole effect is on the background, so that repeating one on the same axes can be skipped.
_DECORATING = (
    "set_xlabel set_ylabel set_xscale set_yscale set_xticks set_yticks set_xticklabels set_yticklabels grid "
    "tick_params locator_params minorticks_on minorticks_off set_axis_off set_aspect set_box_aspect "
    "set_facecolor"
).split()
_FOLLOW_THE_LIMITS = AutoLocator, LogLocator
_LEGEND_DROP_INCHES = 0.55
_LEGEND_LETTERS_PER_INCH = 13.2


def _look(handle: Any) -> Any:
    if isinstance(handle, Line2D):
        return str(handle.get_color()), handle.get_linestyle(), str(handle.get_marker())
    return (
        np.ravel(handle.get_facecolor())[:4].tobytes() if hasattr(handle, "get_facecolor") else type(handle)
    )


class Panel(Axes):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.calls: list[str] = []
        self.results: dict[str, Any] = {}
        self.repeating = False
        self.legend_content: Any = None
        super().__init__(*args, **kwargs)
        self.calls.clear()

    def frame_artists(self) -> list[Artist]:
        fixed = {self.patch, self.xaxis, self.yaxis, self.get_legend(), *self.spines.values(), *self.titles()}
        return sorted((child for child in self.get_children() if child not in fixed), key=Artist.get_zorder)

    def titles(self) -> list[Any]:
        return [self.title, self._left_title, self._right_title]  # type: ignore[attr-defined]

    def wipe(self) -> None:
        """Forget the last frame, and keep the ticks and labels, which are slow to make."""
        for artist in self.frame_artists():
            artist.remove()
        for title in self.titles():
            title.set_text("")
        for axis in (self.xaxis, self.yaxis):
            if isinstance(axis.get_units(), UnitData):
                axis.set_units(UnitData())
        self.containers.clear()
        self.set_prop_cycle(None)
        self.relim()
        self.set_autoscale_on(True)
        self.calls, self.repeating = [], True

    def _update_patch_limits(self, patch: Any) -> None:
        """matplotlib searches every edge for a curve's extremes. Straight edges end at their vertices."""
        if isinstance(patch, Polygon | StepPatch) and patch.get_data_transform() is self.transData:
            self.update_datalim(patch.get_path().vertices)
        else:
            super()._update_patch_limits(patch)  # type: ignore[misc]

    def decoration(self) -> Any:
        """Equal for two frames that can share a background."""
        limits = self.get_xlim(), self.get_ylim()
        axes = self.xaxis, self.yaxis
        ticks = [
            (
                type(axis.major.locator),
                type(axis.major.formatter),
                list(getattr(axis.get_units(), "_mapping", ())),
            )
            for axis in axes
        ]
        places = [
            list(a.get_majorticklocs()) for a in axes if type(a.major.locator) not in _FOLLOW_THE_LIMITS
        ]
        spines = [spine.get_visible() for spine in self.spines.values()]
        return tuple(self.calls), limits, ticks, places, spines, [bool(t.get_text()) for t in self.titles()]

    def legend(self, *args: Any, **kwargs: Any) -> Legend:
        """As in matplotlib, but by default under the panel, where no setting of a slider can run into it."""
        handles, labels = self.get_legend_handles_labels()
        if given := kwargs.get("handles", args[0] if len(args) == 2 else None):
            handles, labels = list(given), [handle.get_label() for handle in given]
        labels = kwargs.get("labels", args[-1] if args else labels)
        options = {name: value for name, value in kwargs.items() if name != "handles"}
        content = list(labels), [_look(handle) for handle in handles], repr(options)
        self.calls.append(f"legend of {len(labels)}")
        if content != self.legend_content:
            self.legend_content = content
            super().legend(*args, **(kwargs if "loc" in kwargs else self._underneath(labels) | kwargs))
        return self.get_legend()  # type: ignore[return-value]

    def _underneath(self, labels: list[str]) -> dict[str, Any]:
        figure: Any = self.figure
        cell: Any = self.get_subplotspec()
        room = cell.get_position(figure).width * figure.get_figwidth() * _LEGEND_LETTERS_PER_INCH
        widths = np.array([len(str(label)) + 7 for label in labels])
        fitting = (
            columns
            for columns in range(len(labels), 1, -1)
            if sum(column.max() for column in np.array_split(widths, columns)) <= room
        )
        drop = ScaledTranslation(0, -_LEGEND_DROP_INCHES if self.axison else 0, figure.dpi_scale_trans)
        return {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "bbox_transform": self.transAxes + drop,
            "ncols": next(fitting, 1),
            "borderaxespad": 0.2,
        }


def _recorded(name: str) -> Callable[..., Any]:
    method = getattr(Axes, name)

    def decorate(self: Panel, *args: Any, **kwargs: Any) -> Any:
        call = f"{name}{[a.tolist() if isinstance(a, np.ndarray) else a for a in args]}{kwargs}"
        self.calls.append(call)
        if not (self.repeating and call in self.results):
            self.results[call] = method(self, *args, **kwargs)
        return self.results[call]

    return decorate


def _without_autoscaling_first(axis: str) -> Callable[..., Any]:
    """matplotlib works out both axes' automatic limits before it sets one, though they are about to be replaced."""
    method = getattr(Axes, f"set_{axis}lim")

    def set_limits(self: Any, *args: Any, **kwargs: Any) -> Any:
        ends = args[0] if len(args) == 1 and isinstance(args[0], tuple | list) else args
        if kwargs or len(ends) != 2 or any(end is None for end in ends):
            return method(self, *args, **kwargs)
        pending, self._stale_viewlims = self._stale_viewlims | {axis: False}, dict.fromkeys("xy", False)
        try:
            return method(self, *args)
        finally:
            self._stale_viewlims = pending

    return set_limits


for _axis in "xy":
    setattr(Panel, f"set_{_axis}lim", _without_autoscaling_first(_axis))
for _name in _DECORATING:
    setattr(Panel, _name, _recorded(_name))
