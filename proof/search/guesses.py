"""Where a value is known by its properties, the claim's own terms are guesses at it."""

from ..kernel.polynomials import Atom, Poly
from .state import Search


def sides(search: Search) -> list[Poly]:
    """Those of the goal."""
    step = search.claim.steps[0]
    return [search.reading.values[side].poly for side in (step.left, step.right)]


def is_a_side(search: Search, atom: Atom) -> bool:
    return any(search.algebra.reduce(side) == atom.poly for side in sides(search))


def stated(search: Search, atom: Atom) -> list[Poly]:
    """What the goal would have this atom be, if it stands alone in one of the goal's terms."""
    goal = search.algebra.reduce(search.reading.goal.conclusion.poly)
    key = next(iter(atom.poly.terms))
    if goal.shape != atom.shape or not (c := goal.terms.get(key)) or c * c != 1:
        return []
    return [guess] if atom not in (guess := atom.poly - goal * c).inside else []
