"""The functions of neural networks. Their code stays accurate where exp would overflow."""

from typing import Any

from flint import acb, arb, fmpq

from ..exact import duals, scalars
from ..exact.duals import Quantity, assemble, divide, entries, minus, of_number, plain, times
from ..exact.failures import Singular
from ..exact.matrices import Entry, dimensions, scalar
from ..exact.scalars import finite, moderate
from ..records.bounds import NOT_NEGATIVE, Range
from ..records.lifting import at_each_entry, entrywise, on_reals
from ..records.operations import Counterpart, Derived, Primitive
from ..records.sketches import op
from ..records.typesetting import Operator
from ..shapes import OF_REAL, UNCHANGED, ShapeRule
from .exponentials import exp, log

_ONE = scalar(1)
_sigmoid = of_number(
    lambda x: finite(1 / (1 + (-moderate(x)).exp())), lambda _, y, dx: times(times(y, minus(_ONE, y)), dx)
)
_tanh = of_number(lambda x: finite(moderate(x).tanh()), lambda _, y, dx: times(minus(_ONE, times(y, y)), dx))


def _positive_part(x: Entry) -> Entry:
    if (sign := scalars.sign(x)) is None:
        return arb(0).union((x.real if type(x) is acb else x).abs_upper())
    return x if sign > 0 else fmpq(0)


def _relu_slope(x: Quantity, _: Quantity, dx: Quantity) -> Quantity:
    if not (sign := scalars.known_sign(plain(x)[0, 0])):
        raise Singular("relu has no slope at 0")
    return times(scalar(int(sign > 0)), dx)


def _row_softmax(a: Quantity) -> Quantity:
    """Each row is shifted by its first entry, so that equal entries give exact fractions."""
    (rows, columns), flat, shares = dimensions(plain(a)), entries(a), []
    for row in (flat[i * columns : (i + 1) * columns] for i in range(rows)):
        weights = assemble(columns, [_ONE, *(exp(minus(entry, row[0])) for entry in row[1:])])
        shares.append(divide(weights, duals.total(weights)))
    return assemble(1, shares)


def _sigmoid_in_floats(xp: Any, x: Any) -> Any:
    is_high = x.real >= 0
    small = xp.exp(xp.where(is_high, -x, x))
    return xp.where(is_high, 1, small) / (1 + small)


def _row_softmax_in_floats(xp: Any, a: Any) -> Any:
    weights = xp.exp(a - xp.max(a.real, axis=1, keepdims=True))
    return weights / xp.sum(weights, axis=1, keepdims=True)


def _row_softmax_in_sympy(sp: Any, a: Any) -> Any:
    rows = sp.entries(a).applyfunc(sp.exp).tolist()
    return sp.ImmutableMatrix([[entry / sp.Add(*row) for entry in row] for row in rows])


RECORDS = [
    entrywise(
        Primitive(
            name="tanh",
            calls=("tanh",),
            shapes=OF_REAL,
            latex=Operator(r"\tanh", drops_brackets=True, takes_power=True),
            domain=on_reals,
            has_kinks=False,
            exact=_tanh,
            code=lambda xp, x: xp.tanh(x),
            sympy=Counterpart("tanh"),
            bounds=lambda *_: Range(-1, 1, frozenset({-1, 1})),
            is_unlike_at_extremes=True,
        )
    ),
    entrywise(
        Primitive(
            name="sigmoid",
            calls=("sigmoid", "expit"),
            shapes=OF_REAL,
            domain=on_reals,
            has_kinks=False,
            exact=_sigmoid,
            code=_sigmoid_in_floats,
            sympy=lambda sp, x: 1 / (1 + sp.exp(-x)),
            bounds=lambda *_: Range(0, 1, frozenset({0, 1})),
            is_unlike_at_extremes=True,
        )
    ),
    entrywise(
        Primitive(
            name="relu",
            calls=("relu", "ReLU"),
            shapes=OF_REAL,
            domain=on_reals,
            has_kinks=True,
            exact=of_number(_positive_part, _relu_slope),
            code=lambda xp, x: xp.maximum(x, 0),
            sympy=lambda sp, x: sp.Max(x, 0),
            bounds=lambda *_: NOT_NEGATIVE,
        )
    ),
    entrywise(
        Derived(
            name="softplus",
            calls=("softplus",),
            shapes=OF_REAL,
            definition=lambda x: op.log(1 + op.exp(x)),
            code=lambda xp, x: xp.log1p(xp.exp(x)) if xp.iscomplexobj(x) else xp.logaddexp(0, x),
        )
    ),
    Primitive(
        name="rowsoftmax",
        calls=("rowsoftmax",),
        shapes=UNCHANGED,
        domain=on_reals,
        has_kinks=False,
        exact=_row_softmax,
        code=_row_softmax_in_floats,
        sympy=_row_softmax_in_sympy,
        is_unlike_at_extremes=True,
        cost="entrywise",
    ),
    Derived(
        name="softmax",  # of a column, or else of each row
        calls=("softmax",),
        shapes=ShapeRule("n×1 -> n×1", "m×n -> m×n"),
        definition=lambda x: (
            op.transpose(op.rowsoftmax(op.transpose(x))) if x.shape.is_column else op.rowsoftmax(x)
        ),
    ),
    Primitive(
        name="logsumexp",
        calls=("logsumexp",),
        shapes=ShapeRule("n×1 -> 1×1", need="needs a column"),
        domain=on_reals,
        has_kinks=False,
        exact=lambda x: log(duals.total(at_each_entry(exp, x))),
        code=lambda xp, x: (top := xp.max(x.real)) + xp.log(xp.sum(xp.exp(x - top))),
        sympy=lambda sp, x: sp.log(sp.Add(*map(sp.exp, sp.entries(x)))),
        is_unlike_at_extremes=True,
        cost="entrywise",
    ),
]
