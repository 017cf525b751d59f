"""Shows that something is zero other than by rewriting it: by cancelling, or from its square."""

from ...algebra.sizes import ONE, SCALAR
from ..kernel.operations import vec
from ..kernel.polynomials import Poly, identity
from ..kernel.statements import nonzero, positive
from .orders import by_size, powers_of
from .state import Search


def indirectly(search: Search, goal: Poly) -> bool:
    """Shows that the goal is zero because a multiple of it is, or its squared norm."""
    algebra = search.algebra
    if goal.shape == SCALAR:
        return search.effort > 0 and (_by_conjugate_root(search, goal) or _between(search, goal))
    if _by_cancelling(search, goal):
        return True
    for operation, mirrored in (("transpose", goal.T), ("adjoint", goal.H)):
        if algebra.is_zero(mirrored):
            return algebra.image(operation, mirrored) == goal
    if ONE not in goal.shape and any(a.operation in ("conv", "hadamard", "reciprocal") for a in goal.atoms):
        search.sought += [vec(goal)] * search.first_time("vec", goal)
        if search.holds("vec_loses_nothing", goal):
            return True
    return search.effort > 0 and len(goal.terms) < 12 and _by_squares(search, goal)


def _by_squares(search: Search, poly: Poly) -> bool:
    weights = [identity(poly.shape.rows)]
    weights += [p for p, sign in search.signs.known if sign == ">" and p.shape == weights[0].shape != SCALAR]
    step = search.claim.steps[0]
    both = search.reading.values[step.left].poly + search.reading.values[step.right].poly
    weights += [both] * (both.shape == weights[0].shape and search.signs.show(positive(both), 0))
    return any(search.holds("squares_vanish_together", weight, poly) for weight in weights)


def _by_cancelling(search: Search, goal: Poly, depth: int = 2) -> bool:
    """Multiplies on the left by a matrix whose inverse begins some term."""
    for letter in sorted({word[0] for _, word in goal.terms if word and word[0].operation == "inverse"}):
        (matrix,) = letter.parts
        if any(atom.operation == "kron" for atom in matrix.atoms) and search.first_time("times", letter):
            search.sought.append(matrix * goal)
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
