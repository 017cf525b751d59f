"""Reads an instructor's `.tex` notes. Each `=` of a display is a claim, or is listed as unread."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from ..claims import Claim
from ..errors import InputError, Place, Unreadable
from ..reading.declarations import Definition, read_declaration, read_names
from ..reading.source import Source
from ..scope import Scope
from ..terms import Named, Symbol
from .displays import Statement, is_blank, statements, without_breaks
from .macros import Macros, Traced
from .unread import Unread

# A comment such as "% let me check" is prose: a declaration has a colon, and a hypothesis a sign.
_KEYWORD = r"let(?=[ \t].*:)|given(?=[ \t:].*(?:[=<>]|\\[lgn]e))|claim(?=[ \t:]+\S)"
_DIRECTIVE = rf"%+[ \t]*(?i:(?P<keyword>{_KEYWORD})):?"
_HIDDEN = re.compile(
    rf"""(?P<hidden>\\begin\{{(?P<name>verbatim\*?|comment|lstlisting|minted)\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z)
    |\\(?:url|href)\{{[^{{}}\n]*\}}|\\verb\*?(?P<fence>[^A-Za-z\s]).*?(?P=fence)|\\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z)|\\end\{{document\}}(?s:.*))
    |\\.|{_DIRECTIVE}[^\n%]*|(?P<comment>%.*)""",
    re.VERBOSE | re.MULTILINE,
)
_ENVIRONMENTS = (
    "equation|align|x?alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray|empheq"
)
_START = re.compile(
    rf"""\\begin\s*\{{(?P<environment>(?:{_ENVIRONMENTS})\*?)\}}
        (?:(?:(?<=at\}})|(?<=at\*\}})|(?<=IEEEeqnarray\}})|(?<=empheq\}})(?:\[[^\]]*\])?)\{{[\w*]+\}})?
    |(?P<bracket>\\\[|\$\$)|\\(?:input|include|subfile)(?![A-Za-z])\s*\{{?(?P<file>[^{{}}\s]*)
    |(?P<stray>&[ \t]*=|\\be(?:q|a|qn|qa)?(?![A-Za-z]))
    |\\\((?:[^\n]|\n(?!\s*\n)){{0,2000}}?\\\)|\$(?:\\.|[^$\\%\n]|\n(?!\s*\n))+\$|\\.|{_DIRECTIVE}(?P<text>.*)""",
    re.VERBOSE | re.MULTILINE,
)
_INNER_DIRECTIVE = re.compile(rf"\\.|{_DIRECTIVE}(?P<text>.*)", re.MULTILINE)
_IF = re.compile(r"\b(if|iff|when|whenever|provided|assuming|subject|s\.t)\b", re.IGNORECASE)
_CONDITION = re.compile(rf"{_IF.pattern}|\b(where|for|with)\b", re.IGNORECASE)
# Each =, but for those in labels and those that the next row repeats.
_ASIDE = re.compile(r"\\(?:label|(?:eq)?ref)\s*\{[^{}]*\}|=(?:\s|\\no(?:tag|number))*\\\\(?=[\s&]*=)|=")
_DEFINES = (":=", r"\coloneqq", r"\triangleq")

_Event = tuple[int, Callable[[], None]]  # where it stands, and what to do there


def read_notes(text: str, file: str | None) -> list[Claim | Unread]:
    shown = _HIDDEN.sub(
        lambda match: " " * len(match[0]) if match["hidden"] or match["comment"] else match[0], text
    )
    notes = _Notes(text, file)
    for origin, act in sorted(
        notes.events(Macros().expand(Traced(shown, range(len(shown))))), key=lambda e: e[0]
    ):
        try:
            act()
        except InputError as error:
            notes.found.append(Unread(notes.name(origin), error))
    return notes.found


class _Notes:
    def __init__(self, text: str, file: str | None) -> None:
        self.found: list[Claim | Unread] = []
        self._file = file
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._scope = Scope()
        self._title = ""
        self._names: Counter[str] = Counter()
        self._last_side: Traced | None = None  # which a display that starts with = continues

    def name(self, origin: int) -> str:
        name = f"{self._title}line-{self._place(origin).line}"
        self._names[name] += 1
        return name if self._names[name] == 1 else f"{name}.{self._names[name]}"

    def _place(self, origin: int) -> Place:
        line = bisect_right(self._line_starts, origin)
        return Place(self._file, line, origin - self._line_starts[line - 1] + 1)

    def _source(self, *parts: Traced, is_tex: bool = True) -> Source:
        text, origins = Traced.join(parts)
        return Source(text, lambda offset: self._place(origins[min(offset, len(origins) - 1)]), is_tex)

    def _refusal(self, origin: int, cause: str) -> _Event:
        def refuse() -> None:
            raise Unreadable(cause, self._place(origin))

        return origin, refuse

    def events(self, document: Traced) -> Iterator[_Event]:
        position = 0
        while match := _START.search(document.text, position):
            position, origin = match.end(), document.origins[match.start()]
            if match["keyword"]:
                yield self._directive(document, match)
            elif match["file"] is not None:
                yield self._refusal(origin, f"{match['file']} is not read with this file: check it by itself")
            elif match["stray"]:
                yield self._refusal(origin, "this looks like a step, in a kind of display that is not read")
            elif opening := match["environment"] or match["bracket"]:
                closer = {"$$": "$$", r"\[": r"\]"}.get(opening, rf"\end{{{opening}}}")
                if (end := document.text.find(closer, position)) < 0:
                    yield self._refusal(origin, f"this display is never closed by {closer}")
                    continue
                yield from self._display(
                    document.cut(position, end), opening.startswith(("multline", "dmath"))
                )
                position = end + len(closer)

    def _directive(self, text: Traced, match: re.Match[str]) -> _Event:
        origin, keyword = text.origins[match.start()], match["keyword"].lower()
        source = self._source(text.cut(*match.span("text")), is_tex=False)
        act = {"let": self._declare, "given": self._assume, "claim": self._restart}[keyword]
        return origin, partial(act, source)

    def _assume(self, source: Source) -> None:
        self._scope.assume(source.cut(0, len(source.text.rstrip(" .,"))))

    def _restart(self, source: Source) -> None:
        self._scope, self._title = Scope(), source.text.strip() + "/"

    def _declare(self, source: Source) -> None:
        declared = read_declaration(source.cut(0, len(source.text.rstrip(" .,"))))
        if isinstance(declared, Definition):
            self._define(declared.name, declared.body)
        else:
            for symbol in declared:
                self._add(symbol)

    def _define(self, name: str, body: Source) -> None:
        term = self._scope.read(body)
        if name in self._scope and self._scope[name] in term.walk():
            raise body.unreadable(f"{name} is defined in terms of itself")
        self._add(Named(name, term))

    def _add(self, term: Symbol | Named) -> None:
        """Notes reuse their letters. What was said of the old one ends here."""
        if term.name in self._scope:
            self._scope.forget(term.name)
        self._scope.add(term)

    def _display(self, display: Traced, is_one_formula: bool) -> Iterator[_Event]:
        for match in _INNER_DIRECTIVE.finditer(display.text):
            if match["keyword"]:
                yield self._directive(display, match)
        text = _INNER_DIRECTIVE.sub(
            lambda match: " " * len(match[0]) if match["keyword"] else match[0], display.text
        )
        chains = statements(display._replace(text=text), is_one_formula)
        if any(chain.signs for chain in chains) or "=" in text:
            for chain, after in zip_longest(chains, chains[1:]):
                yield from self._chain(chain, bool(after and _IF.search(after.words)))
        parts = Traced.join(part for chain in chains for part in (*chain.sides, *chain.signs))
        seen = {origin for character, origin in zip(*parts, strict=True) if character == "="}
        for match in _ASIDE.finditer(text):
            if match[0] == "=" and (origin := display.origins[match.start()]) not in seen:
                yield self._refusal(
                    origin, "this = is in a remark or under a brace, where steps are not read"
                )

    def _chain(self, chain: Statement, is_conditional: bool) -> Iterator[_Event]:
        sides = [without_breaks(side) for side in chain.sides]
        if not chain.signs:
            yield self._refusal(
                sides[0].origins[0], f"cannot read this as a step: {' '.join(sides[0].text.split())}"
            )
            return
        if is_blank(sides[0]) and self._last_side:
            sides[0] = self._last_side
        self._last_side = sides[-1]
        for left, sign, right in zip(sides, chain.signs, sides[1:], strict=False):
            origin = sign.origins[0]
            if sign.text in _DEFINES:
                yield origin, partial(self._displayed_definition, left, sign, right)
            elif _CONDITION.search(chain.words):
                yield self._refusal(
                    origin, f'what follows "{chain.words}" is no step: state it with % given or % let'
                )
            elif is_conditional:
                yield self._refusal(origin, "this step has a condition after it: state that with % given")
            else:
                yield origin, partial(self._step, left, sign, right)

    def _displayed_definition(self, left: Traced, sign: Traced, right: Traced) -> None:
        blank = Traced.at(" ", sign.origins[0])
        names = read_names(self._source(left, blank))
        if len(names) != 1:
            raise Unreadable(":= names one expression", self._place(sign.origins[0]))
        self._define(names[0], self._source(blank, right))

    def _step(self, left: Traced, sign: Traced, right: Traced) -> None:
        origin = sign.origins[0]
        steps = self._scope.relations(self._source(left, sign, Traced.at(" ", origin), right))
        claim = self._scope.claim(self.name(origin), steps, self._place(origin))
        sides = [side for relation in (*steps, *claim.givens) for side in (relation.left, relation.right)]
        used = {symbol for side in sides for symbol in side.symbols}
        # An unused orthonormal matrix still says that one size is at most another.
        kept = (symbol for symbol in claim.symbols if symbol in used or "orthonormal" in symbol.qualifiers)
        self.found.append(replace(claim, symbols=tuple(kept)))
