"""Turns a claim into statements: those that may be assumed, and the one to be shown."""

from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from ...algebra.claims import Claim, Relation
from ...algebra.sizes import SCALAR, Size
from ...algebra.terms import Apply, Block, Constant, Dimension, Named, Number, Symbol, Term
from .blocks import block, spelled
from .limits import Rejected, check_time
from .polynomials import Atom, Poly, constant, of_size
from .statements import Inference, Owed, Statement, conditions, nonzero
from .tables import BINDERS, CONSTANTS, OPERATIONS, QUALIFIERS, Expansion


class Value(NamedTuple):
    """A term's polynomial. It is the term's value once the statements that it owes have been shown."""

    poly: Poly
    owed: tuple[Statement, ...] = ()


class Reading:
    """A claim of one step. With `entrywise`, every side of fixed size is written out."""

    def __init__(self, claim: Claim, entrywise: bool) -> None:
        self.claim = claim = claim.unfolded
        reader = Reader(entrywise)
        claim = claim.unfolded
        (step,) = claim.steps
        used = [
            symbol for r in (*claim.givens, step) for side in (r.left, r.right) for symbol in side.symbols
        ]
        for symbol in dict.fromkeys((*claim.symbols, *used)):
            poly = reader.read(symbol).poly
            for name in sorted(symbol.qualifiers - {"complex"}):
                reader.hypotheses += [Inference((), known) for known in QUALIFIERS[name].says(poly)]
        self.givens: list[Statement] = []
        for given in claim.givens:
            reader.hypotheses.append(inference := reader.relation(given))
            self.givens.append(inference.conclusion)
        self.goal = reader.relation(step)
        self.hypotheses = tuple(dict.fromkeys(reader.hypotheses))
        self.values = reader.values


read = lru_cache(maxsize=4)(Reading)


def letter_of(symbol: Symbol, qualified: bool = True) -> Poly:
    """A symbol as a polynomial, with any symmetry built in."""
    name, shape = symbol.name, symbol.shape
    letters = [QUALIFIERS[each].letter for each in sorted(symbol.qualifiers - {"complex"})]
    if "complex" in symbol.qualifiers:
        return Atom("complex", name, shape).poly
    if qualified and shape.is_square and shape != SCALAR and (letter := next(filter(None, letters), None)):
        return letter(name, shape)
    return Atom("symbol", name, shape).poly


class Reader:
    """Expands terms, and notes what their being defined lets us assume. `variables` have no qualifiers."""

    def __init__(self, entrywise: bool, variables: frozenset[Symbol] = frozenset()) -> None:
        self.entrywise, self.variables = entrywise, variables
        self.values: dict[Term, Value] = {}
        self.hypotheses: list[Inference] = []

    def relation(self, relation: Relation) -> Inference:
        left, right = self.read(relation.left), self.read(relation.right)
        if relation.sign not in ("=", "!=", "<", "<=", ">", ">="):
            raise Rejected(f"the kernel does not know {relation.sign}")
        gap = right.poly - left.poly if "<" in relation.sign else left.poly - right.poly
        statement = nonzero(gap) if relation.sign == "!=" else Statement(gap, relation.sign.replace("<", ">"))
        return Inference(left.owed + right.owed, statement)

    def read(self, term: Term) -> Value:
        if (value := self.values.get(term)) is None:
            parts = [self.read(part) for part in term.parts]
            check_time()
            owed = [statement for part in parts for statement in part.owed]
            poly = self._expand(term, [part.poly for part in parts], owed)
            if poly.shape != term.shape:
                raise Rejected("a term changed its shape")
            value = self.values[term] = Value(poly, tuple(dict.fromkeys(owed)))
        return value

    def leaf(self, term: Symbol | Constant) -> Poly:
        if isinstance(term, Symbol):
            return letter_of(term, qualified=term not in self.variables)
        return CONSTANTS[term.name](term.shape, self.entrywise)

    def _expand(self, term: Term, parts: list[Poly], owed: list[Statement]) -> Poly:
        match term:
            case Number(value):
                return constant(
                    value.numerator if value.denominator == 1 else fmpq(*value.as_integer_ratio())
                )
            case Dimension(name):
                return of_size(Size.of(name))
            case Symbol() | Constant():
                return (
                    spelled(self.leaf(term)) if self.entrywise and term.shape != SCALAR else self.leaf(term)
                )
            case Named():
                return parts[0]
            case Block(rows):
                return block([[self.values[entry].poly for entry in row] for row in rows])
            case Apply(operation, arguments) if operation in BINDERS:
                return self._defined(BINDERS[operation](self, owed, *arguments), owed)
            case Apply(operation):
                return self._apply(OPERATIONS[operation], parts, owed)
        raise Rejected("the kernel does not know this kind of term")

    def _apply(self, operation: Expansion, parts: list[Poly], owed: list[Statement]) -> Poly:
        poly, domain = operation(*parts), operation.domain(*parts)
        for each in domain:
            if isinstance(each, Owed):
                owed.append(each.statement)
            else:
                self.hypotheses.append(Inference(tuple(owed), each))
        has_news = domain or poly.atoms.difference(*(part.atoms for part in parts))
        return self._defined(poly, owed) if has_news else poly

    def _defined(self, poly: Poly, owed: list[Statement]) -> Poly:
        self.hypotheses += [Inference(tuple(dict.fromkeys(owed)), known) for known in conditions([poly])]
        return poly
