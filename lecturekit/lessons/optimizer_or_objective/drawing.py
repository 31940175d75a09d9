"""Drawing for lesson 14."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from lecturekit import style


def progress(ax: Axes, title: str, ours: Sequence[float], level: float, name: str, step: int) -> None:
    """A quantity after each step of an optimizer, with the present step ringed, beside a level to reach."""
    ax.plot(range(1, len(ours) + 1), ours, label="ours", **style.FIT)
    look = style.RIVAL if name == "rival" else style.TARGET
    ax.plot([0, len(ours) + 1], [level, level], label=name, **look)
    ax.plot(step, ours[step - 1], **style.HIGHLIGHT)
    ax.set(title=title, xlim=(0.4, len(ours) + 0.6), xlabel="Newton steps", xticks=range(2, len(ours) + 1, 2))
    ax.legend()
