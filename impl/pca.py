"""Principal component analysis. Points are rows."""

from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, centre, floats


class Space(TypedDict):
    """The affine subspace c + V alpha."""

    centroid: Array
    basis: Array


def covariance(q: ArrayLike) -> Array:
    """C = (Q - 1c')'(Q - 1c') / n (d x d), for the n points in the rows of q (n x d)."""
    _, centred = centre(q)
    return centred.T @ centred / len(centred)


def pca(q: ArrayLike, e: int) -> Space:
    """The e-dimensional affine subspace nearest to the rows of q (n x d)."""
    centroid, centred = centre(q)
    _, vectors = np.linalg.eigh(centred.T @ centred)
    return {"centroid": centroid, "basis": vectors[:, ::-1][:, :e]}


def compress(q: ArrayLike, space: Space) -> Array:
    """The coordinates A = (Q - 1c')V (n x e) of the rows of q (n x d) in the space."""
    return (floats(q) - space["centroid"]) @ space["basis"]


def embed(alpha: ArrayLike, space: Space) -> Array:
    """The points P = 1c' + AV' (n x d) whose coordinates are the rows of alpha."""
    return space["centroid"] + floats(alpha) @ space["basis"].T
