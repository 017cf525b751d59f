"""Makes the record of a function of reals act on each entry of a vector or a matrix."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..exact.duals import Quantity, assemble, entries, plain
from ..exact.matrices import dimensions
from ..shapes import ShapeRule
from .bounds import ANY, Known, Operand
from .operations import Counterpart, Derived, Primitive, SymPyForm
from .sketches import Argument, Sketch, SketchPart, op

OF_EACH = ShapeRule("1×1 -> 1×1", "m×n -> m×n")
OF_EACH_PAIR = ShapeRule(
    "1×1, 1×1 -> 1×1",
    "m×n, 1×1 -> m×n",
    "1×1, m×n -> m×n",
    "m×n, m×n -> m×n",
    need="needs equal shapes, or a real",
)
_SIGNS = {"positive": {1}, "not negative": {0, 1}, "invertible": {-1, 1}}


def entrywise(record: Primitive | Derived) -> Any:
    """A real that stands beside a matrix stands for itself in every entry."""
    form = record.sympy and _in_sympy(record.sympy)
    if isinstance(record.sympy, Counterpart):
        form = Counterpart(record.sympy.name, form)
    record = replace(record, shapes=OF_EACH if record.arity == 1 else OF_EACH_PAIR, sympy=form)
    if isinstance(record, Derived):
        return replace(record, definition=partial(_definition, record.definition))

    def domain(known: Known, term: Operand, *arguments: Operand) -> Any:
        if term.shape.is_scalar:
            return record.domain(known, term, *arguments)
        if not (condition := record.domain(known, term, *arguments)):
            return None if record.arity == 1 else (term, "defined")  # `known` sees matrices as wholes
        argument, need = condition
        signs = known.entry_range(argument).signs
        return None if need in _SIGNS and signs <= _SIGNS[need] else (term, "defined")

    def bounds(known: Known, *arguments: Operand) -> Any:
        """Those of a matrix would speak of its quadratic form, not of its entries."""
        return record.bounds(known, *arguments) if all(x.shape.is_scalar for x in arguments) else ANY

    return replace(record, domain=domain, bounds=bounds, exact=partial(at_each_entry, record.exact))


def on_reals(known: Known, term: Operand, x: Operand) -> Any:
    """The domain of a function that has a value at every real, and not at every complex number."""
    return (term, "defined") if x.is_complex else None


def at_each_entry(function: Callable[..., Quantity], *arguments: Quantity) -> Quantity:
    rows, columns = max(dimensions(plain(argument)) for argument in arguments)
    if rows == columns == 1:
        return function(*arguments)
    lists = (found * (rows * columns // len(found)) for found in map(entries, arguments))
    return assemble(columns, list(map(function, *lists)))


def _in_sympy(form: SymPyForm) -> SymPyForm:
    def lifted(sp: Any, *arguments: Any) -> Any:
        matrices = [each for each in arguments if isinstance(each, sp.MatrixBase | sp.MatrixExpr)]
        if len(matrices) > 1:
            a, b = map(sp.entries, matrices)
            return sp.ImmutableMatrix(*a.shape, lambda i, j: form(sp, a[i, j], b[i, j]))
        if not matrices:
            return form(sp, *arguments)
        return matrices[0].applyfunc(lambda x: form(sp, *(x if a is matrices[0] else a for a in arguments)))

    return lifted


def _definition(of_reals: Callable[..., Sketch], *arguments: Argument) -> Sketch:
    sketch = of_reals(*arguments)
    matrix = next((each for each in arguments if not each.shape.is_scalar), None)
    return sketch if matrix is None else _lifted(sketch, op.ones(*matrix.shape))  # pyright: ignore[reportReturnType]


def _is_matrix(part: SketchPart) -> bool:
    if isinstance(part, Argument):
        return not part.shape.is_scalar
    return isinstance(part, Sketch) and any(map(_is_matrix, part.parts))


def _lifted(sketch: SketchPart, ones: Sketch) -> SketchPart:
    """The same formula, with its arithmetic done entry by entry."""
    if not isinstance(sketch, Sketch) or isinstance(sketch, Argument) or not _is_matrix(sketch):
        return sketch
    head, parts = sketch.head, [_lifted(part, ones) for part in sketch.parts]
    are_matrices = list(map(_is_matrix, sketch.parts))
    if head in ("add", "sub") or (head == "div" and are_matrices[1]):
        parts = [
            p if is_matrix else op.mul(p, ones) for p, is_matrix in zip(parts, are_matrices, strict=True)
        ]
        return Sketch("hdiv" if head == "div" else head, *parts)
    return Sketch(
        "hadamard" if head == "mul" and all(are_matrices) else "hpow" if head == "pow" else head, *parts
    )
