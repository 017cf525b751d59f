"""Random values that meet a symbol's qualifiers exactly."""

from collections.abc import Set
from random import Random

from flint import acb, acb_mat, fmpq_mat

from ...algebra.exact.matrices import Matrix, eye, tabulate
from .qualifiers import ORTHONORMAL, PATTERNS, SYMMETRIC, meets_open_conditions, obstacle, with_pattern
from .structures import BUILDERS, permutation
from .styles import EntryDraw, PointStyle

_REFLECTIONS = 8  # enough to reach a general orthonormal matrix of that many columns


def orthonormal(rows: int, columns: int, numbers: EntryDraw, random: Random) -> Matrix:
    """Reflections of a signed permutation: exact, and of either determinant."""
    result = permutation(rows, columns, random, (1, -1))
    for _ in range(min(columns, _REFLECTIONS)):
        if normal := fmpq_mat(rows, 1, numbers(rows)):
            row = normal.transpose()
            result -= normal * (row * result) * (2 / (row * normal)[0, 0])
    return result


def _isometry(qualifiers: Set[str], rows: int, columns: int, numbers: EntryDraw, random: Random) -> Matrix:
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


def _unchecked(qualifiers: Set[str], rows: int, columns: int, numbers: EntryDraw, random: Random) -> Matrix:
    if qualifiers & ORTHONORMAL:
        return _isometry(qualifiers, rows, columns, numbers, random)
    if "posdef" in qualifiers:
        root = fmpq_mat(rows, rows, numbers(rows * rows))
        result = root * root.transpose()
        result += eye(rows) * (0 if root.det() else 1)
        return with_pattern(qualifiers, result)
    if "positive" in qualifiers:
        return fmpq_mat(rows, columns, [abs(entry) or 1 for entry in numbers(rows * columns)])

    def fresh(rows: int, columns: int) -> Matrix:
        entries = numbers(rows * columns)
        if "complex" in qualifiers:
            return acb_mat(rows, columns, list(map(acb, entries, numbers(rows * columns))))
        return fmpq_mat(rows, columns, entries)

    result = fresh(rows, columns)
    for name in qualifiers & BUILDERS.keys():
        result = BUILDERS[name](result, fresh, random)
    return with_pattern(qualifiers, result)


def fits(qualifiers: Set[str], rows: int, columns: int) -> bool:
    """Whether `draw` can give a value of this size."""
    needs_square = qualifiers & (SYMMETRIC | {"skew"})
    return (rows == columns or not needs_square) and obstacle(qualifiers, rows, columns) is None


def draw(qualifiers: Set[str], rows: int, columns: int, style: PointStyle, random: Random) -> Matrix | None:
    numbers = style.numbers(random)
    if not qualifiers:
        return fmpq_mat(rows, columns, numbers(rows * columns))
    checked = qualifiers & {"nonzero", "invertible", "complex"}
    for _ in range(6):
        if meets_open_conditions(checked, value := _unchecked(qualifiers, rows, columns, numbers, random)):
            return value
    return None
