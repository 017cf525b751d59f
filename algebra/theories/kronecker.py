"""The Kronecker product, and `vec`, which stacks a matrix's columns."""

from ..exact.duals import bilinear, linear
from ..exact.failures import require_bits
from ..exact.matrices import Matrix, alike, dimensions, height, tabulate
from ..records.bounds import all_invertible, everywhere
from ..records.operations import Counterpart, Primitive
from ..records.typesetting import infix
from ..shapes import ShapeRule


def _kron(a: Matrix, b: Matrix) -> Matrix:
    a, b = alike(a, b)
    p, q = dimensions(b)
    require_bits(height(a) + height(b), a.nrows() * a.ncols() * p * q)
    x, y = a.tolist(), b.tolist()
    return tabulate(a.nrows() * p, a.ncols() * q, lambda i, j: x[i // p][j // q] * y[i % p][j % q])


RECORDS = [
    Primitive(
        name="kron",
        calls=("kron",),
        shapes=ShapeRule("m×n, p×q -> mp×nq"),
        latex=infix(r"\otimes", chains="kron"),
        domain=everywhere,
        has_kinks=False,
        exact=bilinear(_kron),
        code=lambda xp, a, b: xp.kron(a, b),
        sympy=Counterpart(
            "KroneckerProduct", lambda sp, a, b: sp.kronecker_product(sp.matrix(a), sp.matrix(b))
        ),
        is_invertible=all_invertible,
        linearity="bilinear",
        cost="swelling",
    ),
    Primitive(
        name="vec",
        calls=("vec",),
        shapes=ShapeRule("m×n -> mn×1"),
        domain=everywhere,
        has_kinks=False,
        exact=linear(lambda a: type(a)(a.nrows() * a.ncols(), 1, a.transpose().entries())),
        code=lambda xp, a: a.T.reshape(-1, 1),
        sympy=lambda sp, a: sp.entries(a).vec(),
        linearity="linear",
    ),
]
