"""Brings reciprocals and square roots to a common form."""

from flint import fmpq

from ...algebra.sizes import SCALAR
from ..kernel.operations import power, sqrt
from ..kernel.polynomials import Atom, Poly, constant, product
from .arguments import signed_factors
from .factoring import multiplied, primes
from .ledger import HALF
from .orders import only_atom
from .state import Search


def reciprocal(search: Search, atom: Atom) -> None:
    """1/(a*b) is 1/a * 1/b."""
    if atom.shape != SCALAR:
        return
    c, powers = search.factored(atom.parts[0])
    if all(k < 0 or search.inverse(f) for f, k in powers):
        relation = atom.poly - multiplied([(f, -k) for f, k in powers]) * (1 / c)
        if search.algebra.is_zero(relation):
            search.algebra.define(atom, relation)


def _rational_root(number: fmpq) -> Poly:
    return multiplied([(sqrt(prime), k) for prime, k in primes(number)]) if number else constant(0)


def _denested(a: Poly) -> Poly | None:
    """The root of p + q*sqrt(r), for rationals with p^2 - q^2*r a square."""
    if len(a.terms) != 2 or (p := a.terms.get(((), ()))) is None or (square := ((a - p) ** 2).number) is None:
        return None
    if p < 0 or p * p < square or (d := _rational_root(fmpq(p * p - square)).number) is None:
        return None
    sign = 1 if all(c > 0 for c in a.terms.values()) else -1
    return _rational_root((p + d) * HALF) + _rational_root((p - d) * HALF) * sign


def root(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    if denested := _denested(a):
        search.define(atom, "square_root", a, denested)
        return
    signed, others = signed_factors(search, a, ">=")
    parts = []
    for factor, k in signed:
        if k % 2 and (inner := only_atom(factor)) and inner.operation == "exp":
            search.define(inner, "exp_of_sum", *[inner.parts[0] * HALF] * 2)
            return
        parts.append((sqrt(factor), k))
    for factor, k in others:
        if (inner := only_atom(factor)) and inner.operation == "power" and factor.is_real and k % 2 == 0:
            base, exponent = inner.parts
            search.use("squares_are_nonnegative", constant(1), base)
            for each in (base, sqrt(base * base)):
                search.learn("power_of_multiple", each, each, exponent)
            search.algebra.settle()
            parts.append((power(sqrt(base * base), exponent), k))
        elif k // 2 and factor.is_real and search.holds("squares_are_nonnegative", constant(1), factor):
            parts.append((sqrt(factor * factor), k // 2))
    parts.append((sqrt(product(factor for factor, k in others if k % 2)), 1))
    if not all(k > 0 or search.inverse(part) for part, k in parts) or multiplied(parts) == atom.poly:
        return
    if search.signs.of_product([multiplied([pair]) for pair in parts], ">=", 1):
        search.define(atom, "square_root", a, multiplied(parts))
