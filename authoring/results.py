"""A derived closed form, the mistakes that miss it, and its instances."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..algebra.sizes import Shape, Size
from ..algebra.terms import Constant, Dimension, Named, Symbol, Term, number, zero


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


def expanded(term: Term) -> Term:
    """The term with each `:=` name written out."""
    parts = tuple(expanded(part) for part in term.parts)
    return term.with_parts(parts)


def exact_value(term: Term) -> Term:
    """A term that has only numbers in it, worked out. Surds and logarithms are left to SymPy."""
    from ..algebra.evaluation import evaluate

    value = evaluate(term, {})
    if value.is_exact:
        return value.to_term()
    from .solving import simplified

    return simplified(term)


def instantiate(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with values in place of its symbols and names, and the sizes that those values have."""
    chosen = {
        part: values[part.name]
        for part in term.walk()
        if isinstance(part, Symbol | Named) and part.name in values
    }
    sizes = {
        str(general): particular
        for part, value in chosen.items()
        for general, particular in zip(part.shape, value.shape, strict=True)
        if general.names
    }

    def resized(size: Size) -> Size:
        known = {name: sizes[name].at({}) for name in size.names if name in sizes and sizes[name].fixed}
        return Size.of(size.at(known)) if known.keys() == size.names else sizes.get(str(size), size)

    replacements: dict[Term, Term] = dict(chosen.items())
    for part in term.walk():
        if isinstance(part, Dimension) and (size := resized(Size.of(part.name)).fixed):
            replacements[part] = number(size)
        elif isinstance(part, Constant):
            shape = Shape(*map(resized, part.shape))
            replacements[part] = (
                zero(shape) if part.name == "zero" else Constant(part.name, shape, part.sized)
            )

    def rebuilt(part: Term) -> Term:
        if part in replacements:
            return replacements[part]
        parts = tuple(map(rebuilt, part.parts))
        return Named(part.name, *parts) if isinstance(part, Named) else part.with_parts(parts)

    return rebuilt(term)
