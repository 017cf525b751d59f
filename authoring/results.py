"""A derived closed form, the mistakes that miss it, and its instances."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from ..algebra.errors import InputError
from ..algebra.printing import declaration_to_text
from ..algebra.sizes import Shape, Size
from ..algebra.terms import Constant, Dimension, Named, Number, Symbol, Term, apply, number, zero


@dataclass(frozen=True)
class Mistake:
    """A wrong formula that students reach. The name is plain text; `credit` is a share of the points."""

    name: str
    term: Term
    credit: float = 0.0


@dataclass(frozen=True)
class Result:
    name: str
    term: Term
    mistakes: tuple[Mistake, ...] = ()
    symbols: tuple[Symbol, ...] = ()  # all that were declared, which a typed answer may use


class Results(dict[str, Result]):
    def __missing__(self, name: str) -> Result:
        raise InputError(f"no result is named {name}. `conclude` has made: {', '.join(self) or 'none'}")


def expanded(term: Term) -> Term:
    """The term with each `:=` name written out."""
    parts = tuple(expanded(part) for part in term.parts)
    return term.with_parts(parts)


def exact_value(term: Term) -> Term:
    """A term that has only numbers in it, worked out. Surds and logarithms are left to SymPy."""
    from ..algebra.evaluation import evaluate

    value = evaluate(term, {})
    if value.is_exact:
        has_decimals = any(isinstance(part, Number) and part.digits for part in term.walk())
        return _in_decimals(value.to_term()) if has_decimals else value.to_term()
    from .solving import simplified

    return simplified(term)


def _in_decimals(term: Term) -> Term:
    """Fractions as decimals, where six places hold them exactly."""
    if isinstance(term, Number) and term.value.denominator > 1 and 10**6 % term.value.denominator == 0:
        digits = Number(abs(term.value), f"{Decimal(abs(term.value.numerator)) / term.value.denominator:f}")
        return digits if term.value > 0 else apply("neg", digits)
    return term.with_parts(tuple(map(_in_decimals, term.parts)))


def meaning(name: Named) -> Term:
    """Its body, or its value if it is only a calculation on other names' numbers."""
    is_derived = any(isinstance(part, Named) for part in name.body.walk())
    return exact_value(name.body) if is_derived and is_numeric(name.body) else name.body


def is_numeric(term: Term) -> bool:
    return not any(isinstance(part, Symbol | Dimension) or part.shape.rows.names for part in term.walk())


def unmet_declaration(values: Mapping[Symbol, Term]) -> str | None:
    """The first declaration that its value, a term with only numbers in it, is seen to break."""
    from ..algebra.evaluation import evaluate
    from ..proof.refutation.qualifiers import meets, meets_open_conditions

    for symbol, term in values.items():
        if symbol.qualifiers:
            value = evaluate(term, {})
            if not (meets if value.is_exact else meets_open_conditions)(symbol.qualifiers, value.matrix):
                return declaration_to_text(symbol)
    return None


def instantiate(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """The term with values in place of its symbols, and the sizes that those values have. Names are kept."""
    sizes = {
        str(general): particular
        for symbol, value in values.items()
        for general, particular in zip(symbol.shape, value.shape, strict=True)
    }
    numbers = {name: size.fixed for name, size in sizes.items() if size.fixed}

    def resized(size: Size) -> Size:
        return Size.of(size.at(numbers)) if size.names <= numbers.keys() else sizes.get(str(size), size)

    def rebuilt(part: Term) -> Term:
        match part:
            case Symbol():
                return values.get(part, part)
            case Dimension(name):
                return number(numbers[name]) if name in numbers else Dimension(str(sizes.get(name, name)))
            case Constant(name, shape, sized):
                shape = Shape(*map(resized, shape))
                return zero(shape) if name == "zero" else Constant(name, shape, sized)
            case Named(name, body):
                return Named(name, rebuilt(body))
        return part.with_parts(tuple(map(rebuilt, part.parts)))

    return rebuilt(term)
