"""Kronecker products and vec."""

from itertools import pairwise

from ....algebra.sizes import ONE
from ...kernel.blocks import ones
from ...kernel.polynomials import Atom, Poly, of_word
from ...kernel.theories import entries, fourier
from ...kernel.theories import kronecker as laws
from ...kernel.theories.kronecker import vec
from ..agenda import LAWS, SWEEPS, ZEROS, Cost
from ..ledger import UNIT
from ..orders import around, column_and_row, only_atom, words
from ..state import Search
from .fourier import is_fourier

_VEC_OF = {
    "hadamard": entries.vec_of_hadamard,
    "reciprocal": entries.vec_of_reciprocal,
    "conv": fourier.vec_of_convolution,
}


@SWEEPS.add("kron", "vec", cost=Cost.PRODUCTS)
def in_words(search: Search, in_sight: list[Poly]) -> None:
    """Multiplies out neighbours that are Kronecker products or vecs."""
    for a, b in dict.fromkeys(pair for poly in in_sight for word in words(poly) for pair in pairwise(word)):
        if not {a.operation, b.operation} & {"kron", "vec"} or not search.first_time("neighbours", a, b):
            continue
        (turned,) = a.poly.T.word
        if a.operation == "kron":
            _after_kron(search, a, b)
        elif b.operation == "kron":
            _after_kron(search, b.poly.T.word[0], turned)
        elif b.operation == turned.operation == "vec":
            search.learn(laws.inner_product_of_vecs, *turned.parts, *b.parts)
        elif b.operation == "vec" and turned.operation == "ones":
            rows, columns = map(ones, b.parts[0].shape)
            search.learn(laws.inner_product_of_vecs, rows * columns.T, *b.parts)


def _after_kron(search: Search, letter: Atom, following: Atom) -> None:
    a, b = letter.parts
    if following.operation == "kron":
        search.learn(laws.mixed_product, a, b, *following.parts)
    elif following.operation == "vec" and not all(map(is_fourier, a.atoms | b.atoms)):
        search.learn(laws.vec_of_product, b, *following.parts, a.T)
    elif following.operation == "ones" and ONE not in (a.shape.columns, b.shape.columns):
        columns = ones(a.shape.columns), ones(b.shape.columns)
        search.learn(laws.mixed_product, a, b, *columns)
        search.learn(laws.kron_of_ones, *columns)
    elif a.shape.is_column:
        search.learn(laws.mixed_product, a, b, UNIT, following.poly)
    elif b.shape.is_column:
        search.learn(laws.mixed_product, a, b, following.poly, UNIT)


@LAWS.add("kron", cost=Cost.PRODUCTS)
def product(search: Search, atom: Atom) -> None:
    a, b = atom.parts
    if (inner := only_atom(a)) and inner.operation == "kron":
        search.define(atom, laws.kron_is_associative, *inner.parts, b)
    elif a.shape.is_column and b.shape.rows == ONE:
        search.define(atom, laws.kron_of_column_and_row, a, b)
    elif b.shape.is_column and a.shape.rows == ONE:
        search.define(atom, laws.kron_of_row_and_column, b, a)
    elif all(inner.operation in ("ones", "transpose") for inner in a.inside | b.inside) and ONE in atom.shape:
        a, b = (a, b) if atom.is_column else (a.T, b.T)
        search.learn(laws.kron_of_ones, a, b)
    elif all(map(is_fourier, a.atoms | b.atoms)):
        search.learn(laws.mixed_product, a, b, a.H, b.H)
        search.learn(laws.mixed_product, a.H, b.H, a, b)
    elif (left := column_and_row(a.word)) and (right := column_and_row(b.word)):
        search.define(atom, laws.mixed_product, left[0], right[0], left[1], right[1])


@LAWS.add("vec", cost=Cost.PRODUCTS)
def stacked(search: Search, atom: Atom) -> None:
    """Moves factors out of a vec where there is a law for what is left."""
    (a,) = atom.parts
    word = a.word
    inner = [i for i, letter in enumerate(word) if letter.operation in _VEC_OF][:1]
    inner = inner or [i for i, letter in enumerate(word) if not is_fourier(letter)]
    if outer := column_and_row(word):
        search.define(atom, laws.vec_of_product, outer[0], UNIT, outer[1])
    elif inner:
        before, after = around(word, inner[0], inner[-1] + 1)
        search.define(atom, laws.vec_of_product, before, of_word(word[inner[0] : inner[-1] + 1]), after)
        if rule := _VEC_OF.get((letter := word[inner[0]]).operation):
            search.define(min(vec(letter.poly).atoms), rule, *letter.parts)


@LAWS.add("tr")
def _trace(search: Search, atom: Atom) -> None:
    if (inner := only_atom(*atom.parts)) and inner.operation == "kron":
        search.define(atom, laws.trace_of_kron, *inner.parts)


@ZEROS.add(*_VEC_OF)
def _by_stacking(search: Search, goal: Poly) -> bool:
    """Some operations have laws only for their vec."""
    if ONE in goal.shape:
        return False
    search.sought += [vec(goal)] * search.first_time("vec", goal)
    return search.holds(laws.vec_loses_nothing, goal)
