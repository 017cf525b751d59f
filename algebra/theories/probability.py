"""Expectations, covariances and the normal density."""

from typing import Any

from ..errors import InputError
from ..records.bounds import everywhere
from ..records.operations import Derived, Primitive
from ..records.sketches import Sketch, op
from ..records.typesetting import Operator, Printed, called, fenced
from ..shapes import OF_REAL, UNCHANGED, ShapeRule


def _covariance(x: Sketch, y: Sketch) -> Sketch:
    return op.expect((x - op.expect(x)) * op.transpose(y - op.expect(y)))


def _density(x: Sketch, mean: Sketch, covariance: Sketch) -> Sketch:
    distance = op.transpose(x - mean) * (covariance**-1 * (x - mean))
    return op.exp(-distance / 2) / op.sqrt(op.det(2 * Sketch("pi") * covariance))


def _expectation_in_sympy(_: Any, value: Any) -> Any:
    if value.free_symbols:
        raise InputError("SymPy does not know which symbols are random, so it has no form for an expectation")
    return value


RECORDS = [
    Primitive(
        name="expect",
        noun="an expectation",
        calls=("expect",),
        shapes=UNCHANGED,
        latex=lambda x: Printed(r"\mathbb{E}" + fenced(x.text, "[", "]")),
        domain=everywhere,
        has_kinks=False,
        exact=lambda constant: constant,  # evaluation/expectations.py averages what is not constant
        code=None,
        sympy=_expectation_in_sympy,
        linearity="linear",
    ),
    Derived(
        name="cov",
        calls=("cov", "Cov"),
        shapes=ShapeRule("n×1 -> n×n", need="needs a column or a real"),
        definition=lambda x: _covariance(x, x),
    ),
    Derived(
        name="crosscov",
        noun="cov",
        calls=("cov", "Cov"),
        shapes=ShapeRule("m×1, n×1 -> m×n", need="needs columns or reals"),
        text=lambda x, y: called("cov", x, y),
        latex=Operator(r"\operatorname{cov}"),
        definition=_covariance,
    ),
    Derived(name="var", calls=("var",), shapes=OF_REAL, definition=lambda x: _covariance(x, x)),
    Derived(
        name="gaussian",
        calls=("gaussian",),
        shapes=ShapeRule("n×1, n×1, n×n -> 1×1", need="needs a point, a mean and a covariance that fit"),
        definition=_density,
    ),
]
