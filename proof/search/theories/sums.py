"""Sums over an index: works under them, gathers them into one, and proves things entry by entry."""

from collections.abc import Iterator

from ....algebra.sizes import ONE, SCALAR
from ...kernel import logic
from ...kernel.indices import FIRST, at, count_of, fresh, inhabited, substituted
from ...kernel.polynomials import Atom, Index, Poly, Word
from ...kernel.statements import Statement, nonnegative, zero
from ...kernel.theories import arithmetic, norms
from ...kernel.theories import sums as laws
from ...kernel.theories.entries import diag
from ...kernel.theories.families import as_size, entry, unit
from ..agenda import BOUNDS, LAWS, SIGNS, STUCK, SWEEPS, ZEROS, Cost, from_effort, tidy_inside
from ..ledger import UNIT
from ..orders import column_and_row, lead, quotient, scalar
from ..state import Instance, Search
from ..summands import BY_ENTRIES, Summand, counts, gathered, of_letters, of_term
from .families import instantiate, positions, variables

_SUMS_OF = {">": laws.sum_of_positives, ">=": laws.sum_of_nonnegatives}
_MOST_TERMS = 40  # in a goal that is gathered into one sum

tidy_inside("summed")


@SWEEPS.add(cost=Cost.PRODUCTS)
def _sum_equations(search: Search, in_sight: list[Poly]) -> None:
    """An equation for each index is one between matrices. Those between powers are summed as they come."""
    if not search.has_indices:
        return
    relations = [poly for poly, sign in search.general if sign == "="]
    relations += [
        each.relation
        for each in search.algebra.rewrites
        if any(atom.operation == "power" and atom.indices for atom in each.relation.atoms)
    ]
    for relation in relations:
        if search.first_time(_sum_equations, relation) and (free := variables(relation)):
            for table in _tables(search, relation, free):
                for k in reversed(free):
                    table = table and search.use(laws.sum_of_zeros, k, table)
                search.algebra.learn(table)


def _tables(search: Search, relation: Poly, free: list[Index]) -> Iterator[Poly]:
    """The relation times unit vectors that lay its instances out as rows or columns."""
    yield relation
    if any(count_of(k).mentions or inhabited(frozenset({k})) for k in free):
        return
    first, last = (unit(as_size(count_of(k)), at(k)) for k in (free[0], free[-1]))
    rows, columns = (size == ONE for size in relation.shape)
    sides = [(first, last.T)] * (rows and columns)
    if len(free) == 1:
        sides += [(first, UNIT)] * rows + [(UNIT, last.T)] * (columns and not rows)
    yield from (search.ledger.combine([(left, relation, right)]) for left, right in sides)


def _words(poly: Poly) -> Iterator[tuple[Word, bool]]:
    """Every word in it, and whether it stands in a trace. An outer product counts as two."""
    inner = (part for atom in sorted(poly.inside) if atom.operation != "tr" for part in atom.parts)
    for word in (word for each in (poly, *inner) for _, word in each.terms if word):
        halves = column_and_row(word)
        yield from ((half.word, False) for half in halves) if halves else [(word, False)]
    yield from ((atom.parts[0].word, True) for atom in sorted(poly.inside) if atom.operation == "tr")


@SWEEPS.add(*BY_ENTRIES, cost=Cost.MATRICES + 5)
def _take_in_neighbours(search: Search, in_sight: list[Poly]) -> None:
    """A sum is spelled one way once it has taken in the factors around it. Its body may then simplify."""
    if not search.has_indices:
        return
    for word, is_trace in (pair for poly in in_sight for pair in _words(poly)):
        if any(letter.operation in BY_ENTRIES for letter in word) and search.first_time(word, is_trace):
            for way in of_letters(word, is_trace, UNIT):
                if not way.is_plain:
                    search.algebra.learn(way.record(search))
                    _simplify(search, way.k, way.body)


def _simplify(search: Search, k: Index, body: Poly) -> None:
    instantiate(search, body)
    if difference := body - search.algebra.reduce(body):
        search.learn(laws.sum_of_zeros, k, difference)


@LAWS.add("summed", cost=Cost.SCALARS)
def _partial_fractions(search: Search, atom: Atom) -> None:
    """Divides the body's numerator by its denominator."""
    k, body = atom.arguments
    ((monomial, word),) = body.terms
    for factor, _ in monomial:
        if factor.operation == "inverse":
            relation = search.algebra.cancelling(factor.parts[0])
            if (rest := quotient(monomial, lead(relation)[0])) is not None:
                multiple = search.ledger.add((Poly(body.shape, {(rest, word): 1}), relation))
                search.define(atom, laws.sum_of_zeros, k, multiple)
                return


@LAWS.add("summed", cost=Cost.SCALARS + 1)
def _exchange(search: Search, atom: Atom) -> None:
    k, body = atom.arguments
    for way in of_term(body, at(k)):
        if (
            not way.is_plain
            and k not in count_of(way.k).indices
            and (inner := way.record(search)) is not None
        ):
            outer, swap = (
                search.use(laws.sum_of_zeros, k, inner),
                search.use(laws.sums_commute, k, way.k, way.body),
            )
            if outer is not None and swap is not None:
                search.algebra.learn(search.ledger.add(outer, swap))


def _is_due(search: Search, poly: Poly, *task: object) -> bool:
    return search.has_indices and len(poly.terms) <= _MOST_TERMS and search.first_time(poly, *task)


@ZEROS.add(cost=Cost.SEARCHES + 1, efforts=from_effort(1))
def _entry_by_entry(search: Search, goal: Poly) -> bool:
    is_by_entries = any(atom.operation in (*BY_ENTRIES, "unit") for atom in goal.atoms) or search.general
    if goal.shape == SCALAR or not is_by_entries or not _is_due(search, goal, _entry_by_entry):
        return False
    i = fresh(goal.shape.rows, goal)
    j = fresh(goal.shape.columns, goal, at(i))
    generic = entry(goal, *(FIRST if k.count == FIRST else at(k) for k in (i, j)))
    return search.show_generically(zero(generic)) and search.holds(laws.by_entries, goal, i, j)


@ZEROS.add(cost=Cost.SEARCHES, efforts=from_effort(1))
def _term_by_term(search: Search, goal: Poly) -> bool:
    if not _is_due(search, goal, _term_by_term):
        return False
    if variables(goal):
        return search.show_generically(zero(goal))
    is_laid_out = any(atom.operation in ("unit", "diag") for atom in goal.inside) and goal.shape != SCALAR
    for count in () if is_laid_out else counts(search, goal):
        k, body, rest = gathered(search, goal, count)
        vanishes = not rest and k in body.indices and search.show_generically(zero(body))
        if vanishes and (summed := search.use(laws.sum_of_zeros, k, body)) is not None:
            return search.ledger.add(summed, goal - summed) == goal
    return False


def _summed_sign(search: Search, statement: Statement, k: Index, body: Poly, rest: Poly) -> bool:
    """Concludes from the signs of a body and a rest that `gathered` gave."""
    poly, sign = statement
    if (summed := search.use(_SUMS_OF[sign], k, body)) is None:
        return False
    adding = arithmetic.sum_is_positive if sign == ">" else arithmetic.sum_is_nonnegative
    if rest and not search.holds(adding, summed, rest):
        return False
    search.ledger.add((-UNIT, poly - summed - rest))
    return search.holds(logic.replacement, sign, summed + rest, poly) or statement in search.ledger


@SIGNS.add(">", ">=", cost=Cost.SCALARS)
def _of_each_term(search: Search, statement: Statement, depth: int) -> Iterator[object]:
    poly, sign = statement
    if not search.has_indices or len(poly.terms) != 1 or len(variables(poly)) > 2:
        return
    ranges = counts(search, poly)
    for way in of_term(poly):
        is_sum = (not way.is_plain or way.k.count in ranges) and way.record(search) is not None
        if is_sum and search.show(Statement(way.body, sign), 0):
            yield _summed_sign(search, statement, way.k, way.body, poly * 0)


@STUCK.add(cost=Cost.SEARCHES, efforts=from_effort(1))
def sign_term_by_term(search: Search, goal: Poly) -> None:
    statement = search.aim
    if statement.sign == "=" or statement.poly != goal or not _is_due(search, goal, statement):
        return
    if search.show(statement) or (variables(goal) and search.show_generically(statement)):
        return
    for count in counts(search, goal) if statement.sign != "!=" else ():
        k, body, rest = gathered(search, goal, count)
        has_sign = k in body.indices and search.show_generically(Statement(body, statement.sign))
        if has_sign and _summed_sign(search, statement, k, body, rest):
            return


@STUCK.add(cost=Cost.SEARCHES - 1, efforts=[1])
def _written_sums(search: Search, goal: Poly) -> None:
    """A sum of the claim may have a sign that its separate terms do not show."""
    for kind, k, body in search.reading.loops if search.aim.sign != "=" else ():
        if (
            kind == "sum"
            and body.shape.is_square
            and len(body.terms) > 1
            and search.show(nonnegative(body), 1)
        ):
            search.bound(laws.sum_of_nonnegatives, k, body)


@BOUNDS.add("summed", "tr")
def _summed_inequalities(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    """Sums each multiple of a known inequality that has this sum's body among its terms."""
    if not search.has_indices or atom.shape != SCALAR:
        return
    for way in of_term(atom.poly):
        if len(way.body.terms) != 1:
            continue
        instantiate(search, body := way.body)
        for known, sign in list(search.known):
            if sign != "!=" and known.shape == SCALAR and way.k in known.indices and len(known.terms) > 1:
                for multiplier in _multipliers(body, known):
                    if search.holds(arithmetic.multiple_is_nonnegative, multiplier, known):
                        yield laws.sum_of_nonnegatives, way.k, multiplier * known
        yield from _one_term(search, way, atoms)


def _multipliers(term: Poly, poly: Poly) -> Iterator[Poly]:
    ((monomial, _),) = term.terms
    for other, _ in poly.terms:
        if other and (rest := quotient(monomial, other)) is not None:
            yield scalar(rest)


def _one_term(search: Search, way: Summand, atoms: list[Atom]) -> Iterator[Instance]:
    """A sum of terms that are not negative is at least each of them."""
    for position in dict.fromkeys(p for atom in atoms if not atom.indices for p in positions(atom.poly)):
        is_in_sight = not position.indices and substituted(way.body, way.k, position).atoms & {*atoms}
        if is_in_sight and (gap := search.use(laws.term_is_at_most_sum, way.k, way.body)) is not None:
            search.algebra.learn(way.record(search))
            yield logic.specialisation, ">=", gap, way.k, position


@BOUNDS.add("summed", efforts=from_effort(1))
def _cauchy_schwarz(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    """(Σ w*f*g)^2 is at most Σ w*f^2 times Σ w*g^2."""
    k, body = atom.arguments
    if body.shape != SCALAR or atom.indices or count_of(k).mentions or inhabited(frozenset({k})):
        return
    column = unit(as_size(count_of(k)), at(k))
    others = [
        way.body for other in atoms if other.shape == SCALAR for way in of_term(other.poly) if way.k == k
    ]
    for other in dict.fromkeys([*others, UNIT]):
        if other != body and len(other.terms) == 1 and (found := _halves(body, other)):
            weight, a, b = (laws.summed(k, factor * column) for factor in found)
            yield norms.cauchy_schwarz, diag(weight), a, b


def _halves(a: Poly, b: Poly) -> tuple[Poly, Poly, Poly] | None:
    """w, f and g, if these two terms are w*f^2 and w*g^2."""
    (left, right) = (dict(lead(each)[0]) for each in (a, b))
    atoms = sorted(left.keys() | right.keys())
    if any((left.get(atom, 0) - right.get(atom, 0)) % 2 for atom in atoms):
        return None
    shared = {atom: min(left.get(atom, 0), right.get(atom, 0)) for atom in atoms}
    halves = [{atom: (side.get(atom, 0) - shared[atom]) // 2 for atom in atoms} for side in (left, right)]
    w, f, g = (scalar(tuple(pair for pair in powers.items() if pair[1])) for powers in (shared, *halves))
    return w, f, g
