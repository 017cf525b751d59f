"""Every operation of the notation, with the shape of its result."""

from collections.abc import Callable

from .errors import ShapeError
from .sizes import ONE, SCALAR, Shape


def _require(condition: bool, result: Shape, need: str) -> Shape:
    if not condition:
        raise ShapeError(need)
    return result


def _entrywise(a: Shape, b: Shape) -> Shape:
    return _require(a == b, a, "needs equal shapes")


def _product(a: Shape, b: Shape) -> Shape:
    if a.is_scalar or b.is_scalar:
        return b if a.is_scalar else a
    return _require(a.columns == b.rows, Shape(a.rows, b.columns), "needs equal inner sizes")


def _power(base: Shape, exponent: Shape) -> Shape:
    return _require(base.is_square and exponent.is_scalar, base, "needs a square base and a real exponent")


def _of_square(a: Shape) -> Shape:
    return _require(a.is_square, SCALAR, "needs a square matrix")


def _of_scalar(a: Shape) -> Shape:
    return _require(a.is_scalar, SCALAR, "needs a real")


def _to_scalar(a: Shape) -> Shape:
    return SCALAR


def _unchanged(a: Shape) -> Shape:
    return a


RESULT_SHAPES: dict[str, Callable[..., Shape]] = {
    "add": _entrywise,
    "sub": _entrywise,
    "neg": _unchanged,
    "mul": _product,
    "div": lambda a, b: _require(b.is_scalar, a, "needs a real divisor"),
    "pow": _power,
    "transpose": lambda a: a.transposed,
    "conj": _unchanged,
    "adjoint": lambda a: a.transposed,  # the conjugate transpose
    "tr": _of_square,
    "det": _of_square,
    "rank": _to_scalar,
    "sum": _to_scalar,  # of all entries
    "norm": _to_scalar,  # Euclidean, Frobenius
    "norm1": _to_scalar,  # the sum of the entries' magnitudes
    "norminf": _to_scalar,  # the largest of them
    "rownorms": lambda a: Shape(a.rows, ONE),  # each row's Euclidean norm
    "median": lambda a: Shape(a.columns, ONE),  # of the rows, coordinate by coordinate
    **dict.fromkeys(("log", "exp", "sqrt", "abs", "sin", "cos", "tan", "arctan"), _of_scalar),
    "diag": lambda v: _require(v.is_column, Shape(v.rows, v.rows), "needs a vector"),
    "kron": lambda a, b: Shape(a.rows * b.rows, a.columns * b.columns),
    "vec": lambda a: Shape(a.rows * a.columns, ONE),
    "hadamard": _entrywise,
    "hdiv": _entrywise,  # division, entry by entry
    "cross": lambda a, b: _require(a == b == Shape.of(3), a, "needs two 3-vectors"),
    "grad": lambda f, x: _require(f.is_scalar, x, "needs a real function"),
    # circ(x)(m, n) = x(m - n), circularly. For a matrix the shifts are 2-D, and it acts on vec.
    "circ": lambda x: Shape(x.rows * x.columns, x.rows * x.columns),
    "flip": _unchanged,  # flip(x)(m) = x(-m), circularly, along both axes
    "conv": _entrywise,  # circular convolution: vec(conv(x, h)) = circ(x)*vec(h)
}
