"""Sums, products, powers and transposes.

A sum is printed whole, and so in LaTeX is a product, a quotient or a power: `printing/` lays those out.
"""

from math import inf
from typing import Any

from flint import acb, arb, fmpq

from ..exact import duals, scalars
from ..exact.duals import Dual, Quantity, conjugate, inverse, plain, times, transpose
from ..exact.failures import Imprecise, Singular, Undefined, require_bits
from ..exact.matrices import eye, height, is_zero, real_part, scalar, zeros
from ..records.bounds import (
    ANY,
    NO_ZERO,
    NOT_NEGATIVE,
    POSITIVE,
    Known,
    Need,
    Operand,
    Range,
    all_invertible,
    everywhere,
)
from ..records.operations import Counterpart, KnownConstant, Primitive, Qualifier
from ..records.typesetting import Binding, Notation, Operator, Printed, called, raised
from ..shapes import ENTRYWISE, UNCHANGED, ShapeRule
from .exponentials import exp, log

_LARGEST_EXACT_ROOT = 64
_TRANSPOSED = ShapeRule("m×n -> n×m")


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
            return whole_power(scalar(scalars.root(x, int(p.q))), int(p.p))
    if x == 0 and type(base) is not Dual:
        if scalars.known_sign(p) <= 0:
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


def _product_bounds(known: Known, a: Operand, b: Operand) -> Range:
    if a.shape.is_scalar or b.shape.is_scalar:
        return known.range(a).times(known.range(b)).meet(NOT_NEGATIVE if a == b else ANY)
    return known.product_range(a, b)


def _negated(a: Printed) -> Printed:
    return Printed("-" + a.within(Binding.PRODUCT), Binding.PRODUCT, a.is_open, a.could_be_called)


def _joined(sign: str) -> Notation:
    def notation(a: Printed, b: Printed) -> Printed:
        left = a.text if a.binding >= Binding.PRODUCT else f"({a.text})"
        return Printed(left + sign + b.within(Binding.POWER), Binding.PRODUCT)

    return notation


def _power_text(base: Printed, exponent: Printed) -> Printed:
    script = exponent.text if exponent.text.removeprefix("-").isalnum() else f"({exponent.text})"
    return Printed(f"{base.within(Binding.ATOM)}^{script}", Binding.POWER)


def _marked(name: str, mark: str) -> Notation:
    """On a real, the mark could be read as a derivative or an exponent."""
    return lambda a: (
        called(name, a) if a.shape.is_scalar else Printed(a.within(Binding.ATOM) + mark, Binding.POWER)
    )


RECORDS = [
    Primitive(
        name="add",
        noun="a sum",
        calls=(),
        shapes=ENTRYWISE,
        domain=everywhere,
        has_kinks=False,
        exact=duals.plus,
        code=lambda xp, a, b: a + b,
        sympy=lambda sp, a, b: a + b,
        bounds=lambda known, a, b: known.range(a).plus(known.range(b)),
        linearity="linear",
    ),
    Primitive(
        name="sub",
        noun="a difference",
        calls=(),
        shapes=ENTRYWISE,
        domain=everywhere,
        has_kinks=False,
        exact=duals.minus,
        code=lambda xp, a, b: a - b,
        sympy=lambda sp, a, b: a - b,
        bounds=lambda known, a, b: Range(0, 0) if a == b else known.range(a).plus(known.range(b).negated()),
        linearity="linear",
    ),
    Primitive(
        name="neg",
        calls=(),
        shapes=UNCHANGED,
        text=_negated,
        latex=_negated,
        domain=everywhere,
        has_kinks=False,
        exact=duals.negative,
        code=lambda xp, a: -a,
        sympy=lambda sp, a: -a,
        bounds=lambda known, a: known.range(a).negated(),
        is_invertible=all_invertible,
        never_raises_rank=True,
        linearity="linear",
    ),
    Primitive(
        name="mul",
        noun="a product",
        calls=(),
        shapes=ShapeRule(
            "1×1, m×n -> m×n", "m×n, 1×1 -> m×n", "m×k, k×n -> m×n", need="needs equal inner sizes"
        ),
        text=_joined("*"),
        domain=everywhere,
        has_kinks=False,
        exact=times,
        code=lambda xp, a, b: a * b if (1, 1) in (a.shape, b.shape) else a @ b,
        sympy=lambda sp, a, b: a * b,
        bounds=_product_bounds,
        is_invertible=all_invertible,
        never_raises_rank=True,
        linearity="bilinear",
    ),
    Primitive(
        name="div",
        noun="a quotient",
        calls=("Rational", "Fraction"),
        shapes=ShapeRule("m×n, 1×1 -> m×n", need="needs a real divisor"),
        text=_joined("/"),
        domain=lambda known, term, a, b: (b, "invertible"),
        has_kinks=False,
        exact=duals.divide,
        code=lambda xp, a, b: a / b,
        sympy=lambda sp, a, b: a / b,
        bounds=lambda known, a, b: known.range(a).times(known.range(b).reciprocal()),
        is_invertible=lambda known, a, b: known.is_invertible(a),
        never_raises_rank=True,
    ),
    Primitive(
        name="pow",
        noun="a power",
        calls=("pow", "matrix_power", "mpower"),
        shapes=ShapeRule("n×n, 1×1 -> n×n", need="needs a square base and a real exponent"),
        text=_power_text,
        domain=_power_domain,
        has_kinks=False,
        exact=_power,
        code=_power_in_floats,
        sympy=lambda sp, a, b: a**b,
        bounds=_power_bounds,
        is_invertible=lambda known, a, b: known.is_invertible(a) or known.range(b).signs == {-1},
        is_unlike_at_extremes=True,
        cost="elimination",
    ),
    Primitive(
        name="transpose",
        calls=("transpose",),
        shapes=_TRANSPOSED,
        text=_marked("transpose", "'"),
        latex=lambda a: a if a.head == "number" else raised(a, r"\top"),  # 1^T is read as a row of ones
        domain=everywhere,
        has_kinks=False,
        exact=transpose,
        code=lambda xp, a: a.T,
        sympy=Counterpart("Transpose", lambda sp, a: sp.matrix(a).T),
        bounds=lambda known, a: known.range(a),
        is_invertible=all_invertible,
        never_raises_rank=True,
        linearity="linear",
    ),
    Primitive(
        name="conj",
        calls=("conj", "conjugate"),
        shapes=UNCHANGED,
        latex=lambda a: (
            Printed(rf"\overline{{{a.text}}}") if a.is_complex else Operator(r"\operatorname{conj}")(a)
        ),
        domain=everywhere,
        has_kinks=False,
        exact=conjugate,
        code=lambda xp, a: a.conj(),
        sympy=Counterpart("conjugate", lambda sp, a: a.conjugate()),
        is_invertible=all_invertible,
    ),
    Primitive(
        name="adjoint",  # the conjugate transpose
        calls=("adjoint", "ctranspose"),
        shapes=_TRANSPOSED,
        text=_marked("adjoint", "^H"),
        latex=lambda a: (
            Operator(r"\operatorname{adjoint}")(a) if a.shape.is_scalar else raised(a, r"\mathsf{H}")
        ),
        domain=everywhere,
        has_kinks=False,
        exact=lambda a: transpose(conjugate(a)),
        code=lambda xp, a: a.conj().T,
        sympy=Counterpart("Adjoint", lambda sp, a: sp.matrix(a).adjoint()),
        is_invertible=all_invertible,
        never_raises_rank=True,
    ),
    KnownConstant(
        name="I",
        calls=("eye", "identity"),
        text="I",
        bare="I",
        latex="I",
        is_square=True,
        is_complex=False,
        exact=lambda size, _: eye(size),
        code=lambda xp, size, _: xp.eye(size),
        sympy=Counterpart("Identity", lambda sp, size, _: sp.Identity(size)),
        bounds=Range(1, 1),
    ),
    KnownConstant(
        name="zero",
        calls=("zeros",),
        text="zeros",
        bare="0",
        latex=r"\mathbf{0}",
        is_complex=False,
        exact=zeros,
        code=lambda xp, *shape: xp.zeros(shape),
        sympy=Counterpart("ZeroMatrix"),
        bounds=Range(0, 0),
    ),
    KnownConstant(
        name="imaginary",
        calls=(),
        text="1i",
        latex=r"\mathrm{i}",
        is_complex=True,
        exact=lambda *_: scalar(acb(0, 1)),
        code=lambda *_: 1j,
        sympy=Counterpart("ImaginaryUnit", lambda sp, *_: sp.I),
        is_invertible=True,
    ),
    Qualifier(
        name="complex",  # it asks nothing: without it, entries are real
        kinds=("real", "vector", "matrix"),
        needs_square=False,
        implies=(),
        equation=None,
        inequality=None,
    ),
    Qualifier(
        name="nonzero",
        kinds=("real", "vector", "matrix"),
        needs_square=False,
        implies=(),
        equation=None,
        inequality=lambda a: is_zero(a) is False,
        sympy="nonzero",
    ),
    Qualifier(
        name="positive",
        kinds=("real",),
        needs_square=False,
        implies=("nonzero",),
        equation=lambda a: bool(is_zero(a - conjugate(a))),
        inequality=lambda a: all(entry > 0 for entry in real_part(a).entries()),
        sympy="positive",
        bounds=POSITIVE,
    ),
]
