"""What goes entry by entry: sums and averages of entries, entrywise products, and diagonal matrices."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from flint import arb, fmpq

from ..exact import duals
from ..exact.duals import Dual, Quantity, assemble, each, entries, linear, plain, plus, times
from ..exact.failures import Imprecise
from ..exact.matrices import dimensions, real_part, scalar, tabulate
from ..records.bounds import everywhere, not_everywhere
from ..records.operations import Counterpart, Derived, KnownConstant, Primitive, Qualifier
from ..records.sketches import Argument, Sketch, op
from ..records.typesetting import Operator, Printed, fenced, infix
from ..shapes import ENTRYWISE, TO_REAL, ShapeRule


def ranked(quantities: list[Quantity], positions: Sequence[int]) -> Quantity:
    """The mean of the reals that stand at these positions once sorted."""
    values = [real_part(plain(entry))[0, 0] for entry in quantities]
    order = sorted(range(len(values)), key=lambda i: values[i].mid() if type(values[i]) is arb else values[i])
    chosen = [order[position] for position in positions]
    mean = times(scalar(fmpq(1, len(chosen))), reduce(plus, (quantities[i] for i in chosen)))
    if type(mean) is Dual and any(not values[i] != v for i in chosen for v in values[:i] + values[i + 1 :]):  # noqa: SIM202
        raise Imprecise("it may have no slope where entries tie")
    # Balls may sort wrongly, but no entry in sorted order moves by more than the widest of them.
    radii = [value.rad() for value in values if type(value) is arb]
    return plus(mean, scalar(arb(0, 2 * max(radii)))) if radii else mean


def _median(a: Quantity) -> Quantity:
    rows, columns = dimensions(plain(a))
    flat = entries(a)
    return assemble(1, [ranked(flat[j::columns], [(rows - 1) // 2, rows // 2]) for j in range(columns)])


def _median_in_sympy(sp: Any, points: Any) -> Any:
    columns = [sorted(column) for column in sp.entries(points).T.tolist()]
    return sp.ImmutableMatrix([(c[len(c) // 2] + c[(len(c) - 1) // 2]) / 2 for c in columns])


def _sum_in_sympy(sp: Any, a: Any) -> Any:
    if sp.is_explicit(a):
        return sp.Add(*sp.entries(a))
    return sp.OneMatrix(1, a.rows) * a * sp.OneMatrix(a.cols, 1)


def _hadamard_in_sympy(sp: Any, a: Any, b: Any) -> Any:
    a, b = sp.matrix(a), sp.matrix(b)
    return a.multiply_elementwise(b) if sp.is_explicit(a, b) else sp.HadamardProduct(a, b)


def _hdiv_in_sympy(sp: Any, a: Any, b: Any) -> Any:
    is_explicit = sp.is_explicit(a, b)
    reciprocals = (
        sp.entries(b).applyfunc(lambda x: 1 / x) if is_explicit else sp.HadamardPower(sp.matrix(b), -1)
    )
    return _hadamard_in_sympy(sp, a, reciprocals)


def _inner(a: Argument, b: Argument) -> Sketch:
    if a.shape.is_scalar:
        return a * b
    if a.shape.is_column:
        return op.transpose(a) * b
    return a * op.transpose(b) if a.shape.transposed.is_column else op.tr(op.transpose(a) * b)


def _inner_in_latex(a: Printed, b: Printed) -> Printed:
    if a.is_complex or b.is_complex:  # angle brackets would suggest a conjugate
        return Operator(r"\operatorname{inner}")(a, b)
    return Printed(fenced(f"{a.text}, {b.text}", r"\langle", r"\rangle"))


RECORDS = [
    Primitive(
        name="sum",
        calls=("sum",),
        shapes=TO_REAL,
        domain=everywhere,
        has_kinks=False,
        exact=duals.total,
        code=lambda xp, a: xp.sum(a),
        sympy=_sum_in_sympy,
        linearity="linear",
    ),
    Derived(
        name="mean",
        calls=("mean",),
        shapes=ShapeRule(
            "n×1 -> 1×1",
            "1×n -> 1×1",
            need="needs a vector (that of a matrix could be the mean of its entries or those of its columns)",
        ),
        definition=lambda v: op.sum(v) / (v.shape.rows * v.shape.columns),
        code=lambda xp, v: xp.mean(v),
    ),
    Primitive(
        name="median",  # of the rows, coordinate by coordinate
        calls=("median",),
        shapes=ShapeRule("m×n -> n×1"),
        domain=everywhere,
        has_kinks=True,
        exact=_median,
        code=lambda xp, a: xp.median(a, axis=0)[:, None],
        sympy=_median_in_sympy,
        cost="entrywise",
    ),
    Primitive(
        name="hadamard",
        calls=("hadamard", "multiply"),
        shapes=ENTRYWISE,
        latex=infix(r"\odot", chains="hadamard"),
        domain=everywhere,
        has_kinks=False,
        exact=duals.hadamard,
        code=lambda xp, a, b: a * b,
        sympy=Counterpart("HadamardProduct", _hadamard_in_sympy),
        linearity="bilinear",
    ),
    Primitive(
        name="hdiv",
        calls=("hdiv", "divide"),
        shapes=ENTRYWISE,
        latex=infix(r"\oslash"),
        domain=not_everywhere,
        has_kinks=False,
        exact=lambda a, b: duals.hadamard(a, each(duals.inverse, b)),
        code=lambda xp, a, b: a / b,
        sympy=_hdiv_in_sympy,
        cost="entrywise",
    ),
    Derived(
        name="inner",  # it conjugates neither side
        calls=("inner",),
        shapes=ShapeRule("m×n, m×n -> 1×1", need="needs equal shapes"),
        latex=_inner_in_latex,
        definition=_inner,
        code=lambda xp, a, b: xp.sum(a * b),
    ),
    Primitive(
        name="diag",
        calls=("diag",),
        shapes=ShapeRule("n×1 -> n×n", need="needs a vector"),
        domain=everywhere,
        has_kinks=False,
        exact=linear(lambda v: tabulate(v.nrows(), v.nrows(), lambda i, j: v[i, 0] if i == j else 0)),
        code=lambda xp, v: xp.diagflat(v),
        sympy=Counterpart(
            "DiagMatrix",
            lambda sp, v: (
                sp.ImmutableMatrix(sp.diag(*sp.entries(v))) if sp.is_explicit(v) else sp.DiagMatrix(v)
            ),
        ),
        linearity="linear",
    ),
    KnownConstant(
        name="ones",
        calls=("ones",),
        text="ones",
        latex=r"\mathbf{1}",
        is_complex=False,
        exact=lambda rows, columns: tabulate(rows, columns, lambda *_: 1),
        code=lambda xp, *shape: xp.ones(shape),
        sympy=Counterpart("OneMatrix"),
    ),
    Qualifier(
        name="diagonal",
        kinds=("matrix",),
        needs_square=True,
        implies=(),
        vanishes=lambda i, j: i != j,
        equation=None,
        inequality=None,
        sympy="diagonal",
    ),
]
