"""What a term takes for granted by being defined: inverses that exist, roots that are real."""

from collections.abc import Iterable
from typing import NamedTuple

from ...algebra.terms import Apply, Term
from ...algebra.theories import PRIMITIVES
from .domains import parts_first
from .ranges import Evident, rank_bounds

INVERTIBLE, POSITIVE, NOT_NEGATIVE, DEFINED = "invertible", "positive", "not negative", "defined"


class Condition(NamedTuple):
    term: Term
    need: str

    def __str__(self) -> str:
        if self.need != INVERTIBLE or self.term.shape.is_scalar:
            return f"{self.term} is {'not zero' if self.need == INVERTIBLE else self.need}"
        size = self.term.shape.rows
        bounds = (bound for bound in rank_bounds(self.term) - {size} if bound.names or size.names)
        sizes = sorted(f"{bound} ≥ {size}" for bound in bounds)
        return f"{self.term} is invertible" + (f", so {' and '.join(sizes)}" if sizes else "")

    def is_evident(self, evident: Evident) -> bool:
        if self.need == INVERTIBLE:
            return evident.is_invertible(self.term)
        allowed = {1} if self.need == POSITIVE else {0, 1}
        return self.need != DEFINED and evident.range(self.term).signs <= allowed

    def is_impossible(self, evident: Evident) -> bool:
        wanted = {INVERTIBLE: {-1, 1}, POSITIVE: {1}, NOT_NEGATIVE: {0, 1}}.get(self.need)
        return bool(wanted) and self.term.shape.is_scalar and not evident.range(self.term).signs & wanted


def conditions(terms: Iterable[Term], evident: Evident) -> list[Condition]:
    """Those that the declarations do not make evident, innermost first."""
    parts = (part for part in parts_first(term.unfolded for term in terms) if isinstance(part, Apply))
    needs = dict.fromkeys(PRIMITIVES[part.operation].domain(evident, part, *part.arguments) for part in parts)
    found = (Condition(*need) for need in needs if need)
    return [each for each in found if not each.is_evident(evident)]
