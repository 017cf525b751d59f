"""In notes, a symbol under a derivative may stand for a function, as J does after `J = norm(X*w - y)^2`."""

from collections.abc import Iterable
from dataclasses import replace

from ...algebra.claims import Claim, Relation
from ...algebra.terms import Apply, Named, Symbol, Term
from ...algebra.theories import PRIMITIVES


def _derivatives(claim: Claim) -> list[Apply]:
    terms = (
        term for step in claim.unfolded.steps for side in (step.left, step.right) for term in side.walk()
    )
    return [term for term in terms if isinstance(term, Apply) and PRIMITIVES[term.operation].binds]


def unknown_function(claim: Claim) -> Term | None:
    """A symbol that is differentiated by another, all alone. Nobody means that to be 0."""
    pairs = (term.arguments for term in _derivatives(claim))
    return next((body for body, variable in pairs if isinstance(body, Symbol) and body != variable), None)


def with_functions(claim: Claim, equations: Iterable[Relation]) -> Claim:
    """The claim with a name for each differentiated symbol that an equation makes depend on the variable."""
    if not (derivatives := _derivatives(claim)):
        return claim
    variables = {term.arguments[-1] for term in derivatives}
    bodies = {each.left: each.right for each in equations if each.sign == "=" and each.left not in variables}
    names: dict[Term, Term] = {}

    def resolve(symbol: Symbol) -> None:
        if body := bodies.pop(symbol, None):
            for inner in body.symbols:
                resolve(inner)
            body = body.replace(names)
            if symbol not in body.symbols and not variables.isdisjoint(body.symbols):
                names[symbol] = Named(symbol.name, body)

    for symbol in (symbol for term in derivatives for symbol in term.arguments[0].symbols):
        resolve(symbol)

    def named(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
        return tuple(replace(r, left=r.left.replace(names), right=r.right.replace(names)) for r in relations)

    symbols = dict.fromkeys((*claim.symbols, *(symbol for name in names.values() for symbol in name.symbols)))
    kept = tuple(symbol for symbol in symbols if symbol not in names)
    return replace(claim, symbols=kept, givens=named(claim.givens), steps=named(claim.steps))
