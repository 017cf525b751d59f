"""A formula with its names resolved, and no shapes yet. Two that are written alike are equal."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple


class Letter(NamedTuple):
    """A name with all that decorates it: `\\hat{x}_{k|k-1}^{(i)}`. Each index is an item of its script."""

    stem: str
    font: str = ""  # bold, script, blackboard or text
    marks: tuple[str, ...] = ()  # accents, primes and stars
    lower: tuple[str, ...] = ()
    upper: tuple[str, ...] = ()

    @property
    def scripts(self) -> tuple[str, ...]:
        return self.lower + self.upper

    @property
    def is_capital(self) -> bool:
        return self.stem[0].isupper() and self.font != "text"

    @property
    def spelling(self) -> str:
        """As a name of the notation. Different letters may be spelled alike."""
        script = "".join(self.scripts).replace("+", "p").replace("-", "m").replace("'", "p")
        script = re.sub("[^A-Za-z0-9]", "", script)
        return re.sub("[^A-Za-z0-9]", "", self.stem + "".join(self.marks)) + f"_{script}" * bool(script)

    def renamed(self, indices: Mapping[str, str]) -> "Letter":
        lower, upper = (tuple(indices.get(item, item) for item in each) for each in (self.lower, self.upper))
        return self._replace(lower=lower, upper=upper)


class Expression(NamedTuple):
    """Beside the operations' own names, `head` may be one of these.

    | head | parts | label |
    | name | | a `Letter` |
    | use | a function's arguments | its `Letter`, and how often it is differentiated |
    | opaque | the names in it | its `Letter`, and the text after it, which is beyond the notation |
    | loop | the body, and perhaps the two ends | "sum", "prod" or "table", and the index |
    | slope | a function, and its variables | ∇ or ∂ |
    | moment | what is random | expect, var or cov, and what it is conditional on |
    | at | a matrix | the indices of its entry |
    | matrix | the entries | the length of a row |
    | doubt | the likeliest reading | why there may be another |
    """

    head: str
    parts: tuple["Expression", ...] = ()
    label: Any = None

    def walk(self) -> Iterator["Expression"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def ordered_letters(self) -> list[Letter]:
        found = (part for part in self.walk() if part.head in ("name", "use", "opaque"))
        return list(dict.fromkeys(part.label if part.head == "name" else part.label[0] for part in found))

    @property
    def letters(self) -> set[Letter]:
        return set(self.ordered_letters)

    def has(self, *heads: str) -> bool:
        return any(part.head in heads for part in self.walk())

    def renamed(self, indices: Mapping[str, str]) -> "Expression":
        label = self.label
        if self.head == "name":
            label = Letter(indices[label.stem]) if label in map(Letter, indices) else label.renamed(indices)
        elif self.head == "use":
            label = label[0].renamed(indices), label[1]
        elif self.head == "at":
            label = tuple(indices.get(item, item) for item in label)
        return Expression(self.head, tuple(part.renamed(indices) for part in self.parts), label)


def name(letter: Letter) -> Expression:
    return Expression("name", (), letter)


def numeral(text: str) -> Expression:
    return Expression("number", (), text)


ZERO, ONE = numeral("0"), numeral("1")
