"""Relations for traces of Kronecker products, diagonal matrices, entrywise products and inverted blocks."""

from ..kernel.blocks import ones, slots
from ..kernel.operations import is_diagonal
from ..kernel.polynomials import Atom, Poly, identity, of_word, total
from ..kernel.statements import zero
from .orders import around, only_word, readings
from .partitions import row_cuts
from .state import Search


def trace(search: Search, atom: Atom) -> None:
    word = min(readings(atom), key=lambda word: word[-1].operation != "conv")
    if len(word) == 1 and word[0].operation == "kron":
        search.define(atom, "trace_of_kron", *word[0].parts)
    elif all(map(is_diagonal, word)):
        search.define(atom, "trace_of_diagonal", of_word(word) * ones(word[0].shape.rows))
    elif word[-1].operation == "rownorms" and word[:-1] == only_word(word[-1].poly.T):
        search.define(atom, "squared_rownorms", *word[-1].parts)
    for i, letter in enumerate(word):
        if letter.operation not in ("inverse", "conv", "hadamard"):
            continue
        before, after = around(word, i, i + 1)
        if letter.operation == "conv":
            search.define(atom, "inner_product_of_vecs", (after * before).T, letter.poly)
        elif letter.operation == "hadamard":
            for a, b in (letter.parts, letter.parts[::-1]):
                search.learn("trace_with_hadamard", a, b, (after * before).T)
        elif not any(other.operation == "slot" for other in word):
            _by_blocks(search, atom, before, letter, after)


def _by_blocks(search: Search, atom: Atom, before: Poly, inverse: Atom, after: Poly) -> None:
    if len(cuts := row_cuts(*inverse.parts)) > 1:
        gap = total(inverse.shape, (part * part.T for part in slots(cuts))) - identity(inverse.shape.rows)
        if search.show(zero(gap)):
            split = search.ledger.combine([(before, gap, inverse.poly * after)])
            search.algebra.define(atom, search.algebra.image("tr", split))
