"""Relations for the inverses of matrices."""

from collections.abc import Iterator

from ...algebra.sizes import SCALAR
from ..kernel.polynomials import Atom, Poly, identity
from ..kernel.statements import invertible, nonzero
from .ledger import UNIT
from .orders import outer_products
from .state import Search


def relations(search: Search, atom: Atom) -> None:
    if atom.shape != SCALAR:
        search.learn("inverse_on_the_left", *atom.parts)
        search.learn("inverse_on_the_right", *atom.parts)


def eliminate(search: Search, atom: Atom) -> None:
    """Writes an inverse in terms of simpler ones."""
    if atom.shape == SCALAR:
        return
    (matrix,) = atom.parts
    for guess in (*_from_another(search, atom), *_of_rank_one_update(search, matrix)):
        if search.algebra.is_zero(rest := identity(atom.shape.rows) - matrix * guess):
            search.ledger.add(search.use("inverse_on_the_right", matrix) or rest * 0, rest)
            search.define(atom, "cancellation", matrix, atom.poly - guess)
            return


def _from_another(search: Search, atom: Atom) -> Iterator[Poly]:
    """A multiple of another inverse, perhaps in another basis."""
    (matrix,) = atom.parts
    ends = {(word[0], word[-1]) for _, word in matrix.terms if word}
    bases = [(a.poly, b.poly) for a, b in ends if len(ends) == 1 and a.shape == b.shape == atom.shape]
    for other in search.like(atom, "inverse"):
        for left, right in [(UNIT, UNIT), *bases] if len(other) <= len(atom) else ():
            match search.algebra.reduce(matrix * (guess := left * other.poly * right)).by_word():
                case [(c, ())] if atom not in guess.inside and (scale := search.inverse(c)):
                    yield scale * guess


def _of_rank_one_update(search: Search, matrix: Poly) -> Iterator[Poly]:
    """The Sherman–Morrison formula, where the matrix without the update is invertible."""
    rows, base = outer_products(matrix)
    if len(rows) != 1 or not base or not search.signs.show(invertible(base), 0):
        return
    ((column, row),) = rows.items()
    if undone := search.invert(base):
        search.algebra.settle()
        divisor = search.algebra.reduce(row * undone * column + 1)
        if not search.signs.is_unit(divisor):  # the determinant lemma shows that it is not zero
            search.learn("determinant_of_product", undone, matrix)
            search.learn(
                "congruence", "det", (undone * matrix,), (identity(base.shape.rows) + undone * column * row,)
            )
            search.learn("sylvester", UNIT, undone * column, row)
            search.algebra.settle()
        if search.signs.show(nonzero(divisor), 0) and (scale := search.inverse(divisor)):
            yield undone - undone * column * row * undone * scale
