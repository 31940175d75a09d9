"""Every frame is, pixel for pixel, what a new figure with real axes would draw."""

import random

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import ConfusionMatrixDisplay

import lecturekit as lk

x = np.linspace(0.1, 1, 12)
field = np.outer(x, x)


def in_other_settings(ax, k):
    with mpl.rc_context({"axes.titlesize": 6 + 3 * k}):
        ax.set_title("title")


DATA = [
    lambda ax, k: ax.plot(x, x**k, label="power"),
    lambda ax, k: ax.plot(x, k * x, "o--", label=f"times {k}"),
    lambda ax, k: ax.plot(x, x, dashes=(k, 1), label="dashes", zorder=0),
    lambda ax, k: ax.plot(x, x, "s", label="sized")[0].set_markersize(2 * k),
    lambda ax, k: [ax.plot(x, x / j) for j in range(1, k)],
    lambda ax, k: ax.semilogx(x, x**k),
    lambda ax, k: ax.loglog(x, x / k),
    lambda ax, k: ax.scatter(x, x**k, 9 * k, x, label="dots"),
    lambda ax, k: ax.fill_between(x, 0.1, x**k, alpha=0.3, label="band"),
    lambda ax, k: ax.fill(x, x**k, hatch="/" * k, label="hatched"),
    lambda ax, k: ax.bar(x, x**k, 0.05, label="bars"),
    lambda ax, k: ax.hist(x**k, np.linspace(0.1, 1, 5)),
    lambda ax, k: ax.stairs(x[1:] ** k, x),
    lambda ax, k: ax.errorbar([0.5], [0.5], [k / 10], label="bar"),
    lambda ax, k: ax.axvline(k / 3),
    lambda ax, k: ax.axhline(k / 5, color="k"),
    lambda ax, k: ax.axvspan(0.2, k / 4, alpha=0.2),
    lambda ax, k: ax.vlines(x, 0.1, x**k),
    lambda ax, k: ax.text(0.3, 0.3, f"{k}"),
    lambda ax, k: ax.text(k / 3.5, 0.5, "beside", transform=ax.transAxes, bbox={"facecolor": "w"}),
    lambda ax, k: ax.annotate("", (0.5, 0.5), (0.3, k / 5), arrowprops={"width": 1}),
    lambda ax, k: ax.imshow(field**k, extent=(0.1, 1, 0.1, 1), aspect="auto"),
    lambda ax, k: ax.imshow(field**k, extent=(0.1, 1, 0.1, 1), origin=["upper", "lower"][k % 2]),
    lambda ax, k: ax.contourf(x, x, field**k),
]
DECORATION = [
    lambda ax, k: ax.set(xlim=(0.1, 1), ylim=(0.1, 1)),
    lambda ax, k: ax.set_xlim(0.1, k),
    lambda ax, k: ax.set_ylim(0.05),
    lambda ax, k: ax.set_ylim(1, 0.1),
    lambda ax, k: ax.set_title(f"k = {k}"),
    lambda ax, k: ax.set_title("two\n" * (k % 2) + "lines", color=f"C{k}"),
    lambda ax, k: ax.set_title("wide " * k, loc="left"),
    lambda ax, k: ax.set_xlabel("x" * k),
    lambda ax, k: ax.set_yscale(["log", "linear"][k % 2]),
    lambda ax, k: ax.set_xticks([0.2, k / 2], ["a", "b"]),
    lambda ax, k: ax.grid(k > 1),
    lambda ax, k: ax.tick_params(direction="in", length=4 * k),
    lambda ax, k: ax.set_aspect(["equal", "auto"][k % 2]),
    lambda ax, k: ax.set_facecolor(f"C{k}"),
    lambda ax, k: ax.legend(),
    lambda ax, k: ax.legend(loc="upper left", framealpha=0.5),
]
UNKNOWN = {
    "formatter": lambda ax, k: ax.yaxis.set_major_formatter(PercentFormatter(k)),
    "axis grid": lambda ax, k: ax.yaxis.grid(k > 2),
    "label text": lambda ax, k: ax.xaxis.set_label_text(f"{k}"),
    "label's colour": lambda ax, k: ax.set_xlabel("x").set_color(f"C{k}"),
    "through a line": lambda ax, k: ax.plot(x)[0].axes.set_xlabel(f"{k}"),
    "spine": lambda ax, k: ax.spines["left"].set_position(("axes", k / 5)),
    "contour labels": lambda ax, k: ax.clabel(ax.contour(x, x, field**k)),
    "clear": lambda ax, k: (ax.clear(), ax.plot(x**k, label="x"), ax.legend()),
    "tight layout": lambda ax, k: ax.figure.tight_layout(),
    "best legend": lambda ax, k: (ax.plot(x, x[:: (-1) ** k], label="x"), ax.legend(loc="best")),
    "colour bar": lambda ax, k: ax.figure.colorbar(ax.imshow(k * field)),
    "twin": lambda ax, k: ax.twinx().plot(x, k * x),
    "own 3-D axes": lambda ax, k: (ax.figure.add_subplot(projection="3d").plot(x, x, x**k), ax.remove()),
    "categories": lambda ax, k: ax.barh(np.roll(["a", "b", "c"], k), [1, 2, 3]),
    "dates": lambda ax, k: ax.plot(pd.date_range("2020", periods=12, freq=f"{k}YS"), x),
    "pandas": lambda ax, k: pd.Series(x**k).hist(ax=ax),
    "scikit-learn": lambda ax, k: ConfusionMatrixDisplay(np.eye(2) * k).plot(ax=ax),
    "settings": in_other_settings,
}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def compare(draw, stops):
    """Gives the number of frames that reused a figure."""
    used, new = (lk.live(draw, k=(1, 4), figsize=(4, 2.5)) for _ in range(2))
    new.canvas.reuse = False
    plain = {k: new(k=k).image for k in set(stops)}
    for k in stops:
        used.canvas.misfits = 0  # Always try to reuse.
        assert used(k=k).image == plain[k], k
    return len(stops) - used.canvas.sheets_made


@pytest.mark.parametrize("name", UNKNOWN)
def test_calls_that_are_not_known_to_be_safe(name):
    compare(lambda ax, k: (ax.plot(x, x), ax.set(xlim=(0, 1), ylim=(0, 1)), UNKNOWN[name](ax, k)), [1, 3, 2])


def random_drawing(seed):
    """Each call is made always or at some stops, and follows the slider or does not."""
    rng = random.Random(seed)
    calls = [(call, rng.random() < 0.8) for call in rng.sample(DATA, rng.randint(1, 3))]
    calls += [(call, rng.random() < 0.2) for call in rng.sample(DECORATION, rng.randint(0, 3))]
    calls += [(DECORATION[0], False)] * (rng.random() < 0.7) + [(DECORATION[-2], False)] * (
        rng.random() < 0.3
    )
    plan = [
        (*call, rng.choice([0] * 14 + [1, 2]), rng.random() < 0.08) for call in rng.sample(calls, len(calls))
    ]

    def draw(left, right, k):
        right.plot([0, 1], [0.9, 0.9], transform=right.transAxes, color="#ff00ff", zorder=9)
        for call, follows, skipped_at, on_the_right in plan:
            if k != skipped_at:
                call(right if on_the_right else left, k if follows else 2)

    return draw, [1, 2, 3, 3, 2, 1]


@pytest.mark.parametrize("first", [0, 15])
def test_random_drawings(first):
    assert sum(compare(*random_drawing(seed)) for seed in range(first, first + 15)) > 20
    line = np.asarray(lk.live(random_drawing(first)[0], k=(1, 4))().image) == (255, 0, 255)
    assert line.all(axis=2).sum() > 500


def test_axes_that_the_function_keeps_are_real_afterwards():
    kept = []
    figure = lk.live(lambda ax, k: (kept.append(ax), ax.plot([k, 0]), ax.set_ylim(0, 4)), k=(1, 4))
    before = figure(k=2).image
    assert kept[-1].lines[0].get_ydata()[0] == 2 and "Panel" in repr(kept[-1])
    kept[-1].yaxis.grid(True)
    assert figure(k=2).image == before


def test_text_beside_a_panel_is_not_cut_off():
    figure = lk.live(lambda ax, k: ax.text(1.02, 0.5, "word " * k, transform=ax.transAxes), k=(1, 4))
    for k in (1, 4):
        figure(k=k)
        assert figure.canvas.sheet.panels[0].texts[0].get_window_extent().x1 < figure.canvas.sheet.bbox.x1
