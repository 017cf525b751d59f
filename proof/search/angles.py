"""Writes sines and cosines in those of the fewest angles, and finds their exact values."""

from flint import fmpq

from ..kernel.logic import enclosure
from ..kernel.operations import cos, inverse, is_integer, sin
from ..kernel.polynomials import PI, Atom, Poly, constant
from .arguments import is_negated, split
from .ledger import HALF
from .orders import lead, only_atom
from .state import Search


def angle(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    turns = a * inverse(PI.poly)
    if is_negated(a):
        search.define(atom, "sin_is_odd" if atom.operation == "sin" else "cos_is_even", -a)
    elif atom.operation == "cos" and is_integer(turns):
        search.define(atom, "cos_after_half_turns", turns)
    elif parts := split(search, atom, ("sin", "cos")):
        search.define(atom, f"{atom.operation}_of_sum", *parts)
    elif (inner := only_atom(a)) and inner.operation == "arctan":
        search.use("squares_are_nonnegative", constant(1), *inner.parts)
        search.define(atom, f"{atom.operation}_of_arctan", *inner.parts)
    elif (circle := search.use("pythagoras", a)) and turns.number:
        _exact_value(search, atom, int(fmpq(turns.number).q), circle)
    else:
        search.algebra.learn(circle)


def _exact_value(search: Search, atom: Atom, parts: int, circle: Poly) -> None:
    """The sine or cosine of pi/parts."""
    (a,) = atom.parts
    if atom.operation == "sin" and parts > 1 and (parts <= 5 or parts % 2 == 0):
        square = sin(a) ** 2 - circle
    elif atom.operation == "cos" and parts > 5 and parts % 2 == 0:
        square = (cos(a * 2) + 1) * HALF
        search.ledger.add(
            (constant(HALF), circle), (constant(-HALF), search.use("cos_of_sum", a, a) or a * 0)
        )
    elif atom.operation == "cos" and parts <= 5:
        search.define(atom, "cos_of_simple_angle", constant(parts))
        return
    else:
        search.algebra.learn(circle)
        for rule in ("sin_of_sum", "cos_of_sum") * (1 < parts < 16):  # parts*a is pi
            search.learn(rule, a * (parts - 1), a)
        return
    search.define(atom, "square_root", square, atom.poly)


def arctangent(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    if a.terms[lead(a)] < 0:
        search.define(atom, "arctan_is_odd", -a)
    elif (guess := enclosure(atom.poly * inverse(PI.poly) * 120)).is_finite() and (n := guess.unique_fmpz()):
        exact = PI.poly * fmpq(n, 120)
        search.sought += [sin(exact) - a * cos(exact)] * search.first_time("angle", atom)
        search.define(atom, "arctan_of_tan", a, exact)
