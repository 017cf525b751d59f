"""Turns a claim into statements: those that may be assumed, and the one to be shown."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from ...algebra.claims import Claim, Relation
from ...algebra.sizes import ONE, SCALAR, Shape, Size
from ...algebra.terms import Apply, Block, Constant, Dimension, Named, Number, Symbol, Term
from . import statements
from .blocks import block, ones, spelled
from .gradients import gradient
from .operations import det, dft, diag, exp, is_integer, literal_dft, log, power, sqrt
from .polynomials import IMAGINARY, OPERATIONS, PI, Atom, Poly, Rejected, constant, identity, of_size
from .statements import DOMAINS, Inference, Statement, conditions, equal, invertible, nonzero, positive

_DIVISIONS = {"div": "inverse", "hdiv": "reciprocal"}


class Value(NamedTuple):
    """A term's polynomial. It is the term's value once the statements that it owes have been shown."""

    poly: Poly
    owed: tuple[Statement, ...] = ()


class Reading:
    """A claim of one step. With `entrywise`, every side of fixed size is written out."""

    def __init__(self, claim: Claim, entrywise: bool) -> None:
        reader = Reader(entrywise)
        claim = claim.unfolded
        (step,) = claim.steps
        used = [
            symbol for r in (*claim.givens, step) for side in (r.left, r.right) for symbol in side.symbols
        ]
        for symbol in dict.fromkeys((*claim.symbols, *used)):
            reader.hypotheses += [
                Inference((), known) for known in _declared(symbol, reader.read(symbol).poly)
            ]
        for given in claim.givens:
            reader.hypotheses.append(reader.relation(given))
        self.goal = reader.relation(step)
        self.hypotheses = tuple(dict.fromkeys(reader.hypotheses))
        self.values = reader.values


read = lru_cache(maxsize=4)(Reading)


def _declared(symbol: Symbol, a: Poly) -> Iterator[Statement]:
    """What the qualifiers say, beyond the symmetries that `_letter` builds in."""
    qualifiers = symbol.qualifiers
    if "invertible" in qualifiers:
        yield invertible(a)
    if "nonzero" in qualifiers:
        yield nonzero(a)
    if "complex" in qualifiers:
        return
    if qualifiers & {"positive", "posdef"} and a.shape.is_square:
        yield positive(a)
    if qualifiers & {"unit", "orthonormal", "rotation"}:
        yield equal(a.T * a, identity(a.shape.columns))
    if "rotation" in qualifiers:
        yield equal(det(a), constant(1))


def _letter(symbol: Symbol, qualified: bool = True) -> Poly:
    name, shape, qualifiers = symbol.name, symbol.shape, symbol.qualifiers
    if "complex" in qualifiers:
        return Atom("complex", name, shape).poly
    if qualified and shape.is_square and shape != SCALAR:
        if "diagonal" in qualifiers:
            return diag(Atom("diagonal of", name, Shape(shape.rows, ONE)).poly)
        if qualifiers & {"symmetric", "posdef", "skew"}:
            return Atom("skew" if "skew" in qualifiers else "symmetric", name, shape).poly
    return Atom("symbol", name, shape).poly


class Reader:
    """Expands terms, and notes what their being defined lets us assume."""

    def __init__(self, entrywise: bool, variables: frozenset[Symbol] = frozenset()) -> None:
        self.entrywise, self.variables = entrywise, variables
        self.values: dict[Term, Value] = {}
        self.hypotheses: list[Inference] = []

    def relation(self, relation: Relation) -> Inference:
        left, right = self.read(relation.left), self.read(relation.right)
        gap = right.poly - left.poly if "<" in relation.sign else left.poly - right.poly
        statement = nonzero(gap) if relation.sign == "!=" else Statement(gap, relation.sign.replace("<", ">"))
        return Inference(left.owed + right.owed, statement)

    def read(self, term: Term) -> Value:
        if (value := self.values.get(term)) is None:
            parts = [self.read(part) for part in term.parts]
            owed = [statement for part in parts for statement in part.owed]
            poly = self._expand(term, [part.poly for part in parts], owed)
            value = self.values[term] = Value(poly, tuple(dict.fromkeys(owed)))
            if poly.shape != term.shape:
                raise Rejected("a term changed its shape")
            if isinstance(term, Apply) and term.operation not in ("add", "sub", "neg", "mul", "transpose"):
                self.hypotheses += [Inference(value.owed, known) for known in conditions([poly])]
        return value

    def _expand(self, term: Term, parts: list[Poly], owed: list[Statement]) -> Poly:
        match term:
            case Number(value):
                return constant(
                    value.numerator if value.denominator == 1 else fmpq(*value.as_integer_ratio())
                )
            case Dimension(name):
                return of_size(Size.of(name))
            case Symbol() | Constant():
                leaf = self._leaf(term)
                return spelled(leaf) if self.entrywise and term.shape != SCALAR else leaf
            case Named():
                return parts[0]
            case Block(rows):
                return block([[self.values[entry].poly for entry in row] for row in rows])
            case Apply("grad", (function, Symbol() as variable)):
                return self._gradient(function, variable, owed)
            case Apply("pow", (base, _)):
                return self._power(base, parts[0], parts[1], owed)
            case Apply(operation, arguments) if operation in OPERATIONS:
                if (partial := _DIVISIONS.get(operation, operation)) in DOMAINS:
                    self._grant(partial, arguments[-1], owed)
                return OPERATIONS[operation](*parts)
        raise Rejected("the kernel does not know this operation")

    def _leaf(self, term: Symbol | Constant) -> Poly:
        if isinstance(term, Symbol):
            return _letter(term, qualified=term not in self.variables)
        rows, columns = term.shape
        match term.name:
            case "zero":
                return Poly(term.shape, {})
            case "ones":
                return ones(rows) * ones(columns).T
            case "I":
                return identity(rows)
            case "dft":
                return literal_dft(rows) if self.entrywise and rows.fixed else dft(rows)
            case "pi" | "imaginary":
                return PI.poly if term.name == "pi" else IMAGINARY.poly
        raise Rejected("the kernel does not know this constant")

    def _grant(self, operation: str, argument: Term, owed: list[Statement]) -> None:
        poly = self.values[argument].poly
        if operation in ("sqrt", "log", "arctan") and not poly.is_real:
            owed.append(statements.real(poly))
        self.hypotheses.append(Inference(tuple(owed), DOMAINS[operation](poly)))

    def _power(self, term: Term, base: Poly, exponent: Poly, owed: list[Statement]) -> Poly:
        k = exponent.number
        if k is not None and k < 0:
            self._grant("inverse", term, owed)
        if is_integer(exponent):
            return power(base, exponent)
        if base.shape != SCALAR:
            raise Rejected("a matrix takes only integer powers")
        if k is not None:  # a negative real takes whole exponents only
            self._grant("sqrt", term, owed)
        if k is not None and is_integer(exponent * 2):
            return power(sqrt(base), exponent * 2)
        owed.append(positive(base))
        return exp(exponent * log(base))

    def _gradient(self, function: Term, variable: Symbol, owed: list[Statement]) -> Poly:
        """Differentiates with the variable's entries independent, and only then applies its qualifiers."""
        if "complex" in variable.qualifiers:
            raise Rejected("a gradient needs a real variable")
        (free,) = _letter(variable, qualified=False).atoms
        point = self._leaf(variable)
        if point == free.poly:
            result, smooth = gradient(self.values[function].poly, free)
            owed += smooth
            return result

        def at_point(atom: Atom) -> Poly:
            if free not in atom.inside or atom == free:
                return point if atom == free else atom.poly
            return OPERATIONS[atom.operation](*(part.mapped(at_point) for part in atom.parts))

        unqualified = Reader(self.entrywise, self.variables | {variable}).read(function)
        result, smooth = gradient(unqualified.poly, free)
        owed += [Statement(poly.mapped(at_point), sign) for poly, sign in (*unqualified.owed, *smooth)]
        return result.mapped(at_point)
