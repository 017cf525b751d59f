"""What a document holds in place of a claim that could not be read."""

from typing import NamedTuple

from ..errors import InputError


class Unread(NamedTuple):
    name: str
    error: InputError
