"""Relations for Kronecker products, vec, diagonal matrices, circulants, other norms and medians."""

from collections.abc import Iterable
from itertools import pairwise

from flint import fmpq

from ...algebra.sizes import ONE
from ..kernel.blocks import ones, slots
from ..kernel.operations import is_diagonal, vec
from ..kernel.polynomials import Atom, Poly, Word, constant, identity, of_word, total
from ..kernel.statements import zero
from .fourier import is_fourier
from .orders import only_atom, only_word, readings, stretch
from .partitions import row_cuts
from .state import Search


def _factors(letter: Atom) -> tuple[Poly, Poly] | None:
    return (letter.parts[0], letter.parts[1]) if letter.operation == "kron" else None


def in_words(search: Search, words: Iterable[Word]) -> None:
    """Multiplies out neighbours that are Kronecker products or vecs."""
    for word in dict.fromkeys(words):
        for i, (a, b) in enumerate(pairwise(word)):
            if a.operation == "kron":
                _after_kron(search, a, word[i + 1 :])
            elif b.operation == "kron":
                _after_kron(search, only_word(b.poly.T)[0], only_word(of_word(word[: i + 1]).T))
            elif b.operation == "vec" and (turned := only_atom(a.poly.T)) and turned.operation == "vec":
                if search.first_time("vecs", a, b):
                    search.learn("inner_product_of_vecs", *turned.parts, *b.parts)


def _after_kron(search: Search, letter: Atom, rest: Word) -> None:
    if not search.first_time("kron", letter, rest[0]):
        return
    (a, b), following = letter.parts, rest[0]
    if following.operation == "kron":
        search.learn("mixed_product", a, b, *following.parts)
    elif following.operation == "vec" and not all(map(is_fourier, a.atoms | b.atoms)):
        search.learn("vec_of_product", b, *following.parts, a.T)
    elif following.operation == "ones" and ONE not in (a.shape.columns, b.shape.columns):
        columns = ones(a.shape.columns), ones(b.shape.columns)
        search.learn("mixed_product", a, b, *columns)
        search.learn("kron_of_ones", *columns)
    elif a.shape.is_column:
        search.learn("mixed_product", a, b, constant(1), following.poly)
    elif b.shape.is_column:
        search.learn("mixed_product", a, b, following.poly, constant(1))


def kronecker(search: Search, atom: Atom) -> None:
    a, b = atom.parts
    if (inner := only_atom(a)) and inner.operation == "kron":
        search.define(atom, "kron_is_associative", *inner.parts, b)
    elif a.shape.is_column and b.shape.rows == ONE:
        search.define(atom, "kron_of_column_and_row", a, b)
    elif b.shape.is_column and a.shape.rows == ONE:
        search.define(atom, "kron_of_row_and_column", b, a)
    elif all(inner.operation in ("ones", "transpose") for inner in a.inside | b.inside) and ONE in atom.shape:
        a, b = (a, b) if atom.is_column else (a.T, b.T)
        search.learn("kron_of_ones", a, b)
    elif all(is_diagonal(letter) for letter in a.atoms | b.atoms):
        search.define(atom, "kron_of_diagonals", a * ones(a.shape.rows), b * ones(b.shape.rows))
    elif all(map(is_fourier, a.atoms | b.atoms)):
        search.learn("mixed_product", a, b, a.H, b.H)
        search.learn("mixed_product", a.H, b.H, a, b)
    elif cut := next((c for c in (_column_and_row(a), _column_and_row(b)) if c), None):
        (p, q), (r, s) = (
            _column_and_row(a) or (a, identity(a.shape.columns)),
            _column_and_row(b) or (b, identity(b.shape.columns)),
        )
        if _column_and_row(a) and _column_and_row(b) and cut:
            search.define(atom, "mixed_product", p, r, q, s)


def _column_and_row(poly: Poly) -> tuple[Poly, Poly] | None:
    word = only_word(poly)
    cut = next((i for i, letter in enumerate(word) if letter.is_row), None)
    return (of_word(word[:cut]), of_word(word[cut:])) if cut else None


def stacked(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    word = only_word(a)
    if outer := _column_and_row(a):
        search.define(atom, "vec_of_product", outer[0], constant(1), outer[1])
    elif inner := [i for i, letter in enumerate(word) if not is_fourier(letter)]:
        before, after = (
            of_word(word[: inner[0]], a.shape.rows),
            of_word(word[inner[-1] + 1 :], a.shape.columns),
        )
        search.define(atom, "vec_of_product", before, of_word(word[inner[0] : inner[-1] + 1]), after)
    for i, letter in enumerate(word):
        rule = {
            "hadamard": "vec_of_hadamard",
            "reciprocal": "vec_of_reciprocal",
            "conv": "vec_of_convolution",
        }
        if letter.operation in rule:
            if len(word) > 1:
                before, after = of_word(word[:i], a.shape.rows), of_word(word[i + 1 :], a.shape.columns)
                search.define(atom, "vec_of_product", before, letter.poly, after)
            search.define(min(vec(letter.poly).atoms), rule[letter.operation], *letter.parts)


def traced(search: Search, atom: Atom) -> None:
    word = min(readings(atom), key=lambda word: word[-1].operation not in ("vec", "conv"))
    if len(word) == 1 and word[0].operation == "kron":
        search.define(atom, "trace_of_kron", *word[0].parts)
    elif all(map(is_diagonal, word)):
        search.define(atom, "trace_of_diagonal", of_word(word) * ones(word[0].shape.rows))
    for i, letter in enumerate(word):
        if letter.operation == "inverse" and len(cuts := row_cuts(letter.parts[0])) > 1:
            whole = total(letter.shape, (part * part.T for part in slots(cuts))) - identity(letter.shape.rows)
            if not any(inner.operation == "slot" for inner in word) and search.show(zero(whole)):
                split = search.ledger.combine([(stretch(word[:i]), whole, stretch(word[i:]))])
                search.algebra.define(atom, search.algebra.image("tr", split))
        elif letter.operation == "vec" and len(word) == 2 and (other := only_atom(word[0].poly.T)):
            if other.operation == "ones":
                rows, columns = map(ones, letter.parts[0].shape)
                search.learn("inner_product_of_vecs", rows * columns.T, *letter.parts)
        elif letter.operation == "conv":
            rest = of_word(word[i + 1 :], letter.shape.columns) * of_word(word[:i], letter.shape.rows)
            search.define(atom, "inner_product_of_vecs", rest.T, letter.poly)
        elif letter.operation == "hadamard":
            rest = of_word(word[i + 1 :], letter.shape.columns) * of_word(word[:i], letter.shape.rows)
            a, b = letter.parts
            search.learn("trace_with_hadamard", a, b, rest.T)
            search.learn("trace_with_hadamard", b, a, rest.T)
        elif letter.operation == "rownorms" and word == (only_word(letter.poly.T)[0], letter):
            search.define(atom, "squared_rownorms", *letter.parts)


def diagonal(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    search.learn("diagonal_times_vector", a, ones(a.shape.rows))
    for other in sorted(search.seen):
        if other.operation == "diag" and other.shape == atom.shape and other != atom:
            if not search.algebra.is_defined(other) and search.first_time(
                "diagonals", frozenset((atom, other)), search.effort > 0
            ):
                search.learn("diagonals_commute", a, *other.parts)
                if search.effort or ONE in search.reading.goal.conclusion.poly.shape:
                    search.learn("diagonal_times_vector", a, *other.parts)
        elif other.operation == "inverse" and other.shape == atom.shape and is_diagonal(other):
            if not search.algebra.is_defined(other):
                search.learn("diagonals_commute", a, other.poly * ones(a.shape.rows))
    word = only_word(a)
    if word[0].operation == "reversal":
        search.define(atom, "flipped_diagonal", of_word(word[1:]))
    elif word[0].operation == "hadamard" and len(word) == 2 and word[1].operation == "ones":
        search.define(atom, "row_sums_of_hadamard", *word[0].parts)


def entrywise_product(search: Search, atom: Atom) -> None:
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


def homogeneous(search: Search, atom: Atom) -> None:
    """Takes scalar factors out of a norm or a median, and translations out of a median."""
    (a,) = atom.parts
    name = atom.operation
    if name == "median":
        moved = Poly(a.shape, {(m, w): c for (m, w), c in a.terms.items() if w and w[0].operation == "ones"})
        if moved:
            row = Poly(a.shape._replace(rows=ONE), {(m, w[1:]): c for (m, w), c in moved.terms.items()})
            search.define(atom, "median_after_translation", a - moved, row.T)
            return
    factor, rest = search.content(a)
    if factor != constant(1):
        search.define(atom, f"{name}_of_multiple", factor, rest)
    elif (
        name in ("norm1", "norminf") and not a.shape.is_column and (a.T.shape.is_column or str(a.T) < str(a))
    ):
        search.define(atom, f"{name}_of_transpose", a)
    elif name == "rownorms":
        for other in sorted(search.seen):
            if other.operation == name and other.shape == atom.shape and other != atom:
                search.learn("rownorms_from_gram", a, *other.parts)
