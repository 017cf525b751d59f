"""The values that a document gives its names, and which of them are in force at a line."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import takewhile
from typing import NamedTuple

from ..layout.passages import Link
from ..layout.remarks import Joint
from .expressions import ZERO, Expression, Letter, name
from .lines import HEADS, Line, Side, is_head
from .problems import Definition, is_index, key_of

SUPPOSING = re.compile(r"\b(?:if|when|at|for|case|whenever|until)\s*$", re.IGNORECASE)
_WHERE = re.compile(r"\W*(?:where|with|here|in which)\b", re.IGNORECASE)
_INDEX_RANGE = re.compile(r"\s*(?:1\s*\\leq?\s*)?[ijknt]\s*(?:=|\\in|\\le|$)")
_MOST_DEFINITIONS = 24  # behind one line
_SIGMA, _Z = Letter("sigma"), name(Letter("z"))
_SIGMOID = Definition(Expression("use", (_Z,), (_SIGMA, 0)), Expression("sigmoid", (_Z,)))


class Entry(NamedTuple):
    """A chain that gives something its values. It has none if they could not be read."""

    link: Link
    values: list[Definition]
    is_passing: bool  # it holds for one display, as "at x = 0" does


class Definitions:
    """With `is_logistic`, a σ(z) that is not defined is the sigmoid."""

    def __init__(self, is_logistic: bool) -> None:
        self._is_logistic = is_logistic
        self._entries: dict[Hashable, list[Entry]] = defaultdict(list)
        self._indexed: dict[Letter, list[Letter]] = defaultdict(list)

    def enter(self, chain: list[Line], seen: set[Letter]) -> None:
        """`seen` are the names that the section has used before this chain."""
        first, last = chain[0], chain[-1]
        step, head = first.link.step, first.left
        is_listed = not step.caveat or "beside it" in step.caveat or "system" in step.caveat
        if not (is_listed and all(_INDEX_RANGE.match(each.text) for each in step.conditions)):
            return
        equal = list(takewhile(lambda line: line.is_equation, chain))
        if equal and first.link.position.link == 0 and isinstance(head, Expression) and is_head(head):
            self._file(first.link, head, [(each.right, equal[: n + 1]) for n, each in enumerate(equal)])
            if not chain[1:]:
                return
        if last.is_equation and isinstance(named := last.right, Expression) and named.head == "name":
            seen = seen.union(*(each.letters for each in chain[:-1]))
            if is_head(named) and named.label not in seen and named.label not in self._entries:
                self._file(last.link, named, [(last.left, [last])])

    def _file(self, link: Link, head: Expression, sides: list[tuple[Side, list[Line]]]) -> None:
        key, first = key_of(head), sides[0][0]
        if isinstance(first, Expression) and (key in _keys(first) or _lists_entries(head, first)):
            return
        values = [
            Definition(head, side, tuple(each.link.origin for each in path))
            for side, path in sides
            if isinstance(side, Expression) and not side.has("order") and key not in _keys(side)
        ]
        values = [each for each in values if each.value != ZERO] or values
        is_number = bool(values) and not values[0].value.letters and not values[0].value.has("matrix")
        is_passing = first == ZERO or (link.is_inline and bool(is_number or SUPPOSING.search(link.lead)))
        self._entries[key].append(Entry(link, values, is_passing))
        if isinstance(key, Letter):
            self._indexed[_pattern(key)].append(key)

    def entry(self, key: Hashable, link: Link, is_far: bool = False) -> Entry | None:
        """The latest before this link's chain, or one that a "where" gives just after it."""
        here, found = link.position, None
        for entry in self._entries.get(key, ()):
            at, is_inline = entry.link.position, entry.link.is_inline
            if at.chain == here.chain or not (entry.values if is_far else at.section == here.section):
                continue
            if entry.link.origin < link.origin:
                found = entry if not entry.is_passing or at.display + is_inline >= here.display else found
            elif at.section == here.section and at.display + is_inline <= here.display + 1:
                is_beside = at.display == here.display and not is_inline
                is_where = at.joint is Joint.SINCE if is_beside else _WHERE.match(entry.link.lead)
                if is_where and (found is None or found.link.position.display < here.display - 1):
                    return entry
        return found

    def behind(
        self,
        link: Link,
        sides: Sequence[Expression],
        kept: set[Hashable],
        which: int = -1,
        is_far: bool = False,
    ) -> dict[Hashable, Definition]:
        """Those of the names in these sides, and in those definitions, but for the names that are `kept`.

        `which` picks a value from each chain. With `is_far`, they may come from other sections.
        """
        found: dict[Hashable, Definition] = {}
        waiting, seen = [key for side in sides for key in _keys(side)], set(kept)
        while waiting and len(found) < _MOST_DEFINITIONS:
            if (key := waiting.pop(0)) not in seen:
                seen.add(key)
                definition = self._definition(key, link, which, is_far)
                if definition and not _leads_to(key, definition.value, found):
                    found[key] = definition
                    waiting += [each for each in _keys(definition.value) if each not in definition.parameters]
        parts = (part for side in (*sides, *(each.value for each in found.values())) for part in side.walk())
        if self._is_logistic and any(part.head == "use" and part.label[0] == _SIGMA for part in parts):
            found.setdefault(_SIGMA, _SIGMOID)
        return found

    def _definition(self, key: Hashable, link: Link, which: int, is_far: bool) -> Definition | None:
        if isinstance(key, Expression):  # a value or a derivative of a defined function is worked out anew
            function = key.parts[0] if key.head == "slope" else key
            letter = function.label[0] if function.head == "use" else function.label
            known = self.entry(letter, link, is_far) if function.head in ("name", "use") else None
            if (known and known.values) or function.head not in HEADS:
                return None
        if entry := self.entry(key, link, is_far):
            return entry.values[which] if entry.values else None
        return self._at_other_index(key, link, which) if isinstance(key, Letter) else None

    def _at_other_index(self, letter: Letter, link: Link, which: int) -> Definition | None:
        """What defines r_i in terms of i defines r_j too."""
        for other in self._indexed.get(_pattern(letter), [])[::-1]:
            indices = {old: new for old, new in zip(other.scripts, letter.scripts, strict=True) if old != new}
            if (
                indices
                and all(map(is_index, indices))
                and (entry := self.entry(other, link))
                and entry.values
            ):
                head, value, origins = entry.values[which]
                items = {item for each in value.letters for item in each.scripts}
                items |= {part.label[1] for part in value.walk() if part.head == "loop"}
                is_shifted = any(old in item and item != old for item in items for old in indices)
                if items.issuperset(indices) and items.isdisjoint(indices.values()) and not is_shifted:
                    return Definition(head.renamed(indices), value.renamed(indices), origins)
        return None


def _lists_entries(head: Expression, value: Expression) -> bool:
    """As `x = (x_1, \\dots, x_n)` does, which is how x_i is read anyway."""
    is_table = head.head == "name" and value.head == "loop" and value.label[0] == "table"
    return is_table and head.label.stem in {letter.stem for letter in value.letters}


def _pattern(letter: Letter) -> Letter:
    return letter.renamed({item: "" for item in letter.scripts if re.fullmatch(r"[i-nt](?:[-+]\d)?", item)})


def _keys(side: Expression) -> list[Hashable]:
    heads = [part for part in side.walk() if part.head in HEADS]
    return [*map(key_of, heads), *(part.label[0] for part in heads if part.head == "use")]


def _leads_to(key: Hashable, value: Expression, definitions: dict[Hashable, Definition]) -> bool:
    waiting, seen = _keys(value), set()
    while waiting:
        if (other := waiting.pop()) == key:
            return True
        if other not in seen and other in definitions:
            seen.add(other)
            waiting += _keys(definitions[other].value)
    return False
