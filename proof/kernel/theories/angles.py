"""Pi, sines, cosines, tangents and the arctangent."""

from flint import arb

from ....algebra.sizes import SCALAR
from ..limits import Rejected
from ..polynomials import Atom, Poly, constant
from ..statements import Sequent, equal, nonzero, of_reals, positive, real, rule
from ..tables import CONSTANTS, ENCLOSURES, INSIDE, SAME, everywhere, leaf, smooth
from .arithmetic import IMAGINARY, inverse, is_integer, power
from .entrywise import entrywise, scalar_function
from .exponentials import exp
from .roots import sqrt

leaf("pi", lambda _: PI.poly, transpose=SAME, conjugate=SAME)
PI = Atom("pi", SCALAR)
CONSTANTS["pi"] = lambda *_: PI.poly

sin = scalar_function("sin", everywhere, {0: 0}, INSIDE, smooth(lambda g, y, a: [g * cos(a)]))
cos = scalar_function("cos", everywhere, {0: 1}, INSIDE, smooth(lambda g, y, a: [-(g * sin(a))]))
arctan = scalar_function(
    "arctan", of_reals(real), {0: 0}, SAME, smooth(lambda g, y, a: [g * inverse(a * a + 1)])
)
entrywise("tan", lambda a: [nonzero(cos(a))], lambda a: sin(a) * inverse(cos(a)))
ENCLOSURES.update(pi=arb.pi, sin=arb.sin, cos=arb.cos, arctan=arb.atan)


@rule("11")
def exp_of_imaginary(a: Poly) -> Sequent:
    return (equal(exp(IMAGINARY.poly * a), cos(a) + IMAGINARY.poly * sin(a)),)


@rule("11 11")
def sin_of_sum(a: Poly, b: Poly) -> Sequent:
    return (equal(sin(a + b), sin(a) * cos(b) + cos(a) * sin(b)),)


@rule("11 11")
def cos_of_sum(a: Poly, b: Poly) -> Sequent:
    return (equal(cos(a + b), cos(a) * cos(b) - sin(a) * sin(b)),)


@rule("11")
def sin_is_odd(a: Poly) -> Sequent:
    return (equal(sin(-a), -sin(a)),)


@rule("11")
def cos_is_even(a: Poly) -> Sequent:
    return (equal(cos(-a), cos(a)),)


@rule("11")
def pythagoras(a: Poly) -> Sequent:
    return (equal(sin(a) ** 2 + cos(a) ** 2, constant(1)),)


@rule("11")
def cos_after_half_turns(k: Poly) -> Sequent:
    if not is_integer(k):
        raise Rejected("half turns are counted in integers")
    return (equal(cos(k * PI.poly), power(constant(-1), k)),)


@rule("11")
def cos_of_simple_angle(parts: Poly) -> Sequent:
    root2, root5 = sqrt(constant(2)), sqrt(constant(5))
    quadruples = {
        constant(2): constant(0),
        constant(3): constant(2),
        constant(4): root2 * 2,
        constant(5): root5 + 1,
    }
    if parts not in quadruples:
        raise Rejected("this angle is not among the simple ones")
    return (equal(cos(PI.poly * inverse(parts)) * 4, quadruples[parts]),)


@rule("11")
def cos_of_arctan(a: Poly) -> Sequent:
    return real(a), equal(cos(arctan(a)) * sqrt(a * a + 1), constant(1))


@rule("11")
def sin_of_arctan(a: Poly) -> Sequent:
    return real(a), equal(sin(arctan(a)), a * cos(arctan(a)))


@rule("11 11")
def arctan_of_tan(a: Poly, angle: Poly) -> Sequent:
    inside = positive(PI.poly - angle * 2), positive(PI.poly + angle * 2)
    return *inside, equal(sin(angle), a * cos(angle)), equal(arctan(a), angle)


@rule("11")
def arctan_is_odd(a: Poly) -> Sequent:
    return real(a), equal(arctan(-a), -arctan(a))
