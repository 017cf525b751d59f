"""log det lies below its tangents. That is why the likeliest covariance is the sample's."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.indices import at, fresh
from ...kernel.polynomials import Atom, Poly
from ...kernel.statements import nonnegative, positive
from ...kernel.theories import (
    exponentials,
    products,
    sums,
)
from ...kernel.theories import factorisations as roots
from ...kernel.theories.arithmetic import inverse
from ...kernel.theories.determinants import det
from ...kernel.theories.eigenvalues import eig
from ...kernel.theories.entries import diag
from ...kernel.theories.factorisations import sqrtm
from ...kernel.theories.families import entry
from ..agenda import BOUNDS, SWEEPS, Cost, from_effort, lemma
from ..hints import by, sure
from ..ledger import UNIT
from ..state import Instance, Search
from .factorisations import choice_for, diagonalise, in_claim, solve_for, unfold
from .matrix_roots import root_of_definite
from .rankings import similar


def _log_det_as_sum(search: Search, s: Poly) -> None:
    """Rewrites log det S as the sum of the logarithms of the eigenvalues."""
    q, k = diagonalise(search, s, choice_for(search, s, "eigenvectors")), fresh(s.shape.rows, s)
    value = entry(eig(s), at(k))
    logarithm = exponentials.log(value)
    search.learn(exponentials.exp_of_log, value)
    search.algebra.settle()
    whole = sums.summed(k, logarithm)
    steps = (
        search.use(similar, s, diag(eig(s)), q),
        search.use(products.determinant_of_diagonal, eig(s)),
        search.use(logic.congruence, "product", (k, value), (k, exponentials.exp(logarithm))),
        search.use(products.exp_of_summed, k, logarithm),
    )
    if steps[-1] and all(steps):
        search.ledger.add(*filter(None, steps[:-1]), (-UNIT, steps[-1]))
    link = search.use(logic.congruence, "log", (det(s),), (exponentials.exp(whole),))
    if link and (undone := search.use(exponentials.log_of_exp, whole)):
        solve_for(search, exponentials.log(det(s)), search.ledger.add(link, undone))


@SWEEPS.add("eig", cost=Cost.DEFINITIONS - 4)
def _by_eigenvalues(search: Search, in_sight: list[Poly]) -> None:
    """Where the claim takes the logarithms of a matrix's eigenvalues, its log det is their sum."""
    logarithms = in_claim(search, "log")
    for values in in_claim(search, "eig"):
        is_wanted = any(values in atom.inside for atom in logarithms)
        if is_wanted and search.first_time(_by_eigenvalues, values) and search.show(positive(*values.parts)):
            _log_det_as_sum(search, *values.parts)


@lemma("let S: matrix(n, n) complex posdef; show log(det(S)) <= tr(S) - n")
def log_det_below_trace(search: Search, s: Poly) -> None:
    """Each eigenvalue has log λ ≤ λ - 1."""
    _log_det_as_sum(search, s)
    value = entry(eig(s), at(k := fresh(s.shape.rows)))
    logarithm = exponentials.log(value)
    search.use(
        logic.replacement, ">=", by(search, exponentials.exp_is_convex, logarithm), value - logarithm - 1
    )
    search.assume(nonnegative(by(search, sums.sum_of_nonnegatives, k, value - logarithm - 1)))


@lemma("let A, B: matrix(n, n) posdef; show log(det(A)) - log(det(B)) <= tr(B^-1*A) - n")
def log_det_is_concave(search: Search, a: Poly, b: Poly) -> None:
    search.use(root_of_definite, b)
    unfold(search, b, by(search, roots.matrix_root_squares, b))
    search.learn(logic.congruence, "det", (b,), (sqrtm(b) ** 2,))
    search.algebra.settle()
    undone = sure(search.invert(sqrtm(b)))
    search.bound(log_det_below_trace, undone * a * undone)


@BOUNDS.add("log", efforts=from_effort(1))
def _tangents_of_log_det(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    """log det lies below its tangent at each other matrix in sight, at its inverse, and at the identity."""
    logs = [each for each in atoms if each.operation == "log"]
    found = [d.parts[0] for log in logs for d in sorted(log.parts[0].atoms) if d.operation == "det"]
    for a in (d.parts[0] for d in sorted(atom.parts[0].atoms) if d.operation == "det"):
        if search.show(positive(a), 0):
            yield log_det_below_trace, a
            for b in (b for b in dict.fromkeys(found) if b.shape == a.shape and b != a and search.invert(b)):
                yield from ((log_det_is_concave, a, point) for point in (b, inverse(b)))
