"""Relations for diagonal matrices, entrywise products, the norms that are not Euclidean, and medians."""

from ...algebra.sizes import ONE
from ..kernel.blocks import ones
from ..kernel.operations import is_diagonal
from ..kernel.polynomials import Atom, Poly, of_word
from .ledger import UNIT
from .orders import only_atom, only_word
from .state import Search


def diagonal(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    column = ones(a.shape.rows)
    search.learn("diagonal_times_vector", a, column)
    has_vectors = search.effort or ONE in search.reading.goal.conclusion.poly.shape
    for other in search.like(atom, "diag", "inverse"):
        if is_diagonal(other) and search.first_time("diagonals", frozenset((atom, other)), bool(has_vectors)):
            search.learn("diagonals_commute", a, other.poly * column)
            if has_vectors and other.operation == "diag":
                search.learn("diagonal_times_vector", a, *other.parts)
    word = only_word(a)
    if word[0].operation == "reversal":
        search.define(atom, "flipped_diagonal", of_word(word[1:]))
    elif word[0].operation == "kron" and len(word) == 1:
        search.define(atom, "kron_of_diagonals", *word[0].parts)
    elif word[0].operation == "hadamard" and len(word) == 2 and word[1].operation == "ones":
        search.define(atom, "row_sums_of_hadamard", *word[0].parts)


def product(search: Search, atom: Atom) -> None:
    if search.effort and any(other.operation == "ones" for other in search.seen):
        search.learn("diagonal_times_vector", atom.poly * ones(atom.shape.columns), ones(atom.shape.rows))
    for a, b in (atom.parts, atom.parts[::-1]):
        word = only_word(a)
        rows, columns = map(ones, a.shape)
        if not word:
            search.learn("row_sums_of_hadamard", b, a)
        elif all((inner := only_atom(part)) and inner.operation == "kron" for part in (a, b)):
            search.define(atom, "hadamard_of_krons", *word[0].parts, *only_word(b)[0].parts)
        elif is_diagonal(word[0]):
            inner = of_word(word[1:], a.shape.rows)
            search.define(atom, "hadamard_of_scaled", word[0].poly * rows, inner, b, columns)
        elif is_diagonal(word[-1]):
            search.define(atom, "hadamard_of_scaled", rows, of_word(word[:-1]), b, word[-1].poly * columns)
        elif (inner_atom := only_atom(a)) and inner_atom.operation == "hadamard":
            search.learn("hadamard_is_associative", *inner_atom.parts, b)
            search.learn("hadamard_is_associative", *inner_atom.parts[::-1], b)


def norm(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    if _takes_out_scalar(search, atom):
        return
    if atom.operation == "rownorms":
        for other in search.like(atom, "rownorms"):
            search.learn("rownorms_from_gram", a, *other.parts)
    elif not a.shape.is_column and (a.T.shape.is_column or str(a.T) < str(a)):
        search.define(atom, f"{atom.operation}_of_transpose", a)


def median(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    shifts = {(m, word[1:]): c for (m, word), c in a.terms.items() if word and word[0].operation == "ones"}
    if row := Poly(a.shape._replace(rows=ONE), shifts):
        search.define(atom, "median_after_translation", a - ones(a.shape.rows) * row, row.T)
    else:
        _takes_out_scalar(search, atom)


def _takes_out_scalar(search: Search, atom: Atom) -> bool:
    factor, rest = search.content(*atom.parts)
    if factor != UNIT:
        search.define(atom, f"{atom.operation}_of_multiple", factor, rest)
    return factor != UNIT
