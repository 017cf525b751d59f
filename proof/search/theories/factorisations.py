"""Writes a matrix as the product of its factors, and finds square roots by their uniqueness."""

from collections.abc import Iterator

from ....algebra.sizes import SCALAR
from ...kernel import logic
from ...kernel.blocks import ones, spelled, units
from ...kernel.indices import at, fresh
from ...kernel.polynomials import Atom, Poly, identity, of_word, trace
from ...kernel.statements import Statement, nonnegative, zero
from ...kernel.theories import arithmetic, determinants, norms, spectra, sums
from ...kernel.theories import eigenvalues as spectral
from ...kernel.theories import factorisations as laws
from ...kernel.theories.eigenvalues import eig, eigenvectors, left_vectors, right_vectors
from ...kernel.theories.entries import diag
from ...kernel.theories.factorisations import sqrtm
from ...kernel.theories.families import unit
from ...kernel.theories.roots import sqrt
from ..agenda import LAWS, STUCK, SWEEPS, Cost, lemma, sign_by
from ..guesses import stated
from ..hypotheses import equations
from ..ledger import UNIT
from ..orders import by_size, only_atom
from ..state import Search
from ..strategy import prove_within
from .semidefinite import ORDERS, dominates

_MOST_WRITTEN = 9
_SYMBOLS = ("symbol", "symmetric", "complex", "hermitian")

sign_by("sqrtm >=", laws.matrix_root_is_semidefinite)


@lemma("let Q: matrix(n, n) complex orthonormal; show Q*Q^H = I")
def square_orthonormal(search: Search, q: Poly) -> None:
    one = identity(q.shape.rows)
    search.learn(logic.congruence, "det", (q.H * q,), (one,))
    search.algebra.settle()
    search.use(logic.replacement, "!=", UNIT, determinants.det(q.H * q))
    search.use(arithmetic.factor_is_nonzero, determinants.det(q.H), determinants.det(q))
    search.use(logic.cancellation, q.H, q * q.H - one)


@lemma("let A, R: matrix(n, n) complex psd; given R*R = A; show sqrtm(A) = R")
def root_is_unique(search: Search, a: Poly, r: Poly) -> None:
    search.learn(laws.matrix_root_squares, a)
    search.algebra.settle()
    for x, y in ((r, sqrtm(a)), (sqrtm(a), r)):
        search.use(logic.replacement, ">=", a * 0, x * x - y * y)
        search.use(laws.matrix_root_is_monotone, x, y)
    search.use(arithmetic.zero_between, sqrtm(a) - r)


@lemma("let A: matrix(n, n) complex posdef; show sqrtm(A) is posdef")
def root_of_definite(search: Search, a: Poly) -> None:
    search.use(laws.matrix_root_squares, a)
    search.use(logic.congruence, "det", (sqrtm(a) * sqrtm(a),), (a,))
    search.use(spectra.definite_has_positive_determinant, a)
    root = determinants.det(sqrtm(a))
    search.algebra.learn(root * root - determinants.det(a))
    search.algebra.settle()
    search.use(logic.replacement, "!=", determinants.det(a), root * root)
    search.use(arithmetic.factor_is_nonzero, root, root)


sign_by("sqrtm >", root_of_definite)


@lemma("let A: matrix(n, n) complex psd; let W: matrix(n, k) complex; given tr(W^H*A*W) = 0; show A*W = 0")
def null_space(search: Search, a: Poly, w: Poly) -> None:
    search.learn(laws.matrix_root_squares, a)
    search.algebra.settle()
    gone = search.use(norms.squares_vanish_together, identity(a.shape.rows), sqrtm(a) * w)
    search.algebra.learn(search.ledger.add((sqrtm(a), gone)))


@STUCK.add(cost=Cost.BASES, efforts=[1, 3])
def _null_spaces(search: Search, goal: Poly) -> None:
    """Where a semidefinite form vanishes, so does the matrix's product with the vector."""
    for weight in [k.poly for k in search.known if k.sign == ">=" and k.poly.shape != SCALAR]:
        for w in search.values if any(equations(search)) else ():
            if (
                w.shape.rows == weight.shape.rows
                and w.atoms
                and search.algebra.is_zero(trace(w.H * weight * w))
            ):
                search.learn(null_space, weight, w)


def unfold(search: Search, matrix: Poly, relation: Poly | None) -> None:
    """Takes in the equation of a factorisation. A symbol gives way to its factors."""
    atom = only_atom(matrix) or only_atom(matrix.T)
    if (
        relation
        and matrix.shape != SCALAR
        and atom
        and atom.operation in _SYMBOLS
        and not search.algebra.is_defined(atom)
    ):
        search.algebra.unfold(only_atom(matrix) or atom, relation)
    else:
        search.algebra.learn(relation)


def orthonormal(search: Search, q: Poly, relation: Poly | None) -> None:
    search.algebra.learn(relation)
    if relation is not None and q.shape.is_square:
        search.learn(square_orthonormal, q)


def diagonalise(search: Search, a: Poly, choice: Poly) -> Poly:
    """Takes in the spectral theorem, and gives the eigenvectors."""
    q = eigenvectors(a, choice)
    orthonormal(search, q, search.use(spectral.eigenvectors_are_orthonormal, a, choice))
    unfold(search, a, relation := search.use(spectral.eigenvectors_diagonalise, a, choice))
    if relation:
        search.algebra.learn(search.ledger.combine([(q.H, relation, q)]))
    search.algebra.settle()
    signs_of_eigenvalues(search, a)
    return q


def signs_of_eigenvalues(search: Search, a: Poly) -> None:
    for law, sign in ((eigenvalues_of_definite, ">"), (eigenvalues_of_semidefinite, ">=")):
        if search.show(Statement(a, sign), 0) and (values := search.use(law, a)):
            search.assume(Statement(values, sign))


def _signs_of_eigenvalues(search: Search, a: Poly) -> None:
    q = diagonalise(search, a, a * 0)
    search.use(logic.replacement, ">=", search.use(norms.squares_are_nonnegative, a, q), diag(eig(a)))
    if gap := search.use(norms.full_rank_keeps_definiteness, a, q):
        search.use(logic.replacement, ">", gap, diag(eig(a)))


eigenvalues_of_semidefinite = lemma("let A: matrix(n, n) complex psd; show diag(eig(A)) is psd")(
    _signs_of_eigenvalues
)
eigenvalues_of_definite = lemma("let A: matrix(n, n) complex posdef; show diag(eig(A)) is posdef")(
    _signs_of_eigenvalues
)


def decompose(search: Search, a: Poly, choice: Poly) -> tuple[Poly, Poly] | None:
    """Takes in the singular value decomposition, and gives U and V."""
    if not (relation := search.use(spectral.singular_vectors_diagonalise, a, choice)):
        return None
    u, v = left_vectors(a, choice), right_vectors(a, choice)
    orthonormal(search, u, search.use(spectral.left_vectors_are_orthonormal, a, choice))
    orthonormal(search, v, search.use(spectral.right_vectors_are_orthonormal, a, choice))
    unfold(search, a, relation)
    search.algebra.learn(search.ledger.combine([(u.H, relation, v)]))
    search.algebra.settle()
    return u, v


def in_claim(search: Search, *operations: str) -> list[Atom]:
    atoms = frozenset().union(*(value.inside for value in search.values))
    return sorted((atom for atom in atoms if atom.operation in operations), key=by_size)


def choice_for(search: Search, a: Poly, *operations: str) -> Poly:
    """That of the factors which the claim names, or else any."""
    return next((atom.parts[1] for atom in in_claim(search, *operations) if atom.parts[0] == a), a * 0)


def _needs_factors(search: Search, values: Atom) -> bool:
    """A list that the goal states outright is first sought without them."""
    return search.effort > bool(stated(search, values)) and not search.algebra.is_defined(values)


@SWEEPS.add("eig", "eigenvectors", "svals", "left_vectors", "right_vectors", cost=Cost.DEFINITIONS - 1)
def _factors(search: Search, in_sight: list[Poly]) -> None:
    """The factors that the claim names come first. Eigenvalues alone bring in factors of their own."""
    if not search.first_time(_factors, min(search.effort, 2)):
        return
    for atom in in_claim(search, "eigenvectors", "left_vectors", "right_vectors"):
        (diagonalise if atom.operation == "eigenvectors" else decompose)(search, *atom.parts)
    for atom in in_claim(search, "svals"):
        (a,) = atom.parts
        search.bound(spectral.singular_values_are_nonnegative, a)
        if relation := search.use(spectral.squared_singular_values, a):
            for own in eig(a.H * a).atoms if eig(a.H * a).shape != SCALAR else ():
                if own.operation == "eig":
                    search.algebra.define(own, relation)
        if _needs_factors(search, atom) and not decompose(
            search, a, choice_for(search, a, "left_vectors", "right_vectors")
        ):
            diagonalise(search, a.H * a, choice_for(search, a.H * a, "eigenvectors"))
    for atom in in_claim(search, "eig"):
        if _needs_factors(search, atom):
            diagonalise(search, *atom.parts, choice_for(search, *atom.parts, "eigenvectors"))


@SWEEPS.add("eig", "svals", "eigenvectors", "left_vectors", cost=Cost.DEFINITIONS - 3)
def _at_fixed_sizes(search: Search, in_sight: list[Poly]) -> None:
    """Factors are never written out, so their words must know that the unit vectors span the space."""
    for atom in in_claim(search, "eig", "svals", "eigenvectors", "right_vectors"):
        size = atom.shape.rows
        if 1 < (size.fixed or 0) <= _MOST_WRITTEN and search.first_time(_at_fixed_sizes, atom):
            span, last = spelled(identity(size)) - identity(size), units(size)[-1]
            if search.show(zero(span)) and search.first_time(_at_fixed_sizes, size):
                search.algebra.impose((last * last.T).word, span)
            if atom.shape.is_column and zero(span) in search.ledger:
                search.algebra.learn(search.ledger.combine([(ones(size).T, span, atom.poly)]))
                for v in (
                    v
                    for v in search.values
                    if v.shape == atom.shape and (x := only_atom(v)) and x.operation == "symbol"
                ):
                    search.algebra.define(*(v.H * v).atoms, search.ledger.combine([(v.H, span, v)]))


def _roots(search: Search, atom: Atom) -> Iterator[Poly]:
    (a,) = atom.parts
    match a.by_word():
        case [(c, word)]:
            if c != UNIT and search.show(nonnegative(c), 0):
                yield sqrt(c) * sqrtm(of_word(word, a.shape.rows))
            elif len(word) % 2 == 0:
                yield of_word(word[: len(word) // 2], a.shape.rows)
            if c == UNIT and len(word) > 2 and (inside := of_word(word[1:-1])).shape.is_square:
                yield word[0].poly * _root(search, inside) * word[-1].poly
            if c == UNIT and len(word) == 1 and word[0].operation == "inverse":
                yield from filter(None, [search.invert(_root(search, *word[0].parts))])
    for other in (
        search.like(atom, "diag", "summed") if (inner := only_atom(a)) and inner.operation == "diag" else ()
    ):
        if all(
            prove_within(search, each, range(2))
            for each in (zero(other.poly**2 - a), nonnegative(other.poly))
        ):
            yield other.poly
    yield a
    yield from stated(search, atom)


def _root(search: Search, a: Poly) -> Poly:
    """The root, with its laws taken in."""
    search.learn(laws.matrix_root_squares, a)
    return sqrtm(a)


@LAWS.add("sqrtm", cost=Cost.ARGUMENTS + 1)
def matrix_root(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    for guess in _roots(search, atom):
        search.algebra.settle()
        if atom not in guess.inside and (relation := search.use(root_is_unique, a, guess)):
            search.algebra.define(atom, relation)
            return
    if search.first_time(matrix_root, atom):
        search.use(root_of_definite, a)
        search.learn(laws.matrix_root_squares, a)
        search.learn(determinants.determinant_of_product, atom.poly, atom.poly)
        search.learn(logic.congruence, "det", (atom.poly * atom.poly,), (a,))


@ORDERS.add("sqrtm")
def _of_roots(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Poly | None]:
    for other in atoms:
        if other.operation == "sqrtm" and dominates(search, *atom.parts, *other.parts):
            yield search.use(laws.matrix_root_is_monotone, atom.poly, other.poly)


@LAWS.add("power", cost=Cost.MATRICES)
def _power_in_a_basis(search: Search, atom: Atom) -> None:
    """(Q*D*Q')^k is Q*D^k*Q', and D^k has the powers of D's entries."""
    base, k = atom.parts
    if len(base.terms) != 1 or not base.word or base != of_word(word := base.word):
        return
    if len(word) == 3 and word[0].operation == "eigenvectors":
        q = word[0].poly
        if relation := search.use(arithmetic.powers_intertwine, base, q, word[1].poly, k):
            search.algebra.define(atom, search.ledger.combine([(UNIT, relation, q.H)]))
    elif (
        len(word) == 1
        and word[0].operation == "diag"
        and word[0].parts[0].word[0].operation in ("eig", "svals")
    ):
        j = fresh(base.shape.rows, base, k)
        place = unit(base.shape.rows, at(j))
        if relation := search.use(arithmetic.powers_intertwine, base, place, place.T * base * place, k):
            search.define(atom, sums.sum_of_zeros, j, search.ledger.combine([(UNIT, relation, place.T)]))
