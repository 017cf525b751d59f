"""Plain FLINT matrices, of rationals, real balls or complex balls. A real is a 1×1 matrix."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import acb, acb_mat, acb_poly, arb, arb_mat, arb_poly, fmpq, fmpq_mat, fmpq_poly

from .failures import NearlySingular, Singular, require_bits, require_entries

Matrix = Any  # fmpq_mat, arb_mat or acb_mat: alike in use, but with no common type
Entry = Any  # fmpq, arb or acb

_WIDTH = {fmpq_mat: 0, arb_mat: 1, acb_mat: 2}
_POLYNOMIAL = {fmpq_mat: fmpq_poly, arb_mat: arb_poly, acb_mat: acb_poly}
_EXACT_INVERSE_COST = 3_000_000  # rows³ × bits. Beyond it, balls are much quicker than rationals.


def build(rows: int, columns: int, entries: Sequence[Entry]) -> Matrix:
    """A matrix of the narrowest kind that holds these entries, given row by row."""
    kinds = set(map(type, entries))
    kind: Any = acb_mat if acb in kinds else arb_mat if arb in kinds else fmpq_mat
    return kind(rows, columns, entries)


def scalar(entry: Entry) -> Matrix:
    return build(1, 1, [entry])


def dimensions(a: Matrix) -> tuple[int, int]:
    return a.nrows(), a.ncols()


def tabulate(rows: int, columns: int, entry: Callable[[int, int], Entry]) -> Matrix:
    require_entries(rows * columns)
    return build(rows, columns, [entry(i, j) for i in range(rows) for j in range(columns)])


def zeros(rows: int, columns: int) -> Matrix:
    require_entries(rows * columns)
    return fmpq_mat(rows, columns)


def eye(size: int) -> Matrix:
    result = zeros(size, size)
    for i in range(size):
        result[i, i] = 1
    return result


def dft(size: int) -> Matrix:
    require_entries(size * size)
    roots = [acb(arb.cos_pi_fmpq(t), arb.sin_pi_fmpq(t)) for t in (fmpq(-2 * k, size) for k in range(size))]
    return tabulate(size, size, lambda j, k: roots[j * k % size])


def alike(a: Matrix, b: Matrix) -> tuple[Matrix, Matrix]:
    """Both matrices in the wider of their two kinds."""
    if type(a) is type(b):
        return a, b
    return (a, type(a)(b)) if _WIDTH[type(a)] > _WIDTH[type(b)] else (type(b)(a), b)


def height(a: Matrix) -> int:
    """The bits of the longest numerator or denominator. Balls do not grow, so theirs is 0."""
    return max(map(fmpq.height_bits, a.entries())) if type(a) is fmpq_mat else 0


def is_zero(a: Matrix) -> bool | None:
    """None when balls leave it open."""
    if type(a) is fmpq_mat:
        return not a
    entries = a.entries()
    if any(not entry.contains(0) for entry in entries):
        return False
    return True if all(entry.is_exact() for entry in entries) else None


def rational(ball: arb) -> fmpq:
    """The midpoint of a ball."""
    mantissa, exponent = ball.mid().man_exp()
    require_bits(abs(int(exponent)))
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def add(a: Matrix, b: Matrix) -> Matrix:
    a, b = alike(a, b)
    return a + b


def subtract(a: Matrix, b: Matrix) -> Matrix:
    a, b = alike(a, b)
    return a - b


def multiply(a: Matrix, b: Matrix) -> Matrix:
    a, b = alike(a, b)
    if a.ncols() == b.nrows():
        require_entries(a.nrows() * b.ncols())
        return a * b
    return b * a[0, 0] if a.nrows() == a.ncols() == 1 else a * b[0, 0]


def _affordable(a: Matrix) -> Matrix:
    """A square matrix as it is best eliminated: a large one of long numbers goes into balls."""
    size, bits = a.nrows(), height(a)
    require_bits(size * bits)
    return arb_mat(a) if size > 16 and size**3 * bits > _EXACT_INVERSE_COST else a


def invert(a: Matrix) -> Matrix:
    a = _affordable(a)
    try:
        return a.inv()
    except ZeroDivisionError:
        cause = "it divides by zero" if a.nrows() == 1 else "the matrix has no inverse"
        if is_zero(determinant(a)):
            raise Singular(cause) from None
        raise NearlySingular(f"{cause}, as far as the precision shows") from None


def determinant(a: Matrix) -> Matrix:
    return scalar(_affordable(a).det())


def trace(a: Matrix) -> Matrix:
    return scalar(sum(a[i, i] for i in range(a.nrows())))


def conjugate(a: Matrix) -> Matrix:
    return a.conjugate() if type(a) is acb_mat else a


def real_part(a: Matrix) -> Matrix:
    return a.real if type(a) is acb_mat else a


def hadamard(a: Matrix, b: Matrix) -> Matrix:
    a, b = alike(a, b)
    return type(a)(*dimensions(a), [x * y for x, y in zip(a.entries(), b.entries(), strict=True)])


def kron(a: Matrix, b: Matrix) -> Matrix:
    a, b = alike(a, b)
    p, q = dimensions(b)
    require_bits(height(a) + height(b), a.nrows() * a.ncols() * p * q)
    x, y = a.tolist(), b.tolist()
    return tabulate(a.nrows() * p, a.ncols() * q, lambda i, j: x[i // p][j // q] * y[i % p][j % q])


def cross(a: Matrix, b: Matrix) -> Matrix:
    x, y = (side.entries() for side in alike(a, b))
    return tabulate(3, 1, lambda i, _: x[i - 2] * y[i - 1] - x[i - 1] * y[i - 2])


def vec(a: Matrix) -> Matrix:
    return type(a)(a.nrows() * a.ncols(), 1, a.transpose().entries())


def diag(v: Matrix) -> Matrix:
    return tabulate(v.nrows(), v.nrows(), lambda i, j: v[i, 0] if i == j else 0)


def flip(a: Matrix) -> Matrix:
    x = a.tolist()
    return tabulate(*dimensions(a), lambda i, j: x[-i][-j])


def circulant(a: Matrix) -> Matrix:
    rows, columns = dimensions(a)
    x = a.tolist()
    return tabulate(rows * columns, rows * columns, lambda p, q: x[(p - q) % rows][p // rows - q // rows])


def convolve(a: Matrix, b: Matrix) -> Matrix:
    """One product of polynomials, whose rows are padded so that they do not run into each other."""
    a, b = alike(a, b)
    rows, columns = dimensions(a)
    polynomial = _POLYNOMIAL[type(a)]
    x, y = (polynomial([e for row in side.tolist() for e in row + [0] * columns]) for side in (a, b))
    product = x * y

    def wrapped(i: int, j: int) -> Entry:
        return sum(product[2 * columns * p + q] for p in (i, i + rows) for q in (j, j + columns))

    return tabulate(rows, columns, wrapped)


def assemble(width: int, blocks: Sequence[Matrix]) -> Matrix:
    """A matrix from its blocks, given row by row with `width` of them in a row."""
    rows = [
        [entry for piece in pieces for entry in piece]
        for start in range(0, len(blocks), width)
        for pieces in zip(*(block.tolist() for block in blocks[start : start + width]), strict=True)
    ]
    require_entries(len(rows) * len(rows[0]))
    return build(len(rows), len(rows[0]), [entry for row in rows for entry in row])
