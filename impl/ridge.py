"""Ridge regression and correlation filters. Samples are the columns of X."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Array, floats


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """g = (S + lam I)^-1 X y with S = X X', which minimises |y - X'g|^2 + lam |g|^2.

    X is d x n, y has n entries, g has d. If lam = 0 and S is singular: LinAlgError.
    """
    X, y = floats(X), floats(y)
    S, I = X @ X.T, np.eye(len(X))
    if lam > 1e-8 * np.trace(S):
        return floats(np.linalg.solve(S + lam * I, X @ y))
    # Rounding in S would drown so small a penalty: solve the same problem without S.
    A, b = np.vstack([X.T, np.sqrt(lam) * I]), np.append(y, np.zeros(len(X)))
    g, _, rank, _ = np.linalg.lstsq(A, b, rcond=None)
    if lam == 0 and rank < len(X):
        raise np.linalg.LinAlgError("S is singular, so lam must be above 0")
    return floats(g)


def spectrum(x: ArrayLike) -> NDArray[np.complex128]:
    """The half of the 2-D DFT, over the first two axes, that determines a real x."""
    x = floats(x)
    xf = np.fft.rfft2(x - x[0, 0], axes=(0, 1))  # an offset would leak into the rest
    xf[0, 0] = x.sum(axis=(0, 1))
    return xf


def train_filter(x: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """The ridge filter g over all circular shifts of x: g^ = x^ y^ / (|x^|^2 + lam).

    x, y and g are h x w. y[i, j] is the label of x rolled down by i and right by j.
    """
    xf, yf = spectrum(x), spectrum(y)
    return np.fft.irfft2(xf * yf / (np.abs(xf) ** 2 + lam), np.shape(x))
