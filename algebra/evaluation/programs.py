"""Compiles terms once into a straight line of steps, to be run at many values."""

from collections.abc import Hashable, Mapping, Sequence
from math import prod

from flint import fmpq

from ..exact.duals import Exact, Point, Quantity, assemble, plain
from ..exact.failures import Undefined, require_bits
from ..exact.matrices import dimensions, height, scalar
from ..terms import Apply, Block, Constant, Dimension, Named, Number, Symbol, Term, UnknownTerm
from ..theories import CONSTANTS, PRIMITIVES
from ..theories.exponentials import matrix_power, whole_power
from ..theories.norms import squared_norm


class Program:
    """Equal subterms are computed once."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._steps: list[tuple[Exact, tuple[int, ...]]] = []
        self._slots: dict[Hashable, int] = {}  # slot 0 holds the point, and slot i the result of step i
        self._compiled: dict[int, int] = {}
        self._roots = [term.unfolded for term in terms]  # keeps alive the terms whose ids are keys above
        self.terms: list[Term] = []  # what each step computes
        self.passes: list[tuple[Symbol, Program]] = []  # each bound symbol, and the body that it varies in
        self.outputs = [self._compile(term) for term in self._roots]

    def run(self, point: Point) -> list[Quantity]:
        slots = self.trace(point)
        return [slots[output] for output in self.outputs]

    def trace(self, point: Point) -> list[Quantity]:
        """Every slot. Balls are computed at FLINT's current precision."""
        slots: list[Quantity] = [point]
        read = slots.__getitem__
        try:
            for function, arguments in self._steps:
                slots.append(function(*map(read, arguments)))
        except Undefined as failure:
            failure.term = failure.term or self.terms[len(slots) - 1]
            raise
        return slots

    def cost(self, sizes: Mapping[str, int]) -> int:
        """A rough count of the work in one run, which does not depend on the machine."""
        total = sum(3 * prod(x.shape.at(sizes)) * inner.cost(sizes) for x, inner in self.passes)
        for term in self.terms:
            rows, columns = term.shape.at(sizes)
            total += 10 + rows * columns * (1 + min(rows, columns) // 256)
            cost = PRIMITIVES[term.operation].cost if isinstance(term, Apply) else "light"
            if cost == "elimination":
                total += min(term.parts[0].shape.at(sizes)) ** 3 // 4
            elif cost == "entrywise":
                total += 20 * prod(term.parts[0].shape.at(sizes))
        return total

    def _step(self, term: Term, key: Hashable, function: Exact, arguments: tuple[int, ...] = (0,)) -> int:
        if (key, arguments) not in self._slots:
            self._steps.append((function, arguments))
            self.terms.append(term)
            self._slots[key, arguments] = len(self._steps)
        return self._slots[key, arguments]

    def _compile(self, term: Term) -> int:
        if id(term) not in self._compiled:
            self._compiled[id(term)] = self._translate(term)
        return self._compiled[id(term)]

    def _translate(self, term: Term) -> int:
        match term:
            case Apply("pow", (base, exponent)):
                return self._power(term, base, exponent)
            case Apply(operation, arguments):
                if (record := PRIMITIVES[operation]).binds:
                    return self._binder(term, record.exact, *arguments)
                return self._step(term, operation, record.exact, tuple(map(self._compile, arguments)))
            case Symbol(name):
                return self._step(term, ("symbol", name), lambda point: point.values[name])
            case Number(value):
                constant = scalar(fmpq(value.numerator, value.denominator))
                return self._step(term, value.as_integer_ratio(), lambda: constant, ())
            case Dimension(name):
                return self._step(term, term, lambda point: scalar(point.sizes[name]))
            case Constant(name, shape):
                return self._step(term, term, lambda point: CONSTANTS[name].exact(*shape.at(point.sizes)))
            case Named(_, body):
                return self._step(term, "named", _within_limits, (self._compile(body),))
            case Block(rows):
                width, parts = len(rows[0]), tuple(map(self._compile, term.parts))
                return self._step(term, width, lambda *blocks: assemble(width, blocks), parts)
        raise UnknownTerm(term, "evaluate")

    def _power(self, term: Term, base: Term, exponent: Term) -> int:
        """An even power of a norm skips the root, so that it stays exact, and smooth at zero."""
        base = base.bare
        match base, exponent:
            case Apply("norm" | "abs", (inner,)), Number(value) if value % 2 == 0:
                half, slot = int(value) // 2, self._compile(inner)
                return self._step(
                    term, ("squares", half), lambda a: whole_power(squared_norm(a), half), (slot,)
                )
            case Apply("sqrt", (inner,)), Number(value) if value % 2 == 0:
                half, slots = int(value) // 2, (self._compile(inner), self._compile(base))
                return self._step(term, ("root", half), lambda a, _: whole_power(a, half), slots)
        function = PRIMITIVES["pow"].exact if base.shape.is_scalar else matrix_power
        return self._step(term, function, function, (self._compile(base), self._compile(exponent)))

    def _binder(self, term: Term, exact: Exact, body: Term, variable: Term) -> int:
        """The body is a program of its own, which the operation runs at points of its choosing."""
        if not isinstance(variable, Symbol):
            raise UnknownTerm(variable, "vary")
        inner = Program([body])
        self.passes.append((variable, inner))
        return self._step(term, term, lambda point: exact(lambda at: inner.run(at)[0], point, variable.name))


def _within_limits(value: Quantity) -> Quantity:
    """Names can square each other, line after line, so each one's value is measured."""
    rows, columns = dimensions(plain(value))
    require_bits(height(plain(value)), rows * columns)
    return value
