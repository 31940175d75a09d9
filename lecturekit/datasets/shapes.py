"""Simulated two-class problems in the plane, each with a boundary of a different shape."""

import numpy as np

NAMES = ("noisy slope", "boxes", "wedges", "disc")


def draw(name: str, m: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Simulated X, y: points spread evenly over the square from −2 to 2, labelled 0 or 1 by the named shape."""
    if name not in NAMES:
        raise ValueError(f"There is no shape {name!r}. Choose from: {', '.join(NAMES)}.")
    points, noise = np.random.default_rng(seed).spawn(2)  # so that a larger m extends a smaller one
    X = points.uniform(-2, 2, (m, 2))
    across, up = X.T
    inside = {
        "noisy slope": across + up + noise.normal(size=m) > 0,
        "boxes": (across > 1) | (up < -1.3) | ((across > -1.2) & (up > 0.9)),
        "wedges": (across + 0.4 * up) * (up - 0.4 * across) > 0,
        "disc": across**2 + up**2 < 2.3,
    }
    return X, inside[name].astype(int)
