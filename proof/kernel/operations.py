"""Each operation of the notation, on polynomials.

Wherever an operation is defined, so is the polynomial that it returns, and the two are equal.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add, mul, sub

from flint import fmpq

from ...algebra.shapes import RESULT_SHAPES
from ...algebra.sizes import ONE, SCALAR, Shape, Size
from .blocks import block, determinant_and_adjugate, entries, entrywise, is_literal, ones, units
from .polynomials import (
    IMAGINARY,
    OPERATIONS,
    PI,
    Atom,
    Poly,
    Rejected,
    Word,
    constant,
    identity,
    of_size,
    of_word,
    product,
    remembered,
    total,
    trace,
)


def operation(function: Callable[..., Poly]) -> Callable[..., Poly]:
    OPERATIONS[function.__name__] = function
    return function


def _square_factors(word: Word) -> Iterator[Word]:
    """A square word, cut into the shortest square stretches. A rectangular factor is never split off."""
    start = 0
    for stop, letter in enumerate(word, 1):
        if letter.shape.columns == word[0].shape.rows:
            yield word[start:stop]
            start = stop


def _square_kron(word: Word) -> bool:
    return len(word) == 1 and word[0].operation == "kron" and word[0].parts[0].shape.is_square


@operation
@remembered
def inverse(a: Poly) -> Poly:
    if not a or not a.shape.is_square:
        raise Rejected("this has no inverse")
    if len(a.terms) > 1 or (a.shape != SCALAR and a.number is None and is_literal(a)):
        if a.shape == SCALAR or not is_literal(a):
            return Atom("inverse", a).poly
        determinant, adjugate = determinant_and_adjugate(a)
        return inverse(determinant) * adjugate
    (((monomial, word), c),) = a.terms.items()
    scalars = (_inverse_scalar(atom) ** k if k > 0 else atom.poly**-k for atom, k in monomial)
    matrices = [_inverse_word(factor) for factor in _square_factors(word)][::-1]
    return product([identity(a.shape.rows), *scalars, *matrices]) * (1 / fmpq(c))


def _inverse_scalar(atom: Atom) -> Poly:
    if atom.square is not None:
        return atom.poly * inverse(atom.square)
    return atom.parts[0] if atom.operation == "inverse" else Poly(SCALAR, {(((atom, -1),), ()): 1})


def _inverse_word(word: Word) -> Poly:
    if len(word) == 1 and word[0].operation == "inverse":
        return word[0].parts[0]
    return kron(*map(inverse, word[0].parts)) if _square_kron(word) else Atom("inverse", of_word(word)).poly


@operation
@remembered
def det(a: Poly) -> Poly:
    if not a.shape.is_square:
        raise Rejected("a determinant needs a square matrix")
    if a.shape == SCALAR or not a:
        return a if a else constant(0)
    if is_literal(a) and a.number is None:
        return determinant_and_adjugate(a)[0]
    match a.by_word():
        case [(scalar, word)]:
            return product([power(scalar, of_size(a.shape.rows)), *map(_det_word, _square_factors(word))])
    return Atom("det", min(a, a.T, key=str)).poly


def _det_word(word: Word) -> Poly:
    if len(word) == 1 and word[0].operation == "inverse":
        return inverse(det(word[0].parts[0]))
    if _square_kron(word):
        a, b = word[0].parts
        return power(det(a), of_size(b.shape.rows)) * power(det(b), of_size(a.shape.rows))
    a = of_word(word)
    return Atom("det", min(a, a.T, key=str) if -a != a.T else a).poly


def is_integer(a: Poly) -> bool:
    """Whether it is a polynomial in sizes, with integer coefficients."""
    return a.shape == SCALAR and all(
        fmpq(c).q == 1 and all(atom.operation == "size" and k > 0 for atom, k in monomial)
        for (monomial, _), c in a.terms.items()
    )


@operation
def power(base: Poly, exponent: Poly) -> Poly:
    """An integer power. As an atom it is defined everywhere: a negative power of a singular base is 0."""
    if not is_integer(exponent) or not base.shape.is_square:
        raise Rejected("this power needs an integer exponent")
    if (k := exponent.number) is not None:
        return base ** int(k) if k >= 0 else inverse(base) ** int(-k)
    return base if base.number == 1 else Atom("power", base, exponent).poly


def _of_real(name: str, exact: dict[int, int]) -> Callable[[Poly], Poly]:
    def function(a: Poly) -> Poly:
        known = [value for argument, value in exact.items() if a == constant(argument)]
        return constant(known[0]) if known else Atom(name, a).poly

    OPERATIONS[name] = function
    return function


sqrt, log, exp = _of_real("sqrt", {0: 0, 1: 1}), _of_real("log", {1: 0}), _of_real("exp", {0: 1})
sin, cos, arctan = _of_real("sin", {0: 0}), _of_real("cos", {0: 1}), _of_real("arctan", {0: 0})


def squared_norm(a: Poly) -> Poly:
    return trace(a.H * a)


@operation
def norm(a: Poly) -> Poly:
    return sqrt(squared_norm(a))


def is_diagonal(letter: Atom) -> bool:
    if letter.operation == "inverse":
        return all(is_diagonal(inner) for _, word in letter.parts[0].terms for inner in word)
    return letter.operation == "diag"


@operation
def diag(v: Poly) -> Poly:
    shape = RESULT_SHAPES["diag"](v.shape)
    if is_literal(v):
        return total(shape, (unit * (unit.T * v) * unit.T for unit in units(shape.rows)))

    def of_column(word: Word) -> Poly:
        first, rest = word[0], word[1:]
        if rest and is_diagonal(first):
            return first.poly * of_column(rest)
        return identity(shape.rows) if first.operation == "ones" else Atom("diag", of_word(word)).poly

    return v.linearly(shape, of_column)


def _bilinearly(name: str, a: Poly, b: Poly, image: Callable[[Poly, Poly], Poly]) -> Poly:
    shape, m, n = RESULT_SHAPES[name](a.shape, b.shape), a.shape.rows, b.shape.rows
    return a.linearly(shape, lambda u: b.linearly(shape, lambda v: image(of_word(u, m), of_word(v, n))))


def _letters(word: Poly) -> Word:
    return next(iter(word.terms))[1]


@operation
def hadamard(a: Poly, b: Poly) -> Poly:
    if is_literal(a) and is_literal(b):
        return entrywise(mul, a, b)
    if ONE in a.shape:
        return diag(a) * b if a.shape.is_column else b * diag(a.T)
    return _bilinearly("hadamard", a, b, _hadamard_of_words)


def _hadamard_of_words(a: Poly, b: Poly) -> Poly:
    for word, other in ((_letters(a), b), (_letters(b), a)):
        for i, letter in enumerate(word):
            if letter.is_row:  # the word is a column times a row
                return diag(of_word(word[:i])) * other * diag(of_word(word[i:]).T)
    return a if a == b and a.number else Atom("hadamard", *sorted((a, b), key=str)).poly


@operation
def reciprocal(a: Poly) -> Poly:
    """One over each entry."""
    if is_literal(a):
        return entrywise(inverse, a)
    if ONE in a.shape:
        return inverse(diag(a)) * ones(a.shape.rows) if a.shape.is_column else reciprocal(a.T).T
    return Atom("reciprocal", a).poly


@operation
def kron(a: Poly, b: Poly) -> Poly:
    if SCALAR in (a.shape, b.shape):
        return a * b
    if is_literal(a) and a.number is None:
        return block([[entry * b for entry in row] for row in entries(a)])

    def of_words(a: Poly, b: Poly) -> Poly:
        return identity(a.shape.rows * b.shape.rows) if a.number and b.number else Atom("kron", a, b).poly

    return _bilinearly("kron", a, b, of_words)


def _linear_atom(name: str, a: Poly) -> Poly:
    return a.linearly(RESULT_SHAPES[name](a.shape), lambda word: Atom(name, of_word(word, a.shape.rows)).poly)


@operation
def vec(a: Poly) -> Poly:
    if ONE in a.shape:
        return a if a.shape.is_column else a.T
    if a.shape.columns.fixed and all(word and word[-1].is_row for _, word in a.terms):
        return block([[a * unit] for unit in units(a.shape.columns)])
    return _linear_atom("vec", a)


@operation
def cross(a: Poly, b: Poly) -> Poly:
    ([a0], [a1], [a2]), ([b0], [b1], [b2]) = entries(a), entries(b)
    return block([[a1 * b2 - a2 * b1], [a2 * b0 - a0 * b2], [a0 * b1 - a1 * b0]])


def dft(size: Size) -> Poly:
    return constant(1) if size == ONE else Atom("dft", Shape(size, size)).poly


def literal_dft(size: Size) -> Poly:
    n = len(units(size))
    roots = [cos(PI.poly * fmpq(2 * k, n)) - IMAGINARY.poly * sin(PI.poly * fmpq(2 * k, n)) for k in range(n)]
    return block([[roots[j * k % n] for k in range(n)] for j in range(n)])


def reversal(size: Size) -> Poly:
    """The permutation that takes x(m) to x(-m)."""
    return constant(1) if size == ONE else Atom("reversal", Shape(size, size)).poly


@operation
def flip(a: Poly) -> Poly:
    if is_literal(a):
        rows = entries(a)
        return block([[rows[-i][-j] for j in range(len(rows[0]))] for i in range(len(rows))])
    return reversal(a.shape.rows) * a * reversal(a.shape.columns)


@operation
def circ(a: Poly) -> Poly:
    if is_literal(a):
        rows = entries(a)
        places = [(i, j) for j in range(len(rows[0])) for i in range(len(rows))]
        return block([[rows[i - k][j - l] for k, l in places] for i, j in places])
    return _linear_atom("circ", a.T if a.shape.rows == ONE else a)


@operation
def conv(a: Poly, b: Poly) -> Poly:
    if ONE in a.shape:
        return circ(a) * b if a.shape.is_column else (circ(a) * b.T).T
    if is_literal(a) and is_literal(b):
        column, height = entries(circ(a) * vec(b)), len(units(a.shape.rows))
        return block([[entry for (entry,) in column[i::height]] for i in range(height)])
    return _bilinearly("conv", a, b, lambda a, b: Atom("conv", *sorted((a, b), key=str)).poly)


def _larger(a: Poly, b: Poly) -> Poly:
    return (a + b + norm(a - b)) * fmpq(1, 2)


def _magnitudes(a: Poly) -> list[Poly]:
    return [norm(entry) for row in entries(a) for entry in row]


@operation
def norm1(a: Poly) -> Poly:
    return total(SCALAR, _magnitudes(a)) if is_literal(a) else Atom("norm1", a).poly if a else constant(0)


@operation
def norminf(a: Poly) -> Poly:
    return reduce(_larger, _magnitudes(a)) if is_literal(a) else Atom("norminf", a).poly if a else constant(0)


@operation
def rownorms(a: Poly) -> Poly:
    if a.shape.rows == ONE or is_literal(a):
        return block([[norm(unit.T * a)] for unit in units(a.shape.rows)])
    return Atom("rownorms", a).poly


@operation
def median(a: Poly) -> Poly:
    """With an even number of rows, it is halfway between the middle two."""
    if not a.is_real:
        raise Rejected("a median needs reals")
    if not is_literal(a) or not all(entry.number is not None for row in entries(a) for entry in row):
        return Atom("median", a).poly
    columns = [sorted(entry.terms.get(((), ()), 0) for entry in column) for column in entries(a.T)]
    return block([[constant(fmpq(1, 2) * (c[len(c) // 2] + c[(len(c) - 1) // 2]))] for c in columns])


@operation
def rank(a: Poly) -> Poly:
    return Atom("rank", min(a, a.T, key=str)).poly if a else constant(0)


OPERATIONS.update(
    add=add,
    sub=sub,
    neg=lambda a: -a,
    mul=mul,
    tr=trace,
    abs=norm,
    div=lambda a, b: a * inverse(b),
    hdiv=lambda a, b: hadamard(reciprocal(b), a),
    tan=lambda a: sin(a) * inverse(cos(a)),
    transpose=lambda a: a.T,
    conj=lambda a: a.conj,
    adjoint=lambda a: a.H,
    sum=lambda a: ones(a.shape.rows).T * a * ones(a.shape.columns),
)
