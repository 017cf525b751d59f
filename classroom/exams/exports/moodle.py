"""Moodle XML: a category for each problem, holding a cloze question for each of its variants."""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from html import escape
from math import gcd, lcm
from xml.etree.ElementTree import Element

from .gaps import Gap, Response
from .items import Group, Item
from .markup import lift_figures, tag, xml_bytes

_TYPES = {"number": "NUMERICAL", "text": "SHORTANSWER", "choice": "MULTICHOICE_V"}


def to_moodle(title: str, groups: list[Group]) -> bytes:
    return xml_bytes(tag("quiz", *(question for group in groups for question in _category(title, group))))


def _category(title: str, group: Group) -> Iterator[Element]:
    name = f"{group.title} ({group.points:g} point{'s' * (group.points != 1)})"
    path = "/".join(each.replace("/", "\u2215") for each in (title, name))  # a slash would nest
    yield tag("question", tag("category", tag("text", f"$course$/{path}")), type="category")
    for number, item in enumerate(group.items, 1):
        yield tag(
            "question",
            tag("name", tag("text", f"{name}, variant {number}")),
            _html("questiontext", _cloze(item)),
            _html("generalfeedback", item.solution),
            tag("penalty", 0),
            type="cloze",
        )


def _cloze(item: Item) -> str:
    weights = _weights(item)
    statement = re.sub(r"\{(?=\d*:[A-Z]|#\d)", "&#123;", item.statement)  # or Moodle would see a gap
    return replace(item, statement=statement).html(lambda at, gap: _gap(gap, weights[at]))


def _weights(item: Item) -> list[int]:
    """Moodle takes whole numbers only. They are the points where those divide evenly, else in proportion."""
    shares = [
        Fraction(part.points).limit_denominator(1000) / len(part.gaps)
        for part in item.parts
        for _ in part.gaps
    ]
    scale = lcm(*(share.denominator for share in shares))
    weights = [int(share * scale) for share in shares]
    return weights if scale == 1 else [weight // gcd(*weights) for weight in weights]


def _gap(gap: Gap, weight: int) -> str:
    return f"{{{weight}:{_TYPES[gap.kind]}:{'~'.join(_alternative(gap, it) for it in gap.responses)}}}"


def _alternative(gap: Gap, response: Response) -> str:
    worth = "=" if response.credit == 1 else f"%{round(100 * response.credit)}%"
    if gap.kind == "number":
        value = f"{float(response.text):z.{gap.places + 3}f}".rstrip("0").rstrip(".")
        text = f"{value}:{gap.tolerance:.{gap.places + 2}f}"
    else:
        text = _quoted(response.text)
    mistake = f"One mistake that gives this: {escape(response.mistake)}."
    return f"{worth}{text}#{_quoted(mistake)}" if response.mistake else f"{worth}{text}"


def _quoted(html: str) -> str:
    """Inside a gap, Moodle decodes entities once and then drops the backslash before `}` and `#`."""
    html = re.sub(r"~|\\$", lambda found: f"&#{ord(found[0])};", html)
    return re.sub(r"[}#]", r"\\\g<0>", html.replace("&", "&amp;"))


def _html(name: str, html: str) -> Element:
    html, figures = lift_figures(html, "@@PLUGINFILE@@")
    files = (
        tag("file", b64encode(content).decode(), name=file, path="/", encoding="base64")
        for file, content in figures.items()
    )
    return tag(name, tag("text", html), *files, format="html")
