"""What both SymPy baselines share: comparing two expressions at random rational values."""

from functools import reduce
from operator import add, mul
from random import Random

import sympy

from workings.algebra.symbolic import to_sympy

DIGITS = 60
EAGER = {
    sympy.MatMul: lambda *parts: reduce(mul, parts),
    sympy.MatAdd: lambda *parts: reduce(add, parts),
    sympy.MatPow: pow,
    sympy.Inverse: lambda a, *_: a.inv(),
    sympy.Transpose: lambda a: a.T,
    sympy.Trace: lambda a: a.trace(),
    sympy.Determinant: lambda a: a.det(),
}


def draw(symbol, sizes, random):
    rows, columns = symbol.shape.at(sizes)
    qualifiers = symbol.qualifiers
    width = rows if qualifiers & {"orthonormal", "rotation", "unit"} else columns
    a = sympy.Matrix(rows, width, lambda *_: random.choice((-1, 1)) * random.randint(1, 9))
    if symbol.shape.is_scalar:
        value = a[0] * sympy.Rational(random.choice((1, 1, 700)), 7)
        return abs(value) if "positive" in qualifiers else value
    if qualifiers & {"orthonormal", "rotation", "unit"}:
        turn = (sympy.eye(rows) - a + a.T) * (sympy.eye(rows) + a - a.T).inv()
        turn[0, :] *= 1 if "rotation" in qualifiers else random.choice((-1, 1))
        return turn[:, :columns]
    if "posdef" in qualifiers:
        return a * a.T + sympy.eye(rows)
    if "diagonal" in qualifiers:
        return sympy.diag(*a.diagonal())
    return a + a.T if "symmetric" in qualifiers else a - a.T if "skew" in qualifiers else a


def computed(x):
    """From the leaves up, on explicit matrices. `doit` and `as_explicit` are several times slower."""
    if isinstance(x, sympy.Identity | sympy.ZeroMatrix | sympy.OneMatrix):
        return x.as_explicit()
    if x.is_Atom or isinstance(x, sympy.MatrixBase):
        return x
    parts = [computed(part) for part in x.args]
    if eager := EAGER.get(type(x)):
        return eager(*parts)
    result = x.func(*parts).doit(deep=False)
    return result.as_explicit() if isinstance(result, sympy.MatrixExpr) else result


def entries(value):
    value = computed(value)
    return list(value) if value.is_Matrix else [value]


def differ(left, right, symbols, trials=4):
    """True at a difference, False if the sides agreed wherever they were defined, None if nowhere."""
    random, verdict = Random(0), None
    names = sorted({name for symbol in symbols for size in symbol.shape for name in size.names})
    for _ in range(4 * trials):
        sizes = dict(zip(names, random.sample(range(2, 4 + len(names)), len(names)), strict=True))
        if any(
            s.shape.rows.at(sizes) < s.shape.columns.at(sizes)
            for s in symbols
            if "orthonormal" in s.qualifiers
        ):
            continue
        values = {
            to_sympy(s): sympy.ImmutableMatrix(v) if (v := draw(s, sizes, random)).is_Matrix else v
            for s in symbols
        }
        values |= {
            sympy.Symbol(name, integer=True, positive=True): sympy.Integer(n) for name, n in sizes.items()
        }
        try:
            pairs = zip(entries(left.xreplace(values)), entries(right.xreplace(values)), strict=True)
            numbers = [(a.evalf(DIGITS), b.evalf(DIGITS)) for a, b in pairs]
        except (ValueError, TypeError, AttributeError):  # singular, or beyond SymPy
            continue
        if all(a.is_number and a.is_real and b.is_number and b.is_real for a, b in numbers):
            if any(abs(a - b) > 10 ** (15 - DIGITS) * (abs(a) + abs(b) + 10**-10) for a, b in numbers):
                return True
            verdict, trials = False, trials - 1
        if not trials or not symbols:
            break
    return verdict
