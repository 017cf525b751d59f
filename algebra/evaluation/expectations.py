"""Averages a term over the normal symbols in it. Any other symbol keeps its value at the point."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial, reduce
from math import comb, inf

from flint import ctx, fmpq, fmpq_mat

from ..exact.duals import Point, Quantity, assemble, divide, plain, plus, real_part, times, transpose
from ..exact.failures import TooLarge, Undefined
from ..exact.matrices import is_zero, scalar, zeros
from ..exact.normals import Integrand, Normal, enclosed, of_polynomial, tilted
from ..exact.places import Window
from ..terms import Term, apply
from ..theories import PRIMITIVES
from .integrands import Degrees, needing_values, normal_symbols
from .loops import key_of

Evaluator = Callable[[Point], Quantity]


class Expectation:
    """`compiled` makes a function of a term."""

    def __init__(self, body: Term, compiled: Callable[[Term], Evaluator]) -> None:
        self._body, self._symbols, self._compiled = body, normal_symbols(body), cache(compiled)
        needed = needing_values(body.symbols, [apply("expect", body)])
        self._inputs = [*(symbol.name for symbol in needed), *map(key_of, body.loose)]
        self._last: tuple[object, list[Quantity], Quantity] = (None, [], None)

    def evaluations(self, sizes: Mapping[str, int]) -> int:
        """Roughly how many times the body is evaluated."""
        size = sum(symbol.stored.rows.at(sizes) for symbol in self._symbols)
        degree = Degrees(lambda exponent: int(getattr(exponent, "value", 2))).of(self._body)
        return (
            4 * size * size + 20 if degree == inf else 2 * comb(2 * size + int(degree) // 2, int(degree) // 2)
        )

    def __call__(self, point: Point) -> Quantity:
        """One expectation inside another is the same at all the outer one's nodes, so the last is kept."""
        values = [point.values[name] for name in self._inputs]
        key = (ctx.prec, dict(point.sizes), [*map(id, values)])
        if self._last[0] != key:
            self._last = (
                key,
                values,
                self._average(point),
            )  # the values are held, so that their ids stay theirs
        return self._last[2]

    def _average(self, point: Point) -> Quantity:
        degrees, normal = Degrees(partial(self._count, point)), self._joint(point)
        if waves := degrees.waves(self._body):
            value = reduce(plus, (self._of_wave(point, degrees, normal, *wave) for wave in waves))
            return value if self._body.is_complex else real_part(value)
        if bound := degrees.majorant(self._body):
            functions = (self._integrand(point, term) for term in (self._body, bound))
            return enclosed(next(functions), next(functions), int(degrees.of(bound)), normal)
        raise TooLarge(f"there is no rigorous way here to average {self._body} over a normal symbol")

    def _of_wave(
        self, point: Point, degrees: Degrees, normal: Normal, factor: Term, exponent: Term
    ) -> Quantity:
        average = partial(of_polynomial, self._integrand(point, factor), int(degrees.of(factor)))
        if factor is self._body:
            return average(normal)
        normal, level, shrinking = tilted(self._integrand(point, exponent), int(degrees.of(exponent)), normal)
        exp, sqrt, det = (PRIMITIVES[name].exact for name in ("exp", "sqrt", "det"))
        return times(divide(exp(level), sqrt(det(shrinking))), average(normal))

    def _count(self, point: Point, exponent: Term) -> float:
        if exponent.loose:
            return inf
        value = self._compiled(exponent)(point)
        return int(value[0, 0].p) if type(value) is fmpq_mat and value[0, 0].q == 1 else inf

    def _members(self, point: Point) -> Iterator[Normal]:
        for symbol in self._symbols:
            mean, covariance = (self._compiled(part)(point) for part in symbol.normal)
            if is_zero(plain(covariance) - plain(covariance).transpose()) is False:
                raise Undefined(f"the covariance of {symbol.name} is not symmetric")
            normal = Normal(mean, times(scalar(fmpq(1, 2)), plus(covariance, transpose(covariance))))
            yield from [normal] * (symbol.stored.rows.at(point.sizes) // normal.size)

    def _joint(self, point: Point) -> Normal:
        """Of all the symbols, one below another."""
        members = list(self._members(point))
        blocks = [
            a.covariance if i == j else zeros(a.size, b.size)
            for i, a in enumerate(members)
            for j, b in enumerate(members)
        ]
        return Normal(assemble(1, [member.mean for member in members]), assemble(len(members), blocks))

    def _integrand(self, point: Point, term: Term) -> Integrand:
        def at(stacked: Quantity) -> Quantity:
            moved, start = point, 0
            for symbol in self._symbols:
                rows = range(start, start := start + symbol.stored.rows.at(point.sizes))
                moved = moved.with_value(symbol.name, Window(rows, range(1)).read(stacked))
            return self._compiled(term)(moved)

        return at
