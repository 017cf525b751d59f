"""Random values that meet a symbol's qualifiers exactly."""

from collections.abc import Callable, Sequence, Set
from random import Random
from typing import NamedTuple

from flint import acb, acb_mat, fmpq, fmpq_mat

from ...algebra.evaluation.matrices import Matrix, eye, tabulate, zeros
from .qualifiers import ORTHONORMAL, PATTERNS, SYMMETRIC, meets_open_conditions, obstacle, with_pattern

Numbers = Callable[[int], list[int] | list[fmpq]]  # so many random entries
_REFLECTIONS = 8  # enough to reach a general orthonormal matrix of that many columns
_GRAIN = 2**24  # generic entries are multiples of its reciprocal


class Style(NamedTuple):
    """How the entries of a point are drawn.

    A generic point lies on no special set, except by a chance of about one in ten million.
    A shaped point gives its matrices more structure than was declared.
    """

    alphabet: Sequence[int | fmpq] = ()  # the entries, or for a generic point their centres
    scales: Sequence[int | fmpq] = ()  # how far a generic point's entries stray: one for each symbol
    shaped: bool = False

    @property
    def generic(self) -> bool:
        return bool(self.scales)

    def numbers(self, random: Random) -> Numbers:
        if not self.generic:
            return lambda count: random.choices(self.alphabet, k=count)  # pyright: ignore[reportReturnType]
        step = fmpq(1, _GRAIN) * random.choice(self.scales)
        return lambda count: [
            centre + step * (2 * random.getrandbits(25) + 1 - 2 * _GRAIN)
            for centre in random.choices(self.alphabet or [0], k=count)
        ]


PLAIN = Style([n for n in range(-9, 10) if n])
SMALL = Style([0, 1, 1, -1, 2])
BITS = Style([0, 1])
GENERIC = Style(scales=[1, 2])
FAR = Style(scales=[fmpq(1, 10**9), fmpq(1, 1000), fmpq(1, 8), 1, 1, 8, 100, 10**4, 10**9])
SHAPED = [
    Style(alphabet, shaped=True)
    for alphabet in ([0, 1], [0, 1, 1], [1, -1], [0, 0, 1, -1], [1, 2, 3], SMALL.alphabet, PLAIN.alphabet)
]

# The structure that a shaped point may add. The last four are not qualifiers of the notation.
FAMILIES = (
    *([frozenset()] * 2),
    *map(frozenset, (["diagonal"], ["diagonal"], ["diagonal"], ["symmetric"], ["skew"], ["posdef"])),
    *map(frozenset, (["orthonormal"], ["orthonormal"], ["orthonormal", "skew"])),
    *map(frozenset, (["nilpotent"], ["thin"], ["permutation"], ["multiple"])),
)


def _permutation(rows: int, columns: int, random: Random, signs: Sequence[int]) -> Matrix:
    result = zeros(rows, columns)
    count = min(rows, columns)
    for j, i in enumerate(random.sample(range(rows), count)):
        result[i, j] = random.choice(signs)
    return result


def orthonormal(rows: int, columns: int, numbers: Numbers, random: Random) -> Matrix:
    """Reflections of a signed permutation: exact, and of either determinant."""
    result = _permutation(rows, columns, random, (1, -1))
    for _ in range(min(columns, _REFLECTIONS)):
        if normal := fmpq_mat(rows, 1, numbers(rows)):
            row = normal.transpose()
            result -= normal * (row * result) * (2 / (row * normal)[0, 0])
    return result


def _isometry(qualifiers: Set[str], rows: int, columns: int, numbers: Numbers, random: Random) -> Matrix:
    if qualifiers & PATTERNS:  # a matrix of signs or of quarter turns, in another basis
        signs: list[int] = random.choices((1,) if "posdef" in qualifiers else (1, -1), k=rows)
        if "rotation" in qualifiers and signs.count(-1) % 2:
            signs[0] *= -1
        if "skew" in qualifiers:
            core = tabulate(rows, rows, lambda i, j: i - j if i // 2 == j // 2 else 0)
        else:
            core = tabulate(rows, columns, lambda i, j: signs[i] if i == j else 0)
        if "diagonal" in qualifiers:
            return core
        basis = orthonormal(rows, rows, numbers, random)
        return basis * core * basis.transpose()
    result = orthonormal(rows, columns, numbers, random)
    if "rotation" in qualifiers and result.det() < 0:
        return tabulate(rows, rows, lambda i, j: result[i, j] if j else -result[i, j])
    return result


def _unchecked(qualifiers: Set[str], rows: int, columns: int, numbers: Numbers, random: Random) -> Matrix:
    if qualifiers & ORTHONORMAL:
        return _isometry(qualifiers, rows, columns, numbers, random)
    entries = numbers(rows * columns)
    if "posdef" in qualifiers:
        root = fmpq_mat(rows, rows, entries)
        result = root * root.transpose()
        result += eye(rows) * (0 if root.det() else 1)
        return with_pattern(qualifiers, result)
    if "positive" in qualifiers:
        return fmpq_mat(rows, columns, [abs(entry) or 1 for entry in entries])
    if "complex" in qualifiers:
        pairs = zip(entries, numbers(rows * columns), strict=True)
        return with_pattern(qualifiers, acb_mat(rows, columns, [acb(*pair) for pair in pairs]))
    result = fmpq_mat(rows, columns, entries)
    if "nilpotent" in qualifiers:
        gap = random.choice((1, (rows + 1) // 2))
        result = tabulate(rows, columns, lambda i, j: result[i, j] if j - i >= gap else 0)
    elif "thin" in qualifiers:
        inner = random.randint(1, max(1, min(rows, columns) - 1))
        result = fmpq_mat(rows, inner, numbers(rows * inner)) * fmpq_mat(
            inner, columns, numbers(inner * columns)
        )
    elif "permutation" in qualifiers:
        result = _permutation(rows, columns, random, (1,))
    elif "multiple" in qualifiers:
        result = tabulate(rows, columns, lambda i, j: entries[0] if i == j else 0)
    return with_pattern(qualifiers, result)


def fits(qualifiers: Set[str], rows: int, columns: int) -> bool:
    """Whether `draw` can give a value of this size."""
    needs_square = qualifiers & (SYMMETRIC | {"skew"})
    return (rows == columns or not needs_square) and obstacle(qualifiers, rows, columns) is None


def draw(qualifiers: Set[str], rows: int, columns: int, style: Style, random: Random) -> Matrix | None:
    numbers = style.numbers(random)
    if not qualifiers:
        return fmpq_mat(rows, columns, numbers(rows * columns))
    checked = qualifiers & {"nonzero", "invertible", "complex"}
    for _ in range(6):
        if meets_open_conditions(checked, value := _unchecked(qualifiers, rows, columns, numbers, random)):
            return value
    return None
