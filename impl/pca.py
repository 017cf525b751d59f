"""Principal component analysis. Points are rows."""

from contextlib import suppress
from typing import TypedDict

import numpy as np
import scipy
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
    """The e-dimensional affine subspace nearest to the rows of q (n x d).

    The centroid has d entries. The basis (d x e) holds the first right singular vectors
    of the centred Q. For many points it is quicker to find them as eigenvectors of Q'Q.
    """
    q = np.asarray(q)
    n, d = q.shape
    if not 0 < e < d or e > n:
        raise ValueError(f"e is {e}, but it must be from 1 to {min(n, d - 1)}")
    if n < d:
        centroid, Q = centre(q)
        V = np.linalg.svd(Q.T, full_matrices=False)[0][:, :e]
    else:
        varies = (q != q[0]).any(axis=0)  # other coordinates add nothing but work
        keep = np.flatnonzero(varies) if varies.sum() >= e else np.arange(d)
        centroid, V = q[0].astype(float), np.zeros((d, e))
        centroid[keep], Q = centre(q.take(keep, axis=1))
        V[keep] = _leading_eigenvectors(Q.T @ Q, e)
    return {"centroid": centroid, "basis": _signed(V)}


def compress(q: ArrayLike, space: Space) -> Array:
    """The coordinates A = (Q - 1c')V (n x e) of the rows of q (n x d) in the space."""
    return (floats(q) - space["centroid"]) @ space["basis"]


def embed(alpha: ArrayLike, space: Space) -> Array:
    """The points P = 1c' + AV' (n x d) whose coordinates are the rows of alpha."""
    return space["centroid"] + floats(alpha) @ space["basis"].T


def principal_axes(q: ArrayLike) -> tuple[Array, Array]:
    """The covariance's eigenvalues (d), largest first, and eigenvectors (columns)."""
    variances, axes = np.linalg.eigh(covariance(q))
    return np.maximum(variances[::-1], 0), _signed(axes[:, ::-1])


def components_needed(variances: ArrayLike, fraction: float) -> int:
    """How many of the largest variances account for this fraction of their total."""
    kept = np.cumsum(np.append(0, np.sort(floats(variances))[::-1]))
    return int(np.searchsorted(kept, fraction * kept[-1] * (1 - 1e-12)))


def principal_bands(bands: ArrayLike) -> tuple[Array, Array, Array]:
    """The component images (h x w x c), variances (c) and axes A of bands (h x w x c).

    Component k of a pixel x is a_k'x. The pixels are not centred for this product.
    """
    bands = floats(bands)
    pixels = bands.reshape(-1, bands.shape[2])
    variances, A = principal_axes(pixels)
    return (pixels @ A).reshape(bands.shape), variances, A


def _leading_eigenvectors(S: Array, e: int) -> Array:
    """Eigenvectors (d x e) of a semidefinite S for its e largest eigenvalues."""
    d = len(S)
    if d > 200 + 5 * e:
        # Lanczos iteration is quick, but can miss a repeated eigenvalue. It missed none
        # if the rest of S lies below the least that it found, which Cholesky tests.
        with suppress(np.linalg.LinAlgError, scipy.sparse.linalg.ArpackError):
            S, start = S / (S.max() or 1), np.random.default_rng(0).normal(size=d)
            values, V = scipy.sparse.linalg.eigsh(S, e, v0=start, tol=1e-12, maxiter=20)
            gap = (V * values) @ V.T - S
            gap.flat[:: d + 1] += values.min()
            scipy.linalg.cho_factor(gap.T, True, overwrite_a=True, check_finite=False)
            return V[:, np.argsort(-values)]
    return floats(np.linalg.eigh(S)[1][:, ::-1][:, :e])


def _signed(V: Array) -> Array:
    """Either sign is right. Each column's largest entry is made positive."""
    return V * np.sign(V[np.abs(V).argmax(axis=0), np.arange(V.shape[1])])
