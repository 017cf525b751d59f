"""Relates determinants, by moving each through equal forms towards a simplest one."""

from collections import deque
from collections.abc import Iterator

from ...algebra.sizes import ONE, SCALAR
from ..kernel.blocks import block, slots
from ..kernel.operations import det
from ..kernel.polynomials import Atom, Poly, identity, of_word, total
from ..kernel.statements import invertible
from .ledger import UNIT
from .orders import column_and_row, lead, only_atom, outer_products
from .partitions import row_cuts
from .state import Search

Path = list[Poly | None]  # known zeros that tie one determinant to another
Move = tuple[Poly, Poly | None]  # a new matrix, and the known zero that ties its determinant to the old
_MOST_FORMS = 14


def determinant(search: Search, atom: Atom) -> None:
    (matrix,) = atom.parts
    for v in search.values:
        if v.shape == (matrix.shape.rows, ONE) and len(v.terms) == 1 and search.algebra.is_zero(matrix * v):
            search.define(atom, "determinant_with_null_vector", matrix, v)
    if -matrix == matrix.T:
        search.learn("determinant_of_product", -identity(matrix.shape.rows), matrix)
        search.learn("determinant_of_transpose", matrix)
    if len(row_cuts(matrix)) > 1:
        _of_blocks(search, matrix)
    elif (inner := only_atom(matrix)) and inner.operation == "power":
        search.define(atom, "determinant_of_power", *inner.parts)
    elif len(matrix.terms) > 1:
        for _, word in matrix.by_word():
            if word and not column_and_row(word) and search.signs.show(invertible(of_word(word)), 0):
                search.invert(of_word(word))
        search.algebra.settle()
        for relation in _path_to_simplest(search, matrix):
            search.algebra.learn(relation)


def _size(matrix: Poly) -> tuple[bool, int, bool, int, str]:
    is_plain = not matrix or matrix.terms.get(((), ()), matrix.terms[lead(matrix)]) == 1
    letters = sum(len(word) for _, word in matrix.terms)
    return (
        matrix.shape != SCALAR,
        len(matrix.by_word()),
        not is_plain,
        letters,
        min(str(matrix), str(matrix.T)),
    )


def _path_to_simplest(search: Search, start: Poly) -> Path:
    """Breadth first, starting afresh from any form with fewer terms. At high effort, all the paths."""
    paths: dict[Poly, Path] = {start: []}
    waiting, loops = deque([start]), []
    while waiting and len(paths) < _MOST_FORMS * (1 + search.effort):
        matrix = waiting.popleft()
        for moved, relation in _moves(search, matrix):
            reduced = search.algebra.reduce(moved)
            if len(reduced.by_word()) > len(start.by_word()) + 1:
                continue
            is_new = reduced not in paths and reduced.T not in paths
            if not is_new and not reduced.T == start != reduced:
                continue
            path = [*paths[matrix], relation, search.use("congruence", "det", (moved,), (reduced,))]
            if not is_new:
                loops += path
                continue
            paths[reduced] = path
            waiting.append(reduced)
            if _size(reduced)[:2] < _size(matrix)[:2]:
                waiting = deque([reduced] if len(reduced.by_word()) > 1 else [])
                break
    ends = paths if search.effort > 1 else [min(paths, key=_size)]
    return loops + [relation for end in ends for relation in paths[end]]


def _moves(search: Search, matrix: Poly) -> Iterator[Move]:
    factor, rest = search.content(matrix)
    if factor != UNIT:
        yield rest, search.use("determinant_of_product", factor * identity(matrix.shape.rows), rest)
    sides = dict.fromkeys((matrix, matrix.T))
    for side in sides:
        yield from _cycles(search, side)
    for side in sides:
        for factor in _invertible_factors(search, side):
            yield factor * side, search.use("determinant_of_product", factor, side)


def _factorings(matrix: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Ways to write a matrix as a product: of columns and rows, or of a common beginning and the rest."""
    parts = matrix.by_word()
    rows, others = outer_products(matrix)
    if rows and not others:
        yield block([list(rows)]), block([[row] for row in rows.values()])
    for length in range(min((len(word) for _, word in parts), default=0), 0, -1):
        if len(starts := {word[:length] for _, word in parts}) == 1 and not column_and_row(*starts):
            left = of_word(*starts)
            rests = [c * of_word(word[length:], left.shape.columns) for c, word in parts]
            yield left, total(rests[0].shape, rests)


def _cycles(search: Search, matrix: Poly) -> Iterator[Move]:
    """Takes out a left factor, or moves it to the right past a multiple of the identity."""
    c = total(SCALAR, (c for c, word in matrix.by_word() if not word))
    for left, right in _factorings(matrix - c * identity(matrix.shape.rows)):
        if c:
            moved = c * identity(left.shape.columns) + right * left
            search.use("size_is_at_least_one", left)
            relation = search.use("sylvester_when_tall", c, left, right) if c.atoms else None
            yield (
                det(moved) if moved.shape.rows.fixed else moved,
                relation or search.use("sylvester", c, left, right),
            )
        elif left.shape.is_square:
            yield right, search.use("determinant_of_product", left, right)


def _invertible_factors(search: Search, matrix: Poly) -> Iterator[Poly]:
    """Inverses of its terms, and the inverses in and about it, and what they invert."""
    for c, word in matrix.by_word():
        term = c * of_word(word, matrix.shape.rows)
        if word and search.algebra.reduce(term.T * term).number:
            yield term.T
        elif term.number != 1 and search.signs.show(invertible(term), 0) and (undone := search.inverse(term)):
            yield undone
    for atom in sorted(search.seen):
        is_inverse = atom.operation == "inverse" and atom.shape == matrix.shape
        if is_inverse and len(atom.parts[0].terms) > 1 and atom.parts[0] not in (matrix, matrix.T):
            yield atom.parts[0] if atom in matrix.atoms else atom.poly


def _of_blocks(search: Search, matrix: Poly) -> None:
    first, *rest = row_cuts(matrix)
    top, bottom = slots((first, sum(rest[1:], rest[0])))
    (a, b), (c, d) = [[search.algebra.reduce(i.T * matrix * j) for j in (top, bottom)] for i in (top, bottom)]
    search.learn("congruence", "det", (matrix,), (block([[a, b], [c, d]]),))
    search.learn("determinant_after_swapping_blocks", a, b, c, d)
    for p, q, r, s in ((a, b, c, d), (a.T, c.T, b.T, d.T), (d, c, b, a)):
        _triangulate(search, p, q, r, s)


def _triangulate(search: Search, a: Poly, b: Poly, c: Poly, d: Poly) -> None:
    """Clears the block below the diagonal with shears, whose determinants are 1."""
    top, bottom, whole = identity(a.shape.rows), identity(d.shape.rows), block([[a, b], [c, d]])

    def shear(below: Poly) -> Poly:
        search.learn("determinant_of_triangular", top, below.T, bottom)
        return block([[top, b * 0], [below, bottom]])

    if not c:
        search.learn("determinant_of_triangular", a, b, d)
    elif top == bottom and a + b == c + d:
        search.learn("determinant_of_product", shear(-top), whole)
        search.learn("determinant_of_product", shear(-top) * whole, shear(top))
        search.learn("determinant_of_triangular", a + b, b, d - b)
    elif b and (undone := search.invert(a)):
        search.algebra.settle()
        clearing, complement = shear(-(c * undone)), d - c * undone * b
        search.learn("determinant_of_product", clearing, whole)
        search.learn("determinant_of_triangular", a, b, complement)
        search.learn("congruence", "det", (clearing * whole,), (block([[a, b], [c * 0, complement]]),))
