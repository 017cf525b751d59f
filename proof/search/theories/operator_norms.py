"""The operator norm: the triangle inequality, and chains of maps that each stretch by at most their norm."""

from collections.abc import Iterator

from ....algebra.sizes import SCALAR
from ...kernel import logic
from ...kernel.polynomials import Atom, Poly, identity, of_word, total
from ...kernel.statements import Statement, nonnegative
from ...kernel.theories import arithmetic, norms
from ...kernel.theories.eigenvalues import eigmax, norm2
from ...kernel.theories.roots import magnitude
from ..agenda import BOUNDS, SIGNS, Cost, lemma
from ..orders import only_atom, quotient, scalar
from ..positivity import take_away
from ..state import Instance, Search
from .eigenvalues import LARGEST, eigenvector, gram_roots


@lemma(
    "let x, y: vector(n); let a, b: real; given norm(x) <= a; given norm(y) <= b; show norm(x + y) <= a + b"
)
def _sum_of_short(search: Search, x: Poly, y: Poly, a: Poly, b: Poly) -> None:
    search.bound(norms.cauchy_schwarz, identity(x.shape.rows), x, y)
    search.show(triangular := nonnegative(magnitude(x) + magnitude(y) - magnitude(x + y)), 5)
    search.assume(triangular)


@lemma("let A: matrix(m, n); let v: vector(n) unit; show norm(A*v) <= norm2(A)")
def _image_is_short(search: Search, a: Poly, v: Poly) -> None:
    pass


@lemma("let A, B: matrix(m, n); show norm2(A + B) <= norm2(A) + norm2(B)")
def triangle(search: Search, a: Poly, b: Poly) -> None:
    v = eigenvector(search, (a + b).H * (a + b), LARGEST)
    search.use(_image_is_short, a, v)
    search.use(_image_is_short, b, v)
    search.bound(_sum_of_short, a * v, b * v, norm2(a), norm2(b))
    search.learn(logic.congruence, "sqrt", (v.H * (a + b).H * (a + b) * v,), (eigmax((a + b).H * (a + b)),))


@BOUNDS.add("eigmax")
def _bounds(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    """The triangle inequality, where two operator norms are of the parts of a third."""
    ends = {each.parts[0] for each in atoms if each.operation == "eigmax"}
    matrices = [v for v in search.values if v.shape.columns == atom.parts[0].shape.rows and v.H * v in ends]
    for whole in (v for v in matrices if v.H * v == atom.parts[0] and len(v.terms) > 1):
        for part in (v * k for v in matrices if v.shape == whole.shape and v != whole for k in (1, -1)):
            if (whole - part).H * (whole - part) in ends:
                yield triangle, part, whole - part


@lemma("let A: matrix(m, n); let X: matrix(n, k); show norm(A*X) <= norm2(A)*norm(X)")
def stretch(search: Search, a: Poly, x: Poly) -> None:
    pass


def _after(a: Poly, value: Poly) -> Poly | None:
    """X, if the value is A*X and A is a word."""
    start = a.word if len(a.terms) == 1 else ()
    if not start or not value or any(word[: len(start)] != start for _, word in value.terms):
        return None
    rests = [c * of_word(word[len(start) :], a.shape.columns) for c, word in value.by_word()]
    return total(rests[0].shape, rests)


def _stretches(search: Search, poly: Poly) -> Iterator[tuple[Poly, Poly, Poly]]:
    """c, A and X, such that c times one side of the lemma is a term of the polynomial."""
    inners = (only_atom(*atom.parts) for atom in sorted(poly.atoms) if atom.operation == "sqrt")
    for a in (
        a for end in inners if end and end.operation == "eigmax" for a in gram_roots(search, *end.parts)
    ):
        columns = [v for v in search.values if v.shape.rows == a.shape.columns and v.atoms]
        for x in dict.fromkeys([*filter(None, (_after(a, v) for v in search.values)), *columns]):
            for side, sign in ((magnitude(a * x), -1), (norm2(a) * magnitude(x), 1)):
                for (monomial, _), c in poly.terms.items() if len(side.terms) == 1 else ():
                    if c * sign > 0 and (rest := quotient(monomial, next(iter(side.terms))[0])) is not None:
                        yield scalar(rest, abs(c)), a, x


@SIGNS.add(">=", cost=Cost.MATRICES - 1)
def by_stretches(search: Search, statement: Statement, depth: int) -> Iterator[object]:
    """Peels one map off a norm of the goal. This costs no depth, since each map goes only once."""
    poly = statement.poly
    for c, a, x in (
        _stretches(search, poly) if depth and poly.shape == SCALAR and len(poly.terms) == 2 else ()
    ):
        if (gap := search.use(stretch, a, x)) and search.holds(arithmetic.multiple_is_nonnegative, c, gap):
            yield take_away(search, statement, nonnegative(c * gap), depth)
