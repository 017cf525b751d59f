"""Definite and semidefinite matrices, and what the spectral theorem says of them."""

from ..polynomials import Poly, identity, trace
from ..statements import Sequent, fact, invertible, nonnegative, positive
from ..tables import QUALIFIERS, Restriction
from .arithmetic import symmetric
from .determinants import det

QUALIFIERS["posdef"] = Restriction(lambda a: [positive(a)] * (a.is_real and a.shape.is_square), symmetric)


@fact("nn")
def definite_has_positive_determinant(a: Poly) -> Sequent:
    """the spectral theorem"""
    return positive(a), positive(det(a))


@fact("nn")
def semidefinite_has_nonnegative_determinant(a: Poly) -> Sequent:
    """the spectral theorem"""
    return nonnegative(a), nonnegative(det(a))


@fact("nn")
def invertible_semidefinite_is_definite(a: Poly) -> Sequent:
    """the spectral theorem"""
    return nonnegative(a), invertible(a), positive(a)


@fact("nn nn")
def trace_of_semidefinite_product(a: Poly, b: Poly) -> Sequent:
    """the spectral theorem"""
    return nonnegative(a), nonnegative(b), nonnegative(trace(a * b))


@fact("nn")
def trace_bounds_semidefinite(a: Poly) -> Sequent:
    """the spectral theorem"""
    return nonnegative(a), nonnegative(trace(a) * identity(a.shape.rows) - a)
