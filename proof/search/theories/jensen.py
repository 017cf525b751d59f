"""Jensen's inequality over an index: tangents, and squares, taken at the weighted mean and then summed."""

from collections.abc import Iterator
from itertools import permutations

from ....algebra.sizes import SCALAR
from ...kernel.indices import at, fresh, substituted
from ...kernel.polynomials import Index, Poly, of_word
from ...kernel.statements import nonnegative, positive
from ...kernel.theories import arithmetic, norms
from ...kernel.theories.arithmetic import inverse
from ...kernel.theories.exponentials import log
from ...kernel.theories.sums import sum_of_nonnegatives, summed
from ..agenda import STUCK, Cost, lemma
from ..ledger import UNIT
from ..orders import column_and_row, powers_of, scalar, terms
from ..state import Search
from ..summands import counts, of_term
from .convexity import exp_above_tangent, log_below_tangent
from .families import instantiate

_MOST_SEQUENCES = 4


@lemma("let a, b, s, t: real positive; show a*(log(a) - log(b) - log(s) + log(t)) >= a - b*s/t")
def log_below_scaled_tangent(search: Search, a: Poly, b: Poly, s: Poly, t: Poly) -> None:
    search.bound(log_below_tangent, a, b * s * inverse(t))


def _summands(poly: Poly, k: Index) -> Iterator[Poly]:
    """What it is the sum of over k, if it is a single term."""
    for way in of_term(poly, at(k)) if len(poly.terms) == 1 else ():
        if way.k.count == k.count:
            yield substituted(way.body, way.k, at(k))


def _sequences(search: Search, goal: Poly, k: Index) -> list[Poly]:
    """The positive sequences of which the goal has the logarithm, or that of the sum."""
    found = [UNIT]
    for atom in sorted(each for each in goal.inside if each.operation == "log"):
        (a,) = atom.parts
        if not a.indices:
            found += _summands(a, k)
        elif len(a.indices) == 1 and (j := min(a.indices)).count == k.count:
            found.append(substituted(a, j, at(k)))
    for each in found:
        instantiate(search, each)
    return [each for each in dict.fromkeys(found) if search.show(positive(each), 0)][:_MOST_SEQUENCES]


def _log_sum(search: Search, k: Index, a: Poly, b: Poly) -> Poly | None:
    """Σ a*log(a/b) - A*log(A/B), recorded as not negative, where A and B are the sums of a and b."""
    gap = search.use(log_below_scaled_tangent, a, b, summed(k, a), summed(k, b))
    return gap and search.use(sum_of_nonnegatives, k, gap)


@STUCK.add("log", cost=Cost.SEARCHES - 2, efforts=[1])
def _by_log_sums(search: Search, goal: Poly) -> None:
    if search.aim.sign == "=" or goal.shape != SCALAR or not search.has_indices:
        return
    goal = search.algebra.reduce(goal)
    for count in counts(search, goal):
        k = fresh(count, goal)
        together: dict[Poly, Poly] = {}
        for a, b in permutations(_sequences(search, goal, k), 2):
            if not (gap := _log_sum(search, k, a, b)):
                continue
            weights = (powers_of(goal, atom).get(1) for atom in log(summed(k, b)).atoms)
            if not (weight := next(weights, None)):
                search.assume(nonnegative(gap))
            elif search.show(nonnegative(weight), 1) and (share := search.inverse(summed(k, a))):
                search.use(arithmetic.multiple_is_nonnegative, weight, share)
                part = search.use(arithmetic.multiple_is_nonnegative, weight * share, gap)
                if part and (
                    both := search.use(arithmetic.sum_is_nonnegative, together.get(a, part * 0), part)
                ):
                    together[a] = both
        for bound in together.values():
            search.assume(nonnegative(bound))


@STUCK.add("exp", cost=Cost.SEARCHES - 2, efforts=[1])
def _by_summed_tangents(search: Search, goal: Poly) -> None:
    """Each exponential under a sum lies above the tangent at an exponential outside it."""
    centres = [atom.parts[0] for atom in sorted(goal.atoms) if atom.operation == "exp"]
    for term in terms(goal) if centres and search.aim.sign != "=" and goal.shape == SCALAR else ():
        for way in (way for way in of_term(term, goal) if not way.is_plain):
            for atom in sorted(each for each in way.body.atoms if each.operation == "exp" and each.indices):
                instantiate(search, weight := way.body * inverse(atom.poly))
                for centre in centres:
                    gap = search.use(exp_above_tangent, centre, *atom.parts)
                    if gap and (gap := search.use(arithmetic.multiple_is_nonnegative, weight, gap)):
                        search.bound(sum_of_nonnegatives, way.k, gap)


@STUCK.add(cost=Cost.SEARCHES - 2, efforts=[1])
def _by_variance(search: Search, goal: Poly) -> None:
    """Where the square of a weighted sum is taken away, the weighted squares about the mean add up."""
    if search.aim.sign == "=" or not any(atom.operation in ("summed", "diag") for atom in goal.inside):
        return
    for mean in dict.fromkeys(_squared(goal)):
        for way in of_term(mean, goal):
            for weight, point in _weighted(way.body):
                instantiate(search, weight)
                if search.show(nonnegative(weight), 0) and (share := search.inverse(summed(way.k, weight))):
                    square = search.use(norms.squares_are_nonnegative, UNIT, (point - mean * share).H)
                    if square and (square := search.use(arithmetic.multiple_is_nonnegative, weight, square)):
                        search.bound(sum_of_nonnegatives, way.k, square)


def _squared(goal: Poly) -> Iterator[Poly]:
    """Each m such that the goal takes away a multiple of m*m'."""
    for (monomial, word), c in goal.terms.items():
        if c < 0 and (halves := column_and_row(word)) and halves[0].T == halves[1]:
            yield halves[0]
        elif c < 0 and goal.shape == SCALAR:
            yield from (atom.poly for atom, k in monomial if k == 2)


def _weighted(body: Poly) -> Iterator[tuple[Poly, Poly]]:
    """A term as a weight times a point."""
    for (monomial, word), c in body.terms.items() if len(body.terms) == 1 else ():
        if word:
            yield scalar(monomial, c), of_word(word)
        else:
            yield from ((atom.poly, body * inverse(atom.poly)) for atom, k in monomial if k > 0)
