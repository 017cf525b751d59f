"""Kronecker products, and vec, which stacks a matrix's columns."""

from ....algebra.sizes import ONE, SCALAR, Shape
from ..blocks import block, entries, is_literal, ones, units
from ..limits import Rejected
from ..polynomials import Atom, Poly, bilinearly, identity, of_size, trace
from ..statements import Sequent, equal, rule, zero
from ..tables import DETERMINANTS, INSIDE, INVERSES, UNKNOWN, everywhere, opaque, operation, smooth
from .arithmetic import inverse, power
from .determinants import det


def _kron_shape(a: Poly, b: Poly) -> Shape:
    return Shape(a.shape.rows * b.shape.rows, a.shape.columns * b.shape.columns)


def _vec_shape(a: Poly) -> Shape:
    return Shape(a.shape.rows * a.shape.columns, ONE)


@operation("ab cd", everywhere)
def kron(a: Poly, b: Poly) -> Poly:
    if SCALAR in (a.shape, b.shape):
        return a * b
    if is_literal(a) and a.number is None:
        return block([[entry * b for entry in row] for row in entries(a)])

    def of_words(a: Poly, b: Poly) -> Poly:
        return identity(a.shape.rows * b.shape.rows) if a.number and b.number else Atom("kron", a, b).poly

    return bilinearly(a, b, _kron_shape(a, b), of_words)


@operation("mn", everywhere)
def vec(a: Poly) -> Poly:
    if ONE in a.shape:
        return a if a.shape.is_column else a.T
    if a.shape.columns.fixed and all(word and word[-1].is_row for _, word in a.terms):
        return block([[a * unit] for unit in units(a.shape.columns)])
    return a.linearly(_vec_shape(a), lambda term: Atom("vec", term).poly, binds=None)


def _product_of_determinants(a: Poly, b: Poly) -> Poly:
    return power(det(a), of_size(b.shape.rows)) * power(det(b), of_size(a.shape.rows))


def _unvec(weight: Poly, _: Poly, a: Poly) -> list[Poly]:
    def of_column(column: Poly) -> Poly:
        *front, last = column.word
        if last.operation != "vec":
            raise Rejected("no rule differentiates this vec")
        matrix = last.parts[0]
        for letter in reversed(front):
            if letter.operation != "kron" or matrix.shape != tuple(
                p.shape.columns for p in letter.parts[::-1]
            ):
                raise Rejected("no rule differentiates this vec")
            matrix = letter.parts[1] * matrix * letter.parts[0].T
        return matrix

    return [weight.linearly(a.shape, of_column, binds=None)]


def _unkron(weight: Poly, _: Poly, a: Poly, b: Poly) -> list[Poly]:
    def factors(term: Poly) -> tuple[Poly, ...]:
        found = term.word[0].parts if term.word else (identity(a.shape.rows), identity(b.shape.rows))
        if [letter.operation for letter in term.word] not in ([], ["kron"]) or found[0].shape != a.shape:
            raise Rejected("no rule differentiates this Kronecker product")
        return found

    return [
        weight.linearly(a.shape, lambda term: factors(term)[0] * trace(factors(term)[1].T * b), binds=None),
        weight.linearly(b.shape, lambda term: factors(term)[1] * trace(factors(term)[0].T * a), binds=None),
    ]


opaque("kron", shape=_kron_shape, transpose=INSIDE, conjugate=INSIDE, derivative=smooth(_unkron))
opaque("vec", shape=_vec_shape, transpose=UNKNOWN, conjugate=INSIDE, derivative=smooth(_unvec))
INVERSES["kron"] = lambda a, b: kron(inverse(a), inverse(b)) if a.shape.is_square else None
DETERMINANTS["kron"] = lambda a, b: _product_of_determinants(a, b) if a.shape.is_square else None


@rule("ab cd be df")
def mixed_product(a: Poly, b: Poly, c: Poly, d: Poly) -> Sequent:
    return (equal(kron(a, b) * kron(c, d), kron(a * c, b * d)),)


@rule("ab cd ef")
def kron_is_associative(a: Poly, b: Poly, c: Poly) -> Sequent:
    return (equal(kron(kron(a, b), c), kron(a, kron(b, c))),)


@rule("m1 1n")
def kron_of_column_and_row(u: Poly, v: Poly) -> Sequent:
    return (equal(kron(u, v), u * v),)


@rule("m1 1n")
def kron_of_row_and_column(u: Poly, v: Poly) -> Sequent:
    return (equal(kron(v, u), u * v),)


@rule("mm nn")
def trace_of_kron(a: Poly, b: Poly) -> Sequent:
    return (equal(trace(kron(a, b)), trace(a) * trace(b)),)


@rule("mm nn")
def determinant_of_kron(a: Poly, b: Poly) -> Sequent:
    return (equal(det(kron(a, b)), _product_of_determinants(a, b)),)


@rule("m1 n1")
def kron_of_ones(u: Poly, v: Poly) -> Sequent:
    m, n = u.shape.rows, v.shape.rows
    return (equal(kron(ones(m), ones(n)), ones(m * n)),)


@rule("ab bc cd")
def vec_of_product(a: Poly, x: Poly, b: Poly) -> Sequent:
    return (equal(kron(b.T, a) * vec(x), vec(a * x * b)),)


@rule("mn mn")
def inner_product_of_vecs(a: Poly, b: Poly) -> Sequent:
    return (equal(vec(a).T * vec(b), trace(a.T * b)),)


@rule("mn")
def vec_loses_nothing(a: Poly) -> Sequent:
    return zero(vec(a)), zero(a)
