"""Functions by name: those of the records, and the idioms of NumPy and MATLAB, which are spelled out here."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from ..errors import ShapeError, Unreadable
from ..indexed import Loop, Span, fresh_index, grid
from ..sizes import ONE, SCALAR, Shape, Size
from ..symbols import Index, Member
from ..terms import Apply, Block, Bound, Constant, Number, Symbol, Term, number, size_as_term, zero
from ..theories import CALLS, CONSTANTS
from .builder import Builder, as_size

_LARGEST_FACTORIAL = 400  # it has fewer digits than a number may


def is_vector(term: Term) -> bool:
    return term.shape.is_column and not term.shape.is_scalar


def _adjoint(b: Builder, term: Term) -> Term:
    return b.apply("adjoint" if term.is_complex else "transpose", term)


def _column(b: Builder, term: Term) -> Term:
    return b.apply("transpose", term) if term.shape.rows == ONE and not term.shape.is_scalar else term


def inner(b: Builder, left: Term, right: Term) -> Term:
    if left.shape.is_scalar:
        return b.apply("mul", left, right)
    return b.apply("inner", _column(b, left), _column(b, right))


def matmul(b: Builder, left: Term, right: Term) -> Term:
    """NumPy's `@`, for which a vector on the left needs no transposing."""
    if is_vector(left) and left.shape.rows == right.shape.rows:
        first, second = (left, right) if is_vector(right) else (right, left)
        return b.apply("mul", b.apply("transpose", first), second)
    return b.apply("mul", left, right)


def solve(b: Builder, matrix: Term, right: Term) -> Term:
    return b.apply("mul", b.inverse(matrix), right)


def least_squares(b: Builder, matrix: Term, right: Term) -> Term:
    """MATLAB's backslash."""
    if matrix.shape.is_square:
        return solve(b, matrix, right)
    transposed = _adjoint(b, matrix)
    return solve(b, b.apply("mul", transposed, matrix), b.apply("mul", transposed, right))


def matrix_power(b: Builder, base: Term, exponent: Term) -> Term:
    """`S^(1/2)` and `S^(-1/2)` are the root of a psd matrix, and its inverse."""
    half = None if base.shape.is_scalar or not base.shape.is_square else _fraction(exponent)
    if half is None or half.denominator != 2:
        return b.apply("pow", base, exponent)
    root, count = b.apply("sqrtm", base), number(abs(half.numerator))
    return root if 2 * half == 1 else b.apply("pow", root, count if half > 0 else b.apply("neg", count))


def _fraction(term: Term) -> Fraction | None:
    match term:
        case Number(value):
            return value
        case Apply("neg", (inner,)) if (value := _fraction(inner)) is not None:
            return -value
        case Apply("div", (top, Number(bottom))) if bottom and (value := _fraction(top)) is not None:
            return value / bottom
    return None


def _counted(size: Size, taken: Term) -> Span:
    names = (part.name for part in taken.walk() if isinstance(part, Bound | Symbol))
    return Span(fresh_index("i", names), number(1), size_as_term(size))


def on_each_entry(b: Builder, function: Callable[[Term], Term], term: Term) -> Term:
    """The table of a function's values at the entries."""
    if term.shape.is_scalar:
        return b.measured(function(term))
    rows = _counted(term.shape.rows, term)
    if term.shape.is_column:
        return b.measured(Loop("table", function(b.apply("component", term, rows.index)), rows))
    columns = _counted(term.shape.columns, b.apply("mul", rows.index, term))
    return b.measured(grid(function(b.apply("entry", term, rows.index, columns.index)), rows, columns))


def upside_down(b: Builder, vector: Term) -> Term:
    span = _counted(vector.shape.rows, vector)
    place = b.apply("sub", b.apply("add", span.high, number(1)), span.index)
    return b.measured(Loop("table", b.apply("component", vector, place), span))


def _product(b: Builder, term: Term) -> Term:
    if ONE not in term.shape:
        raise Unreadable("prod multiplies the entries of a vector, or E in prod(E for k in 1..n)")
    span = _counted(term.shape.rows * term.shape.columns, term)
    return b.measured(Loop("prod", b.apply("component", term, span.index), span))


def derivative(b: Builder, operation: str, function: Term, variable: Term) -> Term:
    if operation == "wirtinger" and isinstance(variable, Apply) and variable.operation == "conj":
        operation, variable = "cowirtinger", variable.parts[0]
    whole = variable
    while isinstance(whole, Apply) and whole.operation in ("entry", "component", "rowat", "columnat"):
        whole = whole.parts[0]
    if not isinstance(whole, Symbol | Member) or isinstance(whole, Index):
        name = operation.removeprefix("co")
        raise Unreadable(f"{name} is taken with respect to a declared symbol or its entry, not {variable}")
    return b.apply(operation, function, variable)


def _gaussian(b: Builder, x: Term, mean: Term, covariance: Term) -> Term:
    square = Shape(x.shape.rows, x.shape.rows)
    return b.apply("gaussian", x, b.finish(mean, x.shape), b.finish(covariance, square))


def entrywise(b: Builder, operation: str, left: Term, right: Term) -> Term:
    """`.*` and `./`, where a real stands for itself in every entry."""
    if right.shape.is_scalar or (left.shape.is_scalar and operation == "hadamard"):
        return b.apply("mul" if operation == "hadamard" else "div", left, right)
    if left.shape.is_scalar:
        left = b.apply("mul", left, Constant("ones", right.shape, True))
    return b.apply(operation, left, right)


def entrywise_power(b: Builder, base: Term, exponent: Term) -> Term:
    return b.apply("pow" if base.shape.is_scalar and exponent.shape.is_scalar else "hpow", base, exponent)


def norm(b: Builder, term: Term, order: str = "fro") -> Term:
    if order in ("2", "op", "*", "nuc") and ONE not in term.shape:
        return b.apply("norm2", term) if order in ("2", "op") else b.apply("sum", b.apply("svals", term))
    operation = _NORMS.get(order)
    if operation is None:
        raise Unreadable(f"cannot read the norm {order}: the norms are 1, 2, F, * and ∞")
    if order in ("1", "∞", "inf", "Inf") and ONE not in term.shape:
        raise Unreadable(
            f"the {order}-norm of a matrix could be the operator norm or that of its entries: "
            f"for the second, write {operation}({term})"
        )
    return b.apply(operation, term)


_NORMS = {
    **dict.fromkeys(("2", "F", "fro"), "norm"),
    **dict.fromkeys(("1", "1,1"), "norm1"),
    **dict.fromkeys(("∞", "inf", "Inf", "max"), "norminf"),
}


def _diag(b: Builder, first: Term, *others: Term) -> Term:
    if others:
        return b.apply("diag", b.block([[entry] for entry in (first, *others)]))
    if ONE not in first.shape:
        return b.apply("diagonal", first)
    return b.apply("diag", _column(b, first))


def _sizes(terms: tuple[Term, ...]) -> list[Size]:
    terms = terms[0].parts if len(terms) == 1 and isinstance(terms[0], Block) else terms
    sizes = [size for term in terms if (size := as_size(term))]
    if len(sizes) != len(terms) or len(sizes) > 2:
        raise Unreadable("expected one or two sizes, such as 3, n or m + 1")
    return sizes


def constant(name: str, *terms: Term) -> Term:
    """`I`, `dft`, `ones` or `zero` of the sizes that the terms spell."""
    sizes = _sizes(terms)
    shape = Shape(sizes[0], sizes[-1]) if CONSTANTS[name].is_square else Shape.of(*sizes)
    if CONSTANTS[name].is_square and not shape.is_square:
        raise Unreadable(f"{name} is square, so it takes one size")
    if shape.is_scalar:
        return zero(shape) if name == "zero" else number(1)
    return Constant(name, shape, True)


def _size(b: Builder, term: Term, axis: Term | None = None) -> Term:
    sizes = [size_as_term(size) for size in term.shape]
    if axis is None:
        return b.block([[size] for size in sizes])
    if axis not in (number(1), number(2)):
        raise Unreadable("the second argument of size is 1 or 2")
    return sizes[axis == number(2)]


def radians(b: Builder, degrees: Term) -> Term:
    return b.apply("div", b.apply("mul", degrees, Constant("pi")), number(180))


def _of_degrees(operation: str) -> Callable[[Builder, Term], Term]:
    return lambda b, x: b.apply(operation, radians(b, x))


def _block_diagonal(b: Builder, first: Term, second: Term) -> Term:
    above = zero(Shape(first.shape.rows, second.shape.columns))
    below = zero(Shape(second.shape.rows, first.shape.columns))
    return b.block([[first, above], [below, second]])


def _reshape(b: Builder, x: Term, rows: Term, columns: Term) -> Term:
    """Only a vector may be reshaped, since NumPy and MATLAB take a matrix's entries in different orders."""
    if ONE in x.shape:
        column = _column(b, x)
        for length, one, result in ((rows, columns, column), (columns, rows, b.apply("transpose", column))):
            if one == number(1) and (
                as_size(length) == column.shape.rows or length == b.apply("neg", number(1))
            ):
                return result
    raise Unreadable("reshape can only turn a vector into a row or a column")


def factorial(x: Term) -> Term:
    if not (isinstance(x, Number) and x.value in range(_LARGEST_FACTORIAL + 1)):
        raise Unreadable(f"a factorial needs a whole number from 0 to {_LARGEST_FACTORIAL}")
    return number(math.factorial(int(x.value)))


def _stack(horizontal: bool) -> Callable[[Builder, Term], Term]:
    def meaning(b: Builder, listed: Term) -> Term:
        if not (isinstance(listed, Block) and len(listed.rows[0]) == 1):
            raise Unreadable("expected a list of columns")
        return b.block([list(listed.parts)]) if horizontal else listed

    return meaning


_MEANINGS: dict[str, Callable[..., Term]] = {
    "power": entrywise_power,
    "square": lambda b, x: entrywise_power(b, x, number(2)),
    "hadamard multiply": lambda b, x, y: entrywise(b, "hadamard", x, y),
    "hdiv divide": lambda b, x, y: entrywise(b, "hdiv", x, y),
    "factorial": lambda b, x: factorial(x),
    "logdet": lambda b, x: b.apply("log", b.apply("det", x)),
    "slogdet": lambda b, x: b.apply("log", b.apply("abs", b.apply("det", x))),
    "cbrt": lambda b, x: b.apply("nthroot", x, number(3)),
    "radians deg2rad": radians,
    **{f"{name}d": _of_degrees(name) for name in ("sin", "cos", "tan")},
    "log2": lambda b, x: b.apply("logb", x, number(2)),
    "log10": lambda b, x: b.apply("logb", x, number(10)),
    "inv inverse": lambda b, x: b.inverse(x),
    "solve": solve,
    "linsolve mldivide": least_squares,
    "lstsq": lambda b, x, y: b.apply("mul", b.apply("pinv", x), y),
    "matrix_power mpower": matrix_power,
    "prod": _product,
    "gaussian": _gaussian,
    "var": lambda b, x: b.apply("var" if x.shape.is_scalar else "cov", x),
    "lambda_max lam_max lambdamax": lambda b, x: b.apply("eigmax", x),
    "lambda_min lam_min lambdamin": lambda b, x: b.apply("eigmin", x),
    "sigma_max": lambda b, x: b.apply("norm2", x),
    "dot matmul": matmul,
    "inner": inner,
    "vdot": lambda b, x, y: inner(b, b.apply("conj", x), y),
    "outer": lambda b, x, y: b.apply("mul", _column(b, x), b.apply("transpose", _column(b, y))),
    "diag": _diag,
    "blkdiag block_diag": _block_diagonal,
    "reshape": _reshape,
    "array asarray matrix block": lambda b, x: x,
    "column_stack": _stack(horizontal=True),
    "concatenate": _stack(horizontal=False),
    "len length": lambda b, x: size_as_term(x.shape.rows),
    "size": _size,
}
_IDIOMS = {name: meaning for names, meaning in _MEANINGS.items() for name in names.split()}
SIZED = {name: record.name for record in CONSTANTS.values() for name in record.calls}
# Functions that the notation lacks. Their names must not be split, as into a*tan or V*a*r.
FOREIGN = {
    **dict.fromkeys(("atan2", "arctan2", "adj", "erf", "sinc", "lg", "logm", "argmin", "argmax"), ""),
    "svd": ": name its factors, as in `let U, s, V := svd(A)`",
    "eigh": ": name its factors, as in `let lam, Q := eigh(S)`",
    "qr": ": name its factors, as in `let Q, R := qr(A)`",
    **dict.fromkeys(("eigvals", "eigvalsh"), ": write eig(S), which has the largest first"),
}
FUNCTION_NAMES = frozenset((*CALLS, *_IDIOMS, *SIZED, *FOREIGN))
_SQUARE = Shape.of("n", "n")


def _result(name: str, count: int, shape: Shape) -> Shape | None:
    """The shape that a record gives to so many arguments of one shape, if it takes them."""
    signatures = CALLS[name][count].shapes.signatures if count in CALLS.get(name, ()) else ()
    return next(filter(None, (signature.match((shape,) * count) for signature in signatures)), None)


@cache
def measures_matrices(name: str) -> bool:
    """Whether `name A B`, with no brackets, may be of the product, as `tr A B` is and `sin t A` is not."""
    return _result(name, 1, _SQUARE) not in (None, _SQUARE)


def call(b: Builder, name: str, arguments: list[Term]) -> Term:
    count, meaning = len(arguments), _IDIOMS.get(name)
    if name in SIZED and arguments:
        return constant(SIZED[name], *arguments)
    if meaning:
        most = meaning.__code__.co_argcount - 1
        counts = range(most - len(meaning.__defaults__ or ()), (count if name == "diag" else most) + 1)
    else:
        counts = CALLS.get(name, ())
    if count not in counts:
        least = min(counts, default=1)
        raise Unreadable(f"{name} takes {least} argument{'s' * (least > 1)}, not {count}")
    if meaning:
        return meaning(b, *arguments)
    record = CALLS[name][count]
    if getattr(record, "binds", False):
        return derivative(b, record.name, *arguments)
    try:
        return b.apply(record.name, *arguments)
    except ShapeError as clash:
        if _result(name, count, SCALAR) and not _result(
            name, count, _SQUARE
        ):  # it is no slip of the writer's
            raise Unreadable(
                f"{clash.cause}: the notation has no {name} of each entry or of a matrix"
            ) from None
        raise
