"""The stages of lesson 16's face recognizer, and its drawing. Each stage works on all the pictures at once."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from scipy import fft

from lecturekit import style
from lecturekit.datasets import faces

Stage = Callable[..., np.ndarray]

_REACH = 15  # A template stretches this many pixels from its centre.
_DOWN, _ACROSS = np.ogrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]
OVAL = faces.oval(_DOWN, _ACROSS).astype(np.float32)
_PART_COLORS = {"eyes": style.BLUE, "nose": style.GREEN, "mouth": style.RED}


def remove_background(inputs: np.ndarray, threshold: float = 0.08) -> np.ndarray:
    """Black out each pixel whose 3 × 3 neighbourhood differs little, on average, from the empty scene."""
    change = np.pad(np.abs(inputs - faces.scene()), [(0, 0), (1, 1), (1, 1)])
    change = change[:, :-2] + change[:, 1:-1] + change[:, 2:]
    change = change[:, :, :-2] + change[:, :, 1:-1] + change[:, :, 2:]
    return inputs * (change > 9 * threshold)


def find_face(background: np.ndarray, template: np.ndarray = OVAL, stride: int = 1) -> np.ndarray:
    """The (row, column) at which the template's dot product with the picture is largest."""
    shape = background.shape[1:]
    spectrum = fft.rfft2(background) * fft.rfft2(template, shape).conj()
    match = fft.irfft2(spectrum, shape)[:, : -2 * _REACH : stride, : -2 * _REACH : stride]
    best = np.unravel_index(match.reshape(len(match), -1).argmax(axis=1), match.shape[1:])
    return stride * np.column_stack(best) + _REACH


def _window(face: np.ndarray, rows: tuple[int, int], half_width: int) -> tuple[np.ndarray, ...]:
    """Indices of a rectangle in each picture, placed relative to the centre of its face."""
    picture, down, across = np.ogrid[: len(face), rows[0] : rows[1] + 1, -half_width : half_width + 1]
    return picture, face[picture, 0] + down, face[picture, 1] + across


def learned_template(photos: faces.Photos) -> np.ndarray:
    """The oval, with negative weights where these pictures tend to have eyes, a nose or a mouth."""
    parts = photos.truth["eyes"] | photos.truth["nose"] | photos.truth["mouth"]
    usual = parts[_window(photos.truth["face"], (-_REACH, _REACH), _REACH)].mean(axis=0, dtype=np.float32)
    return OVAL - 6 * usual


def _dark_pixels(
    background: np.ndarray, face: np.ndarray, *, rows: tuple[int, int], half_width: int, darker_than: float
) -> np.ndarray:
    window, mask = _window(face, rows, half_width), np.zeros(background.shape, bool)
    mask[window] = background[window] < darker_than
    return mask


find_eyes = partial(_dark_pixels, rows=(-8, -2), half_width=8, darker_than=0.35)
find_nose = partial(_dark_pixels, rows=(-1, 5), half_width=2, darker_than=0.57)
find_mouth = partial(_dark_pixels, rows=(7, 10), half_width=6, darker_than=0.35)


def areas(*masks: np.ndarray) -> np.ndarray:
    """A row for each picture, with the number of pixels in each mask."""
    return np.column_stack([mask.sum(axis=(1, 2), dtype=np.int16) for mask in masks])


def trained_classifier(outputs: dict[str, np.ndarray], names: np.ndarray) -> Stage:
    """Softmax regression from the areas of the eyes, nose and mouth in `outputs` to the character's name."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), LogisticRegression())
    model.fit(areas(outputs["eyes"], outputs["nose"], outputs["mouth"]), names)
    return lambda eyes, nose, mouth: model.predict(areas(eyes, nose, mouth))


def _show(ax: Axes, picture: np.ndarray, title: str) -> None:
    ax.imshow(picture, cmap="gray", vmin=0, vmax=1)
    ax.set_axis_off()
    ax.set(title=title, xlim=(-0.5, picture.shape[1] - 0.5), ylim=(len(picture) - 0.5, -0.5))


def cast(ax: Axes, photos: faces.Photos) -> None:
    """A picture of each character, taken in good conditions and cropped to the face."""
    clear = ~np.any(list(photos.conditions.values()), axis=0)
    crops = photos.pictures[_window(photos.truth["face"], (-_REACH, _REACH), _REACH)]
    chosen = [crops[clear & (photos.truth["classifier"] == name)][0] for name in faces.NAMES]
    ax.imshow(np.hstack(chosen), cmap="gray", vmin=0, vmax=1)
    ax.set(yticks=[])
    ax.set_xticks(_REACH + len(OVAL) * np.arange(len(chosen)), faces.NAMES)


def stage_pictures(panels: list[Axes], pictures: np.ndarray, outputs: dict[str, np.ndarray], i: int) -> None:
    """Picture i; without its background, and with a box round the face; and the parts that were found."""
    _show(panels[0], pictures[i], "picture")
    _show(panels[1], outputs["background"][i], "background, face")
    corners = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1], [-1, -1]])
    rows, columns = (outputs["face"][i] + corners * faces.FACE_RADII).T
    panels[1].plot(columns, rows, color=style.ORANGE)
    tinted = np.repeat(0.6 + 0.4 * pictures[i, :, :, None], 3, axis=2)
    for part, color in _PART_COLORS.items():
        tinted[outputs[part][i]] = to_rgb(color)
    _show(panels[2], tinted, "eyes, nose, mouth")
