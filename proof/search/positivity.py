"""Ways to show that a polynomial is positive, or not negative."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from flint import fmpq

from ...algebra.sizes import SCALAR, Size
from ..kernel.logic import enclosure
from ..kernel.operations import det, inverse, squared_norm
from ..kernel.polynomials import Atom, Poly, identity, of_word, total
from ..kernel.statements import Statement, nonnegative, nonzero, positive
from .factoring import Factored, multiplied
from .ledger import UNIT
from .orders import only_atom, only_word, over, quotient, readings, scalar, terms
from .squares import hermitian_halves, squares_in

if TYPE_CHECKING:
    from .state import Search

_MULTIPLES = {">": "multiple_is_positive", ">=": "multiple_is_nonnegative"}


def attempts(search: "Search", statement: Statement, depth: int) -> Iterator[object]:
    (poly, sign), use, signs = statement, search.use, search.signs
    is_scalar = poly.shape == SCALAR
    yield positive(poly) in search.ledger and use("positive_is_nonnegative", poly)
    if is_scalar and (interval := enclosure(poly)).is_finite() and not interval.contains(0):
        yield interval > 0 and use("numerically_positive", poly) and use("positive_is_nonnegative", poly)
        return
    yield from _by_form(search, statement, depth)
    if sign == ">=" and len(poly.terms) == 1:
        yield signs.show(positive(poly), 0) and use("positive_is_nonnegative", poly)
    if sign == ">" and signs.show(nonnegative(poly), depth) and signs.show(nonzero(det(poly)), 0):
        yield use("nonzero_is_positive" if is_scalar else "invertible_semidefinite_is_definite", poly)
    yield from _by_subtraction(search, statement, signs.known, depth)
    if (reduced := search.algebra.reduce(poly)) != poly:
        yield signs.via(statement, reduced, depth)
        return
    yield from _by_subtraction(search, statement, _reduced_known(search, poly), depth)
    if is_scalar:
        c, powers = search.factored(poly)
        if [k for _, k in powers] != [1] or multiplied(powers) * c != poly:
            yield signs.of_factored(statement, c, powers, depth)
        yield from _by_division(search, statement, c, powers)
    if depth and sign == ">=" and is_scalar and any(atom.operation == "sqrt" for atom in poly.atoms):
        yield from _by_squaring(search, poly, depth - 1)
    for square in squares_in(search, poly) if depth else ():
        yield _take_away(search, statement, nonnegative(square), depth - 1)


def _by_form(search: "Search", statement: Statement, depth: int) -> Iterator[object]:
    """A sum, a product, an atom, or a word of the form W'*M*W."""
    poly, sign = statement
    if len(poly.terms) > 1:
        yield search.signs.of_sum(terms(poly), sign)
    elif poly.shape == SCALAR and (atom := only_atom(poly) or only_atom(-poly)):
        yield from _for_trace(search, atom, sign) if atom.operation == "tr" else _for_atom(search, atom, sign)
    elif poly.shape != SCALAR and poly.terms.get(((), word := only_word(poly))) in (1, -1):
        rule = "squares_are_nonnegative" if sign == ">=" else "full_rank_keeps_definiteness"
        yield from (search.use(rule, *halves) for halves in hermitian_halves(word))
    else:
        yield search.signs.of_term(poly, sign, depth)


def _for_atom(search: "Search", atom: Atom, sign: str) -> Iterator[object]:
    use = search.use
    if atom.operation == "size":
        use("size_is_at_least_one", identity(Size.of(atom.arguments[0])))
        yield use("sum_is_positive", UNIT, atom.poly - 1)
    elif atom.operation == "power" and (relation := use("power_of_positive", *atom.parts)):
        yield search.signs.via(Statement(atom.poly, sign), atom.poly - relation, 0)
    elif atom.operation == "power" and sign == ">=":
        yield use("power_is_nonnegative", *atom.parts)
    elif atom.operation == "rank":
        rows, columns = map(identity, atom.parts[0].shape)
        yield use("rank_of_product", rows * 0, *atom.parts, columns)


def _for_trace(search: "Search", atom: Atom, sign: str) -> Iterator[object]:
    use = search.use
    for word in readings(atom):
        for weight, half in hermitian_halves(word):
            if sign == ">":
                yield squared_norm(half) != atom.poly and use("squares_are_positive", weight, half)
            elif square := use("squares_are_nonnegative", weight, half):
                yield use("trace_is_nonnegative", square)
        if not word[0].is_row:
            yield use("trace_is_positive" if sign == ">" else "trace_is_nonnegative", of_word(word))
            for cut in range(1, min(len(word), 3)) if sign == ">=" else ():
                yield use("trace_of_semidefinite_product", of_word(word[:cut]), of_word(word[cut:]))


def _by_squaring(search: "Search", poly: Poly, depth: int) -> Iterator[object]:
    """a - b is not negative if a and a^2 - b^2 are not."""
    added = [part for part in terms(poly) if search.signs.show(nonnegative(part), 0)]
    roots = [part for part in added if any(atom.operation == "sqrt" for atom in part.atoms)]
    for larger in dict.fromkeys(total(SCALAR, parts) for parts in (roots, added) if parts):
        if search.signs.show(nonnegative(larger * larger - (larger - poly) ** 2), depth):
            yield search.use("smaller_by_squares", larger, larger - poly)


def _reduced_known(search: "Search", about: Poly) -> list[Statement]:
    """The known inequalities that the rewrites change, and then bear on this polynomial."""
    found = []
    for poly, sign in list(search.signs.known):
        if sign != "!=" and (reduced := search.algebra.reduce(poly)) != poly and reduced.atoms & about.atoms:
            statement = Statement(reduced, sign)
            if statement in search.ledger or search.holds("replacement", sign, poly, reduced):
                found.append(statement)
    return found


def _take_away(search: "Search", statement: Statement, part: Statement, depth: int) -> bool:
    """Shows the statement as the sum of a part that is known and a rest."""
    rest, holds = statement.poly - part.poly, search.holds
    if part.sign == ">":
        is_positive = search.signs.show(nonnegative(rest), depth) and holds(
            "sum_is_positive", part.poly, rest
        )
        return is_positive and holds("positive_is_nonnegative", statement.poly)
    rule = "sum_is_positive" if statement.sign == ">" else "sum_is_nonnegative"
    return search.signs.show(Statement(rest, statement.sign), depth) and holds(rule, rest, part.poly)


def _by_subtraction(
    search: "Search", statement: Statement, known: list[Statement], depth: int
) -> Iterator[object]:
    """Takes away a multiple of a known inequality, to cancel the first term that has no evident sign."""
    poly, show = statement.poly, search.signs.show
    pool = [k for k in known if k.sign != "!=" and k.poly.shape == poly.shape and k.poly.atoms & poly.atoms]
    if not pool:
        return
    parts = terms(poly)
    worst = next((part for part in parts if part != poly and not show(nonnegative(part), 0)), parts[0])
    options = [(poly - m * k.poly, m, k) for k in pool for m in _multipliers(worst, k.poly)]
    search.ledger.spend(len(options) * len(parts))
    for rest, multiplier, (other, sign) in sorted(options, key=lambda option: len(option[0].terms)):
        if (depth or not rest) and show(nonnegative(multiplier), 0):
            sign = ">" if sign == ">" and show(positive(multiplier), 0) else ">="
            if search.holds(_MULTIPLES[sign], multiplier, other):
                yield _take_away(search, statement, Statement(multiplier * other, sign), max(depth - 1, 0))


def _multipliers(term: Poly, poly: Poly) -> Iterator[Poly]:
    """The terms with a positive coefficient that turn some term of the polynomial into this one."""
    (((monomial, word), c),) = term.terms.items()
    for (other, other_word), d in poly.terms.items():
        fits = other_word == word and c * d > 0 and (other or word or not monomial)
        if fits and (rest := quotient(monomial, other)) is not None:
            yield scalar(rest, over(c, d))


def _by_division(search: "Search", statement: Statement, c: fmpq, powers: Factored) -> Iterator[object]:
    """Divides a known inequality by a positive factor."""
    for other, sign in list(search.signs.known):
        if (
            other.shape != SCALAR
            or sign not in (">", statement.sign)
            or not other.inside & statement.poly.inside
        ):
            continue
        d, whole = search.factored(other)
        if powers and set(powers) <= set(whole):
            ratio = multiplied([pair for pair in whole if pair not in powers]) * (d / c)
            if search.inverse(ratio) is not None and search.holds("inverse_is_positive", ratio):
                scaled = search.use(_MULTIPLES[statement.sign], inverse(ratio), other)
                yield scaled and search.signs.via(statement, scaled, 0)
