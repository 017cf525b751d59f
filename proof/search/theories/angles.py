"""Writes sines and cosines in those of the fewest angles, and finds their exact values."""

from collections.abc import Iterator

from flint import fmpq

from ...kernel.logic import enclosure
from ...kernel.polynomials import Atom, Poly, constant
from ...kernel.theories import angles as laws
from ...kernel.theories import arithmetic, norms, roots
from ...kernel.theories.angles import PI, cos, sin
from ...kernel.theories.arithmetic import inverse, is_integer
from ..agenda import BOUNDS, LAWS, Cost
from ..arguments import is_negated, split
from ..ledger import HALF
from ..orders import lead, only_atom
from ..state import Instance, Search


@LAWS.add("sin", "cos", cost=Cost.SCALARS)
def angle(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    turns, is_sine = a * inverse(PI.poly), atom.operation == "sin"
    if is_negated(a):
        search.define(atom, laws.sin_is_odd if is_sine else laws.cos_is_even, -a)
    elif atom.operation == "cos" and is_integer(turns):
        search.define(atom, laws.cos_after_half_turns, turns)
    elif parts := split(search, atom, ("sin", "cos")):
        search.define(atom, laws.sin_of_sum if is_sine else laws.cos_of_sum, *parts)
    elif (inner := only_atom(a)) and inner.operation == "arctan":
        search.use(norms.squares_are_nonnegative, constant(1), *inner.parts)
        search.define(atom, laws.sin_of_arctan if is_sine else laws.cos_of_arctan, *inner.parts)
    elif (circle := search.use(laws.pythagoras, a)) and turns.number:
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
            (constant(HALF), circle), (constant(-HALF), search.use(laws.cos_of_sum, a, a) or a * 0)
        )
    elif atom.operation == "cos" and parts <= 5:
        search.define(atom, laws.cos_of_simple_angle, constant(parts))
        return
    else:
        search.algebra.learn(circle)
        for rule in (laws.sin_of_sum, laws.cos_of_sum) * (1 < parts < 16):  # parts*a is pi
            search.learn(rule, a * (parts - 1), a)
        return
    search.define(atom, roots.square_root, square, atom.poly)


@LAWS.add("arctan", cost=Cost.SCALARS)
def arctangent(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    if a.terms[lead(a)] < 0:
        search.define(atom, laws.arctan_is_odd, -a)
    elif (guess := enclosure(atom.poly * inverse(PI.poly) * 120)).is_finite() and (n := guess.unique_fmpz()):
        exact = PI.poly * fmpq(n, 120)
        search.sought += [sin(exact) - a * cos(exact)] * search.first_time("angle", atom)
        search.define(atom, laws.arctan_of_tan, a, exact)


@BOUNDS.add("sin", "cos")
def _at_most_one(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    search.learn(laws.pythagoras, *atom.parts)
    search.algebra.settle()
    yield from ((norms.squares_are_nonnegative, constant(1), f(*atom.parts)) for f in (sin, cos))
    yield from ((arithmetic.smaller_by_squares, constant(1), atom.poly * sign) for sign in (1, -1))
