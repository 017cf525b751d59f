"""Relates determinants, by moving each through equal forms towards a simplest one."""

from collections import deque
from collections.abc import Iterator
from itertools import combinations_with_replacement
from os.path import commonprefix

from ...algebra.sizes import ONE, SCALAR
from ...algebra.terms import Apply, Named
from ..kernel.blocks import block, is_literal, slots
from ..kernel.operations import det, inverse
from ..kernel.polynomials import Atom, Poly, constant, identity, of_word, total
from ..kernel.statements import invertible
from .orders import lead, over, poly_weight, terms
from .partitions import row_cuts
from .state import Search

Move = tuple[Poly, list[Poly | None]]  # a matrix, and the relations that tie its determinant to the last
_MOST_FORMS = 14


def _size(matrix: Poly) -> tuple[bool, int, bool, int, str]:
    spelling = min(str(matrix), str(matrix.T))
    is_plain = matrix.terms.get(((), ()), matrix.terms.get(lead(matrix)) if matrix else 1) == 1
    return (
        matrix.shape != SCALAR,
        len(matrix.by_word()),
        not is_plain,
        sum(len(w) for _, w in matrix.terms),
        spelling,
    )


def determinant(search: Search, atom: Atom) -> None:
    (start,) = atom.parts
    for v in search.values:
        if v.shape == (start.shape.rows, ONE) and len(v.terms) == 1 and search.algebra.is_zero(start * v):
            search.define(atom, "determinant_with_null_vector", start, v)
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
    waiting, loops = deque([start]), []
    while waiting and len(paths) < _MOST_FORMS * (1 + search.effort):
        matrix = waiting.popleft()
        for moved, relations in _moves(search, matrix):
            reduced = search.algebra.reduce(moved)
            if len(reduced.by_word()) > len(start.by_word()) + 1:
                continue
            path = [*paths[matrix], *relations, search.use("congruence", "det", (moved,), (reduced,))]
            if reduced in paths or reduced.T in paths:
                loops += path * (reduced.T == start != reduced)
                continue
            paths[reduced] = path
            waiting.append(reduced)
            if _size(reduced)[:2] < _size(matrix)[:2]:
                waiting = deque([reduced] if reduced.shape != SCALAR and len(reduced.by_word()) > 1 else [])
                break
    for relation in loops:
        search.algebra.learn(relation)
    for form in paths if search.effort > 1 else [min(paths, key=_size)]:
        for relation in paths[form]:
            search.algebra.learn(relation)


def _moves(search: Search, matrix: Poly) -> Iterator[Move]:
    factor, rest = search.content(matrix)
    if factor != constant(1):
        yield rest, [search.use("determinant_of_product", factor * identity(matrix.shape.rows), rest)]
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
            search.use("size_is_at_least_one", left)
            relation = search.use("sylvester_when_tall", c, left, right) if c.atoms else None
            relation = relation or search.use("sylvester", c, left, right)
            yield (det(moved) if moved.shape.rows.fixed else moved), [relation]
        elif left.shape.is_square:
            yield right, [search.use("determinant_of_product", left, right)]


def _invertible_factors(search: Search, matrix: Poly) -> Iterator[Poly]:
    """Inverses of its terms, and the inverses in and about it, and what they invert."""
    for c, word in matrix.by_word():
        term = c * of_word(word, matrix.shape.rows)
        if word and search.algebra.reduce(term.T * term).number:
            yield term.T
        elif term.number != 1 and search.signs.show(invertible(term), 0) and (undone := search.inverse(term)):
            yield undone
    for atom in sorted(search.seen):
        if atom.operation == "inverse" and atom.shape == matrix.shape and len(atom.parts[0].terms) > 1:
            if atom.parts[0] not in (matrix, matrix.T):
                yield atom.parts[0] if atom in matrix.atoms else atom.poly


def _of_blocks(search: Search, matrix: Poly) -> None:
    first, *rest = row_cuts(matrix)
    top, bottom = slots((first, sum(rest[1:], rest[0])))
    (a, b), (c, d) = [[search.algebra.reduce(i.T * matrix * j) for j in (top, bottom)] for i in (top, bottom)]
    search.learn("congruence", "det", (matrix,), (block([[a, b], [c, d]]),))
    search.learn("determinant_after_swapping_blocks", a, b, c, d)
    for p, q, r, s in ((a, b, c, d), (a.T, c.T, b.T, d.T), (d, c, b, a)):
        eye, other = identity(p.shape.rows), identity(s.shape.rows)

        def shear(below: Poly, eye: Poly = eye, other: Poly = other) -> Poly:
            search.learn("determinant_of_triangular", eye, below.T, other)
            return block([[eye, below.T * 0], [below, other]])

        whole = block([[p, q], [r, s]])
        if not r:
            search.learn("determinant_of_triangular", p, q, s)
        elif eye == other and p + q == r + s:
            search.learn("determinant_of_product", shear(-eye), whole)
            search.learn("determinant_of_product", shear(-eye) * whole, shear(eye))
            search.learn("determinant_of_triangular", p + q, q, s - q)
        elif q and search.signs.show(invertible(p)) and (undone := search.inverse(p)):
            search.invert(p)
            search.algebra.settle()
            clearing, complement = shear(-(r * undone)), s - r * undone * q
            search.learn("determinant_of_product", clearing, whole)
            search.learn("determinant_of_triangular", p, q, complement)
            search.learn("congruence", "det", (clearing * whole,), (block([[p, q], [r * 0, complement]]),))


def of_products(search: Search) -> None:
    """Splits the determinants of the products that the claim writes in a hypothesis, or inverts."""
    values = search.reading.values
    waiting = [t.arguments[0] for t in values if isinstance(t, Apply) and t.operation in ("det", "pow")]
    for given in search.claim.givens:
        if given.sign == "=" and given.left.shape.is_square and given.left.shape != SCALAR:
            waiting += [given.left, given.right]
            _equate(search, values[given.left].poly, values[given.right].poly)
    while waiting:
        term = waiting.pop()
        operation = term.operation if isinstance(term, Apply) else None
        if term.shape != SCALAR and (isinstance(term, Named) or operation in ("transpose", "mul", "kron")):
            waiting += term.parts
            parts = [values[part].poly for part in term.parts]
            if (
                len(parts) == 2
                and all(p.shape.is_square for p in parts)
                and any(len(p.terms) > 1 for p in parts)
            ):
                _of_product(search, parts[0], parts[1], operation == "kron")


def _of_product(search: Search, a: Poly, b: Poly, is_kron: bool) -> None:
    if not is_kron:
        eye = identity((a * b).shape.rows)
        search.learn("determinant_of_product", a * eye, b * eye)
        return
    search.learn("determinant_of_kron", a, b)
    if all(search.signs.show(invertible(part), 0) and search.inverse(part) for part in (a, b)):
        search.learn("mixed_product", a, b, inverse(a), inverse(b))


def _equate(search: Search, left: Poly, right: Poly) -> None:
    """Equal matrices have equal determinants, so if one is invertible then so is the other."""
    if not is_literal(left) and search.first_time("equate", left, right):
        if (relation := search.use("congruence", "det", (left,), (right,))) is not None:
            search.algebra.learn(relation)
            search.ledger.add((constant(-1), relation))
            for a, b in ((left, right), (right, left)):
                if search.signs.show(invertible(b), 0) and search.holds("replacement", "!=", det(b), det(a)):
                    search.signs.learn(invertible(a))


def of_relations(search: Search) -> None:
    """Takes determinants of relations between square matrices that can be written with a product on one side."""
    for rewrite in list(search.algebra.rewrites):
        relation, word = rewrite.relation, rewrite.word
        if word and relation.shape.is_square and not any(a.operation == "inverse" for a in relation.atoms):
            first, *rest = terms(relation)
            if len(rest) < 2:
                _equate(search, first, first - relation)
            elif len(word) == 2 and word[0].shape.is_square and (c := relation.terms.get(((), word))):
                a, b = (letter.poly for letter in word)
                eye = identity(a.shape.rows) * over(1, c)
                a, b = (
                    a + eye * relation.terms.get(((), word[1:]), 0),
                    b + eye * relation.terms.get(((), word[:1]), 0),
                )
                if (right := a * b - relation * over(1, c)).number and word[0] != word[1]:
                    search.learn("determinant_of_product", a, b)
                    _equate(search, a * b, right)
                    search.algebra.settle()
                    search.invert(a)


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
