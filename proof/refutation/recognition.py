"""Guesses the closed form of a number from its digits. A guess is only a value to try."""

from contextlib import suppress
from fractions import Fraction
from math import gcd

from flint import arb, fmpq, fmpz_mat

from ...algebra.exact.matrices import rational
from ...algebra.terms import Constant, Term, apply, number

_SURPRISE = 1000  # a fraction is believed if so many times nearer than one of its length is by chance


def _fraction(x: arb, error: fmpq) -> Fraction | None:
    if not (x.is_finite() and abs(x) < 10**12):
        return None
    value, slack = (Fraction(int(each.p), int(each.q)) for each in (rational(x), error))
    slack *= 1 + abs(value)
    near = value.limit_denominator(max(1, int((1 / (slack * _SURPRISE)) ** 0.5)))
    return near if abs(near - value) <= slack else None


def _times(factor: Fraction, term: Term) -> Term:
    top = term if abs(factor.numerator) == 1 else apply("mul", number(abs(factor.numerator)), term)
    whole = top if factor.denominator == 1 else apply("div", top, number(factor.denominator))
    return apply("neg", whole) if factor < 0 else whole


def _quadratic(x: arb, error: fmpq) -> Term | None:
    """The root of a short quadratic, which lattice reduction finds."""
    powers = [(rational(x**power) / error).floor() for power in (2, 1, 0)]
    lattice = fmpz_mat([[*(int(i == j) for j in range(3)), powers[i]] for i in range(3)])
    a, b, c, _ = map(int, lattice.lll().tolist()[0])
    if not a or b * b <= 4 * a * c or max(abs(a), abs(b), abs(c)) ** 3 * error * _SURPRISE > 1:
        return None
    a, b, c = (each // gcd(a, b, c) for each in (a, b, c))
    root = apply("sqrt", number(Fraction(b * b - 4 * a * c, 4 * a * a)))
    return apply("add" if x > fmpq(-b, 2 * a) else "sub", number(Fraction(-b, 2 * a)), root)


def closed_form(value: fmpq, error: fmpq) -> Term | None:
    """A fraction, or its root, logarithm, exponential or multiple of π, or a quadratic irrational."""
    x = arb(value)
    sign = Fraction(-1 if value < 0 else 1)
    if (found := _fraction(x, error)) is not None:
        return number(found)
    if found := _fraction(x * x, error):
        return _times(sign, apply("sqrt", number(found)))
    if found := _fraction(x / arb.pi(), error):
        return _times(found, Constant("pi"))
    if found := _fraction(abs(x).log(), error / min(1, abs(value))):
        return _times(sign, apply("exp", number(found)))
    if abs(x) < 20 and (found := _fraction(x.exp(), error)):
        return apply("log", number(found))
    for degree in (3, 4):
        if found := _fraction(abs(x) ** degree, error):
            return _times(sign, apply("pow", number(found), number(Fraction(1, degree))))
    with suppress(ValueError):
        return _quadratic(x, error)
