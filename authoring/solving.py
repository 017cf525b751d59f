"""SymPy works on reals and explicit matrices. What it finds is trusted only once it is in a checked step."""

from functools import reduce
from operator import add
from typing import Any

import sympy

from ..algebra.claims import Relation
from ..algebra.errors import InputError
from ..algebra.symbolic import to_sympy
from ..algebra.terms import Symbol, Term, apply, zero
from .letters import Letters, summands


def roots(equation: Relation, unknown: Term) -> list[Term]:
    letters, gap, x = _gap(equation, unknown)
    reals = {atom: sympy.Dummy() for atom in sorted(gap.atoms(sympy.Trace, sympy.Determinant), key=str)}
    back = {real: atom for atom, real in reals.items()}
    found = sympy.solve(gap.xreplace(reals), x)
    return [letters.term(root.xreplace(back) if reals else sympy.expand(root)) for root in found]


def coefficient(term: Term, variable: Term) -> Term:
    letters = Letters([term], variable)
    expression, x = letters.expression(term), to_sympy(variable)
    return letters.term(expression.diff(x).doit() if variable.shape.is_scalar else _linear(expression, x)[0])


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


def _linear(expression: Any, x: Any) -> tuple[Any, bool, Any]:
    """A and b such that the expression is A*x + b, or else x*A + b, and whether A is on the left."""
    lefts, rights, rest = [], [], []
    for summand in summands(expression):
        scalar, product = summand.as_coeff_mmul()
        factors = product.args
        if not summand.has(x):
            rest.append(summand)
        elif factors[-1] == x and not sympy.Tuple(scalar, *factors[:-1]).has(x):
            lefts.append(
                sympy.MatMul(scalar, sympy.Identity(x.rows) if len(factors) == 1 else 1, *factors[:-1])
            )
        elif factors[0] == x and not sympy.Tuple(scalar, *factors[1:]).has(x):
            rights.append(sympy.MatMul(scalar, *factors[1:]))
        else:
            raise InputError("the unknown must stand once in each product, first or last")
    if bool(lefts) == bool(rights):
        raise InputError("the unknown must stand first in every product, or last in every one")
    factor = reduce(add, lefts or rights).doit()
    return factor, bool(lefts), reduce(add, rest, sympy.ZeroMatrix(*expression.shape))
