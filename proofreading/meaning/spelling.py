"""Reads one side of a relation. Names, functions, sums and derivatives are set aside as single words, and
the reader's grammar does the rest.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from ...algebra.errors import InputError, Unreadable
from .ellipses import has_dots, loop_of
from .expressions import Expression, Letter, name
from .letters import Found, Habits, argument, find_letter, script_items
from .operators import Operators, split
from .tokens import GAPS, Item, Items, spelled, tokenise
from .trees import KNOWN_FUNCTIONS, parsed

_MOMENTS = {"E": "expect", "var": "var", "Var": "var", "V": "var", "cov": "cov", "Cov": "cov"}
_WORD = re.compile(rf"(?:{'|'.join(sorted(KNOWN_FUNCTIONS, key=len, reverse=True))}|[vV]ar|[cC]ov|[cC]onst)$")
_BEYOND = {
    **dict.fromkeys((r"\int", r"\iint", r"\oint"), "an integral"),
    **dict.fromkeys((r"\dots", r"\ldots", r"\cdots", r"\vdots", r"\ddots"), "a row of dots"),
    **dict.fromkeys((r"\lim", r"\infty"), "a limit"),
    **dict.fromkeys((r"\arg", r"\sup", r"\inf", r"\max", r"\min", "argmin", "argmax"), "an optimum"),
    **dict.fromkeys(("const", "Const", "constant"), "an unnamed constant"),
    r"\begin{cases}": "a list of cases",
}


class Speller:
    """`is_function` is asked of each name that has a bracket after it."""

    def __init__(self, habits: Habits, is_function: Callable[[Letter], bool]) -> None:
        self.habits, self._is_function = habits, is_function
        self._operators = Operators(self.read, habits)

    def side(self, text: str) -> Expression:
        return self.read(tokenise(text))

    def read(self, items: Items) -> Expression:
        words: list[Expression] = []
        while items and items[-1].text in GAPS:
            items = items[:-1]
        if has_dots(terms := split(items, "+")):
            return loop_of("sum", terms, self.read)
        text = self._respelled(items, words)
        return words[0] if text.split() == ["Q0Q"] else parsed(text, words)

    def _respelled(self, items: Items, words: list[Expression]) -> str:
        items, pieces, index = _with_words(items), [], 0

        def aside(expression: Expression) -> str:
            words.append(expression)
            return f"Q{len(words) - 1}Q"

        while index < len(items):
            item, found = items[index], None
            if cause := _BEYOND.get(spelled((item,)) if item.text == "{" else item.text):
                raise Unreadable(f"{cause} is not checked")
            if operation := self._operators.at(items, index):
                pieces.append(aside(operation[0]))
                index = operation[1]
            elif (word := spelled((item,))) in KNOWN_FUNCTIONS and (item.is_letter or item.text == "{"):
                pieces.append(rf"\operatorname{{{word}}}")
                index += 1
            elif item.text in "^'" and pieces and (raised := self._raised(items, index, words)):
                pieces.append(raised[0])
                index = raised[1]
            elif found := self._letter(items, index):
                expression, powers, index = self._applied(items, found)
                pieces.append("{" * len(powers) + aside(expression))
                pieces += [f"^{{{self._respelled(power, words)}}}}}" for power in powers]
            elif item.text == "_":  # the order of a norm, or the base of a logarithm
                pieces.append(f"_{{{' '.join(map(str, argument(items, index + 1)))}}}")
                index += 2
            else:
                pieces.append(self._plain(items, index, words, aside))
                index += 1 + 2 * (self._subscript(items, index) is not None)
        return re.sub(r"(?<=[\d.]) (?=[\d.])|(?<=\|) (?=\|)", "", " ".join(pieces))

    def _raised(self, items: Items, index: int, words: list[Expression]) -> tuple[str, int] | None:
        is_prime = items[index].text == "'"
        script = items[index : index + 1] if is_prime else argument(items, index + 1)
        if (text := spelled(script)) in self.habits.transposes:
            return r"^\top", index + 2 - is_prime
        if [item.text.isdigit() for item in items[index + 1 : index + 3]] == [True, True]:
            raise Unreadable("an exponent of several digits needs braces")
        if is_prime or text in ("H", "*"):
            raise Unreadable(f"this {text} could be a transpose, a conjugate or a derivative")
        return f"^{{{self._respelled(script, words)}}}", index + 2

    def _letter(self, items: Items, index: int) -> Found | None:
        found = find_letter(items, index, self.habits)
        if found and (found.letter in (Letter("Delta"), Letter("delta"), Letter("d", "text"))):
            changed = None if found.powers else find_letter(items, found.end, self.habits)
            if changed:  # as Δx is one name
                letter = changed.letter._replace(marks=(*changed.letter.marks, found.letter.stem))
                return changed._replace(letter=letter)
        return found

    def _subscript(self, items: Items, index: int) -> Items | None:
        is_entry = items[index].text in ("(", "[") and spelled(items[index + 1 : index + 2]) == "_"
        return argument(items, index + 2) if is_entry else None

    def _plain(
        self, items: Items, index: int, words: list[Expression], aside: Callable[[Expression], str]
    ) -> str:
        item = items[index]
        if item.inside is None:
            return aside(Expression("ones")) if (item.text, item.font) == ("1", "bold") else item.text
        if (script := self._subscript(items, index)) is not None:
            inside = self.read(item.inside)
            is_skew = spelled(script) == r"\times"
            return aside(
                Expression("skew", (inside,))
                if is_skew
                else Expression("at", (inside,), script_items(script))
            )
        rows = [row for row in split(item.inside, [r"\\"]) if spelled(row)]
        if re.fullmatch(r"\\begin\{[bp]?matrix\}", item.text) and has_dots(rows):
            return aside(loop_of("table", rows, self.read))
        inside = _with_zeros(item.inside) if item.text.startswith(r"\begin") else item.inside
        return f"{item.text} {self._respelled(inside, words)} {item.closer}"

    def _applied(self, items: Items, found: Found) -> tuple[Expression, tuple[Items, ...], int]:
        """The name, or its use as a function, with the powers of that and the index after it."""
        letter, powers, index = found
        bracket = items[index] if index < len(items) else Item("")
        while bracket.text == "{" and len(bracket.inside or ()) == 1:
            [bracket] = bracket.inside or [bracket]
        if bracket.text not in ("(", "[", r"\{") or (
            powers and letter.font != "text" and letter == Letter("e")
        ):
            return name(letter), powers, index
        inside, is_special = bracket.inside or (), letter.font in ("text", "blackboard")
        if (
            letter.stem in _MOMENTS
            and not powers
            and (is_special or (letter.stem, bracket.text) == ("E", "["))
        ):
            return self._moment(letter, inside), (), index + 1
        if letter.stem == "O" and letter.font in ("", "script"):
            return Expression("order", (self.read(inside),)), (), index + 1
        is_acted_on = any(spelled(power) in (r"\top", "-1") for power in powers)
        if not (is_special or self._is_function(letter)) or (is_acted_on and letter.is_capital):
            return name(letter), powers, index
        if any(spelled(power) not in (r"\top", "2") for power in powers):
            return self._opaque(letter, items[found.end : index + 1], spelled(sum(powers, ()))), (), index + 1
        is_density = (letter.stem, letter.font) == ("N", "script")
        primes = "".join(letter.marks).count("prime")
        function = letter._replace(marks=tuple(mark for mark in letter.marks if "prime" not in mark))
        with suppress(InputError):
            parts = tuple(map(self.read, split(inside, ",;|" if is_density else ",;")))
            if is_density and len(parts) == 3:
                return Expression("gaussian", parts), powers, index + 1
            if len(split(inside, "|")) != 2 and bracket.text == "(":
                return Expression("use", parts, (function, primes)), powers, index + 1
        return self._opaque(letter, (bracket,)), powers, index + 1

    def _opaque(self, letter: Letter, items: Items, more: str = "") -> Expression:
        names, text = self._names_in(items), spelled(items)
        return Expression("opaque", tuple(map(name, names)), (letter, more + text))

    def _names_in(self, items: Items) -> list[Letter]:
        names, index = [], 0
        while index < len(items):
            found = find_letter(items, index, self.habits)
            names += [found.letter] if found else self._names_in(items[index].inside or ())
            index = found.end if found else index + 1
        return names

    def _moment(self, letter: Letter, inside: Items) -> Expression:
        subject, *given = split(inside, "|")
        if len(given) > 1:
            subject, given = inside, []
        condition = "".join((*letter.scripts, *map(spelled, given)))
        return Expression(
            "moment", tuple(map(self.read, split(subject, ","))), (_MOMENTS[letter.stem], condition)
        )


def _with_words(items: Items) -> Items:
    """Italic letters are a word if they spell a function, or are too many to be factors."""
    found: list[Item] = []
    index = 0
    while index < len(items):
        end = index
        while end < len(items) and items[end].is_letter and not items[end].font and not items[end].text[1:]:
            end += 1
        run, is_script = spelled(items[index:end]), index and items[index - 1].text in "^_"
        is_word = _WORD.match(run) or (len(run) > 3 and run[1:].islower() and re.search("[aeiou]", run[1:]))
        is_command = items[index].text[0] == "\\" and items[index].text[1:] in (*_MOMENTS, "Pr", "gcd")
        if is_word and not is_script:
            found.append(Item(run, "text", is_letter=True))
        else:
            found.append(Item(items[index].text[1:], "text", is_letter=True) if is_command else items[index])
        index = end if is_word and not is_script else index + 1
    return tuple(found)


def _with_zeros(cells: Items) -> Items:
    """An empty entry of a matrix is 0."""
    rows = [split(row, "&") for row in split(cells, [r"\\"]) if spelled(row)]
    width, found = max(map(len, rows), default=0), []
    for row in rows:
        is_sparse = not all(map(spelled, (cell for each in rows for cell in each)))
        for cell in [*row, *[()] * (width - len(row)) * is_sparse]:
            cell = cell[:-1] if spelled(cell[-1:]) == "," else cell
            found += [*(cell if spelled(cell) else [Item("0")]), Item("&")]
        found[-1] = Item(r"\\")
    return tuple(found[:-1])
