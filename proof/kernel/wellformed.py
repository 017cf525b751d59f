"""Checks that a step's arguments are plain data, and that the kernel itself could have built them."""

from itertools import pairwise
from typing import Any

from flint import fmpq

from ...algebra.sizes import ONE, SCALAR, Size
from .blocks import at_least
from .polynomials import OPERATIONS, Atom, Poly, of_word, remembered


def is_plain(data: Any) -> bool:
    if type(data) is tuple:
        return all(map(is_plain, data))
    return _is_polynomial(data) if type(data) is Poly else type(data) in (str, int, Size)


def _is_polynomial(poly: Poly, in_trace: bool = False) -> bool:
    return all(map(_is_size, poly.shape)) and all(
        type(c) in (int, fmpq)
        and c != 0
        and all(_is_atom(atom) and atom.shape == SCALAR and type(k) is int for atom, k in monomial)
        and all(_is_atom(letter) and letter.shape != SCALAR for letter in word)
        and all(a.shape.columns == b.shape.rows for a, b in pairwise(word))
        and of_word(word, poly.shape.rows).shape == poly.shape
        and (in_trace or not word or poly.shape != SCALAR)
        for (monomial, word), c in poly.terms.items()
    )


@remembered
def _is_size(size: Size) -> bool:
    return at_least(size, ONE)


@remembered
def _is_atom(atom: Atom) -> bool:
    shape = atom.shape
    if atom.parts:
        are_polynomials = all(_is_polynomial(part, atom.operation == "tr") for part in atom.parts)
        return (
            are_polynomials
            and atom.operation in OPERATIONS
            and atom in OPERATIONS[atom.operation](*atom.parts).atoms
        )
    if not all(map(_is_size, shape)):
        return False
    match atom.operation:
        case "symbol" | "complex" | "conjugate" | "diagonal of":
            return True
        case "symmetric" | "skew" | "dft" | "conjugate dft" | "reversal":
            return shape.is_square and shape != SCALAR
        case "size" | "pi" | "imaginary":
            return shape == SCALAR and len(atom.arguments) == 1 + (atom.operation == "size")
        case "ones":
            return shape.is_column and shape != SCALAR
        case "slot":
            offset = atom.arguments[0]
            return (
                shape != SCALAR
                and at_least(offset + ONE, ONE)
                and at_least(shape.rows, offset + shape.columns)
            )
    return False
