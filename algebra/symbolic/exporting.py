"""Terms as SymPy expressions."""

from typing import Any

import sympy

from ..errors import InputError
from ..qualifiers import pattern
from ..sizes import Size
from ..terms import Apply, Block, Constant, Dimension, Named, Number, Symbol, Term, UnknownTerm
from ..theories import CONSTANTS, OPERATIONS


class SymPy:
    """What a record's SymPy form is handed: all of SymPy's names, and a few helpers."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sympy, name)

    def matrix(self, value: Any) -> Any:
        return value if _is_matrix(value) else sympy.ImmutableMatrix([[value]])

    def is_explicit(self, *values: Any) -> bool:
        """Whether each is written out, entry by entry."""
        return all(isinstance(value, sympy.MatrixBase) or not _is_matrix(value) for value in values)

    def entries(self, value: Any) -> Any:
        """The matrix written out, for an operation that SymPy has for no other kind."""
        if self.is_explicit(value):
            return sympy.ImmutableMatrix(self.matrix(value))
        if not all(isinstance(size, int | sympy.Integer) for size in value.shape):
            raise InputError(
                f"SymPy has this operation only for a matrix of fixed size, and {value} has none"
            )
        return sympy.ImmutableMatrix(value.as_explicit())

    def trace_of(self, matrix: Any) -> Any:
        return matrix.trace() if self.is_explicit(matrix) else sympy.Trace(matrix)


_SP = SymPy()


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
            blocks = [[_SP.matrix(to_sympy(entry, explicit)) for entry in row] for row in rows]
            if all(isinstance(block, sympy.MatrixBase) for row in blocks for block in row):
                whole = sympy.Matrix.vstack(*(sympy.Matrix.hstack(*row) for row in blocks))
                return _tidy(sympy.ImmutableMatrix(whole), term)
            return sympy.BlockMatrix(blocks)
        case Apply(operation, arguments):
            if form := OPERATIONS[operation].sympy:
                return _tidy(form(_SP, *(to_sympy(argument, explicit) for argument in arguments)), term)
            if definition := term.definition:
                return to_sympy(definition, explicit)
    raise UnknownTerm(term, "give SymPy")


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
        index = str(i + 1) if columns == 1 else f"{i + 1}{'_' * (max(rows, columns) > 9)}{j + 1}"
        return sympy.Symbol(f"{symbol.name}_{index}", **kind)

    entries = [factor * entry(i, j) for factor, i, j in pattern(symbol.qualifiers, rows, columns)]
    return sympy.ImmutableMatrix(rows, columns, entries)


def _constant(constant: Constant) -> Any:
    rows, columns = map(_size, constant.shape)
    value = CONSTANTS[constant.name].sympy(_SP, rows, columns)
    return value.as_explicit() if _is_matrix(value) and rows.is_number and columns.is_number else value


def _is_matrix(value: Any) -> bool:
    return isinstance(value, sympy.MatrixBase | sympy.MatrixExpr)


def _tidy(value: Any, term: Term) -> Any:
    return _SP.trace_of(value) if term.shape.is_scalar and _is_matrix(value) else value
