"""What a document holds beside claims: what could not be read, and what surrounds a line of notes."""

from collections.abc import Mapping
from typing import NamedTuple

from ..claims import Claim
from ..errors import InputError
from .remarks import Joint


class Unread(NamedTuple):
    name: str
    error: InputError
    readings: tuple[Claim, ...] = ()  # all that the text could mean, if that was the trouble


class Position(NamedTuple):
    """Where a relation stands in the argument. A clause is what an arrow or a word joins to another."""

    display: int
    clause: int
    joint: Joint | None  # of its clause to the one before
    link: int  # its index in its chain
    links: int


class Noted(NamedTuple):
    """A relation of the notes, with what its surroundings say of it."""

    entry: Claim | Unread
    position: Position | None = None  # None if it is no relation, but a comment or a remark that was not read
    written: str = ""
    caveat: str = ""  # why it may be meant for some values only, so that a counterexample shows no error
    declared: Mapping[str, int] = {}  # where each name in force was declared: notes reuse their letters
    conditions: tuple[str, ...] = ()  # as they were written. Those that were read are among the hypotheses.
