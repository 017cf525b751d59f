"""SymPy finds closed forms here. Nothing it finds is trusted: each goes into a step that is checked."""

from functools import reduce
from operator import add
from typing import Any

import sympy

from ..algebra.claims import Relation
from ..algebra.errors import InputError
from ..algebra.symbolic import to_sympy
from ..algebra.terms import Apply, Symbol, Term, apply, zero
from .letters import Letters, summands


def derivative(function: Term, variable: Term) -> Term:
    """By the chain rule through each trace and determinant, which SymPy differentiates one by one."""
    letters = Letters([function, variable], variable)
    f, x = letters.expression(function), to_sympy(variable)
    atoms = sorted((atom for atom in f.atoms(sympy.Trace, sympy.Determinant) if atom.has(x)), key=str)
    reals = {atom: sympy.Dummy() for atom in atoms}
    outer = f.xreplace(reals)
    back = {real: atom for atom, real in reals.items()}
    parts = [outer.diff(real).xreplace(back) * _slope(atom, x) for atom, real in reals.items()]
    if variable.shape.is_scalar:
        parts.append(outer.diff(x).xreplace(back))
    return letters.term(_total([letters.untransposed(part) for part in parts], x * 0))


def roots(equation: Relation, unknown: Term) -> list[Term]:
    letters, gap, x = _gap(equation, unknown)
    reals = {atom: sympy.Dummy() for atom in sorted(gap.atoms(sympy.Trace, sympy.Determinant), key=str)}
    back = {real: atom for atom, real in reals.items()}
    found = sympy.solve(gap.xreplace(reals), x)
    return [letters.term(root.xreplace(back) if reals else sympy.expand(root)) for root in found]


def solve(equation: Relation, unknown: Term) -> Term:
    """SymPy solves for a real. For a matrix it collects the equation, and we invert the coefficient."""
    if unknown.shape.is_scalar:
        if len(found := roots(equation, unknown)) != 1:
            raise InputError(f"{equation} has {len(found)} solutions for {unknown}, not one")
        return found[0]
    letters, expression, x = _gap(equation, unknown)
    factor, is_on_left, rest = _linear(expression, x)
    known, divisor = letters.term((-rest).doit()), letters.term(factor)
    if isinstance(divisor, Apply) and divisor.operation == "diag" and unknown.shape.is_column:
        return apply("hdiv", _entrywise(known), *divisor.arguments)
    scalar = factor.as_coeff_mmul()[0]
    inverse, known = sympy.Inverse((factor / scalar).doit()), (-rest / scalar).doit()
    if isinstance(inverse.arg, sympy.Identity):
        return letters.term(known)
    factors = known.args if known.is_MatMul else (known,)
    return letters.term(sympy.MatMul(inverse, *factors) if is_on_left else sympy.MatMul(*factors, inverse))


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


def _slope(atom: Any, x: Any) -> Any:
    if isinstance(atom, sympy.Trace):
        return atom.diff(x)
    held = sympy.MatrixSymbol("held", *atom.arg.shape)  # Jacobi's formula: d det A = det A tr(A^-1 dA)
    traces = (sympy.Trace(held * summand).diff(x) for summand in summands(atom.arg))
    return atom * reduce(add, traces).xreplace({held: atom.arg.I})


def _total(parts: list[Any], nothing: Any) -> Any:
    return reduce(add, (summand for part in parts for summand in summands(part)), nothing)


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


def _entrywise(vector: Term) -> Term:
    match vector:
        case Apply("mul", (Apply("diag", (diagonal,)), other)):
            return apply("hadamard", diagonal, other)
    return vector
