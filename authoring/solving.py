"""SymPy works on reals and explicit matrices. What it finds is trusted only once it is in a checked step."""

from typing import Any

import sympy

from ..algebra.claims import Relation
from ..algebra.symbolic import to_sympy
from ..algebra.terms import Symbol, Term, apply, zero
from .letters import Letters


def roots(equation: Relation, unknown: Term) -> list[Term]:
    letters, gap, x = _gap(equation, unknown)
    reals = {atom: sympy.Dummy() for atom in sorted(gap.atoms(sympy.Trace, sympy.Determinant), key=str)}
    back = {real: atom for atom, real in reals.items()}
    found = sympy.solve(gap.xreplace(reals), x)
    return [letters.term(root.xreplace(back) if reals else sympy.expand(root)) for root in found]


def slope(term: Term, variable: Term) -> Term:
    """The derivative of each entry by a real."""
    letters = Letters([term, variable])
    return letters.term(letters.expression(term).diff(to_sympy(variable)).doit())


def tidied(term: Term) -> Term:
    """Zeros and ones are dropped."""
    letters = Letters([term])
    return letters.term(to_sympy(term))


def simplified(term: Term) -> Term:
    """Reals are multiplied out, logarithms split, and common factors cancelled."""
    letters = Letters([term])
    expression = letters.positive_parts(letters.expression(term))
    if isinstance(expression, sympy.MatrixExpr) and not isinstance(expression, sympy.MatrixBase):
        return letters.term(expression.doit())
    is_matrix = isinstance(expression, sympy.MatrixBase)
    return letters.term(expression.applyfunc(_plain) if is_matrix else _plain(expression))


def eigenpairs(matrix: Term) -> list[tuple[Term, Term]]:
    letters = Letters([matrix])
    spaces = sorted(letters.expression(matrix).eigenvects(), key=lambda space: -space[0])
    return [
        (letters.term(sympy.expand(value)), letters.term(vector.expand()))
        for value, _, vectors in spaces
        for vector in vectors
    ]


def _gap(equation: Relation, unknown: Term) -> tuple[Letters, Any, Any]:
    """The left side less the right, and the unknown, in SymPy."""
    stand_in = Symbol("unknown", unknown.shape)
    left, right = equation.left, equation.right
    gap = (left if right == zero(right.shape) else apply("sub", left, right)).replace({unknown: stand_in})
    letters = Letters([gap], stand_in)
    return letters, letters.expression(gap), to_sympy(stand_in)


def _plain(real: Any) -> Any:
    return sympy.expand(sympy.expand_log(sympy.radsimp(sympy.expand(real), symbolic=False), factor=True))
