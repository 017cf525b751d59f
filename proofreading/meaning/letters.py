"""Finds a name among tokens, and tells the scripts that are part of it from those that act on it."""

import re
from typing import NamedTuple

from ...algebra.errors import Unreadable
from .expressions import Letter
from .tokens import GAPS, Item, Items, spelled

_ACCENTS = {
    **{rf"\{accent}": accent for accent in ("hat", "tilde", "bar", "dot", "ddot", "check", "breve")},
    r"\widehat": "hat",
    r"\widetilde": "tilde",
    r"\overline": "bar",
}
_MARKS = {"*": "star", "'": "prime", "''": "primeprime", "-": "minus", "+": "plus", r"\dagger": "plus"}
TRANSPOSED = (Item(r"\top"),)


class Habits(NamedTuple):
    """How one author writes."""

    transposes: frozenset[str] = frozenset({"T", r"\top"})  # which may include t and '
    has_bold_vectors: bool = False
    has_bold_matrices: bool = False

    @staticmethod
    def of(text: str) -> "Habits":
        usual = len(re.findall(r"\^[\s{]*(?:\\[a-z]+[\s{]*)?(?:T|\\top|\\intercal)", text))
        # A transpose follows a bracket, or stands between two factors.
        raised_t = len(re.findall(r"[A-Z)]\s*\^\s*(?:t|\{\s*t\s*\})", text))
        primes = len(re.findall(r"(?:[A-Z]|\))\s*(?:'|\^\{?\\prime\}?)\s*[A-Za-z\\]|'\s*[A-Z]", text))
        others = {"t"} if raised_t > usual else {"'"} if primes > 1 + 4 * usual else set()
        bold = re.findall(r"\\(?:mathbf|boldsymbol|bm|pmb|vec|bf)(?![a-z])[\s{\\]*([A-Za-z])", text)
        small, capital = (len(set(filter(case, bold))) for case in (str.islower, str.isupper))
        return Habits(frozenset({"T", r"\top", *others}), small > 1, capital > 1)


class Found(NamedTuple):
    letter: Letter
    powers: tuple[Items, ...]  # the superscripts that act on it
    end: int


def argument(items: Items, index: int) -> Items:
    """What a command or a script takes at this index."""
    if index >= len(items):
        raise Unreadable("the formula ends too early")
    return items[index].inside or () if items[index].text == "{" else items[index : index + 1]


def find_letter(items: Items, start: int, habits: Habits) -> Found | None:
    """The name that starts at this index, if one does."""
    index, before = start + (spelled(items[start : start + 1]) == "" and _text(items, start + 1) in "^_"), ""
    is_free = index > start or start == 0 or items[start - 1].text in "+-="
    while is_free and _text(items, index) in "^_":  # a frame, as in {}^B p
        before, index = before + spelled(argument(items, index + 1)), index + 2
    if (found := _stem(items, index, habits)) is None:
        return None
    letter, powers, index = found
    letter = letter._replace(upper=(*letter.upper, "of" + before)) if before else letter
    while (sign := _text(items, index)) in "_^'":
        script = (items[index],) if sign == "'" else _bare(argument(items, index + 1))
        index += 1 if sign == "'" else 2
        if sign == "_":
            letter = letter._replace(lower=letter.lower + script_items(script))
            continue
        if script[1:] and script[-1].text in ("T", r"\top") and spelled(script[:-1]) not in ("-", "-1"):
            script, powers = script[:-1], (*powers, TRANSPOSED)
        text = spelled(script)
        if text in habits.transposes:
            powers += (TRANSPOSED,)
        elif text in _MARKS and not powers:
            letter = letter._replace(marks=(*letter.marks, _MARKS[text]))
        elif _is_label(letter, script):
            marks = (*letter.marks, "layer") if text[0] == "[" else letter.marks  # W^{[1]} is not W^{(1)}
            letter = letter._replace(marks=marks, upper=(*letter.upper, text.strip("()[]")))
        elif text:
            powers += (script,)
    if (
        _text(items, index) == "["
        and _text(items, index + 1) != "_"
        and re.fullmatch(r"[ijkmnt](?:[-+]\d)?|\d", time := spelled(items[index].inside or ()))
    ):
        letter, index = letter._replace(lower=(*letter.lower, time)), index + 1  # as in x[n - 1]
    return Found(letter, powers, index)


def _text(items: Items, index: int) -> str:
    return items[index].text if index < len(items) else "end"


def _bare(items: Items) -> Items:
    items = tuple(item for item in items if item.text not in GAPS)
    return _bare(items[0].inside or ()) if len(items) == 1 and items[0].text == "{" else items


def _stem(items: Items, index: int, habits: Habits) -> Found | None:
    if index >= len(items):
        return None
    item = items[index]
    if item.is_letter:
        font = "" if item.font == "text" and len(item.text) == 1 and item.text not in "Ed" else item.font
        return Found(Letter(item.text, font), (), index + 1)
    if item.text != "{" and item.text not in _ACCENTS:
        return None
    end = index + 1 + (item.text != "{")
    inside = _bare(argument(items, end - 1))
    if not inside or (found := find_letter(inside, 0, habits)) is None or found.end < len(inside):
        return None
    if item.text == "{":
        return found._replace(end=end)
    marks = (_ACCENTS[item.text], *found.letter.marks)
    return None if found.powers else Found(found.letter._replace(marks=marks), (), end)


def _is_label(letter: Letter, script: Items) -> bool:
    """Whether a superscript tells one thing from another, as in `x^{(i)}` and `w^{\\text{new}}`."""
    text = spelled(script)
    if letter == Letter("e") or not text or text[0] == "-" or text == "H":
        return False
    if len(script) == 1 and text[0] in "([":
        return "/" not in text and "frac" not in text and text[1] != "-"
    is_word = all(item.is_letter for item in script) and len(text) > 1 and (script[1:] or script[0].font)
    is_vector = letter.font == "bold" and not letter.is_capital and text != "2"
    is_block = letter.is_capital and text in ("11", "12", "21", "22")
    return bool(is_word or is_vector or is_block or text in (r"\perp", r"\parallel"))


def script_items(script: Items) -> tuple[str, ...]:
    """`ij` is two indices, and `k+1`, `i'` and `max` are one each."""
    parts = spelled(script).split(",")
    if parts[1:] or any(item.font == "text" and item.text[1:] for item in script):
        return tuple(parts)
    if len(script) == 1 and script[0].is_letter:
        return (script[0].text,)
    if re.fullmatch(r"(?:[A-Za-z0-9]'*){1,4}", parts[0]) and parts[0] not in ("min", "max", "new", "old"):
        return tuple(re.findall(r"\w'*", parts[0]))
    return tuple(filter(None, parts))
