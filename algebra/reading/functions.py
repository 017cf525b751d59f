"""The functions that may be called by name, and what each means in the operations of `shapes`."""

import math
from collections.abc import Callable
from functools import reduce

from ..errors import Unreadable
from ..sizes import ONE, Shape, Size
from ..terms import Apply, Block, Constant, Number, Symbol, Term, number, zero
from .builder import Builder, as_size, size_as_term

_LARGEST_FACTORIAL = 400  # it has fewer digits than a number may


def is_vector(term: Term) -> bool:
    return term.shape.is_column and not term.shape.is_scalar


def _column(b: Builder, term: Term) -> Term:
    return b.apply("transpose", term) if term.shape.rows == ONE and not term.shape.is_scalar else term


def inner(b: Builder, left: Term, right: Term) -> Term:
    if left.shape.is_scalar:
        return b.apply("mul", left, right)
    product = b.apply("mul", b.apply("transpose", _column(b, left)), _column(b, right))
    return product if product.shape.is_scalar else b.apply("tr", product)


def matmul(b: Builder, left: Term, right: Term) -> Term:
    """NumPy's `@`, for which a vector on the left needs no transposing."""
    if is_vector(left) and left.shape.rows == right.shape.rows:
        return (
            inner(b, left, right) if is_vector(right) else b.apply("mul", b.apply("transpose", right), left)
        )
    return b.apply("mul", left, right)


def solve(b: Builder, matrix: Term, right: Term) -> Term:
    return b.apply("mul", b.inverse(matrix), right)


def least_squares(b: Builder, matrix: Term, right: Term) -> Term:
    """MATLAB's backslash."""
    if matrix.shape.is_square:
        return solve(b, matrix, right)
    transposed = b.apply("transpose", matrix)
    return solve(b, b.apply("mul", transposed, matrix), b.apply("mul", transposed, right))


def pseudo_inverse(b: Builder, matrix: Term, key: Term | None) -> Term:
    """A formula that equals pinv wherever it is defined. What the key inverts tells which is wanted."""
    if matrix.shape.is_square and key is not None:
        return b.inverse(matrix)
    rows, columns = matrix.shape
    powers = [
        part for part in (key.walk() if key else ()) if isinstance(part, Apply) and part.operation == "pow"
    ]
    inverted = {ONE, *(power.shape.rows for power in powers)}
    if (rows in inverted) == (columns in inverted):
        raise Unreadable("write the pseudo-inverse out: it could be (A'*A)^-1*A' or A'*(A*A')^-1")
    transposed = b.apply("transpose", matrix)
    if columns in inverted:
        return solve(b, b.apply("mul", transposed, matrix), transposed)
    return b.apply("mul", transposed, b.inverse(b.apply("mul", matrix, transposed)))


def entrywise(b: Builder, operation: str, left: Term, right: Term) -> Term:
    """`.*` and `./`, where a real stands for itself in every entry."""
    if right.shape.is_scalar or (left.shape.is_scalar and operation == "hadamard"):
        return b.apply("mul" if operation == "hadamard" else "div", left, right)
    if left.shape.is_scalar:
        left = b.apply("mul", left, Constant("ones", right.shape, True))
    return b.apply(operation, left, right)


def entrywise_power(b: Builder, base: Term, exponent: Term) -> Term:
    if base.shape.is_scalar:
        return b.apply("pow", base, exponent)
    if not (isinstance(exponent, Number) and exponent.value in range(1, 21)):
        raise Unreadable("an entry-by-entry power must be a whole number from 1 to 20")
    return reduce(lambda left, right: b.apply("hadamard", left, right), [base] * int(exponent.value))


def norm(b: Builder, term: Term, order: str = "fro") -> Term:
    operation = _NORMS.get(order)
    if operation is None:
        raise Unreadable(f"cannot read the norm {order}: the norms are 1, 2, F and ∞")
    if order in ("1", "2", "∞", "inf", "Inf") and ONE not in term.shape:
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


def cross_matrix(b: Builder, vector: Term) -> Term:
    """`[v]_×`, whose product with x is `cross(v, x)`."""
    axes = (b.block([[number(i == j)] for i in range(3)]) for j in range(3))
    return b.block([[b.apply("cross", vector, axis) for axis in axes]])


def gradient(b: Builder, function: Term, variable: Term) -> Term:
    if not isinstance(variable, Symbol):
        raise Unreadable(f"a gradient is taken with respect to a declared symbol, not {variable}")
    return b.apply("grad", function, variable)


def _diag(b: Builder, first: Term, *others: Term) -> Term:
    if others:
        return b.apply("diag", b.block([[entry] for entry in (first, *others)]))
    if ONE not in first.shape:
        raise Unreadable("diag makes a matrix from a vector: it cannot take the diagonal of a matrix")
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
    shape = Shape(sizes[0], sizes[-1]) if name in ("I", "dft") else Shape.of(*sizes)
    if name in ("I", "dft") and not shape.is_square:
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


def _hyperbolic(operation: str) -> Callable[[Builder, Term], Term]:
    def meaning(b: Builder, x: Term) -> Term:
        return b.apply(
            "div", b.apply(operation, b.apply("exp", x), b.apply("exp", b.apply("neg", x))), number(2)
        )

    return meaning


def _root_of_squares(b: Builder, sign: str, x: Term, y: Term) -> Term:
    return b.apply("sqrt", b.apply(sign, b.apply("pow", x, number(2)), b.apply("pow", y, number(2))))


def nth_root(b: Builder, x: Term, degree: Term) -> Term:
    if degree == number(2):
        return b.apply("sqrt", x)
    power = b.apply("div", number(1), degree)
    if isinstance(degree, Number) and degree.value % 2 == 1 and not isinstance(x, Number):
        magnitude = b.apply("abs", x)  # an odd root keeps the sign
        return b.apply("mul", b.apply("div", x, magnitude), b.apply("pow", magnitude, power))
    return b.apply("pow", x, power)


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


def _arcsin(b: Builder, x: Term) -> Term:
    """By the half-angle formula, which holds at ±1 too."""
    divisor = b.apply("add", number(1), _root_of_squares(b, "sub", number(1), x))
    return b.apply("mul", number(2), b.apply("arctan", b.apply("div", x, divisor)))


def _arccos(b: Builder, x: Term) -> Term:
    return b.apply("sub", b.apply("div", Constant("pi"), number(2)), _arcsin(b, x))


def _extreme(operation: str) -> Callable[[Builder, Term, Term], Term]:
    """The larger or the smaller of two reals: their mean, moved by half their distance."""

    def meaning(b: Builder, x: Term, y: Term) -> Term:
        if not (x.shape.is_scalar and y.shape.is_scalar):
            raise Unreadable("max and min take two reals")
        distance = b.apply("abs", b.apply("sub", x, y))
        return b.apply("div", b.apply(operation, b.apply("add", x, y), distance), number(2))

    return meaning


def _mean(b: Builder, x: Term) -> Term:
    if ONE not in x.shape:
        raise Unreadable("the mean of a matrix could be that of its entries or those of its columns")
    return b.apply("div", b.apply("sum", x), size_as_term(x.shape.rows * x.shape.columns))


def factorial(x: Term) -> Term:
    if not (isinstance(x, Number) and x.value in range(_LARGEST_FACTORIAL + 1)):
        raise Unreadable(f"a factorial needs a whole number from 0 to {_LARGEST_FACTORIAL}")
    return number(math.factorial(int(x.value)))


def logarithm(b: Builder, x: Term, base: Term | None = None) -> Term:
    return b.apply("log", x) if base is None else b.apply("div", b.apply("log", x), b.apply("log", base))


def _stack(horizontal: bool) -> Callable[[Builder, Term], Term]:
    def meaning(b: Builder, listed: Term) -> Term:
        if not (isinstance(listed, Block) and len(listed.rows[0]) == 1):
            raise Unreadable("expected a list of columns")
        return b.block([list(listed.parts)]) if horizontal else listed

    return meaning


def _unary(operation: str) -> Callable[[Builder, Term], Term]:
    return lambda b, x: b.apply(operation, x)


def _binary(operation: str) -> Callable[[Builder, Term, Term], Term]:
    return lambda b, x, y: b.apply(operation, x, y)


_UNARY = "transpose conj adjoint tr det rank sum norm1 norminf rownorms median exp sqrt abs sin cos tan vec"
_MEANINGS: dict[str, Callable[..., Term]] = {
    **{name: _unary(name) for name in [*_UNARY.split(), "circ", "flip"]},
    **{name: _binary(name) for name in ("kron", "cross", "conv")},
    "trace Tr": _unary("tr"),
    "determinant": _unary("det"),
    "fabs absolute": _unary("abs"),
    "conjugate": _unary("conj"),
    "ctranspose": _unary("adjoint"),
    "matrix_rank": _unary("rank"),
    "pow matrix_power mpower": _binary("pow"),
    "power": entrywise_power,
    "square": lambda b, x: entrywise_power(b, x, number(2)),
    "hadamard multiply": lambda b, x, y: entrywise(b, "hadamard", x, y),
    "hdiv divide": lambda b, x, y: entrywise(b, "hdiv", x, y),
    "norm": lambda b, x: norm(b, x),
    "log ln Ln": logarithm,
    "arctan atan": _unary("arctan"),
    "arcsin asin": _arcsin,
    "arccos acos": _arccos,
    "hypot": lambda b, x, y: _root_of_squares(b, "add", x, y),
    "max maximum": _extreme("add"),
    "min minimum": _extreme("sub"),
    "mean": _mean,
    "factorial": lambda b, x: factorial(x),
    "logdet": lambda b, x: b.apply("log", b.apply("det", x)),
    "slogdet": lambda b, x: b.apply("log", b.apply("abs", b.apply("det", x))),
    "sign sgn": lambda b, x: b.apply("div", x, b.apply("abs", x)),
    "Rational Fraction": _binary("div"),
    "log1p": lambda b, x: b.apply("log", b.apply("add", number(1), x)),
    "expm1": lambda b, x: b.apply("sub", b.apply("exp", x), number(1)),
    "nthroot": nth_root,
    "cbrt": lambda b, x: nth_root(b, x, number(3)),
    "radians deg2rad": radians,
    **{f"{name}d": _of_degrees(name) for name in ("sin", "cos", "tan")},
    "log2": lambda b, x: logarithm(b, x, number(2)),
    "log10": lambda b, x: logarithm(b, x, number(10)),
    "sec": lambda b, x: b.apply("div", number(1), b.apply("cos", x)),
    "csc": lambda b, x: b.apply("div", number(1), b.apply("sin", x)),
    "cot": lambda b, x: b.apply("div", b.apply("cos", x), b.apply("sin", x)),
    "sinh": _hyperbolic("sub"),
    "cosh": _hyperbolic("add"),
    "tanh": lambda b, x: b.apply("div", _hyperbolic("sub")(b, x), _hyperbolic("add")(b, x)),
    "inv inverse": lambda b, x: b.inverse(x),
    "solve": solve,
    "linsolve mldivide": least_squares,
    "pinv": lambda b, x, *, key: pseudo_inverse(b, x, key),
    "lstsq": lambda b, x, y, *, key: b.apply("mul", pseudo_inverse(b, x, key), y),
    "dot matmul": matmul,
    "inner": inner,
    "outer": lambda b, x, y: b.apply("mul", _column(b, x), b.apply("transpose", _column(b, y))),
    "diag": _diag,
    "blkdiag block_diag": _block_diagonal,
    "reshape": _reshape,
    "grad": gradient,
    "array asarray matrix block": lambda b, x: x,
    "column_stack": _stack(horizontal=True),
    "concatenate": _stack(horizontal=False),
    "eye identity": lambda b, *sizes: constant("I", *sizes),
    "ones": lambda b, *sizes: constant("ones", *sizes),
    "zeros": lambda b, *sizes: constant("zero", *sizes),
    "dft": lambda b, size: constant("dft", size),
    "len length": lambda b, x: size_as_term(x.shape.rows),
    "size": _size,
}
FUNCTIONS = {name: meaning for names, meaning in _MEANINGS.items() for name in names.split()}
# Functions that the notation lacks. Their names must not be split, as into a*tan or pi*n*v.
_FOREIGN = "atan2 arctan2 adj eig svd expm sqrtm"
FUNCTION_NAMES = frozenset((*FUNCTIONS, *_FOREIGN.split()))
ONLY_IN_ANSWERS = ("sign", "sgn")  # x/|x| has no value at 0, which matters to a claim
SIZED = frozenset(("eye", "identity", "ones", "zeros", "dft"))


def call(b: Builder, name: str, arguments: list[Term], key: Term | None = None) -> Term:
    meaning = FUNCTIONS[name]
    most = meaning.__code__.co_argcount - 1
    least = most - len(meaning.__defaults__ or ())
    takes_more = name == "diag" or name in SIZED - {"dft"}
    if not arguments or len(arguments) < least or (len(arguments) > most and not takes_more):
        raise Unreadable(f"{name} takes {max(least, 1)} argument{'s' * (least > 1)}, not {len(arguments)}")
    return meaning(b, *arguments, key=key) if meaning.__code__.co_kwonlyargcount else meaning(b, *arguments)
