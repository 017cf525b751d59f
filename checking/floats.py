"""Evaluates a term in floats, just as it is written: the plainest method that anyone could use."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..algebra.evaluation import evaluate
from ..algebra.terms import Apply, Block, Constant, Dimension, Named, Number, Term
from ..algebra.theories import CONSTANTS, OPERATIONS


def in_floats(term: Term, values: Mapping[str, Any]) -> np.ndarray:
    """Always a matrix. An operation whose record has no code, such as a gradient, is evaluated exactly."""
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
            case Apply(operation, arguments) if code := OPERATIONS[operation].code:
                return code(np, *map(value_of, arguments))
            case Apply() if definition := part.definition:
                return value_of(definition)
            case Number(value):
                return float(value)
            case Dimension(name):
                return float(sizes[name])
            case Constant(name, shape):
                return CONSTANTS[name].code(np, *shape.at(sizes))
            case Named(_, body):
                return value_of(body)
            case Block(rows):
                return np.vstack([np.hstack([value_of(entry) for entry in row]) for row in rows])
        return evaluate(part, values, sizes).to_array().reshape(part.shape.at(sizes))

    return value_of(term)
