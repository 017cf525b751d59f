"""Reads an instructor's `.tex` notes. Each sign of a display is a claim, or is listed as unread."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ..claims import Claim, Relation
from ..errors import Ambiguous, InputError, Place, ShapeError, Unreadable
from ..reading.declarations import read_names
from ..reading.source import Source
from ..terms import Dimension, Symbol, Term
from .context import Context
from .decorations import DISPLAYS, WANTED
from .directives import DIRECTIVE, is_directive, may_be_prose
from .displays import Assertion, statements
from .entries import Noted, Position, Unread
from .macros import Macros, Traced
from .pieces import IS_BLANK, SIGN, may_be_two, without_breaks
from .remarks import Joint, is_caveat

_HIDDEN = re.compile(
    rf"""(?P<hidden>\\begin\{{(?P<name>verbatim\*?|comment|lstlisting|minted)\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z)
    |\\(?:url|href)\{{[^{{}}\n]*\}}|\\verb\*?(?P<fence>[^A-Za-z\s]).*?(?P=fence)|\\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z)|\\end\{{document\}}(?s:.*))
    |\\.|{DIRECTIVE}(?P<text>[^\n%]*)(?P<rest>.*)|(?P<comment>%.*)""",
    re.VERBOSE | re.MULTILINE,
)
_START = re.compile(
    rf"""\\begin\s*\{{(?P<environment>(?:{DISPLAYS})\*?)\}}
        (?:(?:(?<=at\}})|(?<=at\*\}})|(?<=IEEEeqnarray\}})|(?<=empheq\}})(?:\[[^\]]*\])?)\{{[\w*]+\}})?
    |(?P<bracket>\\\[|\$\$)|\\(?:input|include|subfile)(?![A-Za-z])\s*\{{?(?P<file>[^{{}}\s]*)
    |(?P<stray>&[ \t]*(?:=|\\[lgn]eq?\b)|\\be(?:q|a|qn|qa)?(?![A-Za-z]))
    |\\\((?:[^\n]|\n(?!\s*\n)){{0,2000}}?\\\)|\$(?:\\.|[^$\\%\n]|\n(?!\s*\n))+\$|\\.|{DIRECTIVE}(?P<text>.*)""",
    re.VERBOSE | re.MULTILINE,
)
_INNER_DIRECTIVE = re.compile(rf"\\.|{DIRECTIVE}(?P<text>.*)", re.MULTILINE)
# Each sign, but for those in labels and those that the next row repeats.
_ANY_SIGN = re.compile(
    rf"\\(?:label|(?:eq)?ref)\s*\{{[^{{}}]*\}}|(?:{SIGN})(?:\s|\\no(?:tag|number))*\\\\(?=[\s&]*(?:{SIGN}))"
    rf"|(?P<sign>{SIGN})|\\\\"
)
_DEFINES = (":=", r"\coloneqq", r"\triangleq")


_Event = tuple[int, Callable[[], None], Position | None]  # its offset, and what to do there


def read_notes(text: str, file: str | None) -> list[Noted]:
    shown = _HIDDEN.sub(_blanked, text)
    notes = _Notes(text, file)
    events = notes.events(Macros().expand(Traced(shown, range(len(shown)))))
    for origin, act, position in sorted(events, key=lambda event: event[0]):
        try:
            act()
        except InputError as error:
            notes.found.append(Noted(Unread(notes.name(origin), error), position))
    return notes.found


def _blanked(match: re.Match[str]) -> str:
    if match["keyword"] and is_directive(match["keyword"], match["text"]):
        return match[0].removesuffix(match["rest"]).ljust(len(match[0]))
    return " " * len(match[0]) if match["hidden"] or match["comment"] or match["keyword"] else match[0]


class _Notes:
    def __init__(self, text: str, file: str | None) -> None:
        self.found: list[Noted] = []
        self._file = file
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._names: Counter[str] = Counter()
        self._last_side: Traced | None = None  # which a display that starts with = continues
        self._chain_so_far: list[Term] = []  # in which a name may have shown itself to be no function
        self._displays = self._clauses = 0
        self._joint: Joint | None = None
        self._context = Context()

    def name(self, origin: int) -> str:
        name = f"{self._context.title}line-{self._place(origin).line}"
        self._names[name] += 1
        return name if self._names[name] == 1 else f"{name}.{self._names[name]}"

    def _place(self, origin: int) -> Place:
        line = bisect_right(self._line_starts, origin)
        return Place(self._file, line, origin - self._line_starts[line - 1] + 1)

    def _source(self, *parts: Traced, is_tex: bool = True) -> Source:
        text, origins = Traced.join(parts)
        return Source(text, lambda offset: self._place(origins[min(offset, len(origins) - 1)]), is_tex)

    def _refusal(self, origin: int, cause: str, position: Position | None = None) -> _Event:
        def refuse() -> None:
            raise Unreadable(cause, self._place(origin))

        return origin, refuse, position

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
                display = document.cut(position, end)
                is_one_formula = opening.startswith(("multline", "dmath")) or "{multline" in display.text
                yield from self._display(display, is_one_formula)
                position = end + len(closer)

    def _directive(self, text: Traced, match: re.Match[str]) -> _Event:
        origin, keyword = text.origins[match.start()], match["keyword"]
        source = self._source(text.cut(*match.span("text")), is_tex=False)
        bare = source.cut(0, len(source.text.rstrip(" .,")))
        acts = {
            "let": lambda: self._context.declare(bare, origin),
            "given": lambda: self._context.assume(bare, may_be_prose(keyword, source.text)),
            "claim": partial(self._restart, source.text.strip() + "/"),
        }
        return origin, acts[keyword.lower()], None

    def _restart(self, title: str) -> None:
        self._context = Context(title)

    def _display(self, display: Traced, is_one_formula: bool) -> Iterator[_Event]:
        self._displays += 1
        for match in _INNER_DIRECTIVE.finditer(display.text):
            if match["keyword"]:
                yield self._directive(display, match)
        text = _INNER_DIRECTIVE.sub(
            lambda match: " " * len(match[0]) if match["keyword"] else match[0], display.text
        )
        signs = {
            display.origins[match.start()]: match[0] for match in _ANY_SIGN.finditer(text) if match["sign"]
        }
        for chain in statements(display._replace(text=text), is_one_formula) if signs else []:
            yield from self._chain(chain)
            for statement in (chain, *chain.conditions * bool(chain.signs)):
                for character, origin in zip(*Traced.join([*statement.sides, *statement.signs]), strict=True):
                    if character in (WANTED, signs.get(origin, WANTED)[0]):
                        signs.pop(origin, None)
        for origin, sign in signs.items():
            yield self._refusal(
                origin, f"this {sign} is in a remark or under a brace, where steps are not read"
            )

    def _chain(self, chain: Assertion) -> Iterator[_Event]:
        if chain.starts_clause:
            self._clauses, self._joint = self._clauses + 1, chain.joint
        position = Position(self._displays, self._clauses, self._joint, 0, len(chain.signs))
        sides = [without_breaks(side) for side in chain.sides]
        if not chain.signs:
            yield self._refusal(sides[0].origins[0], f"cannot read this as a step: {chain.text}", position)
            return
        is_continued = bool(IS_BLANK.match(sides[0].text) and self._last_side)
        if is_continued and self._last_side:
            sides[0] = self._last_side
        self._last_side = sides[-1]
        crowded = [0 < index < len(chain.signs) and may_be_two(side.text) for index, side in enumerate(sides)]
        for index, (left, sign, right) in enumerate(zip(sides, chain.signs, sides[1:], strict=False)):
            origin = sign.origins[0]
            at = position._replace(link=index + is_continued, links=position.links + is_continued)
            if crowded[index] or crowded[index + 1]:
                yield self._refusal(
                    origin, r"a space here may part two statements: write \quad, or \cdot", at
                )
            elif sign.text in _DEFINES:
                yield origin, partial(self._displayed_definition, left, sign, right), at
            else:
                step = Assertion([left, right], [sign], conditions=chain.conditions, caveat=chain.caveat)
                yield origin, partial(self._step, step, chain.remarks.get(index, []), at), at

    def _displayed_definition(self, left: Traced, sign: Traced, right: Traced) -> None:
        blank = Traced.at(" ", sign.origins[0])
        names = read_names(self._source(left, blank))
        if len(names) != 1:
            raise Unreadable(":= names one expression", self._place(sign.origins[0]))
        self._context.define(names[0], self._source(blank, right), sign.origins[0])

    def _relations(self, statement: Assertion) -> tuple[Relation, ...]:
        """LaTeX sets `4!=` and `~=` with a plain equals sign, so a space is put in. `a != b` stays."""
        parts = [statement.sides[0]]
        for sign, side in zip(statement.signs, statement.sides[1:], strict=True):
            blank = Traced.at(" ", sign.origins[0])
            parts += [blank] * (not parts[-1].text.endswith(" !"))
            parts += [sign._replace(text=sign.text.replace(WANTED, "=")), blank, side]
        return self._context.scope.relations(self._source(*parts), beside=self._chain_so_far)

    def _fits_as_equation(self, step: Assertion) -> bool:
        with suppress(InputError):
            return bool(self._relations(Assertion(step.sides, [Traced.at("=", step.signs[0].origins[0])])))
        return False

    def _step(self, step: Assertion, remarks: list[str], position: Position) -> None:
        origin, givens = step.signs[0].origins[0], self._context.scope.givens
        caveats = [step.caveat, "it is an equation to be solved" * (step.signs[0].text == WANTED)]
        self._chain_so_far = self._chain_so_far[-20:] if position.link else []
        for condition in step.conditions:
            try:
                givens += self._relations(condition)
            except InputError:
                caveats.append(f'its condition "{condition.text}" was not read')
        name, place = self.name(origin), self._place(origin)
        claim = partial(_claim, name, self._context.scope.symbols, givens, place)
        symbols = self._context.scope.symbols
        try:
            entry = claim(self._relations(step))
            symbols = entry.symbols
            self._chain_so_far += [entry.steps[0].left, entry.steps[0].right]
        except InputError as error:
            entry = Unread(
                name, error, tuple(map(claim, error.readings)) if isinstance(error, Ambiguous) else ()
            )
            if isinstance(error, ShapeError) and self._fits_as_equation(step):
                caveats.append("it may order matrices or their entries")
            if any(isinstance(given.left, Dimension) and given.sign == "=" for given in givens):
                caveats.append("a hypothesis speaks of the sizes")
        declared = " ".join(qualifier for symbol in symbols for qualifier in symbol.qualifiers)
        caveats += [f'the notes say "{words}"' for words in remarks if is_caveat(words, declared)]
        lines = (self._context.unread_givens.get(symbol.name) for symbol in symbols)
        caveats += [f"the hypothesis of line {line} was not read" for line in lines if line]
        self.found.append(
            Noted(
                entry,
                position,
                step.text,
                next(filter(None, caveats), ""),
                self._context.declared,
                tuple(each.text for each in step.conditions),
            )
        )


def _claim(
    name: str,
    symbols: tuple[Symbol, ...],
    givens: tuple[Relation, ...],
    place: Place,
    steps: tuple[Relation, ...],
) -> Claim:
    sides = [side for relation in (*steps, *givens) for side in (relation.left, relation.right)]
    used = {symbol for side in sides for symbol in side.symbols}
    # An unused orthonormal matrix still says that one size is at most another.
    kept = (symbol for symbol in symbols if symbol in used or "orthonormal" in symbol.qualifiers)
    return Claim(name, tuple(kept), givens, steps, place)
