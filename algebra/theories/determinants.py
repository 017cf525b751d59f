"""Traces and determinants."""

from functools import reduce

from ..exact import matrices
from ..exact.duals import Quantity, inverse, linear, minus, plain, plus, smooth, times
from ..exact.matrices import is_zero, scalar, tabulate
from ..records.bounds import ANY, NO_ZERO, NONZERO, NOT_NEGATIVE, POSITIVE, Known, Operand, Range, everywhere
from ..records.operations import Counterpart, Primitive, Qualifier
from ..records.typesetting import Operator
from ..shapes import ShapeRule

_OF_SQUARE = ShapeRule("n×n -> 1×1", need="needs a square matrix")

_trace = linear(lambda a: scalar(sum(a[i, i] for i in range(a.nrows()))))


def _slope(x: Quantity, y: Quantity, dx: Quantity) -> Quantity:
    if is_zero(plain(y)) is False:
        return times(y, _trace(times(inverse(x), dx)))
    size = plain(x).nrows()  # a determinant is linear in each row, even where it is zero
    rows = (tabulate(size, size, lambda i, j, row=row: int(i == j == row)) for row in range(size))
    return reduce(plus, (determinant(plus(x, times(row, minus(dx, x)))) for row in rows))


determinant = smooth(matrices.determinant, _slope)


def _bounds(known: Known, a: Operand) -> Range:
    if known.has(a, "orthonormal"):
        return Range(1 if known.has(a, "rotation") else -1, 1, NO_ZERO)
    signs = known.range(a).signs
    found = POSITIVE if signs == {1} else NOT_NEGATIVE if -1 not in signs else ANY
    return found.meet(NONZERO if known.is_invertible(a) else ANY)


RECORDS = [
    Primitive(
        name="tr",
        calls=("tr", "trace", "Tr"),
        shapes=_OF_SQUARE,
        domain=everywhere,
        has_kinks=False,
        exact=_trace,
        code=lambda xp, a: xp.trace(a),
        sympy=Counterpart("Trace", lambda sp, a: sp.trace_of(sp.matrix(a))),
        bounds=lambda known, a: known.range(a).times(Range(1)),
        linearity="linear",
    ),
    Primitive(
        name="det",
        calls=("det", "determinant"),
        shapes=_OF_SQUARE,
        latex=Operator(r"\det", drops_brackets=True, also_around="block"),
        domain=everywhere,
        has_kinks=False,
        exact=determinant,
        code=lambda xp, a: xp.linalg.det(a),
        sympy=Counterpart(
            "Determinant", lambda sp, a: sp.entries(a).det() if sp.is_explicit(a) else sp.Determinant(a)
        ),
        bounds=_bounds,
        cost="elimination",
    ),
    Qualifier(
        name="invertible",
        kinds=("matrix",),
        needs_square=True,
        implies=("nonzero",),
        equation=None,
        inequality=lambda a: is_zero(matrices.determinant(a)) is False,
        sympy="invertible",
    ),
]
