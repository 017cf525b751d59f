"""Symmetric and Hermitian matrices, and the signs of their eigenvalues."""

from ..exact.matrices import Matrix, conjugate, is_zero
from ..exact.spectra import least_sign
from ..records.bounds import NOT_NEGATIVE, POSITIVE
from ..records.operations import Qualifier


def _is_hermitian(a: Matrix) -> bool:
    return bool(is_zero(a - conjugate(a).transpose()))


RECORDS = [
    Qualifier(
        name="symmetric",
        kinds=("matrix",),
        needs_square=True,
        implies=(),
        mirror=1,
        equation=None,
        inequality=None,
        sympy="symmetric",
    ),
    Qualifier(
        name="hermitian",
        words="Hermitian",
        kinds=("matrix",),
        needs_square=True,
        implies=("complex",),
        equation=_is_hermitian,
        inequality=None,
    ),
    Qualifier(
        name="psd",
        words="positive semidefinite",
        kinds=("matrix",),
        needs_square=True,
        implies=("symmetric",),  # or Hermitian, if it is complex
        equation=_is_hermitian,
        inequality=lambda a: least_sign(a) in (0, 1),
        bounds=NOT_NEGATIVE,
    ),
    Qualifier(
        name="posdef",
        words="positive definite",
        kinds=("matrix",),
        needs_square=True,
        implies=("psd", "invertible"),
        equation=None,
        inequality=None,
        sympy="positive_definite",
        bounds=POSITIVE,
    ),
]
