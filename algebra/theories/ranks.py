"""The rank."""

from flint import acb_mat, fmpq_mat

from ..exact.duals import Dual, Quantity, plain
from ..exact.failures import Imprecise
from ..exact.matrices import conjugate, determinant, dimensions, is_zero, scalar, weigh
from ..exact.spectra import as_real
from ..records.bounds import everywhere
from ..records.operations import Primitive
from ..shapes import TO_REAL


def _rank(a: Quantity) -> Quantity:
    matrix = plain(a)
    full = min(dimensions(matrix))
    weigh(matrix.nrows() * matrix.ncols() * full, matrix)
    if type(a) is fmpq_mat or (type(matrix) is fmpq_mat and matrix.rank() == full):
        return scalar(matrix.rank())
    if type(a) is not Dual and all(entry.is_exact() for entry in a.entries()):
        return scalar(as_real(acb_mat(a)).rank() // 2)
    tall = matrix if matrix.ncols() == full else matrix.transpose()
    if is_zero(determinant(conjugate(tall).transpose() * tall)) is False:
        return scalar(full)
    raise Imprecise("the rank may change within the precision")


RECORDS = [
    Primitive(
        name="rank",
        calls=("rank", "matrix_rank"),
        shapes=TO_REAL,
        domain=everywhere,
        has_kinks=True,
        exact=_rank,
        code=lambda xp, a: xp.linalg.matrix_rank(a) + 0.0,
        sympy=lambda sp, a: sp.Integer(sp.entries(a).rank(simplify=True)),
        cost="elimination",
    ),
]
