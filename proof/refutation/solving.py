"""Solves equations for one symbol: exactly where they are linear, and by a change of sign elsewhere."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import inf
from random import Random

from flint import arb, ctx, fmpq, fmpq_mat

from ...algebra.evaluation.programs import is_subscripted
from ...algebra.exact.failures import Imprecise, Undefined
from ...algebra.exact.matrices import Entry, Matrix, add, alike, build, hadamard, multiply, rational, scalar
from ...algebra.exact.scalars import sign
from ...algebra.indexed import Cases, Loop
from ...algebra.terms import Apply, Block, Named, Number, Symbol, Term
from ...algebra.theories import PRIMITIVES
from .styles import EntryDraw

_STRIDES = [fmpq(0), *(fmpq(4) ** power for power in range(-2, 18))]


def degree(term: Term, symbol: Symbol, definitions: Mapping[str, Term]) -> float:
    """A bound on the degree of a term in a symbol's entries. It is infinite unless that is a polynomial."""
    known: dict[int, float] = {}

    def of(term: Term) -> float:
        if id(term) not in known:
            known[id(term)] = measure(term)
        return known[id(term)]

    def measure(term: Term) -> float:
        if isinstance(term, Symbol):
            if any(map(of, term.parts)):
                return inf
            return of(definitions[term.name]) if term.name in definitions else int(term.name == symbol.name)
        degrees = [of(part) for part in term.parts]
        if not any(degrees) or isinstance(term, Named | Block):
            return max(degrees, default=0)
        if is_subscripted(term) or (isinstance(term, Loop) and term.kind != "prod"):
            return inf if any(degrees[1:]) else degrees[0]
        if not isinstance(term, Apply):
            return max(degrees) if isinstance(term, Cases) and not any(degrees[:2]) else inf
        record = PRIMITIVES[term.operation]
        if record.linearity:
            return max(degrees) if record.linearity == "linear" else sum(degrees)
        match term.operation, term.arguments:
            case "div" | "hdiv", _ if not degrees[1]:
                return degrees[0]
            case "conj" | "adjoint", _ if "complex" not in symbol.qualifiers:
                return degrees[0]
            case "pow", (Apply("norm", (inner,)), Number(value)) if value == 2:
                return 2 * of(inner)
            case "pow", (_, Number(value)) if value.denominator == 1 and value > 0:
                return degrees[0] * int(value)
            case "grad", (_, variable):
                return max(0, degrees[0] - (variable == symbol))
        return inf

    return of(term)


def combine(start: Matrix, weights: Sequence[Entry], basis: Sequence[Matrix]) -> Matrix:
    moves = (multiply(scalar(w), each) for w, each in zip(weights, basis, strict=True) if not w == 0)  # noqa: SIM201
    return reduce(add, moves, start)


def solve_linear(
    residual: Callable[[Matrix], list[Entry]], start: Matrix, basis: Sequence[Matrix], numbers: EntryDraw
) -> tuple[Matrix, Matrix] | None:
    """A root of an affine function, moving from `start` along the basis, and a direction that stays one."""
    offset = residual(start)
    slopes = [[a - b for a, b in zip(residual(add(start, each)), offset, strict=True)] for each in basis]
    rows = [row for row in zip(*slopes, offset, strict=True) if not all(entry == 0 for entry in row)]
    count = len(basis)
    system = build(len(rows), count + 1, [entry for row in rows for entry in row])
    if type(system) is not fmpq_mat:
        return _solve_balls(rows, start, basis)
    reduced, rank = system.rref()
    table = reduced.tolist()[:rank]
    pivots = [next(j for j, entry in enumerate(row) if entry) for row in table]
    if count in pivots:
        return None
    root: list[Entry] = [0] * count
    direction: list[Entry] = [0 if j in pivots else free for j, free in enumerate(numbers(count))]
    for row, pivot in zip(table, pivots, strict=True):
        root[pivot] = -row[count]
        direction[pivot] = -sum(row[j] * direction[j] for j in range(pivot + 1, count))
    return combine(start, root, basis), combine(start * 0, direction, basis)


def scalings(
    residual: Callable[[Matrix], list[Entry]], start: Matrix, basis: Sequence[Matrix]
) -> list[Matrix]:
    """One move for each equation, which changes each entry in proportion to its size, and so keeps signs.

    To make positive entries sum to 1, it is to divide them by their sum.
    """
    offset = residual(start)
    slopes = [[a - b for a, b in zip(residual(add(start, each)), offset, strict=True)] for each in basis]
    weights = [sum(map(abs, hadamard(start, each).entries())) for each in basis]
    rows = zip(
        *([weight * slope for slope in each] for weight, each in zip(weights, slopes, strict=True)),
        strict=True,
    )
    return [combine(start * 0, row, basis) for row in rows]


def _solve_balls(
    rows: Sequence[Sequence[Entry]], start: Matrix, basis: Sequence[Matrix]
) -> tuple[Matrix, Matrix] | None:
    """Balls can show only that a square system has a solution, so spare unknowns stay as they are."""
    count = len(rows)
    if count > len(basis):
        return None
    square = build(count, count, [entry for row in rows for entry in row[:count]])
    square, right = alike(square, build(count, 1, [-row[-1] for row in rows]))
    try:
        return combine(start, square.solve(right).entries(), basis[:count]), start * 0
    except ZeroDivisionError:
        return None


def find_root(function: Callable[[Entry], Entry], random: Random) -> Entry | None:
    """A rational root, or a narrow ball over which the function is defined and changes sign."""

    def side(t: fmpq) -> int | None:
        try:
            return sign(function(t))
        except Undefined:
            return None

    for direction in random.sample((1, -1), 2):
        for (low, first), (high, last) in pairwise((t, side(t)) for t in (direction * s for s in _STRIDES)):
            if last == 0:
                return high
            if first and last and first != last:
                return _close_in(function, low, high, first)
    return None


def _close_in(function: Callable[[Entry], Entry], low: fmpq, high: fmpq, low_sign: int) -> Entry | None:
    def secant(a: fmpq, b: fmpq) -> Entry:
        first, second = function(a), function(b)
        if type(first) not in (fmpq, arb) or not first - second != 0:  # noqa: SIM202
            raise Imprecise("the function is flat or complex")
        return b - second * (b - a) / (second - first)

    if type(exact := secant(low, high)) is fmpq and function(exact) == 0:
        return exact
    for _ in range(24):
        middle = (low + high) / 2
        if (found := sign(function(middle))) == 0:
            return middle
        low, high = (middle, high) if found == low_sign else (low, middle)
    width = fmpq(1, 2) ** (ctx.prec - 128)
    for _ in range(ctx.prec.bit_length() * 2):
        low, high = high, rational(arb(secant(low, high)))
        if abs(high - low) < width:
            break
    simple = Fraction(int(high.p), int(high.q)).limit_denominator(10**12)
    if function(guess := fmpq(*simple.as_integer_ratio())) == 0:
        return guess
    around = arb(high - width).union(arb(high + width))
    function(around)  # raises unless it is defined, and so continuous, all over the ball
    return around if {sign(function(high - width)), sign(function(high + width))} == {1, -1} else None
