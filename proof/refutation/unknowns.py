"""What the search needs of an unknown: how to draw its value, and in which directions that may be moved.

These two functions are all that it asks. They are written here for matrices. Another kind of unknown, such
as an index or a function, registers its own in a file of its own, and then is sampled like any other.
"""

from functools import singledispatch
from random import Random

from ...algebra.exact.duals import Point
from ...algebra.exact.matrices import Matrix, dimensions
from ...algebra.terms import Symbol
from .draws import draw, fits
from .qualifiers import ORTHONORMAL, meets, pattern_basis
from .structures import Structure
from .styles import PointStyle


@singledispatch
def draw_value(
    symbol: Symbol, beside: Point, style: PointStyle, structure: Structure, random: Random
) -> Matrix | None:
    """A value that meets the declaration. `beside` has the sizes, and the symbols declared before it."""
    shape, qualifiers = symbol.shape.at(beside.sizes), symbol.qualifiers
    if style.shaped and random.random() < 0.1:
        twins = [v for v in beside.values.values() if dimensions(v) == shape and meets(qualifiers, v)]
        if twins:
            return random.choice(twins)
    if structure and shape != (1, 1) and fits(qualifiers | structure, *shape):
        value = draw(qualifiers | structure, *shape, style, random)
        if value is not None and meets(qualifiers, value):
            return value
    return draw(qualifiers, *shape, style, random)


@singledispatch
def directions(symbol: Symbol, rows: int, columns: int) -> list[Matrix]:
    """A basis of the straight moves that keep a value within its declaration, if they are short."""
    return [] if symbol.qualifiers & ORTHONORMAL else pattern_basis(symbol.qualifiers, rows, columns)
