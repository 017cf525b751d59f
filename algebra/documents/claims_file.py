"""Reads `.claims` files. One bad claim does not hide the others."""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from ..claims import Claim, Relation
from ..errors import Ambiguous, InputError, Place, Unreadable
from ..reading.source import Source
from ..scope import Scope
from .entries import Unread

MOST_READINGS = 8  # of one claim, that are judged in the hope that they agree

TASKS = ("find", "solve", "minimise", "minimize", "maximise", "maximize")
_KEYWORD = re.compile(r"\s*(claim|let|given|show|find|solve|m(?:in|ax)imi[sz]e)\b\s*", re.IGNORECASE)
_SIGN = re.compile(r"[!~<>=]?=|[<>≤≥≠]|\\[lgn]eq?\b")
_OPERATOR = r"[-−+*/^@·×⊗⊙=<>≤≥≠,]|\\(?:[lgn]eq?|cdot|times|odot|otimes)\b"
_GOES_ON = re.compile(rf"\s*(?:{_OPERATOR}|[!~:]=|[.'])")
_NEEDS_MORE = re.compile(rf"(?:{_OPERATOR}|:)$")
_BRACKETED = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
# Between two signs, each of these could end one relation and start another.
_SEAM = re.compile(r"(?<=[\w'])(?:[ \t]{2,}|\t|(?<=(?<![\w.^])0) )(?=\w)|(?<=[\w'])[ \t]*\n\s*(?=[-−]\w)")


class _Line(NamedTuple):
    """A keyword and its text, which may run on over several lines of the file."""

    keyword: str  # empty if the line starts with none
    text: str
    place: Place


def read_claims_file(text: str, file: str | None) -> list[Claim | Unread]:
    claims: list[list[_Line]] = []
    for line in _lines(text, file):
        if line.keyword == "claim" or not claims:
            claims.append([])
        claims[-1].append(line)
    return [_read_claim(lines) for lines in claims]


def _lines(text: str, file: str | None) -> Iterator[_Line]:
    """An indented line goes on with an unfinished formula. After a finished one, it repeats the keyword."""
    keyword, place, parts, depth = "", Place(), [""], 0
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.partition("#")[0].rstrip()):
            continue
        match = _KEYWORD.match(line)
        is_under = not match and keyword not in ("claim", "") and not line[0].isalnum()
        if is_under and (depth > 0 or _continues(keyword, parts, line)):
            parts += [""] * (number - (place.line or 1) - len(parts)) + [line]
        else:
            if place.line:
                yield _Line(keyword, "\n".join(parts), place)
            keyword, start = (match[1].lower(), match.end()) if match else (keyword * is_under, 0)
            place, parts, depth = Place(file, number, start + 1), [line[start:]], 0
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    if place.line:
        yield _Line(keyword, "\n".join(parts), place)


def _continues(keyword: str, parts: list[str], line: str) -> bool:
    is_qualifier = keyword == "let" and ":=" not in parts[0] and ":" not in line
    return is_qualifier or not parts[-1] or bool(_GOES_ON.match(line) or _NEEDS_MORE.search(parts[-1][-9:]))


def _refuse_seams(source: Source) -> None:
    text, count = source.text, 1
    while count:
        text, count = _BRACKETED.subn(lambda match: "x" * len(match[0]), text)
    text = re.split(r"\b(?:for|if)\b", text)[0]
    if len(signs := list(_SIGN.finditer(text))) > 1 and (
        seam := _SEAM.search(text, signs[0].end(), signs[-1].start())
    ):
        cause = "a second relation may start here: give it a line and a keyword of its own, or else write "
        raise source.unreadable(cause + ("a space after the -" if "\n" in seam[0] else "a *"), seam.end())


def _read_claim(lines: list[_Line]) -> Claim | Unread:
    first = lines[0]
    name = (first.keyword == "claim" and first.text) or f"line-{first.place.line}"
    place = Place(first.place.file, first.place.line)
    scope = Scope()
    # For each `given` and each `show`, the ways to read it.
    ways: dict[str, list[tuple[tuple[Relation, ...], ...]]] = {"given": [], "show": []}
    doubt = None
    try:
        for keyword, text, start in lines:
            source = Source.of(text, start)
            if keyword == "let":
                scope.declare(source)
            elif keyword in TASKS:
                raise source.unreadable(
                    f"`{keyword}` states a task, which is for `workings derive`", -len(keyword) - 1
                )
            elif keyword == "given" and ways["show"]:  # it may be a next claim's, and must not excuse this
                raise source.unreadable("a hypothesis must come before `show`: is a `claim` line missing?")
            elif keyword in ways:
                _refuse_seams(source)
                try:
                    ways[keyword].append((scope.relations(source),))
                except Ambiguous as error:
                    ways[keyword].append(error.readings)
                    doubt = doubt or error
            elif not keyword:
                raise source.unreadable("a line starts with claim, let, given, show or #")
        if not ways["show"]:
            raise Unreadable("this claim has no `show` line", place)
    except InputError as error:
        return Unread(name, error)
    count = len(ways["given"])
    readings = tuple(
        Claim(name, scope.symbols, sum(chosen[:count], scope.givens), sum(chosen[count:], ()), place)
        for chosen in islice(product(*ways["given"], *ways["show"]), MOST_READINGS + 1)
    )
    if doubt:
        return Unread(name, doubt, readings if len(readings) <= MOST_READINGS else ())
    return readings[0]
