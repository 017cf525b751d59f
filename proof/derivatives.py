"""Refuses a derivative that has no meaning for its kind of variable."""

from collections.abc import Callable
from dataclasses import replace

from ..algebra.claims import Claim, Relation
from ..algebra.errors import Unreadable
from ..algebra.terms import Apply, Term, apply
from .refutation.emptiness import place_of

_BY_REALS, _BY_COMPLEX = ("deriv", "jac", "hess"), ("wirtinger", "cowirtinger")


def require_meaningful(claim: Claim, is_false: Callable[[Claim], bool]) -> None:
    for relation in claim.givens + claim.steps:
        for term in (part for side in relation.terms for part in side.walk()):
            if isinstance(term, Apply) and (cause := _fault(term, claim, is_false)):
                raise Unreadable(cause, place_of(relation, claim))


def _fault(term: Apply, claim: Claim, is_false: Callable[[Claim], bool]) -> str | None:
    function, variable = term.arguments[0], term.arguments[-1]
    if term.operation in _BY_REALS and variable.is_complex:
        return f"{term.operation} is taken by reals, but {variable} is complex: use wirtinger"
    if term.operation in _BY_COMPLEX and not variable.is_complex:
        return f"wirtinger is taken by a complex symbol, but {variable} is real: use grad"
    is_in_doubt = term.operation == "grad" and variable.is_complex and function.is_complex
    if is_in_doubt and not function.loose and is_false(_is_real(function, variable, claim)):
        return f"a gradient in the complex {variable} needs a real function: for {function}, use wirtinger"
    return None


def _is_real(function: Term, variable: Term, claim: Claim) -> Claim:
    """The claim that it is real, whatever the hypotheses say of the variable."""
    moving = set(variable.symbols[:1])
    givens = (g for g in claim.givens if all(moving.isdisjoint(side.symbols) for side in g.terms))
    return replace(claim, givens=tuple(givens), steps=(Relation(function, "=", apply("conj", function)),))
