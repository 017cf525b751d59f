"""Keeps the long exponents of densities whole, in their logarithms and in equations between products."""

from ....algebra.sizes import SCALAR
from ...kernel import logic
from ...kernel.polynomials import Atom, Monomial, Poly
from ...kernel.statements import zero
from ...kernel.theories import exponentials as laws
from ...kernel.theories.moments import without
from ..agenda import EFFORTS, LAWS, SWEEPS, Cost
from ..ledger import UNIT
from ..orders import denominator, terms
from ..state import Search
from ..strategy import prove_within
from .exponentials import one_exponential

_LONG = 2  # terms of an exponent, past which taking it apart term by term is slow


def _exponentials(term: Poly) -> Monomial:
    ((monomial, _),) = term.terms
    return tuple(pair for pair in monomial if pair[0].operation == "exp")


@LAWS.add("log", cost=Cost.DEFINITIONS)
def _log_of_density(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    for factor, k in _exponentials(a) if len(a.terms) == 1 and len(a.atoms) > 1 else ():
        if k > 0 and len(factor.parts[0].terms) > 1:
            steps = (
                search.use(laws.log_of_product, factor.poly, without(a, factor)),
                search.use(laws.log_of_exp, *factor.parts),
            )
            search.algebra.define(atom, search.ledger.add(*filter(None, steps)) if all(steps) else None)
            return


@SWEEPS.add("exp", cost=Cost.DEFINITIONS)
def _by_exponents(search: Search, _: list[Poly]) -> None:
    goal, sign = search.reading.goal.conclusion
    if sign != "=" or goal.shape != SCALAR or len(goal.terms) != 2 or not search.first_time(_by_exponents):
        return
    cleared = denominator(goal) * goal
    sides = [_exponentials(term) for term in terms(cleared)]
    if sum(len(atom.parts[0].terms) for side in sides for atom, _ in side) <= _LONG:
        return
    (left, a), (right, b) = (one_exponential(search, side) for side in sides)
    first, second = (
        term * Poly(SCALAR, {(tuple((e, -k) for e, k in side), ()): 1})
        for term, side in zip(terms(cleared), sides, strict=True)
    )
    if prove_within(search, zero(a - b), EFFORTS[:4]) and prove_within(
        search, zero(first + second), EFFORTS[:4]
    ):
        link = search.use(logic.congruence, "exp", (a,), (b,)) or goal * 0
        same = search.ledger.add(link, (-UNIT, left), right)  # one product of exponentials less the other
        search.ledger.add((first, same), (Poly(SCALAR, {(sides[1], ()): 1}), first + second))
        search.algebra.learn(search.use(logic.cancellation, denominator(goal), goal))
