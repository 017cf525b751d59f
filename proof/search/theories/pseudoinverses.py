"""Finds a pseudo-inverse by guessing it and checking Penrose's equations, or else rewrites by them."""

from collections.abc import Iterator
from functools import partial
from itertools import product as product_of

from ....algebra.sizes import SCALAR
from ...kernel import logic
from ...kernel.blocks import is_literal
from ...kernel.polynomials import Atom, Poly, of_word, product, squared_norm
from ...kernel.statements import invertible
from ...kernel.theories import pseudoinverses as laws
from ...kernel.theories.kronecker import kron, mixed_product
from ...kernel.theories.pseudoinverses import pinv
from ...kernel.theories.ranks import rank_as_trace
from ..agenda import LAWS, Cost, lemma
from ..guesses import is_a_side, stated
from ..hints import by
from ..ledger import UNIT
from ..orders import only_atom
from ..state import Search

_PENROSE = (laws.pinv_undoes, laws.pinv_is_undone, laws.pinv_projects_columns, laws.pinv_projects_rows)
_ANY = "let A: matrix(m, n) complex; "


def _consequences(search: Search, a: Poly, x: Poly) -> list[Poly]:
    """From Penrose's equations for X: A'*A*X = A', X*A*A' = A', X*X'*A' = X and A'*X'*X = X."""
    undoes, undone = a * x * a - a, x * a * x - x
    columns, rows = (a * x).H - a * x, (x * a).H - x * a
    mirrored, combine = search.algebra.image("adjoint", undoes), search.ledger.combine
    return [
        combine([(UNIT, mirrored, UNIT), (-a.H, columns, UNIT)]),
        combine([(UNIT, mirrored, UNIT), (-UNIT, rows, a.H)]),
        combine([(UNIT, undone, UNIT), (x, columns, UNIT)]),
        combine([(UNIT, undone, UNIT), (UNIT, rows, x)]),
    ]


def penrose(search: Search, a: Poly) -> None:
    """Rewrites by the four equations, and by what completion would make of them."""
    if search.first_time(penrose, a) and None not in (found := [search.use(law, a) for law in _PENROSE]):
        for relation in (*found, *_consequences(search, a, pinv(a))):
            search.algebra.learn(relation)
        for gram in (pinv(a).H * pinv(a), pinv(a) * pinv(a).H):  # if one is invertible, the rank is full
            if gram.shape != SCALAR and search.show(invertible(gram), 0):
                search.invert(gram)
        search.algebra.settle()


@lemma(
    _ANY + "let X: matrix(n, m) complex; given A*X*A = A; given X*A*X = X; "
    "given (A*X)^H = A*X; given (X*A)^H = X*A; show pinv(A) = X"
)
def uniqueness(search: Search, a: Poly, x: Poly) -> None:
    y, combine = pinv(a), search.ledger.combine
    for law in _PENROSE:
        search.use(law, a)
    (_, y_right, y_gram, _), (x_left, _, _, x_gram) = _consequences(search, a, y), _consequences(search, a, x)
    # Both equal Y*A*X.
    combine(
        [(-y * y.H, x_left, UNIT), (UNIT, y_gram, a * x), (-UNIT, y_gram, UNIT)]
        + [(UNIT, y_right, x.H * x), (-y * a, x_gram, UNIT), (UNIT, x_gram, UNIT)]
    )


@lemma(_ANY + "let B: matrix(p, q) complex; show pinv(kron(A, B)) = kron(pinv(A), pinv(B))")
def of_kron(search: Search, a: Poly, b: Poly) -> None:
    """Each of Penrose's equations holds factor by factor."""
    x, y, use = pinv(a), pinv(b), partial(by, search)
    for law, part in product_of(_PENROSE, (a, b)):
        use(law, part)
    for p, q, r, s in ((a, b, x, y), (x, y, a, b)):
        pair, back = use(mixed_product, p, q, r, s), use(mixed_product, p * r, q * s, p, q)
        undone = use(logic.congruence, "kron", (p * r * p, q * s * q), (p, q))
        search.ledger.combine([(UNIT, pair, kron(p, q)), (UNIT, back, UNIT), (UNIT, undone, UNIT)])
        mirrored = use(logic.congruence, "kron", ((p * r).H, (q * s).H), (p * r, q * s))
        search.ledger.add(search.algebra.image("adjoint", pair), mirrored, (-UNIT, pair))
    use(uniqueness, kron(a, b), kron(x, y))


def _simplest(search: Search, a: Poly) -> Poly:
    """A pseudo-inverse, with its laws taken in."""
    if (direct := next(_direct(search, a), None)) is not None:
        return direct
    penrose(search, a)
    return pinv(a)


def _direct(search: Search, a: Poly) -> Iterator[Poly]:
    """Those that need no other pseudo-inverse."""
    if a.shape.is_square and search.show(invertible(a), 0) and (undone := search.invert(a)):
        yield undone
    for b, turn in ((a, False), (a.H, True)):
        for gram in dict.fromkeys((b.H * b, search.algebra.reduce(b.H * b))):
            if gram and search.show(invertible(gram), 0) and (undone := search.invert(gram)):
                yield (undone * b.H).H if turn else undone * b.H


def _guesses(search: Search, atom: Atom) -> Iterator[Poly]:
    (a,) = atom.parts
    yield from _direct(search, a)
    yield a.H
    if (inner := only_atom(a)) and inner.operation == "pinv":
        yield inner.parts[0]
    if len(a.by_word()) == 1 or is_literal(a):  # it may have rank one
        yield from (a.H * scale for scale in [search.inverse(squared_norm(a))] if scale)
    match a.by_word():
        case [(c, word)] if c != UNIT and word and (scale := search.inverse(c)):
            yield scale * _simplest(search, of_word(word))
        case [(c, word)] if c == UNIT and len(word) > 1:
            yield from _of_product(search, [letter.poly for letter in word])
    yield from stated(search, atom)


def _of_product(search: Search, factors: list[Poly]) -> Iterator[Poly]:
    """The factors' own, in reverse order. That is right only sometimes, as for A'*A or U*D*V'."""
    first, *middle, last = factors
    ends = [next(_direct(search, end), None) for end in (first, last)]
    if None not in ends and middle:
        yield product([_simplest(search, part) for part in (last, product(middle), first)])
    for cut in range(1, len(factors)):
        left, right = product(factors[:cut]), product(factors[cut:])
        if left == right.H or any(next(_direct(search, half), None) for half in (left, right)):
            yield _simplest(search, right) * _simplest(search, left)


@LAWS.add("pinv", cost=Cost.ARGUMENTS + 1)
def pseudoinverse(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    if (inner := only_atom(a)) and inner.operation == "kron":
        search.define(atom, of_kron, *inner.parts)
        return
    for guess in _guesses(search, atom):
        search.algebra.settle()
        if atom not in guess.inside and (relation := search.use(uniqueness, a, guess)):
            search.algebra.define(atom, relation)
            return
    if search.effort > 2 or not is_a_side(search, atom) or len(a.terms) == 1:
        penrose(search, a)


@LAWS.add("rank", cost=Cost.ELIMINATION)
def _rank(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    for y in (each for each in sorted(search.seen) if each.operation == "pinv"):
        for b, undoing in ((y.poly, *y.parts), (*y.parts, y.poly)):
            if b == a:
                search.define(atom, rank_as_trace, a, undoing)
