"""A first pass over a whole document: its author's habits, its functions, its hints and its formulas."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...algebra.errors import InputError, Unreadable
from ..layout.passages import Link, Passage, Prose
from .expressions import Expression, Letter
from .hints import Hint, hints_in
from .kinds import Usage, family
from .letters import Habits, find_letter
from .operators import split
from .spelling import Speller
from .tokens import Items, spelled, tokenise

_USUALLY_FUNCTIONS = ("f", "g", "h", "p", "q", "sigma", "phi", "varphi", "psi", "ell", "Gamma", "Phi")
_MATRICES = re.compile(r"matri[xc]|vector|eigen", re.IGNORECASE)


class Said(NamedTuple):
    hint: Hint
    prose: Prose
    end: int  # the origin of what follows the prose


class Survey:
    def __init__(self, passages: Sequence[Passage]) -> None:
        links = [each for each in passages if isinstance(each, Link)]
        self.prose = [each for each in passages if isinstance(each, Prose)]
        self.habits = Habits.of(
            " ".join((*(each.step.text for each in links), *(each.text for each in self.prose)))
        )
        self._said: dict[Letter, list[Said]] = defaultdict(list)
        for prose, after in zip(self.prose, [*self.prose[1:], None], strict=False):
            for hint in hints_in(prose.text, self.habits):
                self._said[family(hint.letter)].append(Said(hint, prose, after.origin if after else 2**62))
        self._functions: dict[int, set[Letter]] = defaultdict(set)
        self._lone: dict[int, set[Letter]] = defaultdict(set)
        for link in links:
            for side in link.step.sides:
                with suppress(InputError):
                    self._note(tokenise(side.text), link.position.section)
        self._read: dict[tuple[int, str], Expression | InputError] = {}
        sides = defaultdict(list)
        for link in links:
            found = (self.side(side.text, link.position.section) for side in link.step.sides)
            sides[link.position.section] += [each for each in found if isinstance(each, Expression)]
        with_matrices = {each.section for each in self.prose if _MATRICES.search(each.text)}
        self.usage = {at: Usage(self.habits, found, at in with_matrices) for at, found in sides.items()}

    def _note(self, items: Items, section: int) -> None:
        """A name is a function if it has a bracket that no product would need, as in `f(x)` or `f(a, b)`."""
        index = 0
        while index < len(items):
            if (found := find_letter(items, index, self.habits)) is None:
                self._note(items[index].inside or (), section)
                index += 1
                continue
            index, letter = found.end, _function_of(found.letter)
            if index == len(items) or spelled(items[index : index + 1])[:1] not in ("(", "["):
                self._lone[section].add(letter)
            elif not found.powers and self._is_argument(items[index].inside or ()):
                self._functions[section].add(letter)

    def _is_argument(self, inside: Items) -> bool:
        found = find_letter(inside, 0, self.habits)
        is_name = found is not None and found.end == len(inside) and not found.powers
        is_list = bool(split(inside, ",;")[1:]) or len(split(inside, "|")) == 2
        return is_name or is_list or bool(re.fullmatch(r"\d+|[tkn][-+]\d", spelled(inside)))

    def _is_function(self, section: int, letter: Letter) -> bool:
        """When in doubt it is one: what holds of any function holds of a product too."""
        letter = _function_of(letter)
        is_said = any(
            each.hint.kind == "function" and each.hint.letter == letter for each in self._said[family(letter)]
        )
        if letter in self._functions[section] or is_said or letter == Letter("d"):  # as in d(xy)
            return True
        is_array = letter.font == "bold" or (letter.is_capital and letter.font == "")
        if letter.stem in _USUALLY_FUNCTIONS and not is_array:
            return letter not in self._lone[section] or any(
                letter in each for each in self._functions.values()
            )
        return not any(letter in each for each in self._lone.values())

    def side(self, text: str, section: int) -> Expression | InputError:
        if (section, text) not in self._read:
            try:
                found = Speller(self.habits, partial(self._is_function, section)).side(text)
            except InputError as error:
                found = error
            except RecursionError:
                found = Unreadable("it is nested too deeply to read")
            self._read[section, text] = found
        return self._read[section, text]

    def hint(self, link: Link, since: int, letter: Letter) -> Hint:
        """What was said of the name in this section, up to the prose that follows the link's display.

        From earlier sections, and from names with other scripts, only the kind is taken. `since` is the
        origin of that prose.
        """
        kind, sizes, qualifiers = "", (), frozenset()
        for hint, prose, end in self._said.get(family(letter), ()):
            is_near = prose.origin <= link.origin < end
            is_after = prose.origin == since and re.match(
                r"\W*(?:where|with|here|since|for|as)\b", prose.text, re.I
            )
            if prose.origin > link.origin and not is_after:
                kind = kind or (
                    hint.kind if prose.section == link.position.section and hint.letter == letter else ""
                )
            elif hint.letter != letter or prose.section != link.position.section:
                kind = hint.kind if hint.kind and not sizes and hint.letter.marks == letter.marks else kind
            else:
                is_anew = bool(hint.sizes or (hint.kind and hint.kind != kind))
                kind, sizes = hint.kind or kind, hint.sizes or (() if is_anew else sizes)
                stated = hint.qualifiers if is_near or is_after or not hint.is_passing else frozenset()
                qualifiers = stated | (frozenset() if is_anew else qualifiers)
        return Hint(letter, kind, sizes, qualifiers)


def _function_of(letter: Letter) -> Letter:
    return letter._replace(marks=tuple(mark for mark in letter.marks if "prime" not in mark))
