"""Contracts for ridge regression and correlation filters."""

import numpy as np

from .. import derivations
from ..checking.contracts import Contract, Convention, Function, Law
from ..checking.inputs import Array, Draw
from ..checking.running.calls import Arguments


def _samples(draw: Draw) -> Arguments:
    d, n = draw.size(), draw.size(1, 320)
    return {"X": draw.points(n, d).T.copy(), "y": draw.array(n), "lam": draw.positive(2)}


def patch_and_labels(draw: Draw) -> Arguments:
    shape = draw.size(1, 5), draw.size(1, 5)
    if draw.style.size > 8:
        shape = draw.choice((8, 7), (2, 35), (17, 3), (9, 6), (33, 1))
    x = draw.image(*shape)
    return {"x": x, "y": draw.array(*shape), "lam": draw.positive(2)}


def _over_all_shifts(x: Array, y: Array, lam: float) -> Array:
    """The spatial ridge solution. Its matrix is worse conditioned than the Fourier form."""
    rows, columns = np.indices(x.shape).reshape(2, -1, 1)
    X = x[rows - rows.T, columns - columns.T] + 0.0
    return (np.linalg.inv(X @ X.T + lam * np.eye(x.size)) @ (X @ y.ravel())).reshape(x.shape)


def _filter(formula: Function, x: Array, y: Array, lam: float) -> Array:
    return formula(x=x, y=y, lam=lam).real.reshape(x.shape, order="F")


def rolled(image: Array) -> Array:
    return np.roll(image, (1, 2), axis=(0, 1))


def flipped(image: Array) -> Array:
    return np.roll(image[::-1, ::-1], 1, axis=(0, 1))


ridge = Contract(
    "ridge",
    "ridge(X, y, lam)",
    "The g (d entries) that minimises |y - X'g|^2 + lam*|g|^2. The samples are the columns of X (d x n),"
    " y has n entries, and lam > 0.",
    formula=lambda: derivations.ridge.solution().results["g"],
    reference="workings.impl.ridge:ridge",
    inputs=_samples,
    methods=[lambda X, y, lam: X @ (np.linalg.inv(X.T @ X + lam * np.eye(len(y))) @ y)],
    laws=[
        Law("it is linear in the labels", lambda y: ({"y": -2 * y}, lambda g: -2 * g)),
        Law("it does not depend on the order of the samples", lambda X, y: {"X": X[:, ::-1], "y": y[::-1]}),
    ],
    conventions=[Convention("samples are rows", lambda X: {"X": X.T}, stated=True)],
)

train_filter = Contract(
    "correlation-filter",
    "train_filter(x, y, lam)",
    "The real ridge filter over all circular shifts of the patch x, X(m, n) = x(m - n), for labels"
    " y and lam > 0."
    " x, y and the filter have one 2-D shape. y[0, 0] is the label of the unshifted patch.",
    formula=lambda: derivations.ridge.fourier().results["g"],
    reference="workings.impl.ridge:train_filter",
    inputs=patch_and_labels,
    answer=_filter,
    methods=[_over_all_shifts],
    laws=[
        Law("it shifts with the labels", lambda y: ({"y": rolled(y)}, rolled)),
        Law("it does not depend on which axis is first", lambda x, y: ({"x": x.T, "y": y.T}, np.transpose)),
    ],
    conventions=[
        Convention(
            "the conjugate of x is in the numerator, as in MOSSE", lambda x: {"x": flipped(x)}, stated=True
        ),
        Convention("the filter is flipped, for convolution", result=lambda got: flipped(got), stated=True),
        Convention(
            "it returns the filter's transform",
            result=lambda got: np.fft.ifft2(got, axes=(0, 1)),
            stated=True,
        ),
        Convention("the labels are centred", lambda y: {"y": np.fft.fftshift(y)}, stated=True),
    ],
)
