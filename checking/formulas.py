"""A formula as a contract uses it: evaluated exactly or in floats, with inputs made from its declarations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algebra.errors import InputError
from ..algebra.evaluation import TooLarge, Undefined, evaluate
from ..algebra.terms import Apply, Symbol, Term
from ..algebra.theories import PRIMITIVES
from .floats import in_floats
from .inputs import Draw, Redraw


@dataclass(frozen=True)
class ContractFormula:
    term: Term
    symbols: tuple[Symbol, ...]
    mistakes: Mapping[str, "ContractFormula"]

    def exactly(self, **values: Any) -> np.ndarray:
        """Rounded to floats only at the end. A real has no axes, and a column has one."""
        try:
            return evaluate(self.term, values).to_array()
        except (Undefined, TooLarge):
            raise Redraw from None

    def in_floats(self, **values: Any) -> np.ndarray:
        try:
            matrix = in_floats(self.term, values)
        except Undefined:
            raise Redraw from None
        shape = self.term.shape
        return matrix.reshape(() if shape.is_scalar else -1 if shape.is_column else matrix.shape)

    def draw(self, draw: Draw, names: Sequence[str]) -> dict[str, Any]:
        """A value for each of these symbols, which meets its qualifiers."""
        declared = {symbol.name: symbol for symbol in self.symbols}
        if unmatched := (set(names) - declared.keys()) | (
            {symbol.name for symbol in self.term.symbols} - set(names)
        ):
            raise InputError(f"the signature and the formula differ in {', '.join(sorted(unmatched))}")
        symbols = [declared[name] for name in names]
        size_names = sorted({name for symbol in symbols for size in symbol.shape for name in size.names})
        long = draw.choice(*size_names or [""])
        sizes = {name: draw.size(1, self._longest(name) if name == long else 8) for name in size_names}
        return {symbol.name: _value(draw, symbol, *symbol.shape.at(sizes)) for symbol in symbols}

    def _longest(self, size: str) -> int:
        """Exact work grows quickly with a square matrix, and most of all with its inverse."""
        parts = list(self.term.unfolded.walk())
        costs = ((p, PRIMITIVES[p.operation].cost) for p in parts if isinstance(p, Apply))
        eliminated = [a for p, cost in costs if cost in ("elimination", "swelling") for a in p.parts]
        if any(size in part.shape.rows.names for part in eliminated):
            return 8
        return 44 if any(size in p.shape.rows.names & p.shape.columns.names for p in parts) else 320


def formula_of(source: Any, let: Sequence[str]) -> ContractFormula:
    """From text, from a derivation's result, or from a function that returns one."""
    if isinstance(source, str):
        from ..algebra.scope import Scope

        scope = Scope([let] if isinstance(let, str) else list(let))
        return ContractFormula(scope.read(source), scope.symbols, {})
    result: Any = source() if callable(source) else source
    mistakes = {mistake.name: ContractFormula(mistake.term, (), {}) for mistake in result.mistakes}
    return ContractFormula(result.term, (*result.symbols, *result.term.symbols), mistakes)


def _value(draw: Draw, symbol: Symbol, rows: int, columns: int) -> Any:
    has = symbol.qualifiers
    if symbol.shape.is_scalar:
        value = draw.positive() if "positive" in has else draw.real()
        value = complex(value, draw.real()) if "complex" in has else value
    elif symbol.shape.is_column:
        value = draw.unit(rows) if has & {"unit", "orthonormal"} else _entries(draw, symbol, rows)
        if "complex" in has and has & {"unit", "orthonormal"}:
            value = value * np.exp(1j * draw.array(rows))
    else:
        value = _matrix(draw, symbol, rows, columns)
    draw.require(np.any(value) or not has & {"nonzero", "invertible"})
    return value


def _matrix(draw: Draw, symbol: Symbol, rows: int, columns: int) -> np.ndarray:
    has = symbol.qualifiers
    if "complex" in has and has & {"orthonormal", "orthogonal"}:
        matrix = np.linalg.qr(_entries(draw, symbol, rows, columns))[0]
    elif "psd" in has or {"complex", "posdef"} <= has:
        root = _entries(draw, symbol, rows, rows)
        matrix = root @ root.conj().T + np.eye(rows) * ("posdef" in has)
    elif "rotation" in has:
        matrix = draw.rotation(rows)
    elif has & {"orthonormal", "orthogonal"}:
        matrix = draw.orthonormal(rows, columns)
        if has & {"symmetric", "posdef", "diagonal"}:
            matrix = np.eye(rows) - 2 * np.outer(matrix[:, 0], matrix[:, 0]) * ("posdef" not in has)
    elif "posdef" in has:
        matrix = draw.posdef(rows)
    elif "invertible" in has and "complex" not in has:
        matrix = draw.invertible(rows)
    else:
        matrix = _entries(draw, symbol, rows, columns)
    if "diagonal" in has:
        matrix = matrix * np.eye(rows, columns, dtype=matrix.dtype)
    if has & {"lower", "upper"}:
        matrix = np.tril(matrix) if "lower" in has else matrix
        matrix = np.triu(matrix) if "upper" in has else matrix
    if has & {"hermitian", "psd"} or {"complex", "posdef"} <= has:
        matrix = (matrix + matrix.conj().T) / 2
    if "symmetric" in has:
        matrix = np.tril(matrix) + np.tril(matrix, -1).T
    if "skew" in has:
        matrix = np.tril(matrix, -1) - np.tril(matrix, -1).T
    draw.require("invertible" not in has or np.linalg.matrix_rank(matrix) == rows)
    draw.require(
        not has & {"orthonormal", "orthogonal", "rotation"}
        or np.allclose(matrix.conj().T @ matrix, np.eye(columns))
    )
    draw.require("rotation" not in has or np.linalg.det(matrix) > 0)
    return matrix


def _entries(draw: Draw, symbol: Symbol, *shape: int) -> np.ndarray:
    values = draw.points(*shape)
    if "positive" in symbol.qualifiers:
        values = np.abs(values) + (values == 0)
    return values + 1j * draw.array(*shape) if "complex" in symbol.qualifiers else values
