"""The matrix exponential."""

from math import factorial

from flint import fmpq

from ....algebra.sizes import SCALAR
from ..blocks import block, slots
from ..limits import Rejected
from ..polynomials import Atom, Monomial, Poly, Terms, identity, total, trace
from ..statements import Sequent, equal, fact, rule, zero
from ..tables import DETERMINANTS, INSIDE, everywhere, like_first, opaque, operation, smooth
from .exponentials import exp


@operation("nn", everywhere)
def expm(a: Poly) -> Poly:
    match a.by_word():
        case []:
            return identity(a.shape.rows)
        case [(c, ())]:
            return exp(c) * identity(a.shape.rows)
    return Atom("expm", a).poly


def along(a: Poly, direction: Poly) -> Poly:
    """The derivative of expm at a, in this direction, in which it is linear."""
    if a * direction == direction * a:
        return direction * expm(a)
    top, bottom = slots((a.shape.rows,) * 2)
    shares: dict[Monomial, Terms] = {}
    for (monomial, word), c in direction.terms.items():
        shares.setdefault(monomial, {})[(), word] = c
    slopes = (
        Poly(SCALAR, {(monomial, ()): 1})
        * (top.T * expm(block([[a, Poly(a.shape, d)], [a * 0, a]])) * bottom)
        for monomial, d in shares.items()
    )
    return total(a.shape, slopes)


opaque(
    "expm",
    shape=like_first,
    transpose=INSIDE,
    conjugate=INSIDE,
    derivative=smooth(lambda g, y, a: [along(a.T, g)]),
)
DETERMINANTS["expm"] = lambda a: exp(trace(a))  # Jacobi's formula


@fact("nn nn")
def expm_of_commuting_sum(a: Poly, b: Poly) -> Sequent:
    """the exponential of a sum of commuting matrices is the product of theirs"""
    return equal(a * b, b * a), equal(expm(a + b), expm(a) * expm(b))


@rule("mm mn nn")
def exponentials_intertwine(a: Poly, x: Poly, b: Poly) -> Sequent:
    return equal(a * x, x * b), equal(expm(a) * x, x * expm(b))


@rule("nn nm 11")
def series_ends(a: Poly, x: Poly, parts: Poly) -> Sequent:
    """the exponential series, where its later terms vanish"""
    if parts.number not in range(1, 9):
        raise Rejected("a series is written out to at most 8 terms")
    count = int(parts.number or 0)
    series = total(x.shape, (a**k * x * fmpq(1, factorial(k)) for k in range(count)))
    return zero(a**count * x), equal(expm(a) * x, series)
