"""The forms of equation that are no identities."""

from fractions import Fraction

from ...algebra.claims import Claim, Relation
from ...algebra.terms import Apply, Number, Symbol, Term, apply, number
from .reading import Noted


def solved_for(noted: Noted) -> Symbol | None:
    """The symbol that stands alone at the head of a chain, as in `s = G*z - h`."""
    if not (noted.position and noted.position.link == 0 and isinstance(noted.entry, Claim)):
        return None
    step = noted.entry.steps[0]
    ways: list[tuple[Term, Term]] = [(step.left, step.right), (step.right, step.left)]
    for side, other in ways[: 1 + (noted.position.links == 1)] if step.sign == "=" else []:
        if isinstance(side, Symbol) and not isinstance(other, Symbol) and side not in other.symbols:
            return side
    return None


def is_update(step: Relation) -> bool:
    """As `w = w - eta*g` is."""
    first = step.right
    while isinstance(first, Apply) and first.operation in ("add", "sub"):
        first = first.parts[0]
    return (
        step.sign == "=" and isinstance(first, Symbol) and first == step.left and len(step.right.symbols) > 1
    )


def as_rounding(step: Relation) -> Relation | None:
    """For `pi = 3.14`, that the sides differ by less than 0.01."""
    decimal = step.right.parts[0] if getattr(step.right, "operation", "") == "neg" else step.right
    if (
        step.sign != "="
        or not isinstance(decimal, Number)
        or not (decimal.digits or "").partition(".")[2].isdigit()
    ):
        return None
    unit = Fraction(1, 10 ** len((decimal.digits or "").partition(".")[2]))
    return Relation(apply("abs", apply("sub", step.left, step.right)), "<", number(unit))
