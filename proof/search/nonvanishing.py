"""Ways to show that a scalar is not zero."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..kernel.operations import det
from ..kernel.polynomials import Atom, Poly, constant
from ..kernel.statements import nonzero, positive
from .factoring import factors, multiplied
from .ledger import UNIT
from .orders import denominator, only_atom

if TYPE_CHECKING:
    from .state import Search


def attempts(search: "Search", poly: Poly, depth: int) -> Iterator[object]:
    use, signs = search.use, search.signs
    yield positive(poly) in search.ledger and use("positive_is_nonzero", poly)
    if atom := only_atom(poly):
        yield from _for_atom(search, atom, depth)
    elif len(poly.terms) == 1:
        yield signs.of_term(poly, "!=", depth)
    yield _digest(search)
    yield nonzero(poly.conj) in search.ledger and use("conjugate_is_nonzero", poly.conj)
    c, powers = search.factored(poly)
    if powers != [(poly, 1)] and all(signs.show(nonzero(factor), depth) for factor, _ in powers):
        yield signs.of_factored(nonzero(poly), c, powers, depth)
    if sign := signs.sign_of(poly, ">", depth):
        use("positive_is_nonzero", poly * sign)
        yield use("product_is_nonzero", constant(sign), poly * sign)
    if 1 < len(poly.terms) < 5 and poly != poly.conj:
        yield use("factor_is_nonzero", poly, poly.conj)


def _for_atom(search: "Search", atom: Atom, depth: int) -> Iterator[object]:
    use, poly = search.use, atom.poly
    if atom.square is not None:
        yield use("factor_is_nonzero", poly, poly)
    elif atom.operation == "inverse":
        yield search.signs.via(nonzero(poly * atom.parts[0]), UNIT, 0) and use(
            "factor_is_nonzero", poly, *atom.parts
        )
    elif atom.operation == "det" and depth:
        (matrix,) = atom.parts
        if search.signs.show(positive(gram := matrix.H * matrix), 0) and _has_nonzero_determinant(
            search, gram
        ):
            use("determinant_of_product", matrix.H, matrix)
            use("replacement", "!=", det(gram), poly * poly.conj)
            yield use("factor_is_nonzero", poly, poly.conj)


def _has_nonzero_determinant(search: "Search", definite: Poly) -> bool:
    search.use("definite_has_positive_determinant", definite)
    return search.holds("positive_is_nonzero", det(definite))


def _digest(search: "Search") -> None:
    """Records the factors of all that is known not to be zero, both as given and as the rewrites spell it."""
    for poly, sign in search.signs.known:
        if sign == ">=" or not search.first_time("digest", poly, sign, search.algebra.version):
            continue
        if sign == ">" and not _has_nonzero_determinant(search, poly):
            continue
        _record_factors(search, poly := det(poly))
        for factor, before, after in search.algebra.links(poly):
            if after and before != after and search.holds("product_is_nonzero", factor, before):
                search.use("replacement", "!=", factor * before, poly := after)
        _record_factors(search, poly)


def _record_factors(search: "Search", poly: Poly) -> None:
    if nonzero(poly) not in search.ledger or (len(poly.terms) > 1 and denominator(poly).atoms):
        return
    c, powers = factors(poly)
    for factor, k in powers:
        if k > 0 and nonzero(factor) not in search.ledger:
            rest = multiplied([(f, j - (f is factor)) for f, j in powers]) * c
            if factor * rest == poly:
                search.use("factor_is_nonzero", factor, rest)
        atom = only_atom(factor)
        if not atom or nonzero(factor) not in search.ledger or not search.first_time("inside", atom):
            continue
        if atom.square is not None and search.holds("product_is_nonzero", factor, factor):
            search.signs.learn(nonzero(atom.square))
        elif atom.operation == "power" and search.holds("base_is_nonzero", *atom.parts):
            search.signs.learn(nonzero(atom.parts[0]))
