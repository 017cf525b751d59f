"""Sums, products and derivatives, and how far each reaches."""

import re
from collections.abc import Callable, Collection

from ...algebra.errors import Unreadable
from .expressions import Expression
from .letters import Habits, argument, find_letter, script_items
from .tokens import GAPS, Items, spelled

_REACH = "it is not clear how far the derivative reaches"
_BARS = {r"\lvert": 1, r"\lVert": 1, r"\rvert": -1, r"\rVert": -1}


def split(items: Items, signs: Collection[str]) -> list[Items]:
    parts: list[Items] = [()]
    for item in items:
        parts[-1:] = [parts[-1], ()] if item.text in tuple(signs) else [(*parts[-1], item)]
    return parts


def _end_of_term(items: Items, start: int) -> int:
    """The next + or − that is between no bars, or the end of what holds the term."""
    depth, bars, previous = 0, [], ""
    for index in range(start, len(items)):
        text, is_opening = items[index].text, previous in ("", "+", "-", r"\cdot")
        depth += _BARS.get(text, 0)
        if text in ("|", r"\|") and not (text == previous == "|"):
            bars = bars[:-1] if bars[-1:] == [text] and not is_opening else [*bars, text]
        is_sign = text in ("+", "-") and not is_opening and previous not in ("^", "_")
        if depth < 0 or (not (depth or bars) and (is_sign or text in ("&", r"\\", ",", r"\over"))):
            return index
        previous = previous if text in GAPS else text
    return len(items)


def _scripts(items: Items, index: int) -> tuple[dict[str, Items], int]:
    scripts = {}
    while index < len(items) and items[index].text in ("_", "^"):
        scripts[items[index].text], index = argument(items, index + 1), index + 2
    return scripts, index


def _flat(items: Items) -> Items:
    """Without gaps, and without the braces that macros put around a ∂ or a d."""
    items = tuple(item for item in items if item.text not in GAPS)
    is_braced = (
        items and items[0].text == "{" and (len(items) == 1 or spelled(items[:1]) in ("d", r"\partial"))
    )
    return _flat((*(items[0].inside or ()), *items[1:])) if is_braced else items


class Operators:
    def __init__(self, read: Callable[[Items], Expression], habits: Habits) -> None:
        self._read, self._habits = read, habits

    def at(self, items: Items, index: int) -> tuple[Expression, int] | None:
        """The operation that starts here, and the index after it."""
        item = items[index]
        if item.text in (r"\sum", r"\prod"):
            return self._loop(items, index)
        if item.text == r"\nabla":
            return self._nabla(items, index)
        if item.text == r"\frac":
            return self._leibniz(argument(items, index + 1), argument(items, index + 2), items, index + 3)
        if item.text == "{" and len(halves := split(item.inside or (), [r"\over"])) == 2:
            return self._leibniz(halves[0], halves[1], items, index + 1)
        return None

    def _loop(self, items: Items, index: int) -> tuple[Expression, int]:
        scripts, start = _scripts(items, index + 1)
        below, *first = split(scripts.get("_", ()), "=")
        indices, end = script_items(below), _end_of_term(items, start)
        if not indices and not scripts:
            indices = self._only_index(self._read(items[start:end]))
        if not indices or first[1:] or not all(re.fullmatch(r"[A-Za-z]'*|ell", each) for each in indices):
            raise Unreadable("the range of this sum or product is not read")
        while end < len(items) and items[end].text in "+-":  # in Σ a_i + b_i, the second term is inside too
            following = self._read(items[end + 1 : (further := _end_of_term(items, end + 1))])
            mentioned = {item for letter in following.letters for item in letter.scripts}
            if following.has("loop") or mentioned.isdisjoint(indices):
                break
            end = further
        ends = (
            *map(self._read, first or [()][:0]),
            *map(self._read, [scripts["^"]] if "^" in scripts else []),
        )
        if len(ends) == 1 and first:
            ends = ends[:0] if spelled(first[0]) == "1" else (ends[0], Expression("unknown"))
        found = self._read(items[start:end])
        for each in reversed(indices):
            found = Expression("loop", (found, *ends), (items[index].text[1:], each))
        return found, end

    def _only_index(self, body: Expression) -> tuple[str, ...]:
        found = {item for letter in body.letters for item in letter.scripts if item in "ijknt"}
        return tuple(found) if len(found) == 1 else ()

    def _nabla(self, items: Items, index: int) -> tuple[Expression, int]:
        scripts, start = _scripts(items, index + 1)
        if spelled(scripts.get("^", ())) not in ("", "2") or spelled(items[start : start + 1]) in (
            r"\cdot",
            r"\times",
        ):
            raise Unreadable("this use of ∇ is not read")
        variables = [self._read(scripts["_"])] if "_" in scripts else []
        function, end = self._operand(items, start, is_tight=True)
        turned = function.head == "transpose" and function.parts[0].head in ("name", "use")
        slope = Expression(
            "slope", (function.parts[0] if turned else function, *variables), "∇" * (1 + ("^" in scripts))
        )
        return Expression("transpose", (slope,)) if turned else slope, end

    def _operand(self, items: Items, start: int, is_tight: bool = False) -> tuple[Expression, int]:
        """A lone bracket, or after ∇ a function's name; otherwise the rest of the term."""
        while start < len(items) and items[start].text in GAPS:
            start += 1
        end = _end_of_term(items, start)
        whole = self._read(items[start:end])
        rest = spelled(items[end:])
        if (
            not is_tight
            and rest[:1] in ("+", "-")
            and items[start].inside is None
            and not re.search(r"partial|nabla|fracd", rest)
        ):
            return Expression("doubt", (whole,), _REACH) if whole.head != "use" else whole, end
        if whole.head not in ("product", "dot"):
            return whole, end
        if is_tight and (found := find_letter(items, start, self._habits)) and found.letter.font != "bold":
            stop = found.end + (spelled(items[found.end : found.end + 1])[:1] == "(")
            stop = _scripts(items, stop)[1]
            if found.letter.stem in "fghJLEFC" or self._read(items[start:stop]).has("use"):
                return self._read(items[start:stop]), stop
        is_closed = (
            items[start].text in ("(", "[") and spelled(items[start + 1 : min(start + 2, end)]) not in "^'"
        )
        if is_closed or whole.has("slope"):
            return Expression("doubt", (whole,), _REACH), end
        return whole, end

    def _leibniz(self, top: Items, bottom: Items, items: Items, end: int) -> tuple[Expression, int] | None:
        top, bottom = _flat(top), _flat(bottom)
        if not (top and bottom[1:] and top[0].text == bottom[0].text and top[0].text in ("d", r"\partial")):
            return None
        if bottom[1].text in ("_", "^", "+", "-"):
            return None
        scripts, start = _scripts(top, 1)
        variables = []
        for part in split(bottom, [top[0].text])[1:]:
            variable = self._read(part)
            is_twice = "^" in scripts and variable.head == "pow" and variable.parts[1].label == "2"
            variables += [variable.parts[0]] * 2 if is_twice else [variable]
        if str(len(variables)) != (spelled(scripts.get("^", ())) or "1") or "_" in scripts:
            raise Unreadable("the order of this derivative is not read")
        function, end = (self._read(top[start:]), end) if top[start:] else self._operand(items, end)
        if function.head == "name" and end < len(items) and items[end].text == "(":
            point = tuple(map(self._read, split(items[end].inside or (), ",")))
            if point[1:] or point[0].head in ("name", "number"):  # where it is taken, as in df/dx(x)
                function, end = Expression("use", point, (function.label, 0)), end + 1
                if not set(variables) <= set(point):
                    raise Unreadable("a derivative at another point is not read")
            else:
                function = Expression("doubt", (function,), "the bracket could be a factor or an argument")
        return Expression("slope", (function, *variables), "∂"), end
