import gc
import io
import sys
import tracemalloc

import ipywidgets
import numpy as np
import pytest
from PIL import Image

import lecturekit as lk
from lecturekit.figures import canvas
from tools.running import run_here
from tools.sweep import sweep

x = np.linspace(0.1, 1, 30)


def fixed(ax, k):
    ax.plot(x, x**k, label="power")
    ax.fill_between(x, 0, x**k, alpha=0.3)
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="x")
    ax.legend(loc="upper left")
    return f"k = {k}"


def captions(ax, k):
    ax.semilogx(x, x**k, label=f"power {k}", color=f"C{k}")
    ax.set(xlim=(0.1, 1), ylim=(0, 1), title=f"k = {k}")
    ax.legend()


def autoscaled(ax, k):
    ax.scatter(x * k, x * 10**k)


def sometimes_decorated(ax, k):
    ax.plot(x, x)
    if k % 2:
        ax.set(yscale="log", ylabel="odd")
        ax.grid(True)


def categories(ax, k):
    ax.barh(np.roll(["a", "b", "c"], k), [1, 2, 3])


def with_colour_bar(ax, k):
    ax.figure.colorbar(ax.imshow(np.outer(x, x**k)))


def twins(ax, k):
    ax.plot(x, x)
    ax.twinx().plot(x, k * x**2)


def contours_and_text(ax, k):
    ax.contourf(x, x, np.outer(x, x**k))
    ax.errorbar([0.5], [0.5], [k / 10])
    ax.annotate(f"{k}", (0.3, 0.3))


def pixels(picture):
    return np.asarray(picture.image).astype(int)


@pytest.mark.parametrize(
    "draw",
    [fixed, captions, autoscaled, sometimes_decorated, categories, with_colour_bar, twins, contours_and_text],
)
def test_a_frame_does_not_depend_on_the_frames_before_it(draw):
    used = lk.live(draw, k=(1, 4), figsize=(4, 3))
    used(k=1), used(k=3)
    assert (pixels(used(k=2)) == pixels(lk.live(draw, k=(1, 4), figsize=(4, 3))(k=2))).all()


def image(ax, k):
    ax.imshow(np.arange(12).reshape(3, 4) ** k, origin=["upper", "lower"][k % 2])


@pytest.mark.parametrize("draw, k", [(fixed, 2), (captions, 2), (image, 1), (image, 2)])
def test_the_fast_redraw_matches_matplotlibs_own(draw, k, monkeypatch):
    fast = pixels(lk.live(draw, k=(1, 4))(k=k))
    monkeypatch.setattr(canvas._Stage, "is_plain", lambda self: False)
    assert np.mean(np.abs(fast - pixels(lk.live(draw, k=(1, 4))(k=k))) > 40) < 0.01


@pytest.mark.parametrize("draw", [fixed, captions])
def test_fixed_limits_keep_one_background(draw):
    figure = lk.live(draw, k=(1, 4))
    assert len({figure(k=k).image.tobytes() for k in (1, 2, 3)}) == 3
    assert figure.canvas.backgrounds_painted == 1


def test_500_moves_replace_one_image_in_flat_memory():
    view = lk.live(fixed, k=(1, 9), figsize=(3, 2)).view()
    pyplot = sys.modules.get("matplotlib.pyplot")

    def move(times):
        for step in range(times):
            view.inputs["k"].value = step % 9
        gc.collect()
        return len(ipywidgets.widgets.widget._instances), pyplot and pyplot.get_fignums()

    before = move(400)
    tracemalloc.start()
    assert move(100) == before
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert grown < 500_000
    assert Image.open(io.BytesIO(view.image.value)).format == "JPEG"


def test_an_error_shows_under_the_figure_and_the_sliders_go_on():
    def draw(ax, k):
        ax.plot(x, x / k + 1 / (k - 2))
        print("<b>printed</b>")

    view = lk.live(draw, k=lk.slider("k", 1, 3, value=1)).view()
    view.inputs["k"].value = 1
    assert "ZeroDivisionError" in view.readout.value and view.image.layout.visibility == "hidden"
    view.inputs["k"].value = 2
    assert "&lt;b&gt;printed" in view.readout.value and view.image.layout.visibility is None


def test_later_cells_do_not_leak_into_a_figure():
    source = """
import functools, numpy as np, lecturekit as lk
data, scale, options = np.ones(3), 2, {"shift": lambda: scale}
@functools.cache
def total(k):
    return k * scale * data.sum() + options["shift"]()
@lk.live(k=(1, 3))
def first(ax, k):
    return f"{total(k)} {[scale for _ in data]}"
data *= 100
scale, total = 0, None
"""
    first = run_here({"cells": [{"cell_type": "code", "source": source}]})["first"]
    assert first(k=3).readout == "20.0 [2, 2, 2]"


def test_without_widgets_there_is_a_picture_and_a_description():
    data, metadata = lk.live(fixed, k=(1, 4), description="A rising curve.")._repr_mimebundle_()
    assert set(data) == {"image/png", "text/plain", "application/vnd.jupyter.widget-view+json"}
    assert metadata["image/png"]["alt"] == "A rising curve." and "k = 3" in data["text/plain"]


def test_every_kind_of_control_reaches_the_function():
    controls = {
        "tau": lk.tau_slider(value=0.37),
        "lam": lk.lambda_slider(),
        "m": lk.size_slider(),
        "step": lk.play("step", range(5)),
        "pick": lk.choice("pick", {"one": [1], "two": [2]}),
        "many": list("abcdefgh"),
        "on": True,
        "plain": ipywidgets.FloatLogSlider(10, min=-1, max=2, step=0.5),
    }
    figure = lk.live(lambda ax, **values: str(list(values.values())), **controls)
    assert figure(m=101, pick="two", on=False).readout == "[0.37, 1.0, 100, 0, [2], 'a', False, 10.0]"
    view = figure.view()
    view.inputs["on"].value = False
    assert "False" in view.readout.value


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: lk.live(lambda k: None, k=(1, 2)), "ax.plot"),
        (lambda: lk.live(fixed, k=(1, 2), other=True), "other"),
        (lambda: lk.live(fixed, k="text"), "takes a control"),
        (lambda: lk.live(fixed, k=(1, 2))(j=1), "No control"),
        (lambda: lk.live(fixed, k=(1, 2))(k=5), "from 1 to 2"),
        (lambda: lk.tau_slider(0, 1), "0 < low"),
        (lambda: lk.slider("k", 0, 10**9), "limit"),
    ],
)
def test_misuse_is_named(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()


@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: np.log(-x), lambda: x * np.nan])
def test_the_sweep_catches_a_figure_that_fails_only_at_one_end(fault):
    def draw(ax, k):
        ax.plot(fault() if k == 9 else x)
        ax.set(xlim=(0, 30), ylim=(0, 1))

    with pytest.raises((ZeroDivisionError, RuntimeWarning, AssertionError)):
        sweep(lk.live(draw, k=(1, 9)))
