"""Reads `.claims` files. One bad claim does not hide the others."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..claims import Claim, Relation
from ..errors import InputError, Place, Unreadable
from ..reading.source import Source
from ..scope import Scope
from .unread import Unread

_STATEMENT = re.compile(r"\s*(claim|let|given|show)\b\s*", re.IGNORECASE)


class _Statement(NamedTuple):
    keyword: str  # empty if the line starts with none
    text: str
    place: Place


def read_claims_file(text: str, file: str | None) -> list[Claim | Unread]:
    claims: list[list[_Statement]] = []
    for statement in _statements(text, file):
        if statement.keyword == "claim" or not claims:
            claims.append([])
        claims[-1].append(statement)
    return [_read_claim(statements) for statements in claims]


def _statements(text: str, file: str | None) -> Iterator[_Statement]:
    """A line with no keyword continues a formula, if it is indented or starts with a sign or bracket."""
    current = None
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.partition("#")[0].rstrip()):
            continue
        match = _STATEMENT.match(line)
        if not match and current and current.keyword not in ("claim", "") and not line[0].isalnum():
            breaks = number - (current.place.line or 1) - current.text.count("\n")
            current = current._replace(text=current.text + "\n" * breaks + line)
            continue
        if current:
            yield current
        keyword, start = (match[1].lower(), match.end()) if match else ("", 0)
        current = _Statement(keyword, line[start:], Place(file, number, start + 1))
    if current:
        yield current


def _read_claim(statements: list[_Statement]) -> Claim | Unread:
    first = statements[0]
    name = (first.keyword == "claim" and first.text) or f"line-{first.place.line}"
    place = Place(first.place.file, first.place.line)
    scope = Scope()
    steps: list[Relation] = []
    try:
        for keyword, text, start in statements:
            source = Source.of(text, start)
            if keyword == "let":
                scope.declare(source)
            elif keyword == "given":
                if steps:  # it may belong to a next claim, and must not excuse this one
                    raise source.unreadable(
                        "a hypothesis must come before `show`: is a `claim` line missing?"
                    )
                scope.assume(source)
            elif keyword == "show":
                steps += scope.relations(source)
            elif not keyword:
                raise source.unreadable("a line starts with claim, let, given, show or #")
        if not steps:
            raise Unreadable("this claim has no `show` line", place)
    except InputError as error:
        return Unread(name, error)
    return scope.claim(name, steps, place)
