"""Takes determinants of products and of relations, and so finds which matrices are invertible."""

from ...algebra.sizes import SCALAR
from ...algebra.terms import Apply, Named
from ..kernel import logic
from ..kernel.blocks import is_literal
from ..kernel.polynomials import Poly, Word, identity
from ..kernel.statements import invertible
from ..kernel.theories import determinants, kronecker
from ..kernel.theories.arithmetic import inverse
from ..kernel.theories.determinants import det
from .ledger import UNIT
from .orders import over, terms
from .state import Search


def as_written(search: Search) -> None:
    """Splits the products that the claim inverts, takes the determinant of, or has in a hypothesis."""
    values = search.reading.values
    waiting = [t.arguments[0] for t in values if isinstance(t, Apply) and t.operation in ("det", "pow")]
    waiting += [step.left for step in search.claim.steps if step.sign == "is"]
    for given in search.claim.givens:
        if given.sign == "=" and given.left.shape.is_square and given.left.shape != SCALAR:
            waiting += [given.left, given.right]
            _equate(search, values[given.left].poly, values[given.right].poly)
    while waiting:
        term = waiting.pop()
        operation = term.operation if isinstance(term, Apply) else None
        if term.shape != SCALAR and (isinstance(term, Named) or operation in ("transpose", "mul", "kron")):
            waiting += term.parts
            square = [poly for part in term.parts if (poly := values[part].poly).shape.is_square]
            if len(square) == 2 and any(len(poly.terms) > 1 for poly in square):
                _split(search, square[0], square[1], operation == "kron")


def _split(search: Search, a: Poly, b: Poly, is_kron: bool) -> None:
    if not is_kron:
        eye = identity((a * b).shape.rows)
        search.learn(determinants.determinant_of_product, a * eye, b * eye)
        return
    search.learn(kronecker.determinant_of_kron, a, b)
    if all(search.show(invertible(part), 0) and search.inverse(part) for part in (a, b)):
        search.learn(kronecker.mixed_product, a, b, inverse(a), inverse(b))


def _equate(search: Search, left: Poly, right: Poly) -> None:
    """Equal matrices have equal determinants, so if one is invertible then so is the other."""
    if is_literal(left) or not search.first_time("equate", left, right):
        return
    if (relation := search.use(logic.congruence, "det", (left,), (right,))) is not None:
        search.algebra.learn(relation)
        search.ledger.add((-UNIT, relation))
        for a, b in ((left, right), (right, left)):
            if search.via(invertible(a), det(b), 0):
                search.assume(invertible(a))


def in_relations(search: Search) -> None:
    """Takes the determinant of each relation between square matrices that has a product on one side."""
    for rewrite in list(search.algebra.rewrites):
        relation, word = rewrite.relation, rewrite.word
        if word and relation.shape.is_square and not any(a.operation == "inverse" for a in relation.atoms):
            first, *rest = terms(relation)
            if len(rest) < 2:
                _equate(search, first, first - relation)
            elif len(set(word)) == len(word) == 2 and word[0].shape.is_square and not rewrite.monomial:
                _factor(search, relation, word)


def _factor(search: Search, relation: Poly, word: Word) -> None:
    """A*B + p*A + q*B + r*I = 0 says that (A + q*I)*(B + p*I) is a multiple of I."""
    scale = over(1, relation.terms[(), word])
    eye = identity(relation.shape.rows) * scale
    a, b = (x.poly + eye * relation.terms.get(((), (y,)), 0) for x, y in (word, word[::-1]))
    if (right := a * b - relation * scale).number:
        search.learn(determinants.determinant_of_product, a, b)
        _equate(search, a * b, right)
        search.algebra.settle()
        search.invert(a)
