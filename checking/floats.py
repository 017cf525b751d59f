"""Evaluates a term in floats, just as it is written: the plainest method that anyone could use."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..algebra.evaluation import evaluate
from ..algebra.terms import Apply, Block, Constant, Dimension, Named, Number, Term


def _power(base: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    if base.size == 1:
        return base**exponent
    if (power := round(exponent.item().real)) < 0:
        # A computed inverse is accurate from one side only. Their mean has the faults of both.
        base = (np.linalg.inv(base) + np.linalg.inv(base.T).T) / 2
    return np.linalg.matrix_power(base, abs(power))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "neg": np.negative,
    "mul": lambda a, b: a * b if 1 in (a.size, b.size) else a @ b,
    "div": np.divide,
    "pow": _power,
    "transpose": np.transpose,
    "adjoint": lambda a: a.conj().T,
    "tr": np.trace,
    "det": np.linalg.det,
    "norm": np.linalg.norm,
    "diag": np.diagflat,
    "vec": lambda a: a.T.reshape(-1, 1),
    "hadamard": np.multiply,
    "hdiv": np.divide,
    **{
        name: getattr(np, name)
        for name in ("conj", "sum", "kron", "log", "exp", "sqrt", "abs", "sin", "cos", "tan")
    },
}
_CONSTANTS: dict[str, Callable[[tuple[int, int]], Any]] = {
    "I": lambda shape: np.eye(*shape),
    "zero": np.zeros,
    "ones": np.ones,
    "dft": lambda shape: np.fft.fft(np.eye(*shape)),
}


def in_floats(term: Term, values: Mapping[str, Any]) -> np.ndarray:
    """Always a matrix. An operation with no row above, such as a gradient, is evaluated exactly."""
    known: dict[Term, np.ndarray] = {}
    sizes: dict[str, int] = {}
    for symbol in term.symbols:
        value = np.asarray(values[symbol.name]) + 0.0
        known[symbol] = value.reshape(-1, 1) if symbol.shape.is_column else np.atleast_2d(value)
        sizes.update(zip(map(str, symbol.shape), known[symbol].shape, strict=True))

    def value_of(part: Term) -> np.ndarray:
        if part not in known:
            known[part] = np.atleast_2d(computed(part))
        return known[part]

    def computed(part: Term) -> Any:
        match part:
            case Apply(operation, arguments) if operation in _OPERATIONS:
                return _OPERATIONS[operation](*map(value_of, arguments))
            case Number(value):
                return float(value)
            case Dimension(name):
                return float(sizes[name])
            case Constant(name, shape) if name in _CONSTANTS:
                return _CONSTANTS[name](shape.at(sizes))
            case Named(_, body):
                return value_of(body)
            case Block(rows):
                return np.vstack([np.hstack([value_of(entry) for entry in row]) for row in rows])
        return evaluate(part, values, sizes).to_array().reshape(part.shape.at(sizes))

    return value_of(term)
