"""The contract for the principal components of an image's bands."""

import numpy as np

from .. import derivations
from ..checking.comparing import distance
from ..checking.contracts import Contract, Expected, Function
from ..checking.inputs import Array


def _components(formula: Function, bands: Array) -> Expected:
    C = formula(Q=bands.reshape(-1, bands.shape[2]))
    variances, A = np.linalg.eigh(C)
    return Expected((bands @ A[:, ::-1], variances[::-1], A[:, ::-1]), {"C": C})


def _errors(got: tuple, expected: tuple, bands: Array, C: Array) -> dict[str, float]:
    """Either sign of an eigenvector passes, and so does any basis of a repeated eigenvalue's space."""
    images, variances, A = got
    top = expected[1][0] or np.inf
    return {
        "the variances are the eigenvalues, largest first": abs(variances - expected[1]).max() / top,
        "the axes are orthonormal": distance(A.T @ A, np.eye(len(A))),
        "the axes are eigenvectors of the covariance": abs(C @ A - A * expected[1]).max() / top,
        "component k of a pixel x is a_k'x": distance(images, bands @ A),
    }


principal_bands = Contract(
    "principal-bands",
    "principal_bands(bands)",
    "For an image of c bands (h x w x c): the component images (h x w x c) of the uncentred pixels, the"
    " eigenvalues (c) of the pixels' covariance, divided by n and largest first, and its unit eigenvectors"
    " (the columns of a c x c matrix).",
    formula=lambda: derivations.pca.covariance().results["C"],
    reference="workings.impl.pca:principal_bands",
    inputs=lambda draw: {"bands": draw.image(draw.size(2), draw.size(2), draw.size(2, 6))},
    answer=_components,
    errors=_errors,
)
