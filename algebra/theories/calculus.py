"""Derivatives. Each exact value takes one pass of dual numbers for each entry of the variable.

It is given the body as a function of the variable's value, that value, a level of dual numbers that is not in
use, and whether the variable is complex.
"""

from functools import partial
from typing import Any

from flint import acb, fmpq

from ..errors import InputError
from ..exact.duals import (
    Exact,
    Quantity,
    along_each_entry,
    assemble,
    conjugate,
    minus,
    plain,
    plus,
    times,
)
from ..exact.failures import Undefined
from ..exact.matrices import is_zero, scalar
from ..records.bounds import Known, Operand
from ..records.operations import Primitive
from ..records.typesetting import Binding, Operator, Printed, called, raised
from ..shapes import ShapeRule

_I = acb(0, 1)


def _side_by_side(function: Exact, value: Quantity, level: int, is_complex: bool) -> Quantity:
    if is_complex:
        raise Undefined("its variable is complex: use wirtinger")
    return assemble(plain(value).nrows(), along_each_entry(function, value, level))


def _slopes(function: Exact, value: Quantity, level: int, step: Any = 1) -> Quantity:
    return assemble(plain(value).ncols(), along_each_entry(function, value, level, step))


def _gradient(function: Exact, value: Quantity, level: int, is_complex: bool) -> Quantity:
    across = _slopes(function, value, level)
    if not is_complex:
        return across
    upward = _slopes(function, value, level, _I)
    if any(is_zero(plain(minus(a, conjugate(a)))) is False for a in (function(value), across, upward)):
        raise Undefined("a gradient in a complex symbol needs a real-valued function")
    return plus(across, times(scalar(_I), upward))


def _hessian(function: Exact, value: Quantity, level: int, is_complex: bool) -> Quantity:
    return _side_by_side(lambda moved: _slopes(function, moved, level + 1), value, level, is_complex)


def _wirtinger(turn: acb, function: Exact, value: Quantity, level: int, is_complex: bool) -> Quantity:
    if not is_complex:
        raise Undefined("its variable is real: use grad")
    both = plus(_slopes(function, value, level), times(scalar(turn), _slopes(function, value, level, _I)))
    return times(scalar(fmpq(1, 2)), both)


def _domain(known: Known, term: Operand, function: Operand, variable: Operand) -> Any:
    is_misused = variable.is_complex != (term.operation in ("wirtinger", "cowirtinger"))
    return (term, "defined") if is_misused or known.may_have_kinks(function) else None


def _gradient_in_sympy(sp: Any, function: Any, variable: Any) -> Any:
    if any(each.is_complex and not each.is_real for each in variable.atoms(sp.Symbol)):
        raise InputError("SymPy has no derivative by a complex symbol")
    if function.has(sp.MatrixSymbol):  # left undone, since SymPy gets some of these wrong
        return sp.Derivative(function, variable)
    if isinstance(variable, sp.MatrixSymbol):
        return sp.ZeroMatrix(*variable.shape)
    if not isinstance(variable, sp.MatrixBase):
        return sp.diff(function, variable)
    if len(variable.free_symbols) < len(variable):
        raise InputError("a gradient treats entries as independent, but these are tied by a qualifier")
    return variable.applyfunc(function.diff)


def _jacobian_in_sympy(sp: Any, function: Any, variable: Any) -> Any:
    rows = (
        sp.entries(_gradient_in_sympy(sp, entry, sp.entries(variable))).T for entry in sp.entries(function)
    )
    return sp.ImmutableMatrix(sp.Matrix.vstack(*rows))


def _derivative_in_sympy(sp: Any, function: Any, variable: Any) -> Any:
    if isinstance(function, sp.MatrixBase):
        return function.applyfunc(lambda entry: _gradient_in_sympy(sp, entry, variable))
    if isinstance(function, sp.MatrixExpr):
        raise InputError("SymPy differentiates a matrix reliably only if it is written out")
    return _gradient_in_sympy(sp, function, variable)


def _not_in_sympy(*_: Any) -> Any:
    raise InputError("SymPy has no derivative by a complex symbol")


def _partial(function: Printed, variable: Printed) -> Printed:
    if function.head == "name":
        return Printed(rf"\frac{{\partial {function.text}}}{{\partial {variable.text}}}", Binding.FRACTION)
    operand = function.within(Binding.POWER)
    return Printed(rf"\frac{{\partial}}{{\partial {variable.text}}} {operand}", Binding.LOOSE_PRODUCT)


def _nabla(function: Printed, variable: Printed) -> Printed:
    return Printed(rf"\nabla_{{{variable.text}}} {function.within(Binding.POWER)}", Binding.LOOSE_PRODUCT)


def _hessian_in_latex(function: Printed, variable: Printed) -> Printed:
    """Not with ∇², which may be a Laplacian."""
    below = rf"\partial {variable.text} \partial {raised(variable, _TOP).text}"
    return Printed(rf"\frac{{\partial^2}}{{{below}}} {function.within(Binding.POWER)}", Binding.LOOSE_PRODUCT)


_TOP = r"\top"
_derivative = partial(Primitive, binds=True, domain=_domain, has_kinks=False, code=None, cost="swelling")
_OF_SCALAR = ShapeRule("1×1, m×n -> m×n", need="needs a real function")
_WIRTINGER = Operator(r"\operatorname{wirtinger}")

RECORDS = [
    _derivative(
        name="grad",
        calls=("grad",),
        shapes=_OF_SCALAR,
        latex=lambda f, x: _partial(f, x) if x.shape.is_scalar and not x.is_complex else _nabla(f, x),
        exact=_gradient,
        sympy=_gradient_in_sympy,
    ),
    _derivative(
        name="deriv",
        calls=("deriv",),
        shapes=ShapeRule("m×n, 1×1 -> m×n", need="is taken by a real, or by an entry"),
        latex=_partial,
        exact=_side_by_side,
        sympy=_derivative_in_sympy,
    ),
    _derivative(
        name="jac",
        calls=("jac", "jacobian"),
        shapes=ShapeRule("m×1, n×1 -> m×n", need="needs two columns"),
        exact=_side_by_side,
        sympy=_jacobian_in_sympy,
    ),
    _derivative(
        name="hess",
        calls=("hess", "hessian"),
        shapes=ShapeRule("1×1, n×1 -> n×n", need="needs a real function and a column"),
        latex=_hessian_in_latex,
        exact=_hessian,
        sympy=lambda sp, f, x: _jacobian_in_sympy(sp, _jacobian_in_sympy(sp, f, x).T, x),
    ),
    _derivative(
        name="wirtinger",
        calls=("wirtinger",),
        shapes=_OF_SCALAR,
        exact=partial(_wirtinger, -_I),
        sympy=_not_in_sympy,
    ),
    _derivative(
        name="cowirtinger",  # by the conjugate
        noun="wirtinger",
        calls=(),
        shapes=_OF_SCALAR,
        text=lambda f, z: called("wirtinger", f, called("conj", z)),
        latex=lambda f, z: _WIRTINGER(f, Printed(rf"\overline{{{z.text}}}")),
        exact=partial(_wirtinger, _I),
        sympy=_not_in_sympy,
    ),
]
