"""Finds ranks through generalised inverses, and bounds on them."""

from collections.abc import Iterator

from ...algebra.sizes import SCALAR
from ..kernel.blocks import is_literal, units
from ..kernel.operations import squared_norm
from ..kernel.polynomials import Atom, Poly, identity, of_word
from ..kernel.statements import invertible, nonnegative, nonzero
from .orders import terms
from .state import Search


def exact_rank(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    for candidate in _generalised_inverses(search, a):
        if relation := search.use("rank_as_trace", a, candidate):
            search.algebra.define(atom, relation)
            return
    _bounds(search, a)
    if len(a.by_word()) == 1:
        _without_invertible_ends(search, a)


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
            if pivot and search.signs.show(nonzero(pivot)) and (undone := search.inverse(pivot)):
                step = (column - found * (a * column)) * (row.T - row.T * a * found) * undone
                found = search.algebra.reduce(found + step)
                rest = search.algebra.reduce(a - a * found * a)
                break
    return found


def _bound(search: Search, *instance: str | Poly) -> Poly | None:
    if (gap := search.use(*instance)) is not None:  # type: ignore[arg-type]
        search.signs.learn(nonnegative(gap))
        for atom in gap.atoms:
            if atom.operation == "rank" and atom.parts[0].number:
                exact_rank(search, atom)
    return gap


def _bounds(search: Search, a: Poly) -> None:
    rows, columns = map(identity, a.shape)
    _bound(search, "rank_of_product", rows, rows, a)
    _bound(search, "rank_of_product", a, columns, columns)
    if len(a.by_word()) > 1:
        _bound(search, "rank_of_sum", terms(a)[0], a - terms(a)[0])
    values = dict.fromkeys(
        value.poly for value in search.reading.values.values() if value.poly.shape != SCALAR
    )
    for left in values:
        if left.H * left == a or left * left.H == a:
            search.learn("rank_of_gram", left if left.H * left == a else left.H)
            search.learn("rank_of_conjugate", left)
        for right in values:
            if left.shape.columns == right.shape.rows and (left.shape.rows, right.shape.columns) in (
                a.shape,
                a.T.shape,
            ):
                if left * right in (a, a.T):
                    _bound(search, "rank_of_product", identity(left.shape.rows), left, right)
                    _bound(search, "rank_of_product", left, right, identity(right.shape.columns))
                    _bound(search, "rank_of_product", left, identity(left.shape.columns), right)


def _without_invertible_ends(search: Search, a: Poly) -> None:
    """A factor that can be undone does not change the rank."""
    for side in (a, a.T):
        ((c, word),) = side.by_word()
        eye, columns = map(identity, side.shape)
        outer, inner = (
            (c * eye, of_word(word, side.shape.rows))
            if c.number != 1
            else (of_word(word[:1]), of_word(word[1:], word[0].shape.columns))
        )
        undone = _inverted(search, outer) if outer.shape.is_square else _inverted(search, outer.H * outer)
        if undone is not None and inner.atoms:
            undo = undone if outer.shape.is_square else undone * outer.H
            same = search.use("congruence", "rank", (undo * side,), (inner,))
            down, up = (
                search.use("rank_of_product", outer, inner, columns),
                search.use("rank_of_product", undo, side, columns),
            )
            if same is not None and down is not None and up is not None:
                search.algebra.learn(same)
                search.algebra.settle()
                search.use("replacement", ">=", up, -down)
                search.learn("zero_between", down)
