"""Completes the square in a matrix: least squares, least norm, Gauss–Markov and the Kalman gain."""

from collections.abc import Iterator

from ....algebra.sizes import SCALAR
from ...kernel.polynomials import Atom, Poly, Word, of_word, total
from ...kernel.statements import Statement, nonnegative, positive
from ...kernel.theories.pseudoinverses import pinv
from ..agenda import SIGNS, Cost, from_effort
from ..ledger import HALF
from ..orders import powers_of, readings
from ..positivity import by_subtraction, take_away
from ..squares import hermitian_halves
from ..state import Search
from .semidefinite import LONGEST, as_rewritten, square

Square = tuple[Poly, Poly]  # M and W, for W'*M*W


def _terms(poly: Poly) -> list[tuple[Poly, list[Word]]]:
    """Each word, in all its readings if it stands in a trace, with its coefficient."""
    if poly.shape != SCALAR:
        return [(c, [word]) for c, word in poly.by_word()]
    traces = (atom for atom in sorted(poly.atoms) if atom.operation == "tr")
    return [(c, readings(atom)) for atom in traces if (c := powers_of(poly, atom).get(1))]


@SIGNS.add(">=", cost=Cost.SEARCHES, efforts=from_effort(1))
def by_completing(search: Search, statement: Statement, depth: int) -> Iterator[object]:
    poly = statement.poly
    if not depth or len(poly.terms) > LONGEST:
        return
    terms = _terms(poly)
    words = [word for _, forms in terms for word in forms]
    halves = list(dict.fromkeys(pair for word in words for pair in hermitian_halves(word)))
    for letter in dict.fromkeys(half.word[-1] for _, half in halves):
        for weight, half in _in_a_letter(search, terms, letter, poly):
            if gap := square(search, weight, half, poly.shape):
                yield take_away(search, statement, nonnegative(gap), depth - 1)
    squares = (
        (weight, half - centre) for weight, half in halves for centre in _centres(search, weight, half)
    )
    gaps = [
        as_rewritten(search, nonnegative(gap))
        for each in squares
        if (gap := square(search, *each, poly.shape))
    ]
    yield from by_subtraction(search, statement, gaps, depth)


def _in_a_letter(
    search: Search, terms: list[tuple[Poly, list[Word]]], x: Atom, poly: Poly
) -> Iterator[Square]:
    """X'*M*X + X'*B + B'*X, where M may be a sum. The centre is -M^-1*B, or else a term of the claim."""
    (start,), weights, shifts = x.poly.H.word, [], []
    if x.parts and x.operation != "transpose":
        return
    for c, forms in terms:
        if word := next((w for w in forms if w[:1] == (start,) and w[1:][-1:] == (x,)), None):
            weights.append(c * of_word(word[1:-1], x.shape.rows))
        elif word := next((w for w in forms if w[:1] == (start,)), None):
            shifts.append(c * of_word(word[1:], x.shape.rows) * (HALF if poly.shape == SCALAR else 1))
    if not weights or not shifts or any(shift.shape != x.shape for shift in shifts):
        return
    weight, shift = total(weights[0].shape, weights), total(x.shape, shifts)
    if {x, start} & (weight.inside | shift.inside):
        return
    for centre in dict.fromkeys(w for value in search.values for w in (value, value.H) if w.shape == x.shape):
        if not {x, start} & centre.inside and search.algebra.is_zero(weight * centre + shift):
            yield weight, x.poly - centre
    if len(weights) > 1 and search.show(positive(weight), 0) and (undone := search.invert(weight)):
        search.algebra.settle()
        yield weight, x.poly + undone * shift


def _centres(search: Search, weight: Poly, half: Poly) -> Iterator[Poly]:
    """The W that is best under an equation L*W = B."""
    for word in [rewrite.word for rewrite in search.algebra.rewrites]:
        for length in range(1, min(len(word) - 1, len(half.word)) + 1):
            if word[-length:] == half.word[:length] and (undone := search.inverse(weight)):
                left = of_word(word[:-length])
                if pinv(left).atoms <= search.seen and weight.number:
                    yield pinv(left) * left * half
                elif left.shape.is_column or left.shape.is_square:
                    continue
                elif scale := search.inverse(left * undone * left.H):
                    yield undone * left.H * scale * left * half
