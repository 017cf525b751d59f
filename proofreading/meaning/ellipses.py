"""`a_1 + \\dots + a_n`, and a column written so. Every entry that is shown must fit the one pattern."""

from collections.abc import Callable

from ...algebra.errors import Unreadable
from .expressions import ONE, Expression, Letter, name
from .tokens import Items, spelled

_DOTS = (r"\dots", r"\ldots", r"\cdots", r"\vdots", "...")


def has_dots(parts: list[Items]) -> bool:
    return len(parts) > 2 and spelled(parts[-2]) in _DOTS


def loop_of(kind: str, parts: list[Items], read: Callable[[Items], Expression]) -> Expression:
    *first, last = map(read, (*parts[:-2], parts[-1]))
    items = {item for letter in last.letters for item in letter.scripts}
    items |= {item for part in last.walk() if part.head == "at" for item in part.label}
    taken = items | {letter.stem for letter in last.letters}
    index = next((each for each in "ijklrs" if each not in taken), None)
    for end in sorted(item for item in items if item.isalpha() and len(item) == 1):
        if index and all(_at(last, end, str(place)) == each for place, each in enumerate(first, 1)):
            return Expression("loop", (_at(last, end, index), ONE, name(Letter(end))), (kind, index))
    raise Unreadable("these dots follow no pattern that is read")


def _at(expression: Expression, end: str, index: str) -> Expression:
    """Only subscripts change: the n in the range of a sum stays."""
    if expression.head == "name":
        return name(expression.label.renamed({end: index}))
    label = Expression(expression.head, (), expression.label).renamed({end: index}).label
    return Expression(expression.head, tuple(_at(part, end, index) for part in expression.parts), label)
