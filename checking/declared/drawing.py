"""Arguments that meet their declarations, in a style.

Qualified matrices come from the refuter's generator. A style supplies its numbers, and may then give the
matrix an awkward spectrum.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np
from flint import fmpq

from ...algebra.evaluation import Value
from ...algebra.qualifiers import implied
from ...algebra.sizes import Shape
from ...algebra.symbols import Family, Index
from ...algebra.terms import Symbol
from ...proof.refutation.draws import draw_from, fits
from ..exactly import Sizes, axes, exactly, program_of
from ..inputs import Array, Draw, Redraw
from ..precisions import DOUBLE, Precision
from ..styles import Style
from .givens import NO_VALUE, hold, repaired
from .qualifiers import all_of, conformed_to, patterned
from .specifications import Specification

BUDGET = 60_000  # for one evaluation, as `Program.cost` counts
LARGE = 32  # past the size at which libraries change their method, and a determinant leaves the floats
LONGEST = 320
TRIES = 300
MOST_FAILED = 6
_SHAPELESS = {"nonzero", "invertible", "complex", "positive"}  # nearly any entries meet these
_MATRIX = Shape.of("m", "n")


def qualified(
    qualifiers: frozenset[str], rows: int, columns: int, numbers: Callable[[int], Any], random: Random
) -> Array:
    """A matrix that is made of these numbers, and has the qualifiers exactly until it is rounded."""
    exact = draw_from(
        qualifiers,
        rows,
        columns,
        lambda count: [fmpq(*float(x).as_integer_ratio()) for x in numbers(count)],
        random,
    )
    if exact is None:
        raise Redraw
    return Value(exact, _MATRIX).to_array().astype(complex if "complex" in qualifiers else float)


def are_possible(specification: Specification, sizes: Sizes) -> bool:
    """Whether the qualifiers, and the hypotheses that speak only of sizes, allow these."""
    about_sizes = [given for given in specification.givens if not any(t.symbols for t in given.terms)]
    return hold(about_sizes, {}, sizes, 0) and all(
        fits(specification.qualifiers(symbol), *symbol.shape.at(sizes))
        for symbol in (*specification.arguments, *specification.results)
        if symbol.size_names <= sizes.keys()
    )


def drawn_arguments(specification: Specification, draw: Draw, precision: Precision) -> dict[str, Any]:
    is_turned = draw.style.pattern == "thin" or draw.style.size > 100
    turn = draw.turn % max(len(specification.size_names), 1) if is_turned else None
    if (sizes := sizes_for(specification, draw.style.size, turn, draw.seed)) is None:
        raise Redraw
    return _at(specification, sizes, draw, precision)


def _at(specification: Specification, sizes: Sizes, draw: Draw, precision: Precision) -> dict[str, Any]:
    style, symbols = draw.style, specification.arguments
    ordinary, chosen = draw.ordinary(), symbols[draw.turn % len(symbols)]
    values: dict[str, Any] = {}
    for symbol in symbols:
        is_styled = style.scope == "all" or (symbol == chosen) == (style.scope == "one")
        values[symbol.name] = _value(specification, symbol, sizes, draw if is_styled else ordinary, precision)
    if style.pattern in ("ties", "near", "opposite") and style.scope == "all":
        _pair_off(specification, values, draw)
    free = {symbol: specification.qualifiers(symbol) for symbol in symbols}
    givens = specification.givens
    # Moving every entry would spoil what the style is for, so only an equation is worth that.
    may_move = not style.kinds or any(given.sign in ("=", "~", "is") for given in givens)
    found = repaired(givens, free, values, sizes, may_move) if givens else values
    if found is None:
        raise Redraw
    return {name: value if np.ndim(value) else np.asarray(value).item() for name, value in found.items()}


@lru_cache(maxsize=256)
def sizes_for(specification: Specification, size: int, turn: int | None, seed: int) -> Sizes | None:
    """There are only a dozen or so for one seed, since JAX compiles a function anew for each."""
    names, random = specification.size_names, Random(f"{seed} {size} {turn}")
    count = len(names)
    if specification.objective:  # each of its inputs takes many evaluations
        size = min(size, 7)
    if size < 3:
        wanted = [size + 1] * count
    elif size < 5 or size > 100:
        wanted = [3 + k % 6 for k in range(count)][:: 1 if size == 3 else -1]
    else:
        least = LARGE if size > 7 else 2 if size == 5 else max(2, 9 - count)
        wanted = random.sample(range(least, least + count + (size == 5) * 3), count)
    if turn is not None and names:
        wanted[turn] = 1 if size <= 100 else random.randint(LONGEST // 2, LONGEST) if size > 200 else 40
    failed: list[Sizes] = []
    for attempt in range(TRIES):
        sizes = _affordable(specification, dict(zip(names, wanted, strict=True)))
        if sizes not in failed and are_possible(specification, sizes):
            if _has_answers(specification, sizes) or len(failed) == MOST_FAILED:
                return sizes
            failed.append(sizes)
        if attempt < 10:
            wanted = random.sample(wanted, count)
        else:
            wanted = [random.choice((old, random.randint(1, 2 + attempt // 4))) for old in wanted]
    return failed[0] if failed else None


def _has_answers(specification: Specification, sizes: Sizes) -> bool:
    """Whether an ordinary input does. With fewer rows than columns, X'*X has no inverse."""
    for twin in range(2):
        with suppress(Redraw, *NO_VALUE), np.errstate(all="ignore"):
            values = _at(specification, sizes, Draw(Style(numbers="real"), 0, twin=twin), DOUBLE)
            for term in specification.formulas if specification.eliminated else ():
                exactly(term, values, sizes)
            return True
    return False


def _affordable(specification: Specification, sizes: dict[str, int]) -> dict[str, int]:
    def cost() -> int:
        every = {name: max(sizes.values()) for r in specification.results for name in r.size_names} | sizes
        return sum(program_of(term).cost(every) for term in specification.terms)

    while sizes and max(sizes.values()) > 3 and cost() > BUDGET:
        largest = max(sizes, key=sizes.__getitem__)
        now = sizes[largest]
        sizes[largest] = max(now // 2, LARGE) if now > LARGE + 8 else min(now - 1, 8)
    return sizes


def _value(
    specification: Specification, symbol: Symbol, sizes: Sizes, draw: Draw, precision: Precision
) -> Any:
    has, shape = specification.qualifiers(symbol), [size.at(sizes) for size in axes(symbol)]
    if isinstance(symbol, Index):
        return int(draw.rng.integers(symbol.count.at(sizes)))
    rows, columns = symbol.shape.at(sizes)
    count = shape[0] if isinstance(symbol, Family) else 1
    if has - _SHAPELESS:
        stack = [_structured(has, rows, columns, draw) for _ in range(count)]
    else:
        stack = _entries(has, shape, draw).reshape(count, rows, columns)
    if min(rows, columns) > 1:
        stack = [_with_spectrum(has, member, draw, precision) for member in stack]
    if "nonzero" in all_of(has):
        draw.require(all(member.any() for member in stack))
    if "invertible" in all_of(has):
        draw.require(np.linalg.cond(stack).max() <= 1.01 * precision.condition)
    value = np.reshape(stack, shape)
    return value if "complex" in has or "orthonormal" in all_of(has) else draw.typed(value)


def _entries(has: frozenset[str], shape: list[int], draw: Draw) -> Array:
    if not shape and "positive" in has:
        return np.array(draw.positive())
    values = draw.points(*shape or [1]) + 0.0
    if draw.style.pattern == "turns":  # each row is a multiple of a right angle long, or nearly so
        lengths = draw.choice(2, 1, 4, 2 - draw.style.gap, 4 + draw.style.gap) * np.pi / 2
        values *= lengths / np.linalg.norm(values, axis=-1, keepdims=True)
    if "positive" in has:
        return np.abs(values) + (values == 0)
    return values + 1j * draw.array(*values.shape) if "complex" in has else values


def _structured(has: frozenset[str], rows: int, columns: int, draw: Draw) -> Array:
    style, is_isometry = draw.style, "orthonormal" in all_of(has)

    def numbers(count: int) -> Array:
        if not is_isometry:
            return (draw.array(rows, columns) if count == rows * columns else draw.array(count)).ravel()
        if style.pattern == "near":  # so nearly a signed permutation
            return np.eye(count)[draw.rng.integers(count)] + draw.rng.normal(size=count) * style.gap
        sparse = style.pattern in ("zeros", "null") or (draw.whole and draw.rng.random() < 0.5)
        return draw.rng.integers(-1, 2, count) if sparse else draw.rng.integers(-(2**12), 2**12, count)

    if style.pattern == "null" and all_of(has) & {"posdef", "orthonormal"} and "skew" not in has:
        return np.eye(rows, columns)
    return qualified(has, rows, columns, numbers, Random(int(draw.rng.integers(2**32))))


def _with_spectrum(has: frozenset[str], a: Array, draw: Draw, precision: Precision) -> Array:
    """Eigenvalues that repeat or lie far apart. For a rotation, an angle at which formulas break down."""
    names, style, size = all_of(has), draw.style, min(a.shape)
    if "skew" in names or any(each.vanishes for each in implied(has)):
        return a
    if "orthonormal" in names:
        return _turned(a, draw) if style.pattern == "turns" and not names & {"symmetric", "hermitian"} else a
    if not (style.pattern in ("graded", "repeated") or "invertible" in names):
        return a
    if names & {"symmetric", "hermitian"}:
        values, left = (part[..., ::-1] for part in np.linalg.eigh(a))
        signs = np.where((values < 0) & ("psd" not in names), -1, 1)
        right, spectrum = (left * signs).conj().T, np.abs(values)
    else:
        left, spectrum, right = np.linalg.svd(a, full_matrices=False)
    top = spectrum.max()
    if style.pattern == "graded":
        spectrum = top * np.geomspace(1, max(style.gap, 1 / precision.condition), size)
    elif style.pattern == "repeated":
        spectrum = np.where(np.arange(size) == draw.choice(0, size - 1), top, top / 3)
    elif spectrum.min() >= top / (most := 100 if style.pattern == "plain" else precision.condition):
        return a
    elif draw.whole:
        return a + np.eye(size) * np.ceil(top / 10) if "psd" in names else a
    else:
        spectrum = np.maximum(spectrum, top / most)
    return patterned(has, left * spectrum @ right)


def _turned(basis: Array, draw: Draw) -> Array:
    gap, turn = draw.style.gap, np.eye(basis.shape[1])
    angle = draw.choice(np.pi, np.pi - gap, gap, np.pi, np.pi / 2, 3.0)
    cosine, sine = np.cos(angle), np.sin(angle) * (angle != np.pi)
    turn[:2, :2] = [[cosine, -sine], [sine, cosine]]
    if basis.shape[0] != basis.shape[1]:
        return basis
    turned = basis @ turn @ basis.conj().T
    return turned if sine else (turned + turned.conj().T) / 2


def _pair_off(specification: Specification, values: dict[str, Any], draw: Draw) -> None:
    """Arguments that are declared alike become equal, opposite, or nearly so."""
    firsts: dict[object, Array] = {}
    for symbol in specification.arguments:
        has, own = specification.qualifiers(symbol), values[symbol.name]
        first = firsts.setdefault((has, np.shape(own), type(symbol)), own)
        is_free = not has - _SHAPELESS and draw.style.pattern != "opposite"  # the style has seen to those
        if first is own or is_free or isinstance(symbol, Index) or draw.whole:
            continue
        if draw.style.pattern == "ties":
            values[symbol.name] = first
        else:
            is_opposite = draw.style.pattern == "opposite" and "invertible" not in all_of(has)
            moved = (-first if is_opposite else first) + own * draw.style.gap
            values[symbol.name] = conformed_to(symbol, has, np.asarray(moved))
