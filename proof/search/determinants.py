"""Relates determinants, by moving each through equal forms towards a simplest one."""

from collections.abc import Iterator
from typing import Any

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
Move = tuple[Any, ...]  # a new matrix, then the rule and arguments that tie its determinant to the old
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
            for part in (word, word[:1]) if word and not column_and_row(word) else ():
                if of_word(part).shape.is_square and search.signs.show(invertible(of_word(part)), 0):
                    search.invert(of_word(part))
        search.algebra.settle()
        for relation in _path_to_simplest(search, matrix):
            search.algebra.learn(relation)


def _size(matrix: Poly) -> tuple[bool, int, int, int, str]:
    """The simplest forms have few terms, one of which is I, or else a leading coefficient of 1."""
    plainness = (
        0 if not matrix or matrix.terms.get(((), ())) == 1 else 1 if matrix.terms[lead(matrix)] == 1 else 2
    )
    letters = sum(len(word) for _, word in matrix.terms)
    return matrix.shape != SCALAR, len(matrix.by_word()), plainness, letters, min(str(matrix), str(matrix.T))


def _path_to_simplest(search: Search, start: Poly) -> Path:
    """Moves the simplest form first. At high effort it takes uphill moves too, and gives every path."""
    paths: dict[Poly, Path] = {start: []}
    waiting, loops, best = [start], [], _size(start)
    while waiting and len(paths) < _MOST_FORMS * (1 + search.effort):
        waiting.remove(matrix := min(waiting, key=_size))
        if len(matrix.by_word()) < 2 or (search.effort < 2 and _size(matrix)[:3] > best[:3]):
            continue
        for moved, *instance in _moves(search, matrix):
            size = _size(reduced := search.algebra.reduce(moved))
            is_new = reduced not in paths and reduced.T not in paths
            is_uphill = size[:3] > best[:3] or size[:4] > max(best[:4], _size(matrix)[:4])
            is_dropped = is_uphill and (search.effort < 2 or size[1] > len(start.by_word()) + 1)
            if (is_new and not is_dropped) or reduced.T == start != reduced:
                path = [
                    *paths[matrix],
                    search.use(*instance),
                    search.use("congruence", "det", (moved,), (reduced,)),
                ]
                loops += path * (not is_new)
                paths.setdefault(reduced, path)
                waiting += [reduced] * is_new
                best = min(best, size)
    ends = paths if search.effort > 1 else [min(paths, key=_size)]
    return loops + [relation for end in ends for relation in paths[end]]


def _moves(search: Search, matrix: Poly) -> Iterator[Move]:
    factor, rest = search.content(matrix)
    if factor != UNIT:
        yield rest, "determinant_of_product", factor * identity(matrix.shape.rows), rest
    sides = dict.fromkeys((matrix, matrix.T))
    for side in sides:
        yield from _cycles(search, side)
    for side in sides:
        yield from ((f * side, "determinant_of_product", f, side) for f in _invertible_factors(search, side))


def _factorings(matrix: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Ways to write a matrix as a product: of columns and rows, or of a common beginning and the rest."""
    parts = matrix.by_word()
    rows, others = outer_products(matrix)
    if rows and not others:
        yield block([list(rows)]), block([[row] for row in rows.values()])
    for length in range(min((len(word) for _, word in parts), default=0), 0, -1):
        if len(starts := {word[:length] for _, word in parts}) == 1 and not column_and_row(
            start := min(starts)
        ):
            left = of_word(start)
            rests = [c * of_word(word[length:], left.shape.columns) for c, word in parts]
            yield left, total(rests[0].shape, rests)


def _cycles(search: Search, matrix: Poly) -> Iterator[Move]:
    """Takes out a left factor, or moves it to the right past a multiple of the identity."""
    c = total(SCALAR, (c for c, word in matrix.by_word() if not word))
    for left, right in _factorings(matrix - c * identity(matrix.shape.rows)):
        if c:
            moved = c * identity(left.shape.columns) + right * left
            is_tall = c.atoms and left.shape.is_column and search.holds("size_is_at_least_one", left)
            rule = "sylvester_when_tall" if is_tall else "sylvester"
            yield det(moved) if moved.shape.rows.fixed else moved, rule, c, left, right
        elif left.shape.is_square:
            yield right, "determinant_of_product", left, right


def _invertible_factors(search: Search, matrix: Poly) -> Iterator[Poly]:
    """Inverses of its terms and their first letters, and the inverses about it or what they invert."""
    firsts = [(UNIT, word[:1]) for _, word in matrix.terms if len(word) > 1 and word[0].shape.is_square]
    for c, word in dict.fromkeys(matrix.by_word() + firsts):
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
