"""The semidefinite square root, triangular matrices, and the factors of Cholesky and QR."""

from ....algebra.sizes import SCALAR
from ..polynomials import Atom, Poly
from ..statements import Sequent, equal, fact, nonnegative
from ..tables import INSIDE, like_first, opaque, operation
from .roots import sqrt


@operation("nn", lambda a: [nonnegative(a)])
def sqrtm(a: Poly) -> Poly:
    return sqrt(a) if a.shape == SCALAR else a if a.number in (0, 1) else Atom("sqrtm", a).poly


opaque("sqrtm", shape=like_first, transpose=INSIDE, conjugate=INSIDE, derivative=None)


@fact("nn")
def matrix_root_is_semidefinite(a: Poly) -> Sequent:
    """a semidefinite matrix has just one semidefinite root"""
    return (nonnegative(sqrtm(a)),)


@fact("nn")
def matrix_root_squares(a: Poly) -> Sequent:
    """a semidefinite matrix has just one semidefinite root"""
    return nonnegative(a), equal(sqrtm(a) * sqrtm(a), a)


@fact("nn nn")
def matrix_root_is_monotone(a: Poly, b: Poly) -> Sequent:
    """the Löwner–Heinz theorem"""
    return nonnegative(b), nonnegative(a * a - b * b), nonnegative(a), nonnegative(a - b)
