"""What the qualifiers and plain hypotheses make evident: the range of a real, and bounds on a rank."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from math import inf
from typing import NamedTuple

from ...algebra.claims import Relation
from ...algebra.sizes import Size
from ...algebra.terms import Apply, Constant, Dimension, Named, Number, Symbol, Term, apply, number
from .qualifiers import NOT_ZERO, ORTHONORMAL, SYMMETRIC

End = Fraction | float
_MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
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
        return _modest(self.low + other.low, self.high + other.high, holes)

    def times(self, other: "Range") -> "Range":
        corners = [a * b if a and b else 0 for a in self[:2] for b in other[:2]]  # pyright: ignore[reportOperatorIssue]
        return _modest(min(corners), max(corners), frozenset() if self.has(0) or other.has(0) else _ZERO)

    def reciprocal(self) -> "Range":
        if self.low == self.high != 0:
            return Range(1 / Fraction(self.low), 1 / Fraction(self.low))
        return Range(0 if self.low >= 0 else -inf, 0 if self.high <= 0 else inf, _ZERO)


def _modest(low: End, high: End, holes: frozenset[End] = frozenset()) -> Range:
    """Ends with very many digits are let go: all but their sign."""

    def is_long(x: End) -> bool:
        return isinstance(x, Fraction) and max(abs(x.numerator), x.denominator) > _LONGEST

    if not (is_long(low) or is_long(high)):
        return Range(low, high, holes)
    return Range(0 if low >= 0 else -inf, 0 if high <= 0 else inf, holes if low <= 0 <= high else _ZERO)


_ZERO: frozenset[End] = frozenset({0})
ANY, POSITIVE, NOT_NEGATIVE, NONZERO = Range(), Range(0, inf, _ZERO), Range(0), Range(holes=_ZERO)


def bare(term: Term) -> Term:
    while isinstance(term, Named):
        term = term.body
    return term


def factors(term: Term) -> list[Term]:
    """The factors of a product, in order. A real factor of a matrix is not taken apart."""
    match bare(term):
        case Apply("mul", parts) if not any(part.shape.is_scalar for part in parts):
            return [factor for part in parts for factor in factors(part)]
        case other:
            return [other]


def is_complex(term: Term) -> bool:
    return any(
        "complex" in part.qualifiers if isinstance(part, Symbol) else part.name in ("imaginary", "dft")
        for part in term.walk()
        if isinstance(part, Symbol | Constant)
    )


def rank_bounds(term: Term) -> set[Size]:
    """Sizes that the rank cannot pass."""
    match bare(term):
        case Apply("mul", parts):
            found = [rank_bounds(part) for part in parts if not part.shape.is_scalar]
        case Apply("transpose" | "adjoint" | "neg" | "div", (a, *_)):
            found = [rank_bounds(a)]
        case _:
            found = []
    return set(term.shape).union(*found)


class Evident:
    """Sound but far from complete. All that it says holds wherever the term is defined."""

    def __init__(self, givens: Iterable[Relation] = ()) -> None:
        self._known: dict[Term, Range] = {}
        self.range = cache(self._range)
        self.is_invertible = cache(self._is_invertible)
        for given in givens:
            if given.left.shape.is_scalar:
                self._learn(given.left, given.sign, given.right)
                self._learn(given.right, _MIRRORED[given.sign], given.left)
                self._learn(apply("sub", given.left, given.right), given.sign, number(0))
                self._learn(apply("sub", given.right, given.left), _MIRRORED[given.sign], number(0))

    def _learn(self, term: Term, sign: str, other: Term) -> None:
        low, high, _ = bound = self.range(other)
        if is_complex(term) or is_complex(other):
            return
        narrowed = {
            "=": bound,
            "!=": Range(holes=frozenset({low} if low == high else ())),
            "<": Range(-inf, high, frozenset({high})),
            "<=": Range(-inf, high),
            ">": Range(low, inf, frozenset({low})),
            ">=": Range(low, inf),
        }[sign]
        self._known[bare(term)] = self.range(term).meet(narrowed)
        self.range.cache_clear()

    def contradicts(self, given: Relation) -> bool:
        """Whether a hypothesis that this object was made with cannot hold."""
        left, right = given.left, given.right
        if self.range(left).is_empty or self.range(right).is_empty:
            return True
        if given.sign != "=" or left.shape.is_scalar:
            return left.shape.is_scalar and self.range(apply("sub", left, right)).is_empty
        return self.range(left).meet(self.range(right)).is_empty or any(
            self.is_invertible(a) and _is_short(b) for a, b in ((left, right), (right, left))
        )

    def _range(self, term: Term) -> Range:
        """Of a real, or of x'*term*x over the unit vectors x."""
        term = bare(term)
        if not term.shape.is_square:
            return ANY
        if isinstance(term, Apply) and term.operation in ("norm", "norm1", "norminf", "abs"):
            inner = bare(term.arguments[0])
            is_unit = isinstance(inner, Symbol) and "unit" in inner.qualifiers and term.operation == "norm"
            found = Range(1, 1) if is_unit else POSITIVE if self.is_nonzero(inner) else NOT_NEGATIVE
        else:
            found = ANY if is_complex(term) else self._real_range(term)
        return found.meet(self._known.get(term, ANY))

    def _real_range(self, term: Term) -> Range:
        of = self.range
        match term:
            case Number(value):
                return _modest(value, value)
            case Dimension():
                return Range(1)
            case Constant(name):
                return {"I": Range(1, 1), "zero": Range(0, 0), "pi": Range(3, 4)}.get(name, ANY)
            case Symbol(_, shape, qualifiers):
                if "skew" in qualifiers:
                    return Range(0, 0)
                if "posdef" in qualifiers or (shape.is_scalar and "positive" in qualifiers):
                    return POSITIVE
                return NONZERO if shape.is_scalar and qualifiers & NOT_ZERO else ANY
            case Apply("add", (a, b)):
                return of(a).plus(of(b))
            case Apply("sub", (a, b)):
                return Range(0, 0) if a == b else of(a).plus(of(b).negated())
            case Apply("neg", (a,)):
                return of(a).negated()
            case Apply("transpose", (a,)):
                return of(a)
            case Apply("mul", (a, b)) if a.shape.is_scalar or b.shape.is_scalar:
                return of(a).times(of(b)).meet(NOT_NEGATIVE if a == b else ANY)
            case Apply("mul"):
                return self._sandwich(factors(term))
            case Apply("div", (a, b)):
                return of(a).times(of(b).reciprocal())
            case Apply("pow", (a, b)):
                return self._power(a, of(b))
            case Apply("tr", (a,)):
                return of(a).times(Range(1))
            case Apply("det", (a,)):
                signs = of(a).signs
                found = POSITIVE if signs == {1} else NOT_NEGATIVE if -1 not in signs else ANY
                if isinstance(a, Symbol) and a.qualifiers & ORTHONORMAL:
                    return Range(1 if "rotation" in a.qualifiers else -1, 1, _ZERO)
                return found.meet(NONZERO if self.is_invertible(a) else ANY)
            case Apply("sqrt", (a,)):
                return NOT_NEGATIVE if of(a).has(0) else POSITIVE
            case Apply("exp"):
                return POSITIVE
            case Apply("sin" | "cos"):
                return Range(-1, 1)
        return ANY

    def _power(self, base: Term, exponent: Range) -> Range:
        found = self.range(base)
        if isinstance(base, Symbol) and base.qualifiers & SYMMETRIC and exponent[:2] == (2, 2):
            return POSITIVE if self.is_invertible(base) else NOT_NEGATIVE
        if not base.shape.is_scalar:  # an inverse keeps the sign of the quadratic form
            return POSITIVE if found.signs == {1} and exponent[:2] == (-1, -1) else ANY
        if exponent.low == exponent.high and exponent.low % 2 == 0:
            square = found.times(found) if exponent.low == 2 else ANY
            return square.meet(NOT_NEGATIVE if found.has(0) else POSITIVE)
        return Range(0 if found.low >= 0 else -inf, inf, frozenset() if found.has(0) else _ZERO)

    def _sandwich(self, parts: list[Term]) -> Range:
        """Of a product that reads B'*M*B."""
        if len(parts) <= 1:
            return self.range(parts[0]) if parts else Range(1, 1)
        first, *middle, last = parts
        if not (_transposes(first, last) or _transposes(last, first)):
            return ANY
        inside = self._sandwich(middle)
        if isinstance(last, Symbol) and last.qualifiers & ORTHONORMAL:
            return inside
        one_to_one = self.is_nonzero(last) if last.shape.is_column else self.is_invertible(last)
        return inside.times(POSITIVE if one_to_one else NOT_NEGATIVE)

    def is_nonzero(self, term: Term) -> bool:
        match bare(term):
            case Symbol(_, _, qualifiers) if qualifiers & NOT_ZERO:
                return True
            case Apply("mul", (a, b)) if not term.shape.is_square:
                return self.is_invertible(a) and self.is_nonzero(b)
        return self.is_invertible(term)

    def _is_invertible(self, term: Term) -> bool:
        term = bare(term)
        if not term.shape.is_square:
            return False
        if not self.range(term).has(0):
            return True
        match term:
            case Symbol(_, shape, qualifiers):
                return bool(
                    qualifiers & (NOT_ZERO if shape.is_scalar else NOT_ZERO - {"nonzero", "positive"})
                )
            case Constant(name):
                return name in ("dft", "imaginary")
            case Apply("mul" | "kron" | "transpose" | "adjoint" | "conj" | "neg", parts):
                return all(map(self.is_invertible, parts))
            case Apply("div", (a, _)):
                return self.is_invertible(a)
            case Apply("pow", (a, b)):
                return self.is_invertible(a) or self.range(b).signs == {-1}
        return False


def _transposes(a: Term, b: Term) -> bool:
    return isinstance(a, Apply) and a.operation == "transpose" and bare(a.arguments[0]) == b


def _is_short(term: Term) -> bool:
    """Whether a square matrix is sure to have less than full rank."""
    size = term.shape.rows.fixed
    return size is not None and any((bound.fixed or size) < size for bound in rank_bounds(term))
