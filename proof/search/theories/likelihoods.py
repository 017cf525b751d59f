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
from ..agenda import BOUNDS, from_effort, lemma
from ..hints import by, sure
from ..ledger import UNIT
from ..state import Instance, Search
from .factorisations import diagonalise, solve_for, unfold
from .matrix_roots import root_of_definite
from .rankings import similar


@lemma("let S: matrix(n, n) complex posdef; show log(det(S)) <= tr(S) - n")
def log_det_below_trace(search: Search, s: Poly) -> None:
    """Each eigenvalue has log λ ≤ λ - 1."""
    q, k = diagonalise(search, s, s * 0), fresh(s.shape.rows)
    value = entry(eig(s), at(k))
    logarithm = exponentials.log(value)
    search.learn(exponentials.exp_of_log, value)
    search.algebra.settle()
    search.use(
        logic.replacement, ">=", by(search, exponentials.exp_is_convex, logarithm), value - logarithm - 1
    )
    gap, whole = by(search, sums.sum_of_nonnegatives, k, value - logarithm - 1), sums.summed(k, logarithm)
    search.ledger.add(
        by(search, similar, s, diag(eig(s)), q),
        by(search, products.determinant_of_diagonal, eig(s)),
        by(search, logic.congruence, "product", (k, value), (k, exponentials.exp(logarithm))),
        (-UNIT, by(search, products.exp_of_summed, k, logarithm)),
    )
    relation = search.ledger.add(
        by(search, logic.congruence, "log", (det(s),), (exponentials.exp(whole),)),
        by(search, exponentials.log_of_exp, whole),
    )
    solve_for(search, exponentials.log(det(s)), relation)
    search.assume(nonnegative(gap))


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
