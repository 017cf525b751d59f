"""Makes a counterexample small: first its sizes, then its entries."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product

from flint import fmpq, fmpq_mat

from ...algebra.exact.duals import Point
from ...algebra.exact.matrices import Matrix, dimensions, height, tabulate
from ...algebra.terms import Symbol
from .domains import Domain, Sizes
from .kinds import patterned
from .qualifiers import ORTHONORMAL
from .sampling import Sampler
from .styles import BITS, FAR, GENERIC, PLAIN, SHAPED, SMALL, PointStyle

Refutes = Callable[[Point], bool]
_SIZES_TRIED = 100
_PASSES = 3
_ENTRIES_SIMPLIFIED = 120


def _smaller_sizes(domain: Domain, found: Sizes) -> list[Sizes]:
    if not found:
        return []
    reach = min(max(found.values()), max(1, int(1024 ** (1 / len(found)))), 24)
    tuples = sorted(product(range(1, reach + 1), repeat=len(found)), key=sum)
    smaller = (dict(zip(found, sizes, strict=True)) for sizes in tuples if sum(sizes) < sum(found.values()))
    return list(islice(filter(domain.allows, smaller), _SIZES_TRIED))


def weight(point: Point) -> int:
    """Short entries weigh least, and irrational ones most."""
    return sum(
        sum(x.height_bits() + 4 * (x.q != 1) for x in value.entries()) if type(value) is fmpq_mat else 10**4
        for value in point.values.values()
    )


def _simpler(x: fmpq, may_be_zero: bool) -> Iterator[fmpq | int]:
    """EntryDraw that are simpler than x, the simplest first."""
    for small in (0, 1, -1, 2, -2, 3, -3)[not may_be_zero :]:
        if small == x:
            return
        yield small
    for places in range(13):
        rounded = fmpq((x * 10**places).round(), 10**places)
        if rounded == x:
            return
        if rounded:
            yield rounded


def _nearer(x: fmpq) -> Iterator[fmpq]:
    """Whole numbers from half of x up to its neighbour, to close in on a threshold."""
    if x.q == 1 and 4 < abs(x) < 2**60:
        yield from (x - x / abs(x) * (abs(x.p) >> shift) for shift in range(1, x.p.bit_length()))


class _Simplifier:
    """Holds the best counterexample so far, and takes any change that leaves it one."""

    def __init__(self, domain: Domain, point: Point, refutes: Refutes, is_late: Callable[[], bool]) -> None:
        self.domain, self.point, self.refutes, self.is_late = domain, point, refutes, is_late

    def _take(self, symbol: Symbol, value: Matrix) -> bool:
        if self.is_late() or value == self.point.values[symbol.name]:
            return False
        moved = self.domain.admit(self.point.with_value(symbol.name, value), [symbol])
        if moved is None or not self.refutes(moved):
            return False
        self.point = moved
        return True

    def _take_first(self, symbol: Symbol, at: tuple[int, int], entries: Iterable[fmpq | int]) -> bool:
        for entry in entries:
            value = fmpq_mat(self.point.values[symbol.name])
            value[at] = entry
            if self._take(symbol, patterned(symbol, value, self.point.sizes)):
                return True
        return False

    def simplify(self, symbol: Symbol, zero_reals: bool) -> None:
        rows, columns = dimensions(self.point.values[symbol.name])
        if symbol.qualifiers & (ORTHONORMAL | {"posdef"}):
            self._take(symbol, tabulate(rows, columns, lambda i, j: int(i == j)))
        entries = 0 if symbol.qualifiers & ORTHONORMAL else min(rows * columns, _ENTRIES_SIMPLIFIED)
        for at in (divmod(index, columns) for index in range(entries)):
            self._take_first(
                symbol, at, _simpler(self.point.values[symbol.name][at], zero_reals or entries > 1)
            )
            while self._take_first(symbol, at, _nearer(self.point.values[symbol.name][at])):
                pass


def shrink(
    sampler: Sampler, point: Point, refutes: Refutes, is_late: Callable[[], bool], generic: bool
) -> Point:
    """With `generic`, the sizes shrink only as far as a generic point still refutes."""
    domain = sampler.domain

    def first(sizes: Sizes, styles: list[PointStyle]) -> Point | None:
        points = (sampler.sample(sizes, style) for style in styles if not is_late())
        return next((each for each in points if each is not None and refutes(each)), None)

    shaped = SHAPED * 4 if domain.constraints else []
    is_rigid = any(
        symbol.qualifiers & ORTHONORMAL for symbol in domain.free
    )  # half its draws are reflections
    probes = [GENERIC, GENERIC, FAR] if generic else [PLAIN, SMALL, PLAIN] * (3 if is_rigid else 1) + shaped
    point = next(filter(None, (first(sizes, probes) for sizes in _smaller_sizes(domain, point.sizes))), point)
    if not generic and any(height(value) > 12 for value in point.values.values()):
        point = first(point.sizes, [SMALL, PLAIN] * 40) or point
    # Entries that are tied together cannot change one by one, so small ones are drawn afresh.
    if domain.constraints or is_rigid:
        fresh = (first(point.sizes, [BITS, SMALL, *shaped[:14]]) for _ in range(6))
        point = min([point, *filter(None, fresh)], key=weight)
    best = _Simplifier(domain, point, refutes, is_late)
    for _ in range(_PASSES):  # one entry getting smaller may free another, as in a posdef matrix
        before = best.point
        for symbol in domain.free:
            if type(best.point.values[symbol.name]) is fmpq_mat:
                best.simplify(symbol, zero_reals=not generic)
        if best.point is before or all(height(value) <= 2 for value in best.point.values.values()):
            break
    return best.point
