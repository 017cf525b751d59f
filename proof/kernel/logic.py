"""The rules of equality, and the sign of a number. Each returns its premises and, last, its conclusion."""

from flint import arb, fmpq

from ...algebra.sizes import SCALAR, Size
from .blocks import slots
from .limits import Rejected
from .polynomials import Atom, Poly, total
from .statements import Sequent, Statement, equal, invertible, needs, rule, zero
from .tables import ENCLOSURES, OPERATIONS


@rule(None)
def combination(*summands: tuple[Poly, Poly, Poly]) -> Sequent:
    """add up multiples"""
    multiples = [left * middle * right for left, middle, right in summands]
    return *(zero(middle) for _, middle, _ in summands), zero(total(multiples[0].shape, multiples))


@rule(None)
def congruence(operation: str, old: tuple[Poly, ...], new: tuple[Poly, ...]) -> Sequent:
    """do the same to both sides"""
    # An index is no polynomial, so this never carries an equation for one index under a binder.
    same, function = [equal(a, b) for a, b in zip(old, new, strict=True)], OPERATIONS[operation]
    return *needs(operation, old), *same, equal(function(*old), function(*new))


@rule(None)
def replacement(sign: str, old: Poly, new: Poly) -> Sequent:
    """equals have the same sign"""
    if sign not in ("!=", ">", ">="):
        raise Rejected("no such sign")
    return Statement(old, sign), equal(old, new), Statement(new, sign)


@rule(None)
def cancellation(factor: Poly, rest: Poly) -> Sequent:
    """an invertible factor may be cancelled"""
    if factor.shape != SCALAR and factor.shape.columns != rest.shape.rows:
        raise Rejected("the factor does not fit")
    return invertible(factor), zero(factor * rest), zero(rest)


@rule(None)
def by_blocks(matrix: Poly, heights: tuple[Size, ...], widths: tuple[Size, ...]) -> Sequent:
    """a matrix is zero if each of its blocks is"""
    lefts, rights = slots(heights), slots(widths)
    if (lefts[0].shape.rows, rights[0].shape.rows) != matrix.shape:
        raise Rejected("the blocks do not cover the matrix")
    rows = [left.T * matrix for left in lefts]
    return *(zero(row * right) for row in rows for right in rights), zero(matrix)


@rule("11")
def numerically_positive(a: Poly) -> Sequent:
    """interval arithmetic shows that this number is positive"""
    if not enclosure(a) > 0:
        raise Rejected("the interval is not all positive")
    return (Statement(a, ">"),)


def enclosure(a: Poly) -> arb:
    """An interval that holds a real without unknowns. It is NaN, which has no sign, for any other scalar."""
    result = arb(0)
    for (monomial, _), c in a.terms.items():
        term = arb(fmpq(c))
        for atom, k in monomial:
            term *= _enclose(atom) ** k
        result += term
    return result


def _enclose(atom: Atom) -> arb:
    inner = [enclosure(part) for part in atom.parts] if atom.operation in ENCLOSURES else [arb.nan()]
    return ENCLOSURES[atom.operation](*inner) if all(part.is_finite() for part in inner) else arb.nan()
