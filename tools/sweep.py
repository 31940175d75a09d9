"""Draw a figure at every corner of its controls, and fail on anything that a learner should never see."""

import re
import warnings

import numpy as np
from matplotlib.lines import Line2D

from lecturekit.figures.live import LiveFigure
from tools.running import corners


def _check_frame(figure: LiveFigure, positions: dict[str, int]) -> None:
    with warnings.catch_warnings(action="error"):
        picture = figure.frame(positions)
    assert not re.search(r"\b(nan|inf)\b", picture.readout), picture.readout
    assert figure.canvas.stage
    for panel in figure.canvas.stage.panels:
        artists = panel.frame_artists()
        assert artists, "a panel is empty"
        for line in (artist for artist in artists if isinstance(artist, Line2D)):
            assert not np.isnan(line.get_xydata()).any(), f"the line {line.get_label()} has NaN"


def sweep(figure: LiveFigure) -> None:
    """Also fails if a slider repaints the background, which makes it several times slower."""
    backgrounds: dict[tuple[int, ...], int] = {}
    for positions in corners(figure):
        try:
            _check_frame(figure, positions)
            options = tuple(stop for name, stop in positions.items() if not figure.controls[name].slides)
            painted = figure.canvas.backgrounds_painted
            assert backgrounds.setdefault(options, painted) == painted, (
                "a slider changes limits, ticks or labels"
            )
        except Exception as error:
            error.add_note(f"in the figure {figure.name}, with its controls at stops {positions}")
            raise
