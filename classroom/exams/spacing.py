"""Shares a paper's questions out among pages, so that what a page has left becomes room to write."""

import re

from .record import Layout, Variant

# Estimates, in centimetres. If they fall short, the page runs on to the next.
_PAGE = {"a4": 25.0, "letter": 23.2}
_TITLE, _HEADING, _LINE, _DISPLAY, _FIGURE, _ANSWER = 3.8, 1.5, 0.5, 1.5, 7.0, 1.3
_CHARACTERS_A_LINE = 85


def spacing(variants: list[Variant], layout: Layout) -> list[tuple[float, bool]]:
    """For each question, the least room under it, and whether it starts a new page."""
    plan, page = [], _PAGE[layout.paper]
    left = page - _TITLE
    for variant in variants:
        room = min(3 + variant.points / 2, 12) if layout.room is None else layout.room
        height = _HEADING + _height(variant.statement) + room + _ANSWER * len(variant.answers)
        turns = bool(plan) and height > left
        left = (page if turns else left) - height
        plan.append((room, turns))
    return plan


def _height(statement: str) -> float:
    words, displays = re.subn(
        r"\\begin\{formulas\}.*?\\end\{formulas\}|\\\[.*?\\\]", "", statement, flags=re.S
    )
    lines = len(re.sub(r"\\[a-zA-Z]+|[{}$_^]", "", words)) // _CHARACTERS_A_LINE + 1
    lines += len(re.findall(r"\\item|\\\\", words))
    return _LINE * lines + _DISPLAY * displays + _FIGURE * statement.count(r"\illustration")
