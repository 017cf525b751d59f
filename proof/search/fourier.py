"""Relations for the DFT, flips and circulants."""

from itertools import pairwise

from ..kernel.blocks import ones
from ..kernel.operations import is_diagonal
from ..kernel.polynomials import Atom
from .state import Search


def is_fourier(letter: Atom) -> bool:
    return letter.operation in ("dft", "conjugate dft", "reversal")


def _written(search: Search) -> set[str]:
    return {atom.operation for value in search.values for atom in value.inside}


def constants(search: Search, atom: Atom) -> None:
    column = ones(atom.shape.rows)
    if atom.operation == "reversal":
        search.learn("flipping_twice", column)
        search.learn("flipped_ones", column)
    elif relation := search.use("dft_is_orthogonal", column):
        search.algebra.learn(relation)
        search.algebra.learn(search.algebra.image("conj", relation))
        if "reversal" in _written(search) and (relation := search.use("dft_of_flip", column)):
            for operation in ("transpose", "conj", "adjoint"):
                search.algebra.learn(search.algebra.image(operation, relation))
            search.algebra.learn(relation)


def circulant(search: Search, atom: Atom) -> None:
    """Diagonalises it if the claim has a DFT, or if the simpler laws have failed."""
    (x,) = atom.parts
    written = _written(search)
    if "ones" in written and not written & {"diag", "dft"}:
        search.learn("row_sums_of_circulant", x)
    if "reversal" in written:
        search.learn("transposed_circulant", x)
        search.learn("flipped_circulant", x)
    if written & {"dft", "conjugate dft"} or search.effort > ("reversal" in written):
        relation = search.use("dft_diagonalises", x)
        if relation and atom.is_real and _prefers_conjugate_form(search):
            relation = search.algebra.image("conj", relation)
        search.algebra.define(atom, relation)


def _prefers_conjugate_form(search: Search) -> bool:
    """A real circulant is both F^H*D*F/n and F*conj(D)*F^H/n. The claim's words tell which will cancel."""

    def kind(letter: Atom) -> str:
        inner = {atom.operation for atom in letter.inside}
        if letter.operation in ("dft", "conjugate dft", "kron"):
            return "G" if "conjugate dft" in inner else "F" if "dft" in inner else ""
        return "C" if "circ" in inner and not is_diagonal(letter) else "D" * is_diagonal(letter)

    pairs = [
        kind(a) + kind(b) for _, word in search.reading.goal.conclusion.poly.terms for a, b in pairwise(word)
    ]
    return sum(map(pairs.count, ("FD", "DG", "GC", "CF"))) > sum(map(pairs.count, ("GD", "DF", "FC", "CG")))
