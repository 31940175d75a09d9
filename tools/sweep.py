"""Draw a figure at every corner of its controls, and fail on anything that a learner should never see."""

import re
import warnings

import numpy as np

from lecturekit.figures.live import LiveFigure
from lecturekit.figures.panel import data_artists
from tools.running import corners


def _check_frame(figure: LiveFigure, positions: dict[str, int]) -> None:
    with warnings.catch_warnings(action="error"):
        picture = figure.frame(positions)
    assert not re.search(r"\b(nan|inf)\b", picture.readout), picture.readout
    for panel in figure.canvas.sheet.panels:
        assert data_artists(panel), "a panel is empty"
        for line in panel.lines:
            x_gaps, y_gaps = np.isnan(line.get_xydata()).T  # NaN in both is a break that was meant.
            assert (x_gaps == y_gaps).all(), f"the line {line.get_label()} has NaN"


def sweep(figure: LiveFigure) -> None:
    """Also fails if a slider needs a new figure, which makes it several times slower."""
    backgrounds: dict[tuple[int, ...], int] = {}
    for positions in corners(figure):
        try:
            _check_frame(figure, positions)
            options = tuple(stop for name, stop in positions.items() if not figure.controls[name].slides)
            painted = figure.canvas.sheets_made
            assert backgrounds.setdefault(options, painted) == painted, (
                "a slider changes limits, ticks or labels, or the function makes a call that `recording` does not know"
            )
        except Exception as error:
            error.add_note(f"in the figure {figure.name}, with its controls at stops {positions}")
            raise
