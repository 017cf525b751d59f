"""Larger points, built from small ones that meet the hypotheses."""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import prod
from random import Random

from ...algebra.exact.duals import Point
from ...algebra.exact.matrices import Matrix, eye, is_zero
from ...algebra.theories import PRIMITIVES
from .domains import Domain

_ATTEMPTS = 120
_LARGEST = 12


def _size(factors: list[Matrix]) -> int:
    return prod(factor.nrows() for factor in factors)


def tensored(domain: Domain, known: Sequence[Point], random: Random) -> Iterator[Point]:
    """Gives each matrix its own factor of a Kronecker product, as in A⊗I and I⊗B.

    Such matrices commute and keep their own relations, but have none with each other.
    """
    matrices = [symbol for symbol in domain.free if not symbol.shape.is_scalar]
    if len(domain.size_names) != 1 or len(matrices) < 2 or not all(s.shape.is_square for s in matrices):
        return
    if not all(symbol.is_plain for symbol in domain.free):
        return
    [name] = domain.size_names
    small = [point for point in known if point.sizes[name] in (2, 3) and domain.is_rational(point)]
    pools = [[p.values[s.name] for p in small if not is_zero(p.values[s.name])] for s in matrices]
    if not all(pools):
        return
    choices = ([random.choice(pool) for pool in pools] for _ in range(_ATTEMPTS))
    for factors in sorted(choices, key=_size):
        size = _size(factors)
        sizes = {name: size}
        if size > _LARGEST or any(s.shape.rows.at(sizes) != size for s in matrices):
            continue
        values = {
            symbol.name: reduce(
                PRIMITIVES["kron"].exact, (f if i == own else eye(f.nrows()) for i, f in enumerate(factors))
            )
            for own, symbol in enumerate(matrices)
        }
        point = Point(sizes, {**random.choice(small).values, **values})
        if domain.allows(sizes) and (admitted := domain.admit(point, matrices)):
            yield admitted
