"""Steps that are not rewriting: cancelling, arguing from squares, and drawing on inequalities."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from ...algebra.sizes import ONE, SCALAR, Size
from ..kernel.blocks import determinant_and_adjugate, is_literal, spelled
from ..kernel.operations import cos, sin, squared_norm, vec
from ..kernel.polynomials import Atom, Poly, constant, identity, of_word, trace
from ..kernel.statements import nonnegative, nonzero, zero
from . import determinants
from .orders import by_size, only_word, powers_of, readings, terms
from .squares import hermitian_halves
from .state import Search

_BETWEEN_NORMS = ("norm1_is_largest", "norminf_is_smallest", "norminf_bounds_the_norm")


def indirectly(search: Search, goal: Poly) -> bool:
    """Shows that the goal is zero because a multiple of it is, or its squared norm."""
    algebra = search.algebra
    if goal.shape == SCALAR:
        return search.effort > 0 and (_by_conjugate_root(search, goal) or _between(search, goal))
    if _by_cancelling(search, goal):
        return True
    if algebra.is_zero(goal.T) or not goal.is_real and algebra.is_zero(goal.H):
        algebra.image(*(("transpose", goal.T) if algebra.is_zero(goal.T) else ("adjoint", goal.H)))
        return zero(goal) in search.ledger
    if ONE not in goal.shape and any(a.operation in ("conv", "hadamard", "reciprocal") for a in goal.atoms):
        search.sought += [vec(goal)] * search.first_time("vec", goal)
        if search.holds("vec_loses_nothing", goal):
            return True
    return search.effort > 0 and len(goal.terms) < 12 and _by_squares(search, goal)


def _by_squares(search: Search, poly: Poly) -> bool:
    weights = [identity(poly.shape.rows)]
    weights += [p for p, sign in search.signs.known if sign == ">" and p.shape == weights[0].shape != SCALAR]
    return any(search.holds("squares_vanish_together", weight, poly) for weight in weights)


def _by_cancelling(search: Search, goal: Poly, depth: int = 2) -> bool:
    """Multiplies on the left by a matrix whose inverse begins some term."""
    for letter in sorted({word[0] for _, word in goal.terms if word and word[0].operation == "inverse"}):
        (matrix,) = letter.parts
        links = search.algebra.links(matrix * goal)
        rest = links[-1].after
        if not rest or (depth > 1 and len(rest.terms) < 20 and _by_cancelling(search, rest, depth - 1)):
            search.algebra.retrace(links)
            return search.holds("cancellation", matrix, goal)
    return False


def _by_conjugate_root(search: Search, goal: Poly, depth: int = 3) -> bool:
    """a + b*sqrt(c) is zero if a^2 - b^2*c is, and a and b*sqrt(c) do not have the same sign."""
    roots = [atom for atom in goal.atoms if atom.operation == "sqrt"]
    if not roots or not depth or len(goal.terms) > 12:
        return False
    rest = powers_of(goal, max(roots, key=by_size)).get(0, goal * 0)
    conjugate = rest * 2 - goal
    links = search.algebra.links(conjugate * goal)
    if links[-1].after and not _by_conjugate_root(search, links[-1].after, depth - 1):
        return False
    search.algebra.retrace(links)
    if search.signs.show(nonzero(conjugate)):
        return search.holds("cancellation", conjugate, goal)
    for sign in (1, -1):
        a, b = rest * sign, (rest - goal) * sign
        if search.holds("smaller_by_squares", a, b) and search.holds("smaller_by_squares", b, a):
            return search.holds("zero_between", goal)
    return False


def _between(search: Search, goal: Poly) -> bool:
    has_order = any(sign == ">=" and poly.atoms & goal.atoms for poly, sign in search.signs.known)
    return has_order and search.effort == 2 and search.holds("zero_between", goal)


def from_hypotheses(search: Search, goal: Poly) -> None:
    """Brings in what the hypotheses imply and the goal does not mention."""
    algebra = search.algebra
    if search.first_time("products"):
        determinants.of_products(search)
    given = [h.conclusion.poly for h in search.reading.hypotheses if h.conclusion.sign == "="]
    if given or any(atom.operation == "det" for atom in goal.inside):
        determinants.of_relations(search)
    if not given:
        return
    for relation in given:
        if is_literal(relation) and relation.shape.is_square and search.first_time("literal", relation):
            _square_inverses(search, relation)
    for matrix in search.values:
        is_short = len(matrix.terms) < (5 if search.effort else 2)
        if is_short and matrix.shape.is_square and matrix.shape != SCALAR and not is_literal(matrix):
            if any(matrix.atoms and matrix.atoms <= relation.atoms for relation in given):
                search.invert(matrix)
    algebra.settle()
    for rewrite in list(algebra.rewrites):
        if rewrite.relation.shape == SCALAR and search.first_time("sum of squares", rewrite.relation):
            _vanishing_squares(search, rewrite.relation)
    for matrix in search.values if search.effort == 1 else ():
        if matrix.shape.is_square and matrix.shape != SCALAR and len(matrix.terms) == 1:
            for k in (k for k in range(2, 5) if not algebra.reduce(matrix**k)):
                search.learn("trace_of_nilpotent", matrix, constant(k))
                search.learn("determinant_with_nilpotent", matrix, constant(k))
    if search.effort in (2, 4):
        _vanishing_words(search, goal)


def _square_inverses(search: Search, relation: Poly) -> None:
    """From A*B = I for matrices written out: their determinants, and that B is A's adjugate over its determinant."""
    eye = identity(relation.shape.rows)
    values = dict.fromkeys(v.poly for v in search.reading.values.values() if v.poly.shape == relation.shape)
    for a, b in product([*values, *(value.T for value in values)], values):
        if len(a.terms) > 1 and len(b.terms) > 1 and a * b - spelled(eye) == relation:
            search.learn("congruence", "det", (a * b,), (spelled(eye),))
            search.algebra.learn(search.ledger.combine([(determinant_and_adjugate(a)[1], relation, eye)]))
            search.algebra.learn(search.ledger.combine([(eye, relation, determinant_and_adjugate(b)[1])]))
            return


def _vanishing_squares(search: Search, relation: Poly) -> None:
    """Where terms that are not negative add up to zero, each is zero."""
    parts = terms(relation)
    if 1 < len(parts) < 10 and (sign := search.signs.sign_of(parts[0], ">=", 0)):
        if all(search.signs.show(nonnegative(part * sign), 0) for part in parts):
            for part in parts:
                if search.signs.show(nonnegative((relation - part) * sign), 0):
                    search.use("replacement", ">=", (relation - part) * sign, -part * sign)
                    search.learn("zero_between", part * sign)
    for square, sign in list(search.signs.known):
        if sign == ">=" and square.atoms & relation.atoms:
            for value in search.reading.values.values():
                if (
                    len(value.poly.terms) < 8
                    and value.poly.inside <= square.inside
                    and squared_norm(value.poly) == square
                ):
                    search.learn("squares_vanish_together", identity(value.poly.shape.rows), value.poly)
    for atom in sorted(relation.atoms):
        if atom.operation == "tr" and len(parts) == 1:
            for weight, half in (pair for word in readings(atom) for pair in hermitian_halves(word)):
                search.learn("squares_vanish_together", weight, half)


def _vanishing_words(search: Search, goal: Poly) -> None:
    """Tries short words, and their differences, for a squared norm of zero."""
    letters = sorted({a for r in search.algebra.rewrites for a in r.relation.atoms if a.shape != SCALAR})[:6]
    polys = [letter.poly for letter in letters]
    polys += [a * b for a in polys for b in polys if a.shape.columns == b.shape.rows]
    short = [p for p in polys if p.shape != SCALAR and search.algebra.reduce(p) == p][:24]
    candidates = short + [a - b for a, b in combinations(short, 2) if a.shape == b.shape]
    candidates += [a * goal for a in polys[: len(letters)] if a.shape.columns == goal.shape.rows]
    for candidate in candidates:
        if search.algebra.is_zero(squared_norm(candidate)):
            search.learn("squares_vanish_together", identity(candidate.shape.rows), candidate)
    search.algebra.settle()


def inequalities(search: Search, goal: Poly) -> None:
    """Adds the instances of classical inequalities that bear on the goal's atoms."""
    atoms = sorted(goal.inside | search.algebra.reduce(goal).inside, key=by_size)
    for atom in atoms:
        for instance in _instances(search, atom, atoms):
            if search.first_time(*instance) and (gap := search.use(*instance)):
                search.signs.learn(nonnegative(gap))


def _instances(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[tuple[Any, ...]]:
    match atom.operation:
        case "size":
            yield "size_is_at_least_one", identity(Size.of(atom.arguments[0]))
        case "exp" | "log":
            yield "exp_is_convex" if atom.operation == "exp" else "log_is_concave", *atom.parts
        case "sin" | "cos":
            search.learn("pythagoras", *atom.parts)
            search.algebra.settle()
            yield from (("squares_are_nonnegative", constant(1), f(*atom.parts)) for f in (sin, cos))
            yield from (("smaller_by_squares", constant(1), atom.poly * sign) for sign in (1, -1))
        case "norm1" | "norminf":
            yield from ((rule, *atom.parts) for rule in _BETWEEN_NORMS)
            for other in atoms:
                if (
                    other.operation == atom.operation
                    and other < atom
                    and other.parts[0].shape == atom.parts[0].shape
                ):
                    for b in (other.parts[0], -other.parts[0]):
                        if len((atom.parts[0] + b).terms) <= max(
                            len(c.parts[0].terms) for c in atoms if c.parts
                        ):
                            yield f"triangle_for_{atom.operation}", atom.parts[0], b
        case "median":
            centres = (
                value for value in search.values if value.shape == atom.shape and atom not in value.inside
            )
            yield from (("median_minimises_norm1", atom.parts[0], centre) for centre in centres)
        case "tr":
            yield from _for_trace(search, atom) if len(atoms) < 30 else ()


def _for_trace(search: Search, atom: Atom) -> Iterator[tuple[Any, ...]]:
    for word in readings(atom):
        if word[-1].operation == "rownorms":
            yield "weighted_rownorms_are_nonnegative", *word[-1].parts, of_word(word[:-1]).T
        for cut in range(2, len(word) - 1):
            front, back = of_word(word[:cut]), of_word(word[cut:])
            if front.shape.is_square and search.holds("trace_bounds_semidefinite", front):
                yield "trace_of_semidefinite_product", trace(front) * identity(front.shape.rows) - front, back
    word = only_word(atom.parts[0])
    for cut in range(1, len(word) + (not word[0].is_row)) if search.effort else ():
        left, right = of_word(word[:cut]).H, of_word(word[cut:], word[0].shape.rows)
        yield "cauchy_schwarz", identity(left.shape.rows), left, right
        if cut > 1 and word[cut - 1].shape.is_square:
            yield "cauchy_schwarz", word[cut - 1].poly, of_word(word[: cut - 1]).H, right
