"""Makes a counterexample small: first its sizes, then its entries."""

from collections.abc import Callable, Iterator
from itertools import islice, product

from flint import fmpq, fmpq_mat

from ...algebra.evaluation.matrices import Matrix, dimensions, eye, tabulate
from ...algebra.evaluation.programs import Point
from .domains import Domain, Sizes
from .draws import BITS, FAR, GENERIC, PLAIN, SHAPED, SMALL, Style
from .qualifiers import ORTHONORMAL, with_pattern
from .sampling import Sampler

Refutes = Callable[[Point], bool]
_SIZES_TRIED = 100
_ENTRIES_SIMPLIFIED = 120


def _smaller_sizes(domain: Domain, found: Sizes) -> list[Sizes]:
    if not found:
        return []
    reach = min(max(found.values()), max(1, int(1024 ** (1 / len(found)))), 24)
    tuples = sorted(product(range(1, reach + 1), repeat=len(found)), key=sum)
    smaller = (dict(zip(found, sizes, strict=True)) for sizes in tuples if sum(sizes) < sum(found.values()))
    return list(islice(filter(domain.allows, smaller), _SIZES_TRIED))


def _weight(point: Point) -> int:
    """Short entries weigh least, and irrational ones most."""
    return sum(
        sum(x.height_bits() + 4 * (x.q != 1) for x in value.entries()) if type(value) is fmpq_mat else 10**4
        for value in point.values.values()
    )


def _simpler(x: fmpq, may_be_zero: bool) -> Iterator[fmpq | int]:
    """Numbers that are simpler than x, the simplest first."""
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


def _replaced(qualifiers: frozenset[str], value: Matrix, i: int, j: int, entry: fmpq | int) -> Matrix:
    changed = fmpq_mat(value)
    changed[i, j] = entry
    return with_pattern(qualifiers, changed)


def _simplify_entries(domain: Domain, point: Point, refutes: Refutes, zero_reals: bool) -> Point:
    def accept(value: Matrix) -> bool:
        nonlocal point
        if value == point.values[symbol.name]:
            return False
        moved = domain.admit(point.with_value(symbol.name, value), [symbol])
        if moved is not None and refutes(moved):
            point = moved
        return point is moved

    for symbol in domain.free:
        if type(point.values[symbol.name]) is not fmpq_mat:
            continue
        rows, columns = dimensions(point.values[symbol.name])
        if symbol.qualifiers & (ORTHONORMAL | {"posdef"}) and rows * columns > 1:
            accept(eye(rows) if rows == columns else tabulate(rows, columns, lambda i, j: int(i == j)))
        if symbol.qualifiers & ORTHONORMAL:
            continue
        for i, j in islice(product(range(rows), range(columns)), _ENTRIES_SIMPLIFIED):
            value = point.values[symbol.name]
            entries = _simpler(value[i, j], zero_reals or rows * columns > 1)
            if any(accept(_replaced(symbol.qualifiers, value, i, j, entry)) for entry in entries):
                continue
            while (x := point.values[symbol.name][i, j]).q == 1 and abs(x) > 4:  # close in on a threshold
                cuts = (x.p - (1 if x > 0 else -1) * (abs(x.p) >> k) for k in range(1, x.p.bit_length()))
                if x.p.bit_length() > 40 or not any(
                    accept(_replaced(symbol.qualifiers, value, i, j, cut)) for cut in cuts
                ):
                    break
    return point


def shrink(sampler: Sampler, point: Point, refutes: Refutes, generic: bool = False) -> Point:
    """With `generic`, the sizes shrink only as far as a generic point still refutes."""
    domain = sampler.domain
    if not domain.symbols and not domain.size_names:
        return point

    def first(sizes: Sizes, styles: list[Style]) -> Point | None:
        points = (sampler.sample(sizes, style) for style in styles)
        return next((each for each in points if each is not None and refutes(each)), None)

    shaped = SHAPED * 4 if domain.constraints else []
    probes = [GENERIC, GENERIC, FAR] if generic else [PLAIN, SMALL, PLAIN, *shaped]
    point = next(filter(None, (first(sizes, probes) for sizes in _smaller_sizes(domain, point.sizes))), point)
    needs_fresh_start = domain.constraints or any(s.qualifiers & ORTHONORMAL for s in domain.free)
    for styles in ([BITS, SMALL] * 2, *[shaped[:14]] * 6)[: 7 if needs_fresh_start or point.sizes else 0]:
        if (small := first(point.sizes, styles)) is not None:
            point = min(point, small, key=_weight)
    return _simplify_entries(domain, point, refutes, zero_reals=not generic)
