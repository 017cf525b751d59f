"""Affine motion. A model is [[ax0, axx, axy], [ay0, ayx, ayy]]: v = A (1, x, y)."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import EPS, Array, centre, floats


def plane_motion(plane: ArrayLike, omega: ArrayLike, translation: ArrayLike) -> Array:
    """The model (2 x 3) of a rigidly moving plane, seen by an orthographic camera.

    plane is (cx, cy, c0) in Z = cx X + cy Y + c0, and V = omega x X + translation.
    """
    cx, cy, c0 = floats(plane)
    wx, wy, wz = floats(omega)
    Omega = np.array([[0, -wz, wy], [wz, 0, -wx], [-wy, wx, 0]])
    lift = np.array([[0, 1, 0], [0, 0, 1], [c0, cx, cy]])  # (1, x, y) to (X, Y, Z)
    return (Omega @ lift + np.outer(floats(translation), [1, 0, 0]))[:2]


def fit_affine(points: ArrayLike, flow: ArrayLike) -> Array:
    """The least-squares model (2 x 3) of the velocities `flow` at `points`.

    Both are n x 2, with rows (x, y) and (vx, vy). The fit passes through the centroids,
    so only its linear part is solved for. Collinear points raise LinAlgError.
    """
    (p, P), (v, V) = centre(points), centre(flow)
    linear, _, rank, spread = np.linalg.lstsq(P, V, rcond=None)
    rounding = 2 * EPS * np.abs(floats(points)).max() * np.sqrt(len(P))
    if rank < 2 or spread[1] <= rounding:
        raise np.linalg.LinAlgError("the points are collinear, so many models fit them")
    return np.column_stack([v - p @ linear, linear.T])
