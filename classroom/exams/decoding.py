"""Builds dataclasses from parsed JSON, holding each field to its annotation."""

import reprlib
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

Decoder = Callable[[Any], Any]

_NAMES = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    NoneType: "null",
    list: "a list",
    dict: "an object",
}


class Mismatch(ValueError):
    """A value of the wrong type. `path` grows as the error passes up through the containers."""

    path = ""

    def __str__(self) -> str:
        return f"{self.path.lstrip('.') or 'the top level'} {self.args[0]}"


@cache
def decoder(kind: Any) -> Decoder:
    origin, arguments = get_origin(kind), get_args(kind)
    if is_dataclass(kind):
        return _record(kind)
    if origin in (Union, UnionType):
        return _first_of([decoder(argument) for argument in arguments if argument is not NoneType], arguments)
    if origin is Literal:
        return lambda value: _checked(value, value in arguments, f"one of {', '.join(arguments)}")
    if isinstance(kind, type) and issubclass(kind, StrEnum):
        return lambda value: kind(_checked(value, value in list(kind), f"one of {', '.join(kind)}"))
    if origin in (list, tuple):
        entry, whole = decoder(arguments[0]), decoder(list)
        return lambda value: origin(_inside(at, entry, each) for at, each in enumerate(whole(value)))
    if origin is dict:
        entry, whole = decoder(arguments[1]), decoder(dict)
        return lambda value: {key: _inside(key, entry, each) for key, each in whole(value).items()}
    if kind is float:
        return lambda value: _checked(
            value, type(value) in (int, float) and abs(value) < 1e308, _NAMES[float]
        )
    return lambda value: _checked(value, type(value) is kind, _NAMES[kind])


def _record(kind: Any) -> Decoder:
    decoders = {name: decoder(hint) for name, hint in get_type_hints(kind).items()}
    required = {field.name for field in fields(kind) if field.default is field.default_factory is MISSING}

    def decode(value: Any) -> Any:
        if unknown := decoder(dict)(value).keys() - decoders.keys():
            raise Mismatch(f"has the unknown field {min(unknown)!r}")
        if missing := required - value.keys():
            raise Mismatch(f"lacks the field {min(missing)!r}")
        return kind(**{name: _inside(name, decoders[name], each) for name, each in value.items()})

    return decode


def _first_of(decoders: list[Decoder], kinds: tuple[Any, ...]) -> Decoder:
    def decode(value: Any) -> Any:
        if value is None and NoneType in kinds:
            return None
        for option in decoders[:-1]:
            try:
                return option(value)
            except Mismatch:
                continue
        return decoders[-1](value)

    return decode


def _inside(step: int | str, decode: Decoder, value: Any) -> Any:
    try:
        return decode(value)
    except Mismatch as mismatch:
        mismatch.path = (f"[{step}]" if isinstance(step, int) else f".{step}") + mismatch.path
        raise


def _checked(value: Any, fits: bool, wanted: str) -> Any:
    if not fits:
        raise Mismatch(f"should be {wanted}, but is {reprlib.repr(value)}")
    return value
