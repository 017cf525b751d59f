"""Relations for the inverses of matrices."""

from ...algebra.sizes import SCALAR
from ..kernel.polynomials import Atom, Poly, identity
from .state import Search


def relations(search: Search, atom: Atom) -> None:
    if atom.shape != SCALAR:
        search.learn("inverse_on_the_left", *atom.parts)
        search.learn("inverse_on_the_right", *atom.parts)


def from_another(search: Search, atom: Atom) -> None:
    """Writes an inverse as a multiple of a simpler one, perhaps in another basis."""
    (matrix,) = atom.parts
    ends = {(word[0], word[-1]) for _, word in matrix.terms if word}
    for other in sorted(search.seen):
        if other.operation == "inverse" and other.shape == atom.shape != SCALAR and len(other) <= len(atom):
            guesses = [other.poly] * (other != atom)
            guesses += [
                a.poly * other.poly * b.poly for a, b in ends if len(ends) == 1 and a.shape == b.shape
            ]
            if not search.algebra.is_defined(other) and any(_fits(search, atom, guess) for guess in guesses):
                return


def _fits(search: Search, atom: Atom, guess: Poly) -> bool:
    (matrix,) = atom.parts
    match search.algebra.reduce(matrix * guess).by_word():
        case [(c, ())] if atom not in guess.atoms and (scale := search.inverse(c)):
            gap = atom.poly - scale * guess
            undone = search.use("inverse_on_the_right", matrix)
            if undone and search.algebra.is_zero(rest := identity(atom.shape.rows) - scale * matrix * guess):
                search.ledger.add(undone, rest)
                search.define(atom, "cancellation", matrix, gap)
                return True
    return False
