"""Terms as SymPy expressions."""

from collections.abc import Callable
from typing import Any

import sympy

from ..errors import InputError
from ..sizes import Size
from ..terms import Apply, Block, Constant, Dimension, Named, Number, Symbol, Term


def to_sympy(term: Term, explicit: bool = False) -> Any:
    """The term in SymPy. A 1×1 term is a scalar there: `x'*y` is `Trace(x.T*y)`.

    With `explicit`, a symbol of fixed size is a matrix of its entries `x_1`, `x_2` or `A_11`, `A_12`.
    """
    match term:
        case Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Dimension(name):
            return _size(Size.of(name))
        case Named(_, body):
            return to_sympy(body, explicit)
        case Symbol():
            return _symbol(term, explicit)
        case Constant():
            return _constant(term)
        case Block(rows):
            blocks = [[_as_matrix(to_sympy(entry, explicit)) for entry in row] for row in rows]
            if all(isinstance(block, sympy.MatrixBase) for row in blocks for block in row):
                whole = sympy.Matrix.vstack(*(sympy.Matrix.hstack(*row) for row in blocks))
                return _tidy(sympy.ImmutableMatrix(whole), term)
            return sympy.BlockMatrix(blocks)
    assert isinstance(term, Apply)
    arguments = [to_sympy(argument, explicit) for argument in term.arguments]
    if term.operation in _OF_MATRICES:
        return _tidy(_OF_MATRICES[term.operation](*map(_as_matrix, arguments)), term)
    return _tidy(_OF_ANYTHING[term.operation](*arguments), term)


def _size(size: Size) -> Any:
    names = {name: sympy.Symbol(name, integer=True, positive=True) for name in size.names}
    return sympy.Add(
        *(count * sympy.Mul(*(names[n] for n in monomial)) for monomial, count in size.monomials)
    )


def _symbol(symbol: Symbol, explicit: bool) -> Any:
    kind = {"complex" if "complex" in symbol.qualifiers else "real": True}
    if symbol.shape.is_scalar:
        is_nonzero = {"zero": False} if "nonzero" in symbol.qualifiers else {}
        return sympy.Symbol(
            symbol.name, **kind, **is_nonzero, **dict.fromkeys({"positive"} & symbol.qualifiers, True)
        )
    rows, columns = symbol.shape.rows.fixed, symbol.shape.columns.fixed
    if not (explicit and rows and columns):
        return sympy.MatrixSymbol(symbol.name, *map(_size, symbol.shape))

    def entry(i: int, j: int) -> Any:
        if j < i and symbol.qualifiers & {"symmetric", "posdef", "skew"}:
            return -entry(j, i) if "skew" in symbol.qualifiers else entry(j, i)
        if ("skew" if i == j else "diagonal") in symbol.qualifiers:
            return sympy.S.Zero
        index = str(i + 1) if columns == 1 else f"{i + 1}{'_' * (max(rows, columns) > 9)}{j + 1}"
        return sympy.Symbol(f"{symbol.name}_{index}", **kind)

    return sympy.ImmutableMatrix(rows, columns, lambda i, j: entry(int(i), int(j)))


def _constant(constant: Constant) -> Any:
    if constant.name in ("pi", "imaginary"):
        return sympy.pi if constant.name == "pi" else sympy.I
    rows, columns = map(_size, constant.shape)
    i, j = sympy.Dummy("i"), sympy.Dummy("j")
    matrix = {
        "I": lambda: sympy.Identity(rows),
        "zero": lambda: sympy.ZeroMatrix(rows, columns),
        "ones": lambda: sympy.OneMatrix(rows, columns),
        "dft": lambda: sympy.FunctionMatrix(
            rows, rows, sympy.Lambda((i, j), sympy.exp(-2 * sympy.pi * sympy.I * i * j / rows))
        ),
    }[constant.name]()
    return matrix.as_explicit() if rows.is_number and columns.is_number else matrix


def _is_matrix(value: Any) -> bool:
    return isinstance(value, sympy.MatrixBase | sympy.MatrixExpr)


def _as_matrix(value: Any) -> Any:
    return value if _is_matrix(value) else sympy.ImmutableMatrix([[value]])


def _tidy(value: Any, term: Term) -> Any:
    return _trace(value) if term.shape.is_scalar and _is_matrix(value) else value


def _trace(matrix: Any) -> Any:
    return matrix.trace() if isinstance(matrix, sympy.MatrixBase) else sympy.Trace(matrix)


def _entries(matrix: Any) -> Any:
    """The matrix entry by entry, for an operation that SymPy has for no other kind."""
    if not all(isinstance(size, int | sympy.Integer) for size in matrix.shape):
        raise InputError(f"SymPy has this operation only for a matrix of fixed size, and {matrix} has none")
    return sympy.ImmutableMatrix(matrix if isinstance(matrix, sympy.MatrixBase) else matrix.as_explicit())


def _norm(matrix: Any) -> Any:
    if isinstance(matrix, sympy.MatrixBase):
        return sympy.sqrt(
            sympy.Add(
                *(
                    sympy.Abs(x) ** 2 if x.has(sympy.I) or x.is_complex and x.is_real is None else x**2
                    for x in matrix.flat()
                )
            )
        )
    return sympy.sqrt(sympy.Trace(matrix.T * matrix))


def _gradient(function: Any, variable: Any) -> Any:
    if function.has(sympy.MatrixSymbol):  # left undone, since SymPy gets some of these wrong
        return sympy.Derivative(function, variable)
    if isinstance(variable, sympy.MatrixSymbol):
        return sympy.ZeroMatrix(*variable.shape)
    if not isinstance(variable, sympy.MatrixBase):
        return sympy.diff(function, variable)
    if len(variable.free_symbols) < len(variable):
        raise InputError("a gradient treats entries as independent, but these are tied by a qualifier")
    return variable.applyfunc(function.diff)


def _shifted(x: Any, row: int, column: int) -> Any:
    return x[row % x.rows, column % x.cols]


def _circulant(x: Any) -> Any:
    x = _entries(x)
    return sympy.ImmutableMatrix(len(x), len(x), lambda m, n: _shifted(x, m - n, m // x.rows - n // x.rows))


def _convolution(x: Any, h: Any) -> Any:
    return (_circulant(x) * _entries(h).vec()).reshape(x.cols, x.rows).T


def _median(points: Any) -> Any:
    columns = [sorted(column) for column in _entries(points).T.tolist()]
    return sympy.ImmutableMatrix([(c[len(c) // 2] + c[(len(c) - 1) // 2]) / 2 for c in columns])


def _is_explicit(*matrices: Any) -> bool:
    return all(isinstance(matrix, sympy.MatrixBase) for matrix in matrices)


_OF_ANYTHING: dict[str, Callable[..., Any]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "neg": lambda a: -a,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "conj": lambda a: a.conjugate(),
    "abs": sympy.Abs,
    "grad": _gradient,
    "arctan": sympy.atan,
    **{name: getattr(sympy, name) for name in ("log", "exp", "sqrt", "sin", "cos", "tan")},
}
_OF_MATRICES: dict[str, Callable[..., Any]] = {
    "transpose": lambda a: a.T,
    "adjoint": lambda a: a.adjoint(),
    "tr": _trace,
    "det": lambda a: a.det() if _is_explicit(a) else sympy.Determinant(a),
    "rank": lambda a: sympy.Integer(_entries(a).rank(simplify=True)),
    "sum": lambda a: (
        sympy.Add(*a) if _is_explicit(a) else sympy.OneMatrix(1, a.rows) * a * sympy.OneMatrix(a.cols, 1)
    ),
    "norm": _norm,
    "norm1": lambda a: sympy.Add(*map(sympy.Abs, _entries(a))),
    "norminf": lambda a: sympy.Max(*map(sympy.Abs, _entries(a))),
    "rownorms": lambda a: sympy.ImmutableMatrix([_norm(_entries(a).row(i)) for i in range(_entries(a).rows)]),
    "median": _median,
    "diag": lambda v: sympy.ImmutableMatrix(sympy.diag(*v)) if _is_explicit(v) else sympy.DiagMatrix(v),
    "kron": sympy.kronecker_product,
    "vec": lambda a: _entries(a).vec(),
    "hadamard": lambda a, b: a.multiply_elementwise(b) if _is_explicit(a, b) else sympy.HadamardProduct(a, b),
    "hdiv": lambda a, b: (
        a.multiply_elementwise(b.applyfunc(lambda x: 1 / x))
        if _is_explicit(a, b)
        else sympy.HadamardProduct(a, sympy.HadamardPower(b, -1))
    ),
    "cross": lambda a, b: _entries(a).cross(_entries(b)),
    "circ": _circulant,
    "flip": lambda a: sympy.ImmutableMatrix(*_entries(a).shape, lambda i, j: _shifted(a, -i, -j)),
    "conv": _convolution,
}
