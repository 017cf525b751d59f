"""Turns the hypotheses `is` and `~` into declarations and equations, which the sampler can meet."""

from collections.abc import Iterable
from dataclasses import replace

from ...algebra.claims import Relation
from ...algebra.indexed import as_size
from ...algebra.sizes import ONE, SCALAR, Shape
from ...algebra.symbols import Choice, Family, Member
from ...algebra.terms import Symbol, Term, apply, number

_WITNESS = "the witness of hypothesis"


def lowered(symbols: Iterable[Symbol], givens: Iterable[Relation]) -> tuple[list[Symbol], list[Relation]]:
    """`E is Q` becomes E = Z for a hidden Z that is Q, unless a declaration can say it."""
    named, kept = {symbol.name: symbol for symbol in symbols}, []
    for turn, given in enumerate(givens):
        left, name = given.left, f"{_WITNESS} {turn + 1}"
        qualifier = "symmetric" if given.qualifier == "hermitian" and not left.is_complex else given.qualifier
        if given.sign == "is" and qualifier == "complex":
            continue
        if given.sign == "is" and (subject := _subject(given)):
            named[subject] = replace(named[subject], qualifiers=named[subject].qualifiers | {qualifier})
        elif given.sign == "is":
            qualifiers = frozenset({qualifier, "complex"} if left.is_complex else {qualifier})
            named[name], hidden = _hidden(name, left.shape, qualifiers, given)
            kept.append(replace(given, sign="=", right=hidden, qualifier=""))
        elif given.sign == "~":
            named[name], hidden = _hidden(name, SCALAR, frozenset({"nonzero"}), given)
            kept.append(replace(given, sign="=", right=apply("mul", hidden, given.right)))
        else:
            kept.append(given)
    return list(named.values()), kept


def is_hidden(symbol: Symbol) -> bool:
    return isinstance(symbol, Choice) or symbol.name.startswith(_WITNESS)


def _subject(given: Relation) -> str | None:
    """The name of the symbol, or of the whole family, that the hypothesis is about."""
    match given.left.bare, given.over:
        case Symbol() as symbol, () if symbol.is_plain:
            return symbol.name
        case Member(family, position), (span,):
            is_whole = (position, as_size(span.low), as_size(span.high)) == (span.index, ONE, family.count)
            return family.name if is_whole else None
    return None


def _hidden(name: str, shape: Shape, qualifiers: frozenset[str], given: Relation) -> tuple[Symbol, Term]:
    """One for each index, where that is simple. One for all indices still meets the hypothesis."""
    match given.over:
        case (span,) if span.low == number(1) and (count := as_size(span.high)) is not None:
            if all(weight > 0 for _, weight in count.monomials):
                return (family := Family(name, shape, qualifiers, count=count)), Member(family, span.index)
    return (symbol := Choice(name, shape, qualifiers)), symbol
