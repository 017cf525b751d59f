"""What each operation of the notation computes, on plain matrices and on dual numbers alike."""

from collections.abc import Callable, Sequence
from functools import reduce

from flint import acb, arb, fmpq, fmpq_mat

from . import matrices, scalars
from .duals import Dual, Operation, Quantity, bilinear, linear, plain, plus, smooth
from .failures import Imprecise, Singular, Undefined, require_bits
from .matrices import Entry, build, dimensions, eye, height, is_zero, scalar, tabulate

_LARGEST_EXACT_ROOT = 64

minus = linear(matrices.subtract)
negative = linear(lambda a: -a)
times = bilinear(matrices.multiply)
hadamard = bilinear(matrices.hadamard)
transpose = linear(lambda a: a.transpose())
conjugate = linear(matrices.conjugate)
real_part = linear(matrices.real_part)
trace = linear(matrices.trace)
total = linear(lambda a: scalar(sum(a.entries())))
row_sums = linear(lambda a: build(a.nrows(), 1, [sum(row) for row in a.tolist()]))
inverse = smooth(matrices.invert, lambda _, y, dx: negative(times(times(y, dx), y)))


def assemble(width: int, blocks: Sequence[Quantity]) -> Quantity:
    return linear(lambda *parts: matrices.assemble(width, parts))(*blocks)


def divide(a: Quantity, b: Quantity) -> Quantity:
    return times(a, inverse(b))


def _entries(a: Quantity) -> list[Quantity]:
    """The entries as 1×1 quantities, row by row."""
    if type(a) is not Dual:
        return [scalar(entry) for entry in a.entries()]
    return [Dual(a.level, *pair) for pair in zip(_entries(a.value), _entries(a.slope), strict=True)]


def _each(function: Operation, a: Quantity) -> Quantity:
    return assemble(plain(a).ncols(), [function(entry) for entry in _entries(a)])


def _determinant_slope(x: Quantity, y: Quantity, dx: Quantity) -> Quantity:
    if is_zero(plain(y)) is False:
        return times(y, trace(times(inverse(x), dx)))
    size = plain(x).nrows()  # a determinant is linear in each row, even where it is zero
    rows = (tabulate(size, size, lambda i, j, row=row: int(i == j == row)) for row in range(size))
    return reduce(plus, (determinant(plus(x, times(row, minus(dx, x)))) for row in rows))


def _of_number(function: Callable[[Entry], Entry], slope: Operation) -> Operation:
    return smooth(lambda a: scalar(function(a[0, 0])), slope)


def _root_slope(_: Quantity, y: Quantity, dx: Quantity) -> Quantity:
    return divide(dx, plus(y, y))


determinant = smooth(matrices.determinant, _determinant_slope)
sqrt = _of_number(scalars.root, _root_slope)
length = _of_number(scalars.root_of_squares, _root_slope)
log = _of_number(scalars.log, lambda x, _, dx: divide(dx, x))
exp = _of_number(scalars.exp, lambda _, y, dx: times(y, dx))
sin = _of_number(scalars.sin, lambda x, _, dx: times(cos(x), dx))
cos = _of_number(scalars.cos, lambda x, _, dx: negative(times(sin(x), dx)))
arctan = _of_number(scalars.arctan, lambda x, _, dx: divide(dx, plus(scalar(1), times(x, x))))
magnitude = _of_number(abs, lambda x, y, dx: divide(real_part(times(conjugate(x), dx)), y))


def _squares(a: Quantity) -> Quantity:
    return real_part(hadamard(conjugate(a), a))


def squared_norm(a: Quantity) -> Quantity:
    return total(_squares(a))


def whole_power(base: Quantity, exponent: int) -> Quantity:
    if exponent < 0:
        base, exponent = inverse(base), -exponent
    if exponent == 1:
        return base
    matrix = plain(base)
    size = matrix.nrows()
    if exponent == 0:
        return eye(size)
    if not (size == 1 and matrix[0, 0] in (-1, 0, 1)):
        require_bits(exponent * (height(matrix) + size.bit_length() - 1), size * size)
    require_bits(exponent.bit_length() ** 2)
    half = whole_power(times(base, base), exponent // 2)
    return times(half, base) if exponent % 2 else half


def matrix_power(base: Quantity, exponent: Quantity) -> Quantity:
    value = plain(exponent)[0, 0]
    if type(value) is not fmpq:
        raise Imprecise("a matrix takes only whole powers, and this one is not known exactly")
    if type(exponent) is Dual or value.q != 1:
        raise Undefined("a matrix takes only whole powers")
    return whole_power(base, int(value.p))


def power(base: Quantity, exponent: Quantity) -> Quantity:
    """Of a real. A negative base takes whole exponents only."""
    x, p = plain(base)[0, 0], plain(exponent)[0, 0]
    if type(p) is fmpq and type(exponent) is not Dual:
        if p.q == 1:
            return whole_power(base, int(p.p))
        if p.q <= _LARGEST_EXACT_ROOT and type(base) is not Dual:
            return whole_power(scalar(scalars.root(x, int(p.q))), int(p.p))
    if x == 0 and type(base) is not Dual:
        if scalars.known_sign(p) <= 0:
            raise Singular("it divides by zero")
        return base
    if type(x) is not acb and x < 0 and type(p) is arb and p.contains_integer():
        raise Imprecise("its exponent cannot be told from a whole number")
    return exp(times(exponent, log(base)))


def rank(a: Quantity) -> Quantity:
    matrix = plain(a)
    full = min(dimensions(matrix))
    if type(matrix) is fmpq_mat and (type(a) is not Dual or matrix.rank() == full):
        return scalar(matrix.rank())
    tall = matrix if matrix.ncols() == full else matrix.transpose()
    if is_zero(determinant(times(transpose(conjugate(tall)), tall))) is False:
        return scalar(full)
    raise Imprecise("the rank may change within the precision")


def _ranked(entries: list[Quantity], positions: Sequence[int]) -> Quantity:
    """The mean of the entries that stand at these positions once sorted."""
    values = [real_part(plain(entry))[0, 0] for entry in entries]
    order = sorted(range(len(values)), key=lambda i: values[i].mid() if type(values[i]) is arb else values[i])
    chosen = [order[position] for position in positions]
    mean = times(scalar(fmpq(1, len(chosen))), reduce(plus, (entries[i] for i in chosen)))
    if type(mean) is Dual and any(not values[i] != v for i in chosen for v in values[:i] + values[i + 1 :]):  # noqa: SIM202
        raise Imprecise("it may have no slope where entries tie")
    # Balls may sort wrongly, but no entry in sorted order moves by more than the widest of them.
    radii = [value.rad() for value in values if type(value) is arb]
    return plus(mean, scalar(arb(0, 2 * max(radii)))) if radii else mean


def median(a: Quantity) -> Quantity:
    rows, columns = dimensions(plain(a))
    entries = _entries(a)
    return assemble(1, [_ranked(entries[j::columns], [(rows - 1) // 2, rows // 2]) for j in range(columns)])


OPERATIONS: dict[str, Operation] = {
    "add": plus,
    "sub": minus,
    "neg": negative,
    "mul": times,
    "div": divide,
    "pow": power,
    "transpose": transpose,
    "conj": conjugate,
    "adjoint": lambda a: transpose(conjugate(a)),
    "tr": trace,
    "det": determinant,
    "rank": rank,
    "sum": total,
    "norm": lambda a: length(squared_norm(a)),
    "norm1": lambda a: total(_each(magnitude, a)),
    "norminf": lambda a: _ranked(_entries(_each(magnitude, a)), [-1]),
    "rownorms": lambda a: _each(length, row_sums(_squares(a))),
    "median": median,
    "log": log,
    "exp": exp,
    "sqrt": sqrt,
    "abs": magnitude,
    "sin": sin,
    "cos": cos,
    "tan": lambda a: divide(sin(a), cos(a)),
    "arctan": arctan,
    "diag": linear(matrices.diag),
    "kron": bilinear(matrices.kron),
    "vec": linear(matrices.vec),
    "hadamard": hadamard,
    "hdiv": lambda a, b: hadamard(a, _each(inverse, b)),
    "cross": bilinear(matrices.cross),
    "circ": linear(matrices.circulant),
    "flip": linear(matrices.flip),
    "conv": bilinear(matrices.convolve),
}
