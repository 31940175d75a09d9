"""Simulated streams whose margin is known. Labels are ±1."""

import numpy as np


def with_margin(m: int, n: int, gamma: float, seed: int = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Simulated X, y and a unit vector u, such that every row has ‖x‖ ≤ 1 and y·uᵀx ≥ gamma.

    Points are drawn evenly from the unit ball, and each half of the ball is then pressed away from the boundary.
    """
    if n < 2 or not 0 < gamma < 1:
        raise ValueError(f"The stream needs n ≥ 2 and 0 < gamma < 1, not n = {n} and gamma = {gamma}.")
    directions, radii = np.random.default_rng(seed).spawn(2)
    X = directions.normal(size=(m, n))
    X *= (radii.random(m) ** (1 / n) / np.linalg.norm(X, axis=1))[:, None]
    u = np.full(n, n**-0.5)
    along = X @ u
    y = np.where(along >= 0, 1, -1)
    pressed = y * gamma + (1 - gamma) * along
    shrink = np.sqrt((1 - pressed**2) / (1 - along**2))  # keeps the point inside the ball
    return shrink[:, None] * X + np.outer(pressed - shrink * along, u), y, u


def disc_and_ring(m: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Simulated X, y in the plane: +1 within 0.5 of the origin, and −1 from 0.65 to 1 away."""
    side, depth, turn = np.random.default_rng(seed).random((m, 3)).T
    y = np.where(side < 0.5, 1, -1)
    radius = np.where(y > 0, 0.5 * np.sqrt(depth), 0.65 + 0.35 * depth)
    return radius[:, None] * np.column_stack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)]), y
