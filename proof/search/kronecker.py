"""Relations for Kronecker products and vec."""

from collections.abc import Iterable
from itertools import pairwise

from ...algebra.sizes import ONE
from ..kernel.blocks import ones
from ..kernel.operations import vec
from ..kernel.polynomials import Atom, Word, of_word
from .fourier import is_fourier
from .ledger import UNIT
from .orders import around, column_and_row, only_atom, only_word
from .state import Search

_VEC_OF = {"hadamard": "vec_of_hadamard", "reciprocal": "vec_of_reciprocal", "conv": "vec_of_convolution"}


def in_words(search: Search, words: Iterable[Word]) -> None:
    """Multiplies out neighbours that are Kronecker products or vecs."""
    for a, b in dict.fromkeys(pair for word in words for pair in pairwise(word)):
        if not {a.operation, b.operation} & {"kron", "vec"} or not search.first_time("neighbours", a, b):
            continue
        (turned,) = only_word(a.poly.T)
        if a.operation == "kron":
            _after_kron(search, a, b)
        elif b.operation == "kron":
            _after_kron(search, only_word(b.poly.T)[0], turned)
        elif b.operation == turned.operation == "vec":
            search.learn("inner_product_of_vecs", *turned.parts, *b.parts)
        elif b.operation == "vec" and turned.operation == "ones":
            rows, columns = map(ones, b.parts[0].shape)
            search.learn("inner_product_of_vecs", rows * columns.T, *b.parts)


def _after_kron(search: Search, letter: Atom, following: Atom) -> None:
    a, b = letter.parts
    if following.operation == "kron":
        search.learn("mixed_product", a, b, *following.parts)
    elif following.operation == "vec" and not all(map(is_fourier, a.atoms | b.atoms)):
        search.learn("vec_of_product", b, *following.parts, a.T)
    elif following.operation == "ones" and ONE not in (a.shape.columns, b.shape.columns):
        columns = ones(a.shape.columns), ones(b.shape.columns)
        search.learn("mixed_product", a, b, *columns)
        search.learn("kron_of_ones", *columns)
    elif a.shape.is_column:
        search.learn("mixed_product", a, b, UNIT, following.poly)
    elif b.shape.is_column:
        search.learn("mixed_product", a, b, following.poly, UNIT)


def product(search: Search, atom: Atom) -> None:
    a, b = atom.parts
    if (inner := only_atom(a)) and inner.operation == "kron":
        search.define(atom, "kron_is_associative", *inner.parts, b)
    elif a.shape.is_column and b.shape.rows == ONE:
        search.define(atom, "kron_of_column_and_row", a, b)
    elif b.shape.is_column and a.shape.rows == ONE:
        search.define(atom, "kron_of_row_and_column", b, a)
    elif all(inner.operation in ("ones", "transpose") for inner in a.inside | b.inside) and ONE in atom.shape:
        a, b = (a, b) if atom.is_column else (a.T, b.T)
        search.learn("kron_of_ones", a, b)
    elif all(map(is_fourier, a.atoms | b.atoms)):
        search.learn("mixed_product", a, b, a.H, b.H)
        search.learn("mixed_product", a.H, b.H, a, b)
    elif (left := column_and_row(only_word(a))) and (right := column_and_row(only_word(b))):
        search.define(atom, "mixed_product", left[0], right[0], left[1], right[1])


def stacked(search: Search, atom: Atom) -> None:
    """Moves factors out of a vec where there is a law for what is left."""
    (a,) = atom.parts
    word = only_word(a)
    inner = [i for i, letter in enumerate(word) if letter.operation in _VEC_OF][:1]
    inner = inner or [i for i, letter in enumerate(word) if not is_fourier(letter)]
    if outer := column_and_row(word):
        search.define(atom, "vec_of_product", outer[0], UNIT, outer[1])
    elif inner:
        before, after = around(word, inner[0], inner[-1] + 1)
        search.define(atom, "vec_of_product", before, of_word(word[inner[0] : inner[-1] + 1]), after)
        if rule := _VEC_OF.get((letter := word[inner[0]]).operation):
            search.define(min(vec(letter.poly).atoms), rule, *letter.parts)
