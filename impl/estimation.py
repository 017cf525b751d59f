"""Gaussian beliefs: how a measurement changes one, and how far apart two are."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats


def kalman_update(
    m: ArrayLike, P: ArrayLike, H: ArrayLike, R: ArrayLike, z: ArrayLike
) -> tuple[Array, Array]:
    """The mean m (n) and covariance P of x, once z = H x + noise (k) is known.

    R is the covariance of the noise. Only roots of the covariances are combined, since
    R can be lost to rounding in H P H' + R.
    """
    m, H = floats(m), floats(H)
    k, n = H.shape
    root, noise = np.linalg.cholesky(floats(P)), np.linalg.cholesky(floats(R))
    # A root of the covariance of (z, x). Made triangular, it holds the update.
    joint = np.block([[H @ root, noise], [root, np.zeros((n, k))]])
    L = np.linalg.qr(joint.T).R.T
    surprise = np.linalg.solve(L[:k, :k], floats(z) - H @ m)
    return m + L[k:, :k] @ surprise, L[k:, k:] @ L[k:, k:].T


def gaussian_kl(
    mu_0: ArrayLike, Sigma_0: ArrayLike, mu_1: ArrayLike, Sigma_1: ArrayLike
) -> float:
    """KL(N(mu_0, Sigma_0) || N(mu_1, Sigma_1)), in nats."""
    L_0, L_1 = np.linalg.cholesky(floats(Sigma_0)), np.linalg.cholesky(floats(Sigma_1))
    spread = np.linalg.solve(L_1, L_0)
    shift = np.linalg.solve(L_1, floats(mu_1) - floats(mu_0))
    log_ratio = np.log(L_1.diagonal() / L_0.diagonal()).sum()  # det would overflow
    return float(((spread**2).sum() + shift @ shift - len(shift)) / 2 + log_ratio)
