"""The fast redraw: axes, ticks, titles and legends are painted once, and each frame goes over a copy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox
from PIL import Image

from lecturekit import style
from lecturekit.figures.panel import Panel

DPI = 144
Draw = Callable[..., Any]
_STYLE = dict(mpl.RcParams(style.RC))


@contextmanager
def _in_our_style() -> Iterator[None]:
    """Like `rc_context`, which would copy and validate every setting on each frame."""
    theirs = {name: mpl.rcParams._get(name) for name in _STYLE}
    try:
        for name, value in _STYLE.items():
            mpl.rcParams._set(name, value)
        yield
    finally:
        for name, value in theirs.items():
            mpl.rcParams._set(name, value)


class _Stage:
    """One matplotlib figure with its cached background."""

    def __init__(self, figsize: tuple[float, float], width_ratios: Sequence[float]) -> None:
        self.layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06, wspace=0.04)
        self.figure = Figure(figsize, dpi=DPI, layout=self.layout)
        self.agg = FigureCanvasAgg(self.figure)
        grid = self.figure.add_gridspec(1, len(width_ratios), width_ratios=width_ratios)
        self.panels = [Panel(self.figure, grid[column]) for column in range(len(width_ratios))]
        for panel in self.panels:
            self.figure.add_subplot(panel)
        self.painted_decoration: Any = None
        self.painted_captions: Any = None
        self.bare = self.captioned = np.empty(0)

    @property
    def pixels(self) -> np.ndarray:
        return np.asarray(self.agg.get_renderer().buffer_rgba())

    def is_plain(self) -> bool:
        """Twin axes, insets and colour bars hang together in ways that a cached background would miss."""
        extras = self.figure.legends or any(panel.child_axes for panel in self.panels)
        return not extras and self.figure.axes == self.panels

    def decoration(self) -> Any:
        return [panel.decoration() for panel in self.panels], len(self.figure.get_children())

    def titles(self) -> list[Any]:
        return [*self.figure.texts, *(title for panel in self.panels for title in panel.titles())]

    def legends(self) -> list[Any]:
        return [legend for panel in self.panels if (legend := panel.get_legend())]

    def paint_background(self) -> None:
        frame = (
            [artist for panel in self.panels for artist in panel.frame_artists()] if self.is_plain() else []
        )
        for artist in frame:
            artist.set_in_layout(False)
        self.layout.execute(self.figure)
        self.figure.set_layout_engine("none")
        hidden = [a for a in frame + self.titles() + self.legends() if a.get_visible() and self.is_plain()]
        for artist in hidden:
            artist.set_visible(False)
        self.agg.draw()
        for artist in hidden:
            artist.set_visible(True)
        self.bare = self.pixels.copy()
        self.painted_decoration = self.decoration()

    def paint_frame(self) -> None:
        self._restore_background()
        for panel in self.panels:
            for artist in panel.frame_artists():
                if not (isinstance(artist, AxesImage) and self._paste(artist, panel)):
                    panel.draw_artist(artist)
        for box in self.legend_boxes:
            self.pixels[box] = self.captioned[box]

    def _restore_background(self) -> None:
        captions = [(t.get_text(), t.get_color()) for t in self.titles()], self.legends()
        if captions == self.painted_captions:
            self.pixels[:] = self.captioned
            return
        self.pixels[:] = self.bare
        for artist in self.titles() + self.legends():
            self.figure.draw_artist(artist)
        self.legend_boxes = [self._box(legend.legendPatch.get_window_extent()) for legend in self.legends()]
        self.captioned, self.painted_captions = self.pixels.copy(), captions

    def _box(self, bbox: Bbox) -> tuple[slice, slice]:
        height = len(self.pixels)
        top, bottom, left, right = (
            max(round(edge), 0) for edge in (height - bbox.ymax, height - bbox.ymin, bbox.xmin, bbox.xmax)
        )
        return slice(top, bottom), slice(left, right)

    def _paste(self, image: AxesImage, panel: Panel) -> bool:
        """Enlarge an opaque image straight into the picture, several times faster than Agg resamples it."""
        left, right, bottom, top = image.get_extent()
        place = Bbox(image.get_transform().transform([(left, bottom), (right, top)]))
        inside = all(panel.bbox.padded(1).contains(*corner) for corner in place.get_points())
        upright = place.width > 0 and place.height > 0 and panel.transData.is_affine
        usual = image.get_interpolation() == "nearest" and image.get_alpha() is None and image.get_visible()
        if not (inside and upright and usual and image.get_transform() is panel.transData):
            return False
        colors = image.to_rgba(image.get_array(), bytes=True)  # type: ignore[arg-type]
        target = self.pixels[self._box(place)]
        if colors[..., 3].min() < 255 or not target.size:
            return False
        small = Image.fromarray(colors if image.origin == "upper" else colors[::-1])
        target[:] = small.resize(target.shape[1::-1], Image.Resampling.NEAREST)
        return True


class Canvas:
    def __init__(self, figsize: tuple[float, float], width_ratios: Sequence[float]) -> None:
        self.shape = figsize, width_ratios
        self.stage: _Stage | None = None
        self.backgrounds_painted = 0

    def render(self, draw: Draw) -> tuple[Image.Image, Any]:
        """Call `draw` with the panels. Gives what it returned, and a picture valid until the next call."""
        with _in_our_style():
            # Taken out while in use, so that a stage half drawn on when `draw` raises is never used again.
            stage, self.stage = self.stage, None
            if stage and stage.is_plain():
                for panel in stage.panels:
                    panel.wipe()
                result = draw(*stage.panels)
            if not (stage and stage.is_plain() and stage.decoration() == stage.painted_decoration):
                stage = _Stage(*self.shape)
                result = draw(*stage.panels)
                stage.paint_background()
                self.backgrounds_painted += 1
            if stage.is_plain():
                stage.paint_frame()
            self.stage = stage
        pixels = stage.pixels
        return Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1), result  # type: ignore[arg-type]
