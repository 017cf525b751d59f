"""A formula as a contract uses it: evaluated exactly, or in floats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algebra.evaluation import TooLarge, Undefined, evaluate
from ..algebra.terms import Symbol, Term
from .floats import in_floats
from .inputs import Redraw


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


def formula_of(source: Any, let: Sequence[str]) -> ContractFormula:
    """From text, from a derivation's result, or from a function that returns one."""
    if isinstance(source, str):
        from ..algebra.scope import Scope

        scope = Scope([let] if isinstance(let, str) else list(let))
        return ContractFormula(scope.read(source), scope.symbols, {})
    result: Any = source() if callable(source) else source
    mistakes = {mistake.name: ContractFormula(mistake.term, (), {}) for mistake in result.mistakes}
    return ContractFormula(result.term, (*result.symbols, *result.term.symbols), mistakes)
