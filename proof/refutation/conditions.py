"""What a term takes for granted by being defined: inverses that exist, roots that are real."""

from collections.abc import Iterable
from typing import NamedTuple

from ...algebra.terms import Apply, Dimension, Term
from .domains import parts_first
from .ranges import Evident, bare, is_complex, rank_bounds

INVERTIBLE, POSITIVE, NOT_NEGATIVE, DEFINED = "invertible", "positive", "not negative", "defined"
KINKED = {"abs", "norm", "norm1", "norminf", "rownorms", "median", "rank", "sqrt"}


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


def _condition(term: Apply, evident: Evident) -> Condition | None:
    match term.operation, term.arguments:
        case "div", (_, divisor):
            return Condition(divisor, INVERTIBLE)
        case "pow", (base, exponent):
            low, high, _ = evident.range(exponent)
            if low == high and low % 1 == 0:
                return Condition(base, INVERTIBLE) if low < 0 else None
            if low == high and base.shape.is_scalar:
                return Condition(base, POSITIVE if low < 0 else NOT_NEGATIVE)
            is_safe = base.shape.is_scalar and evident.range(base).signs == {1}
            return None if is_safe or _is_count(exponent) else Condition(term, DEFINED)
        case "sqrt" | "log", (argument,) if not is_complex(argument):
            return Condition(argument, POSITIVE if term.operation == "log" else NOT_NEGATIVE)
        case "sqrt" | "log" | "tan" | "hdiv", _:
            return Condition(term, DEFINED)
        case "grad", (function, _) if _may_have_kinks(function):
            return Condition(term, DEFINED)
    return None


def _is_count(term: Term) -> bool:
    return isinstance(bare(term), Dimension)


def _may_have_kinks(function: Term) -> bool:
    """Whether it has a norm or a root that is not squared."""
    applied = [part for part in function.walk() if isinstance(part, Apply)]
    whole = [] if not isinstance(function, Apply) else [function]
    unsquared = (part for term in applied if not _is_square(term) for part in term.arguments)
    return any(
        isinstance(part := bare(each), Apply) and part.operation in KINKED for each in (*whole, *unsquared)
    )


def _is_square(term: Apply) -> bool:
    return term.operation == "pow" and Evident().range(term.arguments[1])[:2] == (2, 2)


def conditions(terms: Iterable[Term], evident: Evident) -> list[Condition]:
    """Those that the declarations do not make evident, innermost first."""
    parts = (part for part in parts_first(terms) if isinstance(part, Apply))
    found = dict.fromkeys(_condition(part, evident) for part in parts)
    return [each for each in found if each is not None and not each.is_evident(evident)]
