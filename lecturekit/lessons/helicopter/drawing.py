"""Drawing for lesson 15."""

import numpy as np
from matplotlib.axes import Axes

from lecturekit import style
from lecturekit.datasets.helicopter import NEAR, STEEPEST, TICK, TIMES, Flights
from lecturekit.figures.parts import cursor, knob_axis

# One stroke, nose to the right: rotor, mast, cabin and tail. Points are complex, so a product turns them.
_TURN = np.pi * np.linspace(0.5, 3, 21)
_CABIN = 0.3 * np.cos(_TURN) + 0.17j * np.sin(_TURN)
_OUTLINE = np.r_[-0.65 + 0.33j, 0.65 + 0.33j, 0.33j, _CABIN, -0.8 + 0.04j, -0.86 + 0.2j]
_LOOKS: dict[str, style.Look] = {
    "learned": style.FIT | {"linewidth": 2.2},
    "pilot": style.RIVAL | {"linestyle": (0, (3, 0.7))},
}


def side_view(ax: Axes, title: str, time: float, **flown: Flights) -> None:
    """The first flight of `learned` and of `pilot`: the path so far, and the helicopter at this time."""
    now = round(time / TICK) - 1
    ring = NEAR * np.exp(1j * np.linspace(0, 2 * np.pi, 40))
    ax.plot(ring.real, ring.imag, **style.TRUTH)
    for name, flights in flown.items():
        path = (flights.x + 1j * flights.z)[0, : now + 1]
        body = path[-1] + _OUTLINE * np.exp(-1j * flights.tilt[0, now])
        ax.plot(path.real, path.imag, **_LOOKS[name])[0].set_linewidth(1)
        ax.plot(body.real, body.imag, **_LOOKS[name])
    ax.set(title=title, xlim=(-4.5, 4.5), ylim=(-3, 3), xlabel="x (m)", ylabel="z (m)", aspect="equal")
    ax.set(xticks=[-4, -2, 0, 2, 4], yticks=[-2, 0, 2])


def tilts(ax: Axes, time: float, **flown: Flights) -> None:
    """The first flight's tilt against time, between the limits, with a cursor."""
    limit = np.degrees(STEEPEST)
    for name, flights in flown.items():
        ax.plot(TIMES, np.degrees(flights.tilt[0]), label=name, **_LOOKS[name])
    ax.plot([-1, 9, 9, -1], [limit, limit, -limit, -limit], **style.TRUTH)
    cursor(ax, time)
    ax.set_xticks([0, 4, 8])
    ax.set(
        title="real tilt (°)", xlim=(0, 8.1), ylim=(-70, 70), xlabel="time (s)", yticks=[-60, -30, 0, 30, 60]
    )
    ax.legend()


def failure_curves(ax: Axes, noises: tuple, rates: dict[str, list[float]], at: float) -> None:
    """Each named failure rate against the simulator's noise, with a cursor."""
    for (name, rate), look in zip(rates.items(), [style.FIT, style.TRAIN, style.SERIES[3]]):
        ax.plot(noises, rate, label=name, **look)
    knob_axis(ax, noises, at)
    ax.set(ylim=(-0.03, 1.03), xlabel="sensor noise in the simulator", ylabel="failure rate")
    ax.set_xticks([0.03, 0.1, 0.3, 1], ["0.03", "0.1", "0.3", "1"])
    ax.legend()


def paths(ax: Axes, flights: Flights) -> None:
    """The sideways position in eight flights, against time."""
    ax.plot(TIMES, flights.x[:8].T, color=style.BLUE, linewidth=1.2)
    ax.plot([-1, 9, 9, -1], [NEAR, NEAR, -NEAR, -NEAR], **style.TRUTH)
    ax.set(xlim=(0, 8), ylim=(-4, 4), xlabel="time (s)", ylabel="x in real flights (m)")
