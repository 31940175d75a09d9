"""The one plot style, and a look for each role that recurs: `ax.plot(x, y, **style.FIT)`.

The colours are Okabe and Ito's, which colour-blind readers can tell apart. Roles that share a figure also
differ in line style or marker. The background is opaque white, so a figure reads the same in a dark theme.
"""

from typing import Any

import numpy as np
from cycler import cycler
from matplotlib.colors import to_rgb

Look = dict[str, Any]

BLUE, RED, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, INK, GREY, PALE = "#E69F00", "#56B4E9", "#222222", "#707070", "#BDBDBD"
COLORS = [BLUE, RED, GREEN, PURPLE, ORANGE, SKY]

DATA: Look = {"color": INK, "marker": "o", "linestyle": "none", "markersize": 6, "zorder": 3}
UNSEEN: Look = {"color": PALE, "marker": ".", "linestyle": "none", "markersize": 4, "zorder": 1}
POSITIVE: Look = DATA | {"color": BLUE}
NEGATIVE: Look = DATA | {"color": RED, "marker": "^"}
HIGHLIGHT: Look = DATA | {"markersize": 14, "markerfacecolor": "none", "markeredgewidth": 2, "zorder": 5}

FIT: Look = {"color": BLUE, "linewidth": 3, "zorder": 4}
RIVAL: Look = {"color": RED, "linestyle": "--"}
TRUTH: Look = {"color": GREY, "linestyle": ":"}
BAND: Look = {"color": BLUE, "alpha": 0.16, "linewidth": 0}

TRAIN: Look = {"color": GREEN, "linestyle": "--"}
VALIDATION: Look = {"color": PURPLE, "linewidth": 3}
TARGET: Look = {"color": INK, "linestyle": ":", "linewidth": 2}
CURSOR: Look = {"color": INK, "linewidth": 1.2}

SERIES: list[Look] = [
    {"color": color, "linestyle": dashes}
    for color, dashes in zip(COLORS, ["-", "--", "-.", ":", (0, (6, 1)), (0, (3, 1, 1, 1, 1, 1))])
]


def varied(look: Look, **changes: Any) -> Look:
    return look | changes


def tint(color: str) -> np.ndarray:
    """A pale, opaque version of a colour, as red, green and blue."""
    return 0.75 + 0.25 * np.array(to_rgb(color))


RC: dict[Any, Any] = {
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "axes.prop_cycle": cycler(color=COLORS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    # Limits that snap to round numbers seldom jump while a slider moves.
    "axes.autolimit_mode": "round_numbers",
    "axes.xmargin": 0.01,
    "axes.ymargin": 0.01,
    "font.size": 12.5,
    "xtick.labelsize": 11.5,
    "ytick.labelsize": 11.5,
    "lines.linewidth": 2.2,
    "legend.fontsize": 11.5,
    "legend.framealpha": 1,
    "legend.fancybox": False,
    "legend.edgecolor": "white",
    "legend.columnspacing": 1.2,
    "legend.labelspacing": 0.25,
    "legend.handletextpad": 0.5,
    "legend.borderpad": 0.2,
    "image.cmap": "cividis",
    "image.interpolation": "nearest",
}
