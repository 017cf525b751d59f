"""The rank of a matrix."""

from ..blocks import as_numbers
from ..polynomials import Atom, Poly, constant, trace
from ..statements import Sequent, equal, fact, nonnegative
from ..tables import SAME, everywhere, opaque, operation, to_scalar


@operation("mn", everywhere)
def rank(a: Poly) -> Poly:
    if (numbers := as_numbers(a)) is not None:
        return constant(numbers.rank())
    return Atom("rank", min(a, a.T, key=str)).poly if a else constant(0)


opaque("rank", shape=to_scalar, transpose=SAME, conjugate=SAME, derivative=None)


@fact("mn nm")
def rank_as_trace(a: Poly, pseudoinverse: Poly) -> Sequent:
    """a projector's rank is its trace"""
    return equal(a * pseudoinverse * a, a), equal(rank(a), trace(a * pseudoinverse))


@fact("km mn nl")
def rank_of_product(left: Poly, a: Poly, right: Poly) -> Sequent:
    """a product's rank is at most that of each factor"""
    return (nonnegative(rank(a) - rank(left * a * right)),)


@fact("mn mn")
def rank_of_sum(a: Poly, b: Poly) -> Sequent:
    """a sum's rank is at most the sum of the ranks"""
    return (nonnegative(rank(a) + rank(b) - rank(a + b)),)


@fact("mn")
def rank_of_gram(a: Poly) -> Sequent:
    """A'A has the rank of A"""
    return (equal(rank(a.H * a), rank(a)),)


@fact("mn")
def rank_of_conjugate(a: Poly) -> Sequent:
    """A'A has the rank of A"""
    return (equal(rank(a.conj), rank(a)),)
