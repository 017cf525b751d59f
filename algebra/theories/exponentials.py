"""Powers, exponentials, logarithms, sinh and cosh."""

from math import inf
from typing import Any

from flint import acb, arb, fmpq

from ..exact.duals import Dual, Quantity, divide, inverse, of_number, plain, times
from ..exact.failures import Imprecise, Singular, Undefined, require_bits
from ..exact.matrices import Entry, eye, height, scalar
from ..exact.scalars import ball, finite, is_negative, known_sign, moderate, root
from ..records.bounds import (
    ANY,
    NO_ZERO,
    NOT_NEGATIVE,
    POSITIVE,
    Known,
    Need,
    Operand,
    Range,
    everywhere,
    where_real_is,
)
from ..records.lifting import entrywise
from ..records.operations import Counterpart, Derived, Primitive
from ..records.sketches import op
from ..records.typesetting import Binding, Operator, Printed, called
from ..shapes import OF_REAL, OF_TWO_REALS, ShapeRule

_LARGEST_EXACT_ROOT = 64


def _log(x: Entry) -> Entry:
    if x == 0 or is_negative(x):
        raise Undefined("it is the logarithm of a number that is not positive")
    return finite(ball(x).log())


exp = of_number(lambda x: finite(moderate(x).exp()), lambda _, y, dx: times(y, dx))
log = of_number(_log, lambda x, _, dx: divide(dx, x))


def whole_power(base: Quantity, exponent: int) -> Quantity:
    if exponent < 0:
        base, exponent = inverse(base), -exponent
    if exponent == 1:
        return base
    matrix = plain(base)
    size = matrix.nrows()
    if exponent == 0:
        return eye(size)
    if not (size == 1 and matrix[0, 0] in (-1, 0, 1)):
        require_bits(exponent * (height(matrix) + size.bit_length() - 1), size * size)
    require_bits(exponent.bit_length() ** 2)
    half = whole_power(times(base, base), exponent // 2)
    return times(half, base) if exponent % 2 else half


def matrix_power(base: Quantity, exponent: Quantity) -> Quantity:
    """For a base that is declared a matrix, even where its size happens to be 1."""
    value = plain(exponent)[0, 0]
    if type(value) is not fmpq:
        raise Imprecise("a matrix takes only whole powers, and this one is not known exactly")
    if type(exponent) is Dual or value.q != 1:
        raise Undefined("a matrix takes only whole powers")
    return whole_power(base, int(value.p))


def _power(base: Quantity, exponent: Quantity) -> Quantity:
    """Of a real. A negative base takes whole exponents only."""
    x, p = plain(base)[0, 0], plain(exponent)[0, 0]
    if type(p) is fmpq and type(exponent) is not Dual:
        if p.q == 1:
            return whole_power(base, int(p.p))
        if p.q <= _LARGEST_EXACT_ROOT and type(base) is not Dual:
            return whole_power(scalar(root(x, int(p.q))), int(p.p))
    if x == 0 and type(base) is not Dual:
        if known_sign(p) <= 0:
            raise Singular("it divides by zero")
        return base
    if type(x) is not acb and x < 0 and type(p) is arb and p.contains_integer():
        raise Imprecise("its exponent cannot be told from a whole number")
    return exp(times(exponent, log(base)))


def _power_in_floats(xp: Any, base: Any, exponent: Any) -> Any:
    if base.shape == (1, 1):
        return base**exponent
    if (power := round(exponent.item().real)) < 0:
        # A computed inverse is accurate from one side only. Their mean has the faults of both.
        base = (xp.linalg.inv(base) + xp.linalg.inv(base.T).T) / 2
    return xp.linalg.matrix_power(base, abs(power))


def _power_domain(
    known: Known, term: Operand, base: Operand, exponent: Operand
) -> tuple[Operand, Need] | None:
    low, high, _ = known.range(exponent)
    if low == high and low % 1 == 0:
        return (base, "invertible") if low < 0 else None
    if low == high and base.shape.is_scalar:
        return base, "positive" if low < 0 else "not negative"
    is_safe = base.shape.is_scalar and known.range(base).signs == {1}
    return None if is_safe or known.is_count(exponent) else (term, "defined")


def _power_bounds(known: Known, base: Operand, exponent: Operand) -> Range:
    found, (low, high, _) = known.range(base), known.range(exponent)
    if known.has(base, "symmetric") and low == high == 2:
        return POSITIVE if known.is_invertible(base) else NOT_NEGATIVE
    if not base.shape.is_scalar:  # an inverse keeps the sign of the quadratic form
        return POSITIVE if found.signs == {1} and low == high == -1 else ANY
    if low == high and low % 2 == 0:
        square = found.times(found) if low == 2 else ANY
        return square.meet(NOT_NEGATIVE if found.has(0) else POSITIVE)
    return Range(0 if found.low >= 0 else -inf, inf, frozenset() if found.has(0) else NO_ZERO)


def _power_text(base: Printed, exponent: Printed) -> Printed:
    script = exponent.text if exponent.text.removeprefix("-").isalnum() else f"({exponent.text})"
    return Printed(f"{base.within(Binding.ATOM)}^{script}", Binding.POWER)


POWER = Primitive(
    name="pow",
    noun="a power",
    calls=("pow", "matrix_power", "mpower"),
    shapes=ShapeRule("n×n, 1×1 -> n×n", need="needs a square base and a real exponent"),
    text=_power_text,  # in LaTeX, `printing/` lays it out
    domain=_power_domain,
    has_kinks=False,
    exact=_power,
    code=_power_in_floats,
    sympy=lambda sp, a, b: a**b,
    bounds=_power_bounds,
    is_invertible=lambda known, a, b: known.is_invertible(a) or known.range(b).signs == {-1},
    is_unlike_at_extremes=True,
    cost="elimination",
)
_OF_REALS = [
    Primitive(
        name="exp",
        calls=("exp",),
        shapes=OF_REAL,
        latex=Operator(r"\exp"),
        domain=everywhere,
        has_kinks=False,
        exact=exp,
        code=lambda xp, x: xp.exp(x),
        sympy=Counterpart("exp"),
        bounds=lambda *_: POSITIVE,
        is_unlike_at_extremes=True,
    ),
    Primitive(
        name="log",
        calls=("log", "ln", "Ln"),
        shapes=OF_REAL,
        latex=Operator(r"\log", drops_brackets=True, also_around="det"),
        domain=where_real_is("positive"),
        has_kinks=False,
        exact=log,
        code=lambda xp, x: xp.log(x),
        sympy=Counterpart("log"),
        is_unlike_at_extremes=True,
    ),
    Derived(
        name="logb",
        noun="log",
        calls=("log",),
        shapes=OF_TWO_REALS,
        text=lambda x, base: called("log", x, base),
        latex=lambda x, base: Operator(rf"\log_{{{base.text}}}")(x),
        definition=lambda x, base: op.log(x) / op.log(base),
    ),
    Derived(
        name="log1p",
        calls=("log1p",),
        shapes=OF_REAL,
        definition=lambda x: op.log(1 + x),
        code=lambda xp, x: xp.log1p(x),
    ),
    Derived(
        name="expm1",
        calls=("expm1",),
        shapes=OF_REAL,
        definition=lambda x: op.exp(x) - 1,
        code=lambda xp, x: xp.expm1(x),
    ),
    *(
        Derived(
            name=name,
            calls=(name,),
            shapes=OF_REAL,
            latex=Operator("\\" + name, drops_brackets=True, takes_power=True),
            definition=definition,
            code=lambda xp, x, name=name: getattr(xp, name)(x),
            sympy=Counterpart(name),
        )
        for name, definition in {
            "sinh": lambda x: (op.exp(x) - op.exp(-x)) / 2,
            "cosh": lambda x: (op.exp(x) + op.exp(-x)) / 2,
        }.items()
    ),
]
RECORDS = [POWER, *map(entrywise, _OF_REALS)]
