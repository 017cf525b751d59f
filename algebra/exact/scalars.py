"""Signs and roots of one number, and the guards of other functions. A result stays rational where it can."""

from flint import acb, arb, fmpq

from .failures import MAX_BITS, Imprecise, TooLarge, Undefined
from .matrices import Entry, rational


def sign(x: Entry) -> int | None:
    """The sign of a real, or None if its ball lies across zero."""
    if type(x) is acb:
        if not x.imag.contains(0):
            raise Undefined("the value is not real")
        x = x.real
    return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None


def known_sign(x: Entry) -> int:
    if (found := sign(x)) is None:
        raise Imprecise("its argument cannot be told from zero")
    return found


def ball(x: Entry) -> Entry:
    return arb(x) if type(x) is fmpq else x


def finite(y: Entry) -> Entry:
    """The result of a function, as a rational if its ball is exact."""
    if not y.is_finite():
        raise Imprecise("its argument cannot be told from a pole")
    return rational(y) if type(y) is arb and y.is_exact() else y


def moderate(x: Entry) -> Entry:
    """The argument of a function whose cost grows with it, as a ball."""
    if abs(x := ball(x)) > MAX_BITS**2:
        raise TooLarge(f"the argument of an exponential or a sine is past the limit of {MAX_BITS**2:.1e}")
    return x


def is_negative(x: Entry) -> bool:
    """A real counts as one even if complex numbers led to it, as the kernel takes it."""
    return (type(x) is not acb or x.imag.contains(0)) and known_sign(x) < 0


def root(x: Entry, degree: int = 2) -> Entry:
    """The root that is not negative, or the principal root of a number that is not real."""
    if is_negative(x):
        raise Undefined("it is a root of a negative number")
    if type(x) is fmpq and (exact := fmpq(x.p.root(degree), x.q.root(degree))) ** degree == x:
        return exact
    return x if x == 0 else finite(ball(x).root(degree))


def root_of_squares(x: Entry) -> Entry:
    """The root of what is known not to be negative, though its ball may reach below zero."""
    return root(x) if sign(x) is not None else arb(0).union(x.abs_upper().sqrt())
