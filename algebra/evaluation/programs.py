"""Compiles terms once into a straight line of steps, to be run at many values."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from flint import acb, arb, fmpq

from ..terms import Apply, Block, Constant, Dimension, Named, Number, Symbol, Term
from . import operations
from .duals import Dual, Operation, Quantity, level_of, plain, split
from .failures import Undefined, require_bits
from .matrices import Matrix, dft, dimensions, eye, height, scalar, tabulate, zeros
from .operations import OPERATIONS, squared_norm, whole_power


class Point(NamedTuple):
    """A number for each size name, and a matrix for each symbol."""

    sizes: Mapping[str, int]
    values: Mapping[str, Quantity]

    def with_value(self, name: str, value: Quantity) -> "Point":
        return Point(self.sizes, {**self.values, name: value})


_ENTRY_BY_ENTRY = {"norm1", "norminf", "rownorms", "median", "hdiv"}
_CONSTANTS: dict[str, Callable[[int, int], Matrix]] = {
    "I": lambda size, _: eye(size),
    "zero": zeros,
    "ones": lambda rows, columns: tabulate(rows, columns, lambda *_: 1),
    "pi": lambda *_: scalar(arb.pi()),
    "imaginary": lambda *_: scalar(acb(0, 1)),
    "dft": lambda size, _: dft(size),
}


class Program:
    """Equal subterms are computed once."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._steps: list[tuple[Operation, tuple[int, ...]]] = []
        self._slots: dict[Hashable, int] = {}  # slot 0 holds the point, and slot i the result of step i
        self._compiled: dict[int, int] = {}
        self._roots = terms  # keeps alive the terms whose ids are keys above
        self.terms: list[Term] = []  # what each step computes
        self.passes: list[tuple[Symbol, Program]] = []  # a gradient runs a program for each entry
        self.outputs = [self._compile(term) for term in terms]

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
            if isinstance(term, Apply) and term.operation in ("det", "pow", "rank"):
                total += min(term.arguments[0].shape.at(sizes)) ** 3 // 4
            elif isinstance(term, Apply) and term.operation in _ENTRY_BY_ENTRY:
                total += 20 * prod(term.arguments[0].shape.at(sizes))
        return total

    def _step(self, term: Term, key: Hashable, function: Operation, arguments: tuple[int, ...] = (0,)) -> int:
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
            case Apply("grad", (function, Symbol() as variable)):
                return self._gradient(term, function, variable)
            case Apply("pow", (base, exponent)):
                return self._power(term, base, exponent)
            case Apply(operation, arguments):
                return self._step(
                    term, operation, OPERATIONS[operation], tuple(map(self._compile, arguments))
                )
            case Symbol(name):
                return self._step(term, ("symbol", name), lambda point: point.values[name])
            case Number(value):
                constant = scalar(fmpq(value.numerator, value.denominator))
                return self._step(term, value.as_integer_ratio(), lambda: constant, ())
            case Dimension(name):
                return self._step(term, term, lambda point: scalar(point.sizes[name]))
            case Constant(name, shape):
                return self._step(term, term, lambda point: _CONSTANTS[name](*shape.at(point.sizes)))
            case Named(_, body):
                return self._step(term, "named", _within_limits, (self._compile(body),))
            case Block(rows):
                width, parts = len(rows[0]), tuple(map(self._compile, term.parts))
                return self._step(term, width, lambda *blocks: operations.assemble(width, blocks), parts)
        raise TypeError(f"cannot evaluate {term!r}")

    def _power(self, term: Term, base: Term, exponent: Term) -> int:
        """An even power of a norm skips the root, so that it stays exact, and smooth at zero."""
        while isinstance(base, Named):
            base = base.body
        match base, exponent:
            case Apply("norm" | "abs", (inner,)), Number(value) if value % 2 == 0:
                half, slot = int(value) // 2, self._compile(inner)
                return self._step(
                    term, ("squares", half), lambda a: whole_power(squared_norm(a), half), (slot,)
                )
            case Apply("sqrt", (inner,)), Number(value) if value % 2 == 0:
                half, slots = int(value) // 2, (self._compile(inner), self._compile(base))
                return self._step(term, ("root", half), lambda a, _: whole_power(a, half), slots)
        function = operations.power if base.shape.is_scalar else operations.matrix_power
        return self._step(term, function, function, (self._compile(base), self._compile(exponent)))

    def _gradient(self, term: Term, function: Term, variable: Symbol) -> int:
        """One pass of dual numbers for each entry of the variable."""
        inner = Program([function])
        self.passes.append((variable, inner))

        def gradient(point: Point) -> Quantity:
            value = point.values[variable.name]
            level = 1 + max(map(level_of, point.values.values()))
            rows, columns = dimensions(plain(value))
            slopes = []
            for index in range(rows * columns):
                direction = zeros(rows, columns)
                direction[divmod(index, columns)] = 1
                [moved] = inner.run(point.with_value(variable.name, Dual(level, value, direction)))
                slopes.append(split(moved, level)[1])
            return operations.assemble(columns, slopes)

        return self._step(term, term, gradient)


def _within_limits(value: Quantity) -> Quantity:
    """Names can square each other, line after line, so each one's value is measured."""
    rows, columns = dimensions(plain(value))
    require_bits(height(plain(value)), rows * columns)
    return value
