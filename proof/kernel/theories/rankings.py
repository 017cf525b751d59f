"""Eigenvalues by their places: they are listed largest first, and three theorems compare such lists."""

from ....algebra.sizes import ONE, Size
from ..blocks import slot
from ..indices import at, fresh
from ..polynomials import Poly, constant, identity, of_size, trace
from ..statements import Sequent, Statement, equal, fact, nonnegative, rule
from .determinants import det
from .eigenvalues import eig, eigmax, eigmin, svals
from .entries import diag
from .families import entry, unit
from .pseudoinverses import pinv
from .ranks import rank
from .spectra import hermitian
from .sums import summed


@rule("nn")
def none_is_above_eigmax(a: Poly) -> Sequent:
    return hermitian(a), nonnegative(eigmax(a) * identity(a.shape.rows) - diag(eig(a)))


@rule("nn")
def none_is_below_eigmin(a: Poly) -> Sequent:
    return hermitian(a), nonnegative(diag(eig(a)) - eigmin(a) * identity(a.shape.rows))


def first(size: Size) -> Poly:
    return slot(Size.of(0), ONE, size)


def last(size: Size) -> Poly:
    return slot(size + Size.of(-1), ONE, size)


@rule("nn")
def eigmax_is_first(a: Poly) -> Sequent:
    return hermitian(a), equal(diag(eig(a)) * first(a.shape.rows), eigmax(a) * first(a.shape.rows))


@rule("nn")
def eigmin_is_last(a: Poly) -> Sequent:
    return hermitian(a), equal(diag(eig(a)) * last(a.shape.rows), eigmin(a) * last(a.shape.rows))


@rule("nn 11 11")
def eigenvalues_descend(a: Poly, j: Poly, k: Poly) -> Sequent:
    count, gap = of_size(a.shape.rows), entry(eig(a), j) - entry(eig(a), k)
    return hermitian(a), nonnegative(j - 1), nonnegative(k - j), nonnegative(count - k), nonnegative(gap)


def descents(d: Poly) -> list[Poly]:
    """By how much each entry of a column exceeds the next."""
    count = of_size(d.shape.rows) - 1
    places = (
        [at(fresh(count, d))] if count.atoms else [constant(k + 1) for k in range(int(count.number or 0))]
    )
    return [entry(d, k) - entry(d, k + 1) for k in places]


@fact("nn n1")
def eigenvalues_are_roots(a: Poly, d: Poly) -> Sequent:
    """the eigenvalues are the roots of the characteristic polynomial"""
    # Monic polynomials of degree n are equal if they agree at 1..n.
    t = at(fresh(a.shape.rows, a, d)) * identity(a.shape.rows)
    same = equal(det(t - a), det(t - diag(d)))
    return hermitian(a), same, *map(nonnegative, descents(d)), equal(eig(a), d)


def excess(a: Poly, k: Poly) -> Poly:
    """The diagonal matrix of how far each of the first k eigenvalues lies above the kth."""
    j = fresh(k, a, k)
    place = unit(a.shape.rows, at(j))
    return summed(j, (entry(eig(a), at(j)) - entry(eig(a), k)) * place * place.T)


def _has_place(a: Poly, k: Poly) -> list[Statement]:
    return [hermitian(a), nonnegative(k - 1), nonnegative(of_size(a.shape.rows) - k)]


@rule("nn 11")
def earlier_eigenvalues_are_larger(a: Poly, k: Poly) -> Sequent:
    return *_has_place(a, k), nonnegative(excess(a, k))


@rule("nn 11")
def later_eigenvalues_are_smaller(a: Poly, k: Poly) -> Sequent:
    level = entry(eig(a), k) * identity(a.shape.rows)
    return *_has_place(a, k), nonnegative(level + excess(a, k) - diag(eig(a)))


@fact("nn pn 11 11")
def courant_fischer(a: Poly, b: Poly, c: Poly, k: Poly) -> Sequent:
    """the Courant–Fischer theorem"""
    one = identity(a.shape.rows)
    onto_null_space = one - pinv(b) * b
    bounded = nonnegative(onto_null_space * (c * one - a) * onto_null_space)
    has_room = nonnegative(k - 1 - rank(b)), nonnegative(of_size(a.shape.rows) - k)
    return hermitian(a), *has_room, bounded, nonnegative(c - entry(eig(a), k))


@fact("nn nn 11")
def weyl(a: Poly, b: Poly, c: Poly) -> Sequent:
    """Weyl's monotonicity theorem"""
    shift = c * identity(a.shape.rows)
    return hermitian(a), hermitian(b), nonnegative(b + shift - a), nonnegative(diag(eig(b) - eig(a)) + shift)


@fact("mn mn")
def von_neumann(a: Poly, b: Poly) -> Sequent:
    """von Neumann's trace inequality"""
    return (nonnegative(svals(a).T * svals(b) * 2 - trace(a.H * b + b.H * a)),)
