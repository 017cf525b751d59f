"""Writes the kernel's polynomials as terms of the notation again."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from flint import fmpq

from ...algebra.sizes import ONE, SCALAR, Shape, Size
from ...algebra.terms import Block, Constant, Dimension, Symbol, Term, apply, identity, number, zero
from ..kernel.polynomials import Atom, Monomial, Poly, Word
from .orders import order

SPELLINGS: dict[str, Callable[[Atom], Term]] = {}  # for atoms that are not an operation of the same name
_QUALIFIERS = {"symbol": (), "symmetric": ("symmetric",), "skew": ("skew",), "complex": ("complex",)}


def _times(factors: list[Term]) -> Term:
    return reduce(lambda a, b: apply("mul", a, b), factors)


def to_term(poly: Poly) -> Term:
    result = None
    for key in sorted(poly.terms, key=order, reverse=True):
        c = fmpq(poly.terms[key])
        term = _product(abs(c), *key, poly.shape)
        if result is None:
            result = term if c > 0 else apply("neg", term)
        else:
            result = apply("add" if c > 0 else "sub", result, term)
    return zero(poly.shape) if result is None else result


def _product(c: fmpq, monomial: Monomial, word: Word, shape: Shape) -> Term:
    def powers(sign: int) -> list[Term]:
        found = [(_atom(atom), k * sign) for atom, k in monomial if k * sign > 0]
        return [base if k == 1 else apply("pow", base, number(k)) for base, k in found]

    matrices = [*map(_atom, word)] or [identity(shape.rows)] * (shape != SCALAR)
    above = [number(Fraction(int(c.p)))] * (c.p != 1) + powers(1) + matrices
    below = [number(Fraction(int(c.q)))] * (c.q != 1) + powers(-1)
    top = _times(above) if above else number(1)
    return apply("div", top, _times(below)) if below else top


def _ones(shape: Shape) -> Term:
    column, row = (Constant("ones", Shape(size, ONE), sized=True) for size in shape)
    return apply("mul", column, apply("transpose", row))


def _slot(offset: Size, shape: Shape) -> Term:
    below = shape.rows + Size.of(-1) * (offset + shape.columns)

    def zeros(height: Size) -> list[Term]:
        if height.fixed is None:
            return [zero(Shape(height, shape.columns))]
        return [zero(Shape(ONE, shape.columns))] * height.fixed

    eye = number(1) if shape.is_column else identity(shape.columns)
    return Block(tuple((part,) for part in (*zeros(offset), eye, *zeros(below))))


def _atom(atom: Atom) -> Term:
    operation, shape, parts = atom.operation, atom.shape, [to_term(part) for part in atom.parts]
    if operation in SPELLINGS:
        return SPELLINGS[operation](atom)
    match operation:
        case "symbol" | "symmetric" | "skew" | "complex":
            return Symbol(atom.arguments[0], shape, frozenset(_QUALIFIERS[operation]))
        case "conjugate":
            return apply("conj", Symbol(atom.arguments[0], shape, frozenset({"complex"})))
        case "diagonal of":
            matrix = Symbol(atom.arguments[0], Shape(shape.rows, shape.rows), frozenset({"diagonal"}))
            return apply("mul", matrix, Constant("ones", shape, sized=True))
        case "size":
            return Dimension(atom.arguments[0])
        case "pi" | "imaginary" | "ones":
            return Constant(operation, shape, sized=True)
        case "slot":
            return _slot(atom.arguments[0], shape)
        case "inverse":
            return apply("pow", parts[0], number(-1))
        case "reciprocal":
            return apply("hdiv", _ones(shape), parts[0])
        case "tr" if parts[0].shape == SCALAR:
            return parts[0]
    return apply("pow" if operation == "power" else operation, *parts)
