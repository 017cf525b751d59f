"""What each qualifier asks of a value. Every test is exact, or rigorous on balls."""

from collections.abc import Set

from flint import acb_mat, fmpq_mat

from ...algebra.evaluation.matrices import (
    Matrix,
    conjugate,
    determinant,
    dimensions,
    eye,
    is_zero,
    real_part,
    subtract,
    tabulate,
    zeros,
)

ORTHONORMAL = frozenset({"orthonormal", "rotation", "unit"})
SYMMETRIC = frozenset({"symmetric", "posdef"})
PATTERNS = SYMMETRIC | {"skew", "diagonal"}  # linear conditions on the entries
NOT_ZERO = ORTHONORMAL | {"invertible", "posdef", "nonzero", "positive"}


def with_pattern(qualifiers: Set[str], a: Matrix) -> Matrix:
    """The matrix that agrees with this one above the diagonal, as far as the pattern lets it."""
    if not qualifiers & PATTERNS:
        return a
    skew, mirrored, x = "skew" in qualifiers, bool(qualifiers & SYMMETRIC), a.tolist()
    if skew and (mirrored or "diagonal" in qualifiers):
        return zeros(*dimensions(a))
    if "diagonal" in qualifiers:
        return tabulate(*dimensions(a), lambda i, j: x[i][j] if i == j else 0)
    if skew:
        return tabulate(*dimensions(a), lambda i, j: x[i][j] if i < j else -x[j][i] if i > j else 0)
    return tabulate(*dimensions(a), lambda i, j: x[min(i, j)][max(i, j)])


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
    if "positive" in qualifiers and not all(entry > 0 for entry in real_part(a).entries()):
        return False
    if "nonzero" in qualifiers and is_zero(a) is not False:
        return False
    if "invertible" in qualifiers and is_zero(determinant(a)) is not False:
        return False
    # The eigenvalues of a symmetric matrix are real, so Descartes' rule of signs is exact.
    return "posdef" not in qualifiers or all(c > 0 for c in real_part(-a).charpoly().coeffs())


def meets(qualifiers: Set[str], a: Matrix) -> bool:
    if qualifiers & PATTERNS and not is_zero(subtract(a, with_pattern(qualifiers, a))):
        return False
    if qualifiers & (ORTHONORMAL | {"posdef", "positive"}) and not is_zero(a - conjugate(a)):
        return False
    if qualifiers & ORTHONORMAL and not (type(a) is fmpq_mat and a.transpose() * a == eye(a.ncols())):
        return False
    return ("rotation" not in qualifiers or a.det() == 1) and meets_open_conditions(qualifiers, a)
