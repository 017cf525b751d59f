"""Brings in what the hypotheses imply, where rewriting by them would not find it."""

from itertools import combinations, product

from ...algebra.sizes import SCALAR
from ..kernel.blocks import determinant_and_adjugate, is_literal, spelled
from ..kernel.operations import squared_norm
from ..kernel.polynomials import Poly, constant, identity
from ..kernel.statements import nonnegative, nonzero
from . import products
from .orders import only_atom, over, readings, terms
from .squares import hermitian_halves
from .state import Search


def draw_on(search: Search, goal: Poly) -> None:
    algebra = search.algebra
    if search.first_time("products"):
        products.as_written(search)
    given = [
        known.poly for _, known in search.reading.hypotheses if known.sign == "=" and known in search.ledger
    ]
    if given or any(atom.operation == "det" for atom in goal.inside):
        products.in_relations(search)
    if not any(given):
        return
    algebra.settle()
    for relation in [rewrite.relation for rewrite in algebra.rewrites if not rewrite.word]:
        if search.first_time("scalar", relation):
            _nonzero_sides(search, relation)
            _vanishing_squares(search, relation)
    for relation in given:
        if is_literal(relation) and relation.shape.is_square and search.first_time("literal", relation):
            _adjugates(search, relation)
        elif relation.shape != SCALAR and len(relation.terms) < 6 and search.effort == 1:
            _traces(search, relation, goal)
    for matrix in search.values:
        is_short = matrix.shape != SCALAR and len(matrix.terms) < (5 if search.effort else 2)
        is_constrained = matrix.atoms and any(matrix.atoms <= relation.atoms for relation in given)
        if is_short and is_constrained and matrix.shape.is_square and not is_literal(matrix):
            _square_matrix(search, matrix)
    algebra.settle()
    if search.effort in (2, 4):
        _vanishing_words(search, goal)


def _square_matrix(search: Search, matrix: Poly) -> None:
    if search.algebra.reduce(matrix).atoms:
        search.invert(matrix)
    for k in range(2, 5) if search.effort == 1 and len(matrix.terms) == 1 else ():
        if not search.algebra.reduce(matrix**k):
            search.learn("trace_of_nilpotent", matrix, constant(k))
            search.learn("determinant_with_nilpotent", matrix, constant(k))


def _traces(search: Search, relation: Poly, goal: Poly) -> None:
    """The trace of a relation, and its inner product with the goal."""
    factors = [identity(relation.shape.rows)] * relation.shape.is_square
    for factor in factors + [goal.H] * (goal.shape == relation.shape):
        traced = search.algebra.image("tr", search.ledger.add((factor, relation)))
        search.algebra.learn(traced)
        _vanishing_squares(search, traced)


def _adjugates(search: Search, relation: Poly) -> None:
    """From A*B = I for matrices written out: each is the other's adjugate over its determinant."""
    eye = identity(relation.shape.rows)
    values = [value for value in search.values if value.shape == relation.shape and len(value.terms) > 1]
    for a, b in product([*values, *(value.T for value in values)], values):
        if a * b - spelled(eye) == relation:
            search.learn("congruence", "det", (a * b,), (spelled(eye),))
            search.algebra.learn(search.ledger.combine([(determinant_and_adjugate(a)[1], relation, eye)]))
            search.algebra.learn(search.ledger.combine([(eye, relation, determinant_and_adjugate(b)[1])]))
            return


def _nonzero_sides(search: Search, relation: Poly) -> None:
    """A product that equals something known not to be zero is not zero."""
    for side in terms(relation) if len(relation.terms) == 2 else ():
        if search.signs.via(nonzero(side), side - relation, 0):
            search.signs.learn(nonzero(side))


def _vanishing_squares(search: Search, relation: Poly) -> None:
    """Where terms that are not negative add up to zero, each is zero, and so is what it is the square of."""
    for value in (value for value in search.values if len(value.terms) < 8):
        if nonnegative(square := squared_norm(value)) in search.signs.known and square.atoms & relation.atoms:
            search.learn("squares_vanish_together", identity(value.shape.rows), value)
    parts = terms(relation)
    if not 0 < len(parts) < 10 or not (sign := search.signs.sign_of(parts[0], ">=", 0)):
        return
    for part in parts:
        search.use("replacement", ">=", (relation - part) * sign, -part * sign)
        if not (vanished := search.use("zero_between", part * sign)):
            return
        unit = search.ledger.add((constant(over(1, *vanished.terms.values())), vanished))
        search.algebra.learn(unit)
        if (atom := only_atom(unit)) and atom.operation == "tr":
            for halves in (pair for word in readings(atom) for pair in hermitian_halves(word)):
                search.learn("squares_vanish_together", *halves)


def _vanishing_words(search: Search, goal: Poly) -> None:
    """Tries short words, and their differences, for a squared norm of zero."""
    atoms = {atom for rewrite in search.algebra.rewrites for atom in rewrite.relation.atoms}
    letters = [atom.poly for atom in sorted(atoms) if atom.shape != SCALAR][:6]
    pairs = [a * b for a in letters for b in letters if a.shape.columns == b.shape.rows]
    short = [p for p in letters + pairs if p.shape != SCALAR and search.algebra.reduce(p) == p][:24]
    candidates = short + [a - b for a, b in combinations(short, 2) if a.shape == b.shape]
    candidates += [a * goal for a in letters if a.shape.columns == goal.shape.rows]
    for candidate in candidates:
        if search.algebra.is_zero(squared_norm(candidate)):
            search.learn("squares_vanish_together", identity(candidate.shape.rows), candidate)
    search.algebra.settle()
