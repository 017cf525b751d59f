"""Hands SymPy a formula in the shape that it copes with, and takes the result back in the author's words."""

from collections.abc import Sequence
from typing import Any

import sympy

from ..algebra.symbolic import from_sympy, to_sympy
from ..algebra.terms import Apply, Block, Constant, Named, Symbol, Term, apply, number

# What SymPy would multiply out, or has for fixed sizes only.
_KEPT_WHOLE = {
    "add",
    "sub",
    "diag",
    "kron",
    "vec",
    "hadamard",
    "hdiv",
    "circ",
    "flip",
    "conv",
    "conj",
    "median",
}
_TWO_PI = apply("mul", number(2), Constant("pi"))


class Letters:
    """Stand-ins for the names, brackets and blocks that a computation need not look into."""

    def __init__(self, terms: Sequence[Term], variable: Term | None = None) -> None:
        self.symbols = {symbol for term in terms for symbol in term.symbols}
        self._variable = variable
        self._is_explicit = all(symbol.shape.is_scalar for symbol in self.symbols)
        self._letters: dict[Term, Symbol] = {}

    def expression(self, term: Term) -> Any:
        return _with_simple_traces(to_sympy(term if self._is_explicit else self._lettered(term)))

    def letter(self, term: Term, *qualifiers: str) -> Symbol:
        # The name sorts last, so that SymPy puts the author's own symbols first.
        fresh = Symbol(f"~{len(self._letters)}", term.shape, frozenset(qualifiers))
        return self._letters.setdefault(term, fresh)

    def untransposed(self, expression: Any) -> Any:
        """The expression with no transposes on symmetric matrices."""
        known: dict[Term, Symbol] = {**{symbol: symbol for symbol in self.symbols}, **self._letters}
        for matrix in (to_sympy(letter) for term, letter in known.items() if _is_symmetric(term)):
            expression = expression.xreplace({matrix.T: matrix, matrix.I.T: matrix.I, matrix.T.I: matrix.I})
        return expression

    def term(self, expression: Any) -> Term:
        lettered = from_sympy(self.untransposed(expression), [*self.symbols, *self._letters.values()])
        return lettered.replace({letter: term for term, letter in self._letters.items()})

    def positive_parts(self, expression: Any) -> Any:
        """Each trace and determinant becomes a real letter, positive where it is known to be."""

        def real(atom: Any) -> Any:
            whole = self.term(atom)
            factors = atom.arg.args if atom.arg.is_MatMul else ()
            if isinstance(atom, sympy.Trace) and len(factors) == 2 and factors[0] == factors[1].T:
                return to_sympy(self.letter(apply("norm", self.term(factors[1])), "positive")) ** 2
            is_positive = isinstance(atom, sympy.Determinant) and all(
                "posdef" in symbol.qualifiers for symbol in whole.symbols
            )
            return to_sympy(self.letter(whole, *["positive"] * is_positive))

        atoms = sorted(expression.atoms(sympy.Trace, sympy.Determinant), key=str)
        return expression.xreplace({atom: real(atom) for atom in atoms})

    def _lettered(self, term: Term) -> Term:
        if term == _TWO_PI:
            return self.letter(term, "positive")
        is_bracket = isinstance(term, Block) or (isinstance(term, Apply) and term.operation in _KEPT_WHOLE)
        is_whole = isinstance(term, Named) or (is_bracket and not term.shape.is_scalar)
        if is_whole and self._variable not in term.symbols:
            return self.letter(term)
        return term.with_parts(tuple(map(self._lettered, term.parts)))


def _is_symmetric(term: Term) -> bool:
    match term:
        case Symbol(_, shape, qualifiers):
            return not shape.is_scalar and bool(qualifiers & {"symmetric", "posdef", "diagonal"})
        case Apply("diag"):
            return not term.shape.is_scalar
    return False


def _with_simple_traces(expression: Any) -> Any:
    """Each trace split into traces of bare products. SymPy differentiates any other kind to 0."""

    def split(matrix: Any) -> Any:
        total = sympy.S.Zero
        for summand in summands(matrix):
            scalar, product = summand.as_coeff_mmul()
            if not product.doit().is_ZeroMatrix:
                total += scalar * sympy.Trace(min(product.doit(), product.T.doit(), key=_plainness))
        return total

    return expression.replace(sympy.Trace, split)


def _plainness(product: Any) -> tuple[int, str]:
    return len(product.atoms(sympy.Transpose)), str(product)


def summands(expression: Any) -> tuple[Any, ...]:
    """The terms of a scalar or a matrix expression, once it is multiplied out."""
    whole = expression.doit(deep=False) if expression.is_Matrix else expression
    whole = sympy.expand(whole, power_exp=False, log=False)
    return whole.args if whole.is_Add or getattr(whole, "is_MatAdd", False) else (whole,)
