"""Matrices of plain fractions, as nearly all keys and mistakes are. They need no parser or evaluator."""

import re
from fractions import Fraction

from ...algebra.terms import Apply, Block, Number, Term

_ENTRY = r"-?[0-9]{1,30}(?:/[1-9][0-9]{0,30})?"
_LIST = rf"\[{_ENTRY}(?:, ?{_ENTRY}){{1,99}}\]"
_LITERAL = re.compile(rf"{_ENTRY}|{_LIST}|\[{_LIST}(?:, ?{_LIST}){{1,99}}\]")


def read_literal(text: str) -> Term | None:
    """The value of `-2/3`, `[1, 2]` or `[[1, 2], [3, 4]]`. None for any other spelling."""
    if not _LITERAL.fullmatch(text):
        return None
    lines = text.split("]," if text.startswith("[[") else ",")
    rows = [tuple(Number(Fraction(entry)) for entry in re.findall(_ENTRY, line)) for line in lines]
    if len(set(map(len, rows))) > 1:
        return None
    return Block(tuple(rows)) if len(rows) > 1 else rows[0][0]


def fraction(term: Term) -> Fraction | None:
    """The value of a number or a fraction of numbers, with its sign."""
    match term:
        case Number(value):
            return value
        case Apply("neg", (inner,)) if (value := fraction(inner)) is not None:
            return -value
        case Apply("div", (top, bottom)) if (value := fraction(top)) is not None:
            return value / divisor if (divisor := fraction(bottom)) else None
    return None


def fractions(term: Term) -> list[Fraction]:
    """Its entries, row by row, if each is a plain fraction. Otherwise none."""
    entries = term.parts if isinstance(term, Block) else (term,)
    values = [value for entry in entries if (value := fraction(entry)) is not None]
    return values if len(values) == len(entries) else []
