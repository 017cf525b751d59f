"""The exponential, the logarithm, and powers whose exponents need not be whole."""

from collections.abc import Iterator
from functools import reduce

from flint import arb

from ....algebra.sizes import SCALAR
from ..limits import Rejected
from ..polynomials import Poly
from ..statements import (
    Owed,
    Sequent,
    Statement,
    equal,
    fact,
    invertible,
    nonnegative,
    nonzero,
    of_reals,
    positive,
    real,
    rule,
)
from ..tables import ENCLOSURES, INSIDE, SAME, everywhere, operation, smooth
from .arithmetic import inverse, is_integer, power
from .entries import hadamard
from .entrywise import for_each, of_each, scalar_function
from .roots import sign, sqrt

_MOST_FACTORS = 21  # in an entrywise power that is written as a product

exp = scalar_function("exp", everywhere, {0: 1}, INSIDE, smooth(lambda g, y, a: [g * y]))
log = scalar_function("log", of_reals(positive), {1: 0}, SAME, smooth(lambda g, y, a: [g * inverse(a)]))
ENCLOSURES["exp"], ENCLOSURES["log"] = arb.exp, arb.log


def _has_power(base: Poly, exponent: Poly) -> Iterator[Statement | Owed]:
    k = exponent.number
    if k is not None and k < 0:
        yield invertible(base)
    if k is not None and not is_integer(exponent):  # a negative real takes whole exponents only
        yield from of_reals(nonnegative)(base)
    if (k is None and not is_integer(exponent)) or (k is not None and k < 0 and not is_integer(exponent * 2)):
        yield Owed(positive(base))


@operation("nn 11", lambda base, exponent: [*_has_power(base, exponent)], "pow")
def any_power(base: Poly, exponent: Poly) -> Poly:
    if is_integer(exponent):
        return power(base, exponent)
    if base.shape != SCALAR:
        raise Rejected("a matrix takes only integer powers")
    if exponent.number is not None and is_integer(exponent * 2):
        return power(sqrt(base), exponent * 2)
    if (exponent.number or 0) > 0 and not base.number:  # the base may be 0, and then so is the power
        return sign(base) * exp(exponent * log(base + 1 - sign(base)))
    return exp(exponent * log(base))


@operation("ab cd", lambda base, exponent: for_each(_has_power, base, exponent))
def hpow(base: Poly, exponent: Poly) -> Poly:
    if exponent.shape == SCALAR and (k := exponent.number or 0) in range(1, _MOST_FACTORS):
        return reduce(hadamard, [base] * int(k))
    return of_each(any_power, base, exponent)


@rule("11 11")
def power_of_positive(a: Poly, k: Poly) -> Sequent:
    return positive(a), equal(power(a, k), exp(k * log(a)))


@rule("11 11")
def exp_of_sum(a: Poly, b: Poly) -> Sequent:
    return (equal(exp(a + b), exp(a) * exp(b)),)


@rule("11")
def exp_is_nonzero(a: Poly) -> Sequent:
    return (nonzero(exp(a)),)


@rule("11")
def exp_is_positive(a: Poly) -> Sequent:
    return real(a), positive(exp(a))


@rule("11")
def exp_of_log(a: Poly) -> Sequent:
    return positive(a), equal(exp(log(a)), a)


@rule("11")
def log_of_exp(a: Poly) -> Sequent:
    return real(a), equal(log(exp(a)), a)


@rule("11 11")
def log_of_product(a: Poly, b: Poly) -> Sequent:
    return positive(a), positive(b), equal(log(a * b), log(a) + log(b))


@fact("11")
def exp_is_convex(a: Poly) -> Sequent:
    """exp lies above its tangents"""
    return real(a), nonnegative(exp(a) - a - 1)
