"""Walks downhill to where a quantity turns negative: thresholds and narrow dips that draws would miss."""

from collections.abc import Callable, Iterator
from random import Random

from flint import arb, fmpq

from ...algebra.exact.duals import Point
from ...algebra.exact.failures import TooLarge, Undefined
from ...algebra.exact.matrices import Matrix, dimensions, real_part, zeros
from ...algebra.symbols import Index
from .domains import Domain
from .kinds import patterned
from .qualifiers import ORTHONORMAL


def descend(
    domain: Domain, start: Point, objective: Callable[[Point], Matrix], random: Random
) -> Iterator[Point]:
    """Each point visited by a pattern search, until the objective is negative.

    A stride doubles when it pays, and turns round and shortens when it does not.
    """

    def measure(point: Point | None) -> arb | None:
        try:
            return point and arb(real_part(objective(point))[0, 0])
        except (Undefined, TooLarge):
            return None

    strides = {
        (symbol, i, j): fmpq(random.choice((1, -1)), 2)
        for symbol in domain.free
        if not symbol.qualifiers & ORTHONORMAL and not isinstance(symbol, Index)
        for i in range(min(4, start.values[symbol.name].nrows()))
        for j in range(min(4, start.values[symbol.name].ncols()))
    }
    point, best = start, measure(start)
    if not strides or best is None or not domain.is_rational(start):
        return
    axes = list(strides)
    axis = random.choice(axes)
    for _ in range(min(300, 90 * len(axes))):
        symbol, i, j = axis
        value = point.values[symbol.name]
        move = zeros(*dimensions(value))
        move[i, j] = strides[axis]
        moved = point.with_value(symbol.name, value + patterned(symbol, move, point.sizes))
        if (moved := domain.admit(moved, [symbol])) is not None:
            yield moved
        if moved is not None and (found := measure(moved)) is not None and found < best:
            point, best = moved, found
            strides[axis] *= 2
            if best < 0:
                return
        else:
            strides[axis] /= -2
            axis = random.choice(axes)
