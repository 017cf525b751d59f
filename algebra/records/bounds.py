"""Ranges of reals, and how a record says where it is defined and what values it takes."""

from collections.abc import Callable
from fractions import Fraction
from math import inf
from typing import Any, Literal, NamedTuple, Protocol

End = Fraction | float
_LONGEST = 10**100


class Range(NamedTuple):
    """A closed interval, less a few points."""

    low: End = -inf
    high: End = inf
    holes: frozenset[End] = frozenset()

    def has(self, x: End) -> bool:
        return self.low <= x <= self.high and x not in self.holes

    @property
    def signs(self) -> set[int]:
        return {s for s, there in ((-1, self.low < 0), (0, self.has(0)), (1, self.high > 0)) if there}

    @property
    def is_empty(self) -> bool:
        return self.low >= self.high and not self.has(self.low)

    def meet(self, other: "Range") -> "Range":
        return Range(max(self.low, other.low), min(self.high, other.high), self.holes | other.holes)

    def negated(self) -> "Range":
        return Range(-self.high, -self.low, frozenset(-x for x in self.holes))

    def plus(self, other: "Range") -> "Range":
        ends = ((self.low, other.low), (self.high, other.high))
        holes = frozenset(a + b for a, b in ends if a in self.holes or b in other.holes)
        return modest(self.low + other.low, self.high + other.high, holes)

    def times(self, other: "Range") -> "Range":
        corners = [a * b if a and b else 0 for a in self[:2] for b in other[:2]]  # pyright: ignore[reportOperatorIssue]
        return modest(min(corners), max(corners), frozenset() if self.has(0) or other.has(0) else NO_ZERO)

    def reciprocal(self) -> "Range":
        if self.low == self.high != 0:
            return Range(1 / Fraction(self.low), 1 / Fraction(self.low))
        return Range(0 if self.low >= 0 else -inf, 0 if self.high <= 0 else inf, NO_ZERO)


def modest(low: End, high: End, holes: frozenset[End] = frozenset()) -> Range:
    """Ends with very many digits are let go: all but their sign."""

    def is_long(x: End) -> bool:
        return isinstance(x, Fraction) and max(abs(x.numerator), x.denominator) > _LONGEST

    if not (is_long(low) or is_long(high)):
        return Range(low, high, holes)
    return Range(0 if low >= 0 else -inf, 0 if high <= 0 else inf, holes if low <= 0 <= high else NO_ZERO)


NO_ZERO: frozenset[End] = frozenset({0})
ANY, POSITIVE, NOT_NEGATIVE, NONZERO = Range(), Range(0, inf, NO_ZERO), Range(0), Range(holes=NO_ZERO)


Operand = Any  # a term, of which a record reads `shape` and `is_complex`. It asks `Known` the rest.
Need = Literal["invertible", "positive", "not negative", "defined"]


class Known(Protocol):
    """What is evident from a claim's declarations and hypotheses."""

    def range(self, term: Operand, /) -> Range:
        """Of a real, or of x'*term*x over the unit vectors x."""
        ...

    def entry_range(self, term: Operand, /) -> Range: ...
    def product_range(self, left: Operand, right: Operand, /) -> Range: ...
    def has(self, term: Operand, qualifier: str, /) -> bool: ...
    def is_count(self, term: Operand, /) -> bool: ...
    def is_invertible(self, term: Operand, /) -> bool: ...
    def is_nonzero(self, term: Operand, /) -> bool: ...
    def may_have_kinks(self, term: Operand, /) -> bool: ...


# From (known, term, *arguments), what must be so for the term to have a value, and of what.
DomainRule = Callable[..., tuple[Operand, Need] | None]


def everywhere(*_: object) -> None:
    return None


def not_everywhere(_: Known, term: Operand, *__: Operand) -> tuple[Operand, Need]:
    """For a domain that no simple condition describes."""
    return term, "defined"


def where_real_is(need: Need) -> DomainRule:
    return lambda known, term, x: (term, "defined") if x.is_complex else (x, need)


def all_invertible(known: Known, *arguments: Operand) -> bool:
    return all(map(known.is_invertible, arguments))


def of_magnitude(known: Known, x: Operand) -> Range:
    return POSITIVE if known.is_nonzero(x) else NOT_NEGATIVE
