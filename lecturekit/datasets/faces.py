"""Simulated photographs of eight drawn characters, with the right output for each stage of a recognizer."""

from dataclasses import dataclass

import numpy as np

HEIGHT, WIDTH = 40, 64
FACE_RADII = 14, 12
NAMES = np.array(list("ABCDEFGH"))
CONDITION_RATES = {"balloon": 0.22, "glasses": 0.12, "dim light": 0.15, "wind": 0.75}

_ROWS, _COLUMNS = np.arange(HEIGHT, dtype=np.float32)[:, None], np.arange(WIDTH, dtype=np.float32)
_SKIN, _NOSE, _INK, _NOISE = np.array([0.8, 0.45, 0.1, 0.04], np.float32)


@dataclass(frozen=True)
class Photos:
    """`pictures` has shape (m, 40, 64), from 0 (black) to 1 (white). `conditions` marks the pictures with each.

    `truth`, by stage: the picture with its `background` black; the `face`'s centre as (row, column); a mask of
    the pixels of the `eyes`, `nose` and `mouth`; and for the `classifier`, the character's name.
    """

    pictures: np.ndarray
    truth: dict[str, np.ndarray]
    conditions: dict[str, np.ndarray]


def scene(sway: np.ndarray | float = 0.0) -> np.ndarray:
    """What the camera sees with nobody there: a wall, and a hedge whose leaves are `sway` pixels out of place."""
    leaves = np.sin(_ROWS * 1.1) * np.sin((_COLUMNS + sway) * 0.9)
    return 0.28 + 0.1 * _COLUMNS / WIDTH + 0.18 * leaves * (_ROWS > 27)


def oval(down: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Whether these offsets from the centre lie within a face's outline."""
    return (down / FACE_RADII[0]) ** 2 <= 1 - (across / FACE_RADII[1]) ** 2


def _within_eye(down: np.ndarray, across: np.ndarray, radius: np.ndarray | float) -> np.ndarray:
    return (down + 5) ** 2 <= radius**2 - (np.abs(across) - 5) ** 2


def photograph(m: int, seed: int = 0) -> Photos:
    """m simulated pictures. The characters are the eight mixes of small or large eyes, nose and mouth."""
    rng = np.random.default_rng(seed)

    def uniform(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, (m, 1, 1)).astype(np.float32)

    who = rng.integers(len(NAMES), size=m)
    conditions = {name: rng.random(m) < rate for name, rate in CONDITION_RATES.items()}
    balloon, glasses, dim, wind = (has[:, None, None] for has in conditions.values())
    large_eyes, long_nose, wide_mouth = (
        (who[:, None, None] >> bit & 1).astype(np.float32) for bit in range(3)
    )

    on_left = uniform(0, 1) < 0.5
    row, column = uniform(16, 23), np.where(on_left, uniform(15, 20), uniform(43, 48))
    down, across = _ROWS - row, _COLUMNS - column
    face = oval(down, across)
    eyes = _within_eye(down, across, uniform(1.4, 1.9) + 1.0 * large_eyes)
    nose = (down > -1) & (down < uniform(1.1, 2.6) + 2.7 * long_nose) & (np.abs(across) < 1.5)
    mouth = (np.abs(down - 8.5) < 1) & (np.abs(across) < uniform(2, 3.8) + 2.5 * wide_mouth)
    frames = glasses & _within_eye(down, across, 4.4) & ~_within_eye(down, across, 3.7)
    ball = balloon & oval(_ROWS - uniform(15, 24), _COLUMNS - (WIDTH - 1 - column))

    subject = np.where(face, _SKIN, ball * uniform(0.6, 0.9))
    subject[nose], subject[eyes | mouth | frames] = _NOSE, _INK
    subject *= np.where(dim, uniform(0.72, 0.85), 1)
    foreground = face | ball
    pictures = np.where(foreground, subject, scene(wind * uniform(1.5, 3.5)))
    pictures = (pictures + _NOISE * rng.standard_normal(pictures.shape, np.float32)).clip(0, 1)
    truth = {
        "background": pictures * foreground,
        "face": np.column_stack([row.ravel(), column.ravel()]).round().astype(int),
        "eyes": eyes,
        "nose": nose,
        "mouth": mouth,
        "classifier": NAMES[who],
    }
    return Photos(pictures, truth, conditions)
