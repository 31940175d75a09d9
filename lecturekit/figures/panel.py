"""A new figure and its panels: the plain way to draw, which every frame must equal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.transforms import ScaledTranslation

DPI = 144
_LEGEND_DROP_INCHES = 0.55
_LEGEND_LETTERS_PER_INCH = 13.2


class Panel(Axes):
    def legend(self, *args: Any, **kwargs: Any) -> Legend:
        """As in matplotlib, but by default under the panel, where no setting of a slider can run into it."""
        if {"loc", "bbox_to_anchor"} & kwargs.keys():
            return super().legend(*args, **kwargs)
        own = [handle.get_label() for handle in kwargs.get("handles", ())]
        labels = kwargs.get("labels", args[-1] if args else own or self.get_legend_handles_labels()[1])
        return super().legend(*args, **self._underneath(list(labels), "ncol" in kwargs) | kwargs)

    def _underneath(self, labels: list[str], has_columns: bool) -> dict[str, Any]:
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
            "ncols": 1 if has_columns else next(fitting, 1),
            "borderaxespad": 0.2,
        }


def data_artists(panel: Axes) -> list[Artist]:
    return [*panel.lines, *panel.patches, *panel.collections, *panel.images, *panel.texts]


def _unclipped(panel: Axes) -> list[Artist]:
    return [a for a in data_artists(panel) if not a.get_clip_on() and a.get_in_layout() and a.get_visible()]


def _sticks_out(artist: Artist, panel: Axes) -> bool:
    box, room = artist.get_tightbbox(), panel.bbox.padded(1)
    return box is not None and bool(np.any(box.min < room.min) or np.any(box.max > room.max))


@dataclass(frozen=True)
class Shape:
    size: tuple[float, float]
    width_ratios: tuple[float, ...]
    projections: tuple[str | None, ...]


class Sheet(Figure):
    def __init__(self, shape: Shape) -> None:
        super().__init__(
            shape.size, dpi=DPI, layout=ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06, wspace=0.04)
        )
        self.agg, columns = FigureCanvasAgg(self), len(shape.width_ratios)
        grid = self.add_gridspec(len(shape.projections) // columns, columns, width_ratios=shape.width_ratios)
        self.panels: list[Axes] = [
            self.add_subplot(grid[k], **({"projection": kind} if kind else {"axes_class": Panel}))
            for k, kind in enumerate(shape.projections)
        ]

    def tight_layout(self, **_: Any) -> None:  # type: ignore[override]
        """The panels are laid out anyway, and in a way that also suits colour bars."""

    def overflows(self) -> bool:
        return any(_sticks_out(artist, panel) for panel in self.panels for artist in _unclipped(panel))

    def lay_out(self) -> None:
        """Text beside a panel is given room. Text inside one must not nudge it from frame to frame."""
        loose = [(a, panel) for panel in self.axes if isinstance(panel, Panel) for a in _unclipped(panel)]
        if engine := self.get_layout_engine():
            for artist, _ in loose:
                artist.set_in_layout(False)
            engine.execute(self)
            for panel in self.axes if loose else ():
                panel.apply_aspect()
            outside = [artist for artist, panel in loose if _sticks_out(artist, panel)]
            for artist, _ in loose:
                artist.set_in_layout(True)
            if outside:
                engine.execute(self)
            self.set_layout_engine("none")

    def paint(self) -> np.ndarray:
        self.agg.draw()
        return np.asarray(self.agg.buffer_rgba())
