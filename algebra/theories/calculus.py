"""Derivatives."""

from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..exact.duals import Dual, Point, Quantity, assemble, level_of, plain, split
from ..exact.matrices import dimensions, zeros
from ..records.operations import Primitive
from ..records.typesetting import Binding, Printed
from ..shapes import ShapeRule


def _gradient(function: Callable[[Point], Quantity], point: Point, variable: str) -> Quantity:
    """One pass of dual numbers for each entry of the variable."""
    value = point.values[variable]
    level = 1 + max(map(level_of, point.values.values()))
    rows, columns = dimensions(plain(value))
    slopes = []
    for index in range(rows * columns):
        direction = zeros(rows, columns)
        direction[divmod(index, columns)] = 1
        slopes.append(split(function(point.with_value(variable, Dual(level, value, direction))), level)[1])
    return assemble(columns, slopes)


def _gradient_in_sympy(sp: Any, function: Any, variable: Any) -> Any:
    if function.has(sp.MatrixSymbol):  # left undone, since SymPy gets some of these wrong
        return sp.Derivative(function, variable)
    if isinstance(variable, sp.MatrixSymbol):
        return sp.ZeroMatrix(*variable.shape)
    if not isinstance(variable, sp.MatrixBase):
        return sp.diff(function, variable)
    if len(variable.free_symbols) < len(variable):
        raise InputError("a gradient treats entries as independent, but these are tied by a qualifier")
    return variable.applyfunc(function.diff)


def _gradient_in_latex(function: Printed, variable: Printed) -> Printed:
    operand = function.within(Binding.POWER)
    if not variable.shape.is_scalar:
        return Printed(rf"\nabla_{{{variable.text}}} {operand}", Binding.LOOSE_PRODUCT)
    if function.head == "name":
        return Printed(rf"\frac{{\partial {function.text}}}{{\partial {variable.text}}}", Binding.FRACTION)
    return Printed(rf"\frac{{\partial}}{{\partial {variable.text}}} {operand}", Binding.LOOSE_PRODUCT)


RECORDS = [
    Primitive(
        name="grad",
        calls=("grad",),
        shapes=ShapeRule("1×1, m×n -> m×n", need="needs a real function"),
        latex=_gradient_in_latex,
        binds=True,
        domain=lambda known, term, function, _: (term, "defined") if known.may_have_kinks(function) else None,
        has_kinks=False,
        exact=_gradient,
        code=None,
        sympy=_gradient_in_sympy,
        cost="swelling",
    ),
]
