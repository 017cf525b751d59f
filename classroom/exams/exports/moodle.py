"""Moodle XML: a category for each question, holding its variants."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element

from .items import Group, Item, Response
from .markup import lift_figures, tag, xml_bytes

# Moodle refuses any other percentage.
_PERCENTAGES = (
    *(100, 90, 83.33333, 80, 75, 70, 66.66667, 60, 50, 40, 33.33333, 30, 25, 20),
    *(16.66667, 14.28571, 12.5, 11.11111, 10, 5, 0),
)


def to_moodle(title: str, groups: list[Group]) -> bytes:
    return xml_bytes(tag("quiz", *(question for group in groups for question in _category(title, group))))


def _category(title: str, group: Group) -> Iterator[Element]:
    path = "/".join(name.replace("/", "\u2215") for name in (title, group.title))  # a slash would nest
    yield tag("question", tag("category", tag("text", f"$course$/{path}")), type="category")
    for number, item in enumerate(group.items, 1):
        numeric = item.tolerance is not None
        yield tag(
            "question",
            tag("name", tag("text", f"{group.title} (variant {number})")),
            _html("questiontext", item.html),
            _html("generalfeedback", item.solution),
            tag("defaultgrade", group.points),
            tag("penalty", 0),
            *(() if numeric else (tag("single", "true"), tag("shuffleanswers", "true"))),
            *(_answer(item, response) for response in item.responses),
            type="numerical" if numeric else "multichoice",
        )


def _answer(item: Item, response: Response) -> Element:
    percentage = max(each for each in _PERCENTAGES if each <= 100 * response.credit + 0.5)
    mistake = (
        f"<p>This answer has a known mistake: {escape(response.mistake)}.</p>" if response.mistake else ""
    )
    parts = (tag("text", response.text), _html("feedback", mistake))
    if item.tolerance is None:
        return tag("answer", *parts, fraction=str(percentage), format="html")
    return tag("answer", *parts, tag("tolerance", item.tolerance), fraction=str(percentage))


def _html(name: str, html: str) -> Element:
    html, figures = lift_figures(html, "@@PLUGINFILE@@")
    files = (
        tag("file", b64encode(content).decode(), name=file, path="/", encoding="base64")
        for file, content in figures.items()
    )
    return tag(name, tag("text", html), *files, format="html")
