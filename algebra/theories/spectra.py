"""Symmetric matrices, and the signs of their eigenvalues."""

from ..exact.matrices import conjugate, is_zero, real_part
from ..records.bounds import POSITIVE
from ..records.operations import Qualifier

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
        name="posdef",
        words="positive definite",
        kinds=("matrix",),
        needs_square=True,
        implies=("symmetric", "invertible"),
        equation=lambda a: bool(is_zero(a - conjugate(a))),
        # The eigenvalues of a symmetric matrix are real, so Descartes' rule of signs is exact.
        inequality=lambda a: all(c > 0 for c in real_part(-a).charpoly().coeffs()),
        sympy="positive_definite",
        bounds=POSITIVE,
    ),
]
