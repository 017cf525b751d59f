"""Classification by Gaussian densities, with equal priors."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import BLOCK, Array, Indices, centre, floats


def discriminants(x: ArrayLike, means: ArrayLike, covs: ArrayLike) -> Array:
    """d(x) = -(x - mu)' Sigma^-1 (x - mu) / 2 - log(det Sigma) / 2, as n x k.

    x is n x d, means is k x d and covs is k x d x d. With Sigma = L L', the first term
    is -|L^-1 (x - mu)|^2 / 2. A Sigma that is not positive definite raises LinAlgError.
    """
    x, means, L = np.asarray(x), floats(means), np.linalg.cholesky(floats(covs))
    whiten = np.linalg.inv(L)
    half_log_det = np.log(L.diagonal(axis1=1, axis2=2)).sum(axis=1, keepdims=True)
    d = np.empty((len(means), len(x)))
    for i in range(0, len(x), BLOCK):
        z = whiten @ (x[i : i + BLOCK].T.copy() - means[:, :, None])
        d[:, i : i + BLOCK] = -np.einsum("kdn,kdn->kn", z, z) / 2 - half_log_det
    return d.T


def classify(x: ArrayLike, means: ArrayLike, covs: ArrayLike) -> Indices:
    """The most probable class, from 0, of each row of x (n x d), with equal priors.

    means is k x d and covs is k x d x d. Logarithms are compared: densities underflow.
    """
    return discriminants(x, means, covs).argmax(axis=1)


def fit_gaussians(x: ArrayLike, labels: ArrayLike) -> tuple[Array, Array]:
    """The mean (k x d) and covariance (k x d x d, divided by n) of each class.

    x is n x d, with a label for each row. Classes come in the order of their labels.
    """
    x, labels = np.asarray(x), np.asarray(labels)
    means, classes = zip(
        *(centre(x[labels == c]) for c in np.unique(labels)), strict=True
    )
    return np.array(means), np.array([q.T @ q / len(q) for q in classes])


def feature_ramps(limit: int) -> Array:
    """An image (n x n x 2) with every integer feature vector from -limit to limit.

    Band 1 grows from left to right, and band 2 from the first row to the last.
    """
    values = np.arange(-limit, limit + 1.0)
    return np.dstack(np.meshgrid(values, values))
