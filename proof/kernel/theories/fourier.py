"""The discrete Fourier transform, circular flips, circulants and convolution."""

from flint import fmpq

from ....algebra.sizes import ONE, Shape, Size
from ..blocks import block, entries, is_literal, ones, units
from ..indices import in_range
from ..limits import Rejected
from ..polynomials import Atom, Poly, bilinearly, constant, identity, of_size, of_word
from ..statements import Sequent, equal, fact, rule
from ..tables import CONSTANTS, INSIDE, SAME, UNKNOWN, everywhere, leaf, like_first, opaque, operation, smooth
from .angles import PI, cos, sin
from .arithmetic import IMAGINARY, inverse
from .entries import diag
from .exponentials import exp
from .families import entry
from .kronecker import kron, vec


def dft(size: Size) -> Poly:
    return constant(1) if size == ONE else Atom("dft", Shape(size, size)).poly


def literal_dft(size: Size) -> Poly:
    n = len(units(size))
    roots = [cos(PI.poly * fmpq(2 * k, n)) - IMAGINARY.poly * sin(PI.poly * fmpq(2 * k, n)) for k in range(n)]
    return block([[roots[j * k % n] for k in range(n)] for j in range(n)])


def reversal(size: Size) -> Poly:
    """The permutation that takes x(m) to x(-m)."""
    return constant(1) if size == ONE else Atom("reversal", Shape(size, size)).poly


leaf("dft", lambda shape: dft(shape.rows), transpose=SAME, conjugate="conjugate dft")
leaf("conjugate dft", lambda shape: dft(shape.rows).conj, transpose=SAME, conjugate="dft")
leaf("reversal", lambda shape: reversal(shape.rows), transpose=SAME, conjugate=SAME)
CONSTANTS["dft"] = lambda shape, in_full: (literal_dft if in_full and shape.rows.fixed else dft)(shape.rows)


def _circ_shape(a: Poly) -> Shape:
    return Shape(size := a.shape.rows * a.shape.columns, size)


@operation("mn", everywhere)
def flip(a: Poly) -> Poly:
    if is_literal(a):
        rows = entries(a)
        return block([[rows[-i][-j] for j in range(len(rows[0]))] for i in range(len(rows))])
    return reversal(a.shape.rows) * a * reversal(a.shape.columns)


@operation("mn", everywhere)
def circ(a: Poly) -> Poly:
    if is_literal(a):
        rows = entries(a)
        places = [(i, j) for j in range(len(rows[0])) for i in range(len(rows))]
        return block([[rows[i - k][j - l] for k, l in places] for i, j in places])
    column = a.T if a.shape.rows == ONE else a
    return column.linearly(_circ_shape(a), lambda term: Atom("circ", term).poly, binds=None)


@operation("mn mn", everywhere)
def conv(a: Poly, b: Poly) -> Poly:
    if ONE in a.shape:
        return circ(a) * b if a.shape.is_column else (circ(a) * b.T).T
    if is_literal(a) and is_literal(b):
        column, height = entries(circ(a) * vec(b)), len(units(a.shape.rows))
        return block([[entry for (entry,) in column[i::height]] for i in range(height)])
    return bilinearly(a, b, a.shape, lambda a, b: Atom("conv", *sorted((a, b), key=str)).poly)


def _uncirc(weight: Poly, _: Poly, x: Poly) -> list[Poly]:
    def of_outer_product(term: Poly) -> Poly:
        cut = next((i for i, letter in enumerate(term.word) if letter.is_row), None)
        if cut is None or not x.shape.is_column:
            raise Rejected("no rule differentiates this circulant")
        return circ(of_word(term.word[cut:])).T * of_word(term.word[:cut])

    return [weight.linearly(x.shape, of_outer_product, binds=None)]


opaque("circ", shape=_circ_shape, transpose=UNKNOWN, conjugate=INSIDE, derivative=smooth(_uncirc))
opaque("conv", shape=like_first, transpose=UNKNOWN, conjugate=INSIDE, derivative=None)


@rule("n1")
def flipping_twice(x: Poly) -> Sequent:
    return (equal(reversal(x.shape.rows) ** 2, identity(x.shape.rows)),)


@rule("n1")
def flipped_diagonal(x: Poly) -> Sequent:
    turn = reversal(x.shape.rows)
    return (equal(turn * diag(x) * turn, diag(turn * x)),)


@rule("n1")
def flipped_ones(x: Poly) -> Sequent:
    return (equal(reversal(x.shape.rows) * ones(x.shape.rows), ones(x.shape.rows)),)


@rule("mn")
def transposed_circulant(x: Poly) -> Sequent:
    return (equal(circ(x).T, circ(flip(x))),)


@rule("mn")
def flipped_circulant(x: Poly) -> Sequent:
    turn = kron(reversal(x.shape.columns), reversal(x.shape.rows))
    return (equal(turn * circ(x), circ(x).T * turn),)


@rule("mn")
def row_sums_of_circulant(x: Poly) -> Sequent:
    column = ones(circ(x).shape.rows)
    return (equal(circ(x) * column, column * (column.T * vec(x))),)


@rule("mn mn")
def vec_of_convolution(x: Poly, h: Poly) -> Sequent:
    return (equal(vec(conv(x, h)), circ(x) * vec(h)),)


@rule(None)
def entry_of_dft(size: Size, i: Poly, j: Poly) -> Sequent:
    """the DFT's entries, by definition"""
    n = of_size(size)
    wave = exp(IMAGINARY.poly * PI.poly * (i - 1) * (j - 1) * inverse(n) * -2)
    return *in_range(i, n), *in_range(j, n), equal(entry(dft(size), i, j), wave)


@fact("n1")
def dft_is_orthogonal(x: Poly) -> Sequent:
    """the DFT's columns are orthogonal"""
    n = x.shape.rows
    return (equal(dft(n).H * dft(n), of_size(n) * identity(n)),)


@fact("n1")
def dft_of_flip(x: Poly) -> Sequent:
    """the DFT's conjugate is the DFT flipped"""
    n = x.shape.rows
    return (equal(dft(n) * reversal(n), dft(n).conj),)


@fact("mn")
def dft_diagonalises(x: Poly) -> Sequent:
    """the DFT diagonalises circulants"""
    fourier = kron(dft(x.shape.columns), dft(x.shape.rows))
    return (equal(of_size(fourier.shape.rows) * circ(x), fourier.H * diag(fourier * vec(x)) * fourier),)
