"""Axes, titles and legends are slow to draw. Over the same pixels as before, they leave the same pixels."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg

_MOST_IMPRINTS = 8


def _pixels(renderer: Any) -> np.ndarray:
    return np.asarray(renderer.buffer_rgba()).reshape(-1).view(np.uint32)


class _Stamp:
    def __init__(self, artist: Artist) -> None:
        self.artist, self.uses = artist, 0
        self.inked = np.empty(0, int)
        self.imprints: dict[bytes, np.ndarray] = {}

    def draw(self, renderer: Any) -> None:
        type(self.artist).draw(self.artist, renderer)

    def __call__(self, renderer: Any) -> None:
        self.uses += 1
        if self.uses == 1:  # One that changes with every frame is not worth learning.
            return self.draw(renderer)
        if self.uses == 2:
            self.draw(blank := RendererAgg(renderer.width, renderer.height, renderer.dpi))
            self.inked = np.flatnonzero(np.asarray(blank.buffer_rgba())[..., 3] > 0)
        pixels = _pixels(renderer)
        if (under := pixels[self.inked].tobytes()) in self.imprints:
            pixels[self.inked] = self.imprints[under]
            return
        self.draw(renderer)
        if len(self.imprints) == _MOST_IMPRINTS:
            self.imprints.clear()
        self.imprints[under] = pixels[self.inked]


def stamp(artist: Artist) -> None:
    """From now on it is copied from its last drawing, where that is exact. Call again when it has changed."""
    artist.draw = _Stamp(artist)  # type: ignore[method-assign]
