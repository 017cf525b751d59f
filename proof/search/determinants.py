"""Relates determinants, by moving each through equal forms towards a simplest one."""

from collections import deque
from collections.abc import Iterator
from itertools import combinations_with_replacement
from os.path import commonprefix

from ...algebra.sizes import SCALAR
from ...algebra.terms import Apply, Named
from ..kernel.blocks import block, slots
from ..kernel.operations import det
from ..kernel.polynomials import Atom, Poly, identity, of_word, total
from ..kernel.statements import invertible
from .orders import poly_weight, terms
from .partitions import row_cuts
from .state import Search

Move = tuple[Poly, list[Poly | None]]  # a matrix, and the relations that tie its determinant to the last
_MOST_FORMS = 14


def _size(matrix: Poly) -> tuple[bool, int, bool, int, str]:
    spelling = min(str(matrix), str(matrix.T))
    is_plain = matrix.terms.get(((), ())) == 1
    return (
        matrix.shape != SCALAR,
        len(matrix.by_word()),
        not is_plain,
        sum(len(w) for _, w in matrix.terms),
        spelling,
    )


def determinant(search: Search, atom: Atom) -> None:
    (start,) = atom.parts
    if len(row_cuts(start)) > 1:
        _of_blocks(search, start)
        return
    if len(start.terms) == 1:
        if -start == start.T:
            search.algebra.learn(search.use("determinant_of_transpose", start))
        if (inner := min(start.atoms)).operation == "power" and start == inner.poly:
            search.define(atom, "determinant_of_power", *inner.parts)
        return
    paths: dict[Poly, list[Poly | None]] = {start: []}
    waiting = deque([start])
    while waiting and len(paths) < _MOST_FORMS * (1 + search.effort):
        matrix = waiting.popleft()
        for moved, relations in _moves(search, matrix):
            reduced = search.algebra.reduce(moved)
            if (
                reduced not in paths
                and reduced.T not in paths
                and len(reduced.by_word()) <= len(start.by_word()) + 1
            ):
                paths[reduced] = [
                    *paths[matrix],
                    *relations,
                    search.use("congruence", "det", (moved,), (reduced,)),
                ]
                waiting.append(reduced)
                if _size(reduced)[:2] < _size(matrix)[:2]:
                    waiting = deque(
                        [reduced] if reduced.shape != SCALAR and len(reduced.by_word()) > 1 else []
                    )
                    break
    for form in paths if search.effort > 1 else [min(paths, key=_size)]:
        for relation in paths[form]:
            search.algebra.learn(relation)


def _moves(search: Search, matrix: Poly) -> Iterator[Move]:
    for side in dict.fromkeys((matrix, matrix.T)):
        yield from _cycles(search, side)
    for side in dict.fromkeys((matrix, matrix.T)):
        for factor in _invertible_factors(search, side):
            yield factor * side, [search.use("determinant_of_product", factor, side)]


def _cycles(search: Search, matrix: Poly) -> Iterator[Move]:
    """Takes out a common left factor, or moves it to the right past a multiple of the identity."""
    c = total(SCALAR, (c for c, word in matrix.by_word() if not word))
    parts = [(d, word) for d, word in matrix.by_word() if word]
    prefix = tuple(commonprefix([word for _, word in parts]))  # type: ignore[arg-type]
    pairs = []
    for length in dict.fromkeys((len(prefix), 1) if c else range(1, len(prefix) + 1)) if prefix else ():
        cut = next((i for i, letter in enumerate(prefix[:length]) if letter.is_row), length)
        left = of_word(prefix[:cut])
        rests = [d * of_word(word[cut:], left.shape.columns) for d, word in parts]
        pairs.append((left, total(rests[0].shape, rests)))
    if parts and all(any(letter.is_row for letter in word) for _, word in parts):
        rows: dict[Poly, Poly] = {}
        for d, word in parts:
            cut = next(i for i, letter in enumerate(word) if letter.is_row)
            row = d * of_word(word[cut:])
            rows[of_word(word[:cut])] = rows.get(of_word(word[:cut]), row * 0) + row
        pairs.insert(0, (block([list(rows)]), block([[row] for row in rows.values()])))
    for left, right in pairs:
        if c:
            moved = c * identity(left.shape.columns) + right * left
            relation = search.use("sylvester", c, left, right)
            yield (det(moved) if moved.shape.rows.fixed else moved), [relation]
        elif left.shape.is_square:
            yield right, [search.use("determinant_of_product", left, right)]


def _invertible_factors(search: Search, matrix: Poly) -> Iterator[Poly]:
    """Inverses of its terms, and the inverses in and about it, and what they invert."""
    for c, word in matrix.by_word():
        term = c * of_word(word, matrix.shape.rows)
        if term.number != 1 and search.signs.show(invertible(term), 0) and (undone := search.inverse(term)):
            yield undone
    for atom in sorted(search.seen):
        if atom.operation == "inverse" and atom.shape == matrix.shape and len(atom.parts[0].terms) > 1:
            yield atom.parts[0] if atom in matrix.atoms else atom.poly


def _of_blocks(search: Search, matrix: Poly) -> None:
    first, *rest = row_cuts(matrix)
    top, bottom = slots((first, sum(rest[1:], rest[0])))
    (a, b), (c, d) = [[search.algebra.reduce(i.T * matrix * j) for j in (top, bottom)] for i in (top, bottom)]
    search.algebra.learn(search.use("congruence", "det", (matrix,), (block([[a, b], [c, d]]),)))
    search.learn("determinant_after_swapping_blocks", a, b, c, d)
    for p, q, r, s in ((a, b, c, d), (a.T, c.T, b.T, d.T), (d, c, b, a)):
        if not r:
            search.learn("determinant_of_triangular", p, q, s)
        elif q and search.signs.show(invertible(p)) and (undone := search.inverse(p)):
            search.algebra.learn(search.use("inverse_on_the_left", p))
            search.algebra.settle()
            eye, other = identity(p.shape.rows), identity(s.shape.rows)
            shear, whole = block([[eye, q * 0], [-(r * undone), other]]), block([[p, q], [r, s]])
            complement = s - r * undone * q
            search.learn("determinant_of_triangular", eye, -(r * undone).T, other)
            search.learn("determinant_of_product", shear, whole)
            search.learn("determinant_of_triangular", p, q, complement)
            search.algebra.learn(
                search.use("congruence", "det", (shear * whole,), (block([[p, q], [r * 0, complement]]),))
            )


def of_products(search: Search) -> None:
    """Splits the determinants of products that the claim itself writes."""
    values = search.reading.values
    for term in values:
        if isinstance(term, Apply) and term.operation in ("det", "pow", "div"):
            waiting = [term.arguments[0]]
            while waiting:
                inner = waiting.pop()
                if isinstance(inner, Named) or isinstance(inner, Apply) and inner.operation == "transpose":
                    waiting += inner.parts
                elif isinstance(inner, Apply) and inner.operation == "mul" and inner.shape != SCALAR:
                    a, b = (values[part].poly for part in inner.parts)
                    eye = identity(inner.shape.rows)
                    if a.shape.is_square and b.shape.is_square and len(a.terms) * len(b.terms) > 1:
                        search.learn("determinant_of_product", a * eye, b * eye)
                    waiting += inner.parts


def of_relations(search: Search) -> None:
    """Where a relation equates a square word with one term, as A*B = I does, so are their determinants equal."""
    for rewrite in list(search.algebra.rewrites):
        relation = rewrite.relation
        if (
            rewrite.word
            and relation.shape.is_square
            and not any(a.operation == "inverse" for a in relation.atoms)
        ):
            parts = terms(relation)
            left = (
                relation - parts[-1] if not min(relation.terms, key=lambda key: len(key[1]))[1] else parts[0]
            )
            if (
                len(parts) > 1
                and len(left.terms) * len((left - relation).terms) == 1
                and search.first_time("det", relation)
            ):
                search.algebra.learn(search.use("congruence", "det", (left,), (left - relation,)))
                if search.signs.show(invertible(left - relation), 0):
                    if search.holds("replacement", "!=", det(left - relation), det(left)):
                        search.signs.learn(invertible(left))


def of_pairs(search: Search, atoms: list[Atom]) -> None:
    """Multiplies two determinants together where that gives a simple one."""
    matrices = [atom.parts[0] for atom in atoms if atom.operation == "det" and len(atom.parts[0].terms) > 1]
    for a, b in combinations_with_replacement(matrices[:6], 2):
        for left, right in ((a, b), (b, a), (a.T, b), (a, b.T)):
            if a.shape == b.shape and search.first_time("pair", left, right):
                reduced = search.algebra.reduce(left * right)
                if any(
                    len(reduced.terms) <= len(m.terms) and poly_weight(reduced) <= poly_weight(m)
                    for m in matrices
                ):
                    search.learn("determinant_of_product", left, right)
