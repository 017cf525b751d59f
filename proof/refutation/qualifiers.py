"""What each qualifier asks of a value. Every test is exact, or rigorous on balls."""

from collections.abc import Set

from flint import acb_mat

from ...algebra.exact.matrices import Matrix, build, dimensions, is_zero, subtract, zeros
from ...algebra.qualifiers import implied, implying, pattern
from ...algebra.theories import QUALIFIERS

ORTHONORMAL, SYMMETRIC, NOT_ZERO = implying("orthonormal"), implying("symmetric"), implying("nonzero")
# Linear conditions on the entries.
PATTERNS = frozenset(name for name in QUALIFIERS if any(q.mirror or q.vanishes for q in implied({name})))


def with_pattern(qualifiers: Set[str], a: Matrix) -> Matrix:
    """The matrix that agrees with this one above the diagonal, as far as the pattern lets it."""
    if not qualifiers & PATTERNS:
        return a
    x, sources = a.tolist(), pattern(PATTERNS.intersection(qualifiers), *dimensions(a))
    return build(*dimensions(a), [x[i][j] if k == 1 else -x[i][j] if k else 0 for k, i, j in sources])


def pattern_basis(qualifiers: Set[str], rows: int, columns: int) -> list[Matrix]:
    """A basis of the matrices that have the pattern."""
    basis = []
    for index in range(rows * columns):
        unit = zeros(rows, columns)
        unit[divmod(index, columns)] = 1
        if unit := with_pattern(qualifiers, unit):
            basis.append(unit)
    return basis


def obstacle(qualifiers: Set[str], rows: int, columns: int) -> str | None:
    """Why no matrix of this size has all these qualifiers, if that is so."""
    if qualifiers & ORTHONORMAL and rows < columns:
        return "orthonormal columns need at least as many rows as columns"
    if "skew" in qualifiers and qualifiers & NOT_ZERO:
        if rows == 1 or qualifiers & (SYMMETRIC | {"diagonal"}):
            return "only the zero matrix has that pattern"
        if rows % 2 and qualifiers & (ORTHONORMAL | {"invertible"}):
            return "a skew matrix of odd size has no inverse"
    return None


def meets_open_conditions(qualifiers: Set[str], a: Matrix) -> bool:
    """The conditions that balls can confirm, for a value that was built to meet the others."""
    if type(a) is acb_mat and not ("complex" in qualifiers or is_zero(a.imag)):
        return False
    return all(each.inequality(a) for each in implied(qualifiers) if each.inequality)


def meets(qualifiers: Set[str], a: Matrix) -> bool:
    if qualifiers & PATTERNS and not is_zero(subtract(a, with_pattern(qualifiers, a))):
        return False
    equations = (each.equation for each in implied(qualifiers) if each.equation)
    return all(equation(a) for equation in equations) and meets_open_conditions(qualifiers, a)
