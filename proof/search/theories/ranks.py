"""Finds ranks through generalised inverses, and bounds on them."""

from collections.abc import Iterator
from itertools import product

from ....algebra.sizes import SCALAR
from ...kernel import logic
from ...kernel.blocks import is_literal, units
from ...kernel.polynomials import Atom, Poly, identity, of_word, squared_norm
from ...kernel.statements import nonzero
from ...kernel.theories import arithmetic
from ...kernel.theories import ranks as laws
from ..agenda import ATOM_SIGNS, LAWS, Cost
from ..orders import around, terms
from ..state import Search


@LAWS.add("rank", cost=Cost.SEARCHES)
def exact_rank(search: Search, atom: Atom) -> None:
    """The rank is tr(A*G) for any G with A*G*A = A. If none is found, it is bounded."""
    (a,) = atom.parts
    for candidate in _generalised_inverses(search, a):
        if relation := search.use(laws.rank_as_trace, a, candidate):
            search.algebra.define(atom, relation)
            return
    _bounds(search, a)
    if len(a.by_word()) == 1:
        _without_first_factor(search, a)
        _without_first_factor(search, a.T)


def _inverted(search: Search, a: Poly) -> Poly | None:
    if undone := search.invert(a):
        search.algebra.complete(8)
    return undone


def _generalised_inverses(search: Search, a: Poly) -> Iterator[Poly]:
    """Candidates for G with A*G*A = A."""
    if is_literal(a) and a.number is None:
        yield _by_elimination(search, a)
        return
    if a.shape.is_square:
        yield identity(a.shape.rows)
        if undone := _inverted(search, a):
            yield undone
    yield a.H
    if undone := _inverted(search, squared_norm(a)):
        yield a.H * undone
    if undone := _inverted(search, a.H * a):
        yield undone * a.H
    if undone := _inverted(search, a * a.H):
        yield a.H * undone


def _by_elimination(search: Search, a: Poly) -> Poly:
    """Takes away one column times one row at a time, at pivots that are known not to be zero."""
    rest, found = a, a.T * 0
    for row in units(a.shape.rows):
        for column in units(a.shape.columns):
            pivot = search.algebra.reduce(row.T * rest * column)
            if pivot and search.show(nonzero(pivot)) and (undone := search.inverse(pivot)):
                step = (column - found * (a * column)) * (row.T - row.T * a * found) * undone
                found = search.algebra.reduce(found + step)
                rest = search.algebra.reduce(a - a * found * a)
                break
    return found


def _bounds(search: Search, a: Poly) -> None:
    """By its sides, by its terms, and by the factors that the claim writes."""
    rows, columns = map(identity, a.shape)
    search.bound(laws.rank_of_product, rows, rows, a)
    search.bound(laws.rank_of_product, a, columns, columns)
    if len(a.by_word()) > 1:
        search.bound(laws.rank_of_sum, terms(a)[0], a - terms(a)[0])
    matrices = [value for value in search.values if value.shape != SCALAR]
    for half in (half for matrix in matrices for half in (matrix, matrix.H) if half.H * half == a):
        search.learn(laws.rank_of_gram, half)
        search.learn(laws.rank_of_conjugate, half)
    for left, right in product(matrices, repeat=2):
        if left.shape.columns == right.shape.rows and left * right in (a, a.T):
            search.bound(laws.rank_of_product, identity(left.shape.rows), left, right)
            search.bound(laws.rank_of_product, left, right, identity(right.shape.columns))
            search.bound(laws.rank_of_product, left, identity(left.shape.columns), right)


def _without_first_factor(search: Search, a: Poly) -> None:
    """A factor that can be undone does not change the rank."""
    ((c, word),) = a.by_word()
    if c.number == 1:
        outer, inner = word[0].poly, around(word, 0, 1)[1]
    else:
        outer, inner = c * identity(a.shape.rows), of_word(word, a.shape.rows)
    undone = _inverted(search, outer if outer.shape.is_square else outer.H * outer)
    if undone is None or not inner.atoms:
        return
    undo, columns = undone if outer.shape.is_square else undone * outer.H, identity(a.shape.columns)
    search.learn(logic.congruence, "rank", (undo * a,), (inner,))
    search.algebra.settle()
    down, up = (
        search.use(laws.rank_of_product, outer, inner, columns),
        search.use(laws.rank_of_product, undo, a, columns),
    )
    if down is not None and up is not None:
        search.use(logic.replacement, ">=", up, -down)
        search.learn(arithmetic.zero_between, down)


@ATOM_SIGNS.add("rank >=")
def _rank_is_nonnegative(search: Search, atom: Atom, sign: str, depth: int) -> Iterator[object]:
    rows, columns = map(identity, atom.parts[0].shape)
    yield search.use(laws.rank_of_product, rows * 0, *atom.parts, columns)
