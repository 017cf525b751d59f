"""A piece of text to read, its tokens, and the places that messages point at."""

from collections.abc import Callable
from typing import NamedTuple

from ..errors import NOWHERE, Place, Unreadable

TIGHT, SPACE, THIN_SPACE, WIDE_SPACE, NEW_LINE = range(5)


class Token(NamedTuple):
    kind: (
        str  # number, word, letter, name, function, keyword, method, sign, open, close, begin, string or end
    )
    text: str
    at: int  # offset in the source
    gap: int = TIGHT  # what stands before it
    font: str = ""  # upright, text, bold, script or blackboard


class Source(NamedTuple):
    text: str
    locate: Callable[[int], Place]
    is_tex: bool = False  # known to be LaTeX, so that a backslash never divides

    @staticmethod
    def of(text: str, start: Place = NOWHERE) -> "Source":
        """Text whose first character stands at `start`."""

        def locate(offset: int) -> Place:
            if breaks := text.count("\n", 0, offset):
                return Place(start.file, (start.line or 1) + breaks, offset - text.rfind("\n", 0, offset))
            return Place(start.file, start.line, (start.column or 1) + offset)

        return Source(text, locate)

    def cut(self, start: int, stop: int | None = None) -> "Source":
        return Source(self.text[start:stop], lambda offset: self.locate(start + offset), self.is_tex)

    def unreadable(self, cause: str, offset: int = 0) -> Unreadable:
        return Unreadable(cause, self.locate(offset))
