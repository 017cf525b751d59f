"""Dual numbers: a value with its slope along one direction. They nest, for gradients of gradients."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .matrices import Matrix, add, dimensions, zeros

Quantity = Any  # a Matrix or a Dual
Operation = Callable[..., Quantity]


class Dual(NamedTuple):
    """value + ε·slope, where ε² = 0. Each level has its own ε, and holds only lower levels inside."""

    level: int
    value: Quantity
    slope: Quantity


def level_of(a: Quantity) -> int:
    return a.level if type(a) is Dual else 0


def plain(a: Quantity) -> Matrix:
    while type(a) is Dual:
        a = a.value
    return a


def split(a: Quantity, level: int) -> tuple[Quantity, Quantity]:
    """The value and the slope at this level."""
    return (a.value, a.slope) if level_of(a) == level else (a, zeros(*dimensions(plain(a))))


def linear(function: Operation) -> Operation:
    """Extends a function that is linear in all its arguments together."""

    def extended(*arguments: Quantity) -> Quantity:
        if Dual not in map(type, arguments):
            return function(*arguments)
        level = max(map(level_of, arguments))
        values, slopes = zip(*(split(argument, level) for argument in arguments), strict=True)
        return Dual(level, extended(*values), extended(*slopes))

    return extended


plus = linear(add)


def bilinear(function: Operation) -> Operation:
    """Extends a product, by the product rule."""

    def extended(a: Quantity, b: Quantity) -> Quantity:
        if type(a) is not Dual and type(b) is not Dual:
            return function(a, b)
        if level_of(a) > level_of(b):
            return Dual(a.level, extended(a.value, b), extended(a.slope, b))
        if level_of(a) < level_of(b):
            return Dual(b.level, extended(a, b.value), extended(a, b.slope))
        slope = plus(extended(a.slope, b.value), extended(a.value, b.slope))
        return Dual(a.level, extended(a.value, b.value), slope)

    return extended


def smooth(function: Operation, slope: Callable[[Quantity, Quantity, Quantity], Quantity]) -> Operation:
    """Extends a function y = f(x), whose slope along dx is `slope(x, y, dx)`."""

    def extended(a: Quantity) -> Quantity:
        if type(a) is not Dual:
            return function(a)
        value = extended(a.value)
        return Dual(a.level, value, slope(a.value, value, a.slope))

    return extended
