"""Sums over an index: works under them, gathers them into one, and proves things entry by entry."""

from collections.abc import Iterator

from ....algebra.sizes import ONE, SCALAR
from ...kernel import logic
from ...kernel.indices import FIRST, at, count_of, fresh, inhabited, substituted
from ...kernel.polynomials import Atom, Index, Poly, Word, of_word
from ...kernel.statements import Statement, nonnegative, zero
from ...kernel.theories import arithmetic, norms
from ...kernel.theories import sums as laws
from ...kernel.theories.entries import diag
from ...kernel.theories.families import as_size, entry, unit
from ...kernel.theories.roots import magnitude
from ..agenda import BOUNDS, LAWS, SIGNS, STUCK, SWEEPS, ZEROS, Cost, from_effort, tidy_inside
from ..ledger import HALF, UNIT
from ..orders import column_and_row, lead, only_atom, quotient, scalar
from ..state import Instance, Search
from ..summands import BY_ENTRIES, counts, gathered, of_letters, of_term
from .families import instantiate, position_in, variables

_SUMS_OF = {">": laws.sum_of_positives, ">=": laws.sum_of_nonnegatives}
_MOST_TERMS = 40  # in a goal that is gathered into one sum
_MOST_SCALARS = 8  # that are paired for Cauchy–Schwarz

tidy_inside("summed")


@SWEEPS.add(cost=Cost.PRODUCTS)
def _sum_equations(search: Search, in_sight: list[Poly]) -> None:
    """An equation for each index is one between matrices. Some that the laws give are summed too."""
    if not search.has_indices:
        return
    relations = [poly for poly, sign in search.general if sign == "="]
    relations += [
        each.relation
        for each in search.algebra.rewrites
        if any(atom.operation in ("power", "vec", "kron") and atom.indices for atom in each.relation.atoms)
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


@LAWS.add("vec", "kron", "circ", cost=Cost.MATRICES - 1)
def _linear_operation(search: Search, atom: Atom) -> None:
    for i, part in enumerate(atom.parts):
        for way in of_term(part, atom.poly) if any(a.operation == "summed" for a in part.atoms) else ():
            if not way.is_plain and laws.summed(way.k, way.body) == part:
                search.define(
                    atom,
                    laws.linear_in_sum,
                    atom.operation,
                    way.k,
                    way.body,
                    atom.parts[:i],
                    atom.parts[i + 1 :],
                )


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
    is_bare = only_atom(poly) or (len(poly.terms) == 1 and poly.word and poly == of_word(poly.word))
    if not search.has_indices or not is_bare or len(variables(poly)) > 2:
        return
    ranges = counts(search, poly)
    for way in of_term(poly):
        is_sum = (not way.is_plain or way.k.count in ranges) and way.record(search) is not None
        if is_sum and search.show(Statement(way.body, sign), 0):
            yield _summed_sign(search, statement, way.k, way.body, poly * 0)


@SIGNS.add(">", ">=", cost=Cost.PRODUCTS)
def _of_the_goal(search: Search, statement: Statement, depth: int) -> Iterator[object]:
    """The goal as one sum, whose body's sign may be plain to see. This comes before costlier ways."""
    poly, sign = statement
    if statement != search.aim or not _is_due(search, poly, _of_the_goal, search.effort > 0):
        return
    for count in counts(search, poly):
        k, body, rest = gathered(search, poly, count)
        if k in body.indices:
            yield search.show(Statement(body, sign), 1) and _summed_sign(search, statement, k, body, rest)
            yield not rest and sign == ">=" and _by_symmetry(search, poly, k, body)


@STUCK.add(cost=Cost.SEARCHES, efforts=from_effort(1))
def sign_term_by_term(search: Search, goal: Poly) -> None:
    """The goal as one sum, whose body's sign gets a search of its own."""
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


def _by_symmetry(search: Search, goal: Poly, k: Index, outer: Poly) -> bool:
    """A double sum is not negative if its body, added to itself with the indices swapped, is not."""
    j, body, rest = gathered(search, outer, count_of(k))
    if rest or not {j, k} <= body.indices:
        return False
    spare = fresh(count_of(k), body)
    swapped = substituted(substituted(substituted(body, k, at(spare)), j, at(k)), spare, at(j))
    if not search.show(nonnegative(half := (body + swapped) * HALF), 1):
        return False
    inner = search.use(laws.sum_of_nonnegatives, j, half)
    both = inner and search.use(laws.sum_of_nonnegatives, k, inner)
    search.algebra.learn(goal - laws.summed(k, outer))
    search.learn(laws.sum_of_zeros, k, outer - laws.summed(j, body))
    search.learn(laws.sums_commute, j, k, body)
    search.algebra.settle()
    return bool(both) and search.via(nonnegative(goal), both, 0)


@SWEEPS.add(cost=Cost.SEARCHES)
def _written_sums(search: Search, in_sight: list[Poly]) -> None:
    """A sum of the claim may have a sign that its separate terms do not show."""
    if search.aim.sign == "=" or not search.first_time(_written_sums):
        return
    for kind, k, body in search.reading.loops:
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


def _multipliers(term: Poly, poly: Poly) -> Iterator[Poly]:
    ((monomial, _),) = term.terms
    for other, _ in poly.terms:
        if other and (rest := quotient(monomial, other)) is not None:
            yield scalar(rest)


@BOUNDS.add("unit", "slot", "symbol member", "symmetric member")
def _one_term(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    """A sum of terms that are not negative is at least each of them."""
    if not search.has_indices or (position := position_in(atom)) is None:
        return
    for whole in sorted(
        each for each in search.written.union(atoms) if each.shape == SCALAR and not each.indices
    ):
        for way in of_term(whole.poly, position):
            is_in_sight = substituted(way.body, way.k, position).atoms & {*atoms}
            if is_in_sight and (gap := search.use(laws.term_is_at_most_sum, way.k, way.body)) is not None:
                search.algebra.learn(way.record(search))
                yield logic.specialisation, ">=", gap, way.k, position


@BOUNDS.add("sqrt")
def _triangle(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    for value in search.values if any(other.operation == "summed" for other in atoms) else ():
        if len(value.terms) < 4 and atom in magnitude(value).atoms:
            for count in counts(search, value):
                k, body, rest = gathered(search, value, count)
                if k in body.indices and laws.summed(k, body) == value:
                    yield laws.norm_of_sum, k, body


@BOUNDS.add("summed", "tr", efforts=from_effort(1))
def _cauchy_schwarz(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    """(Σ w*f*g)^2 is at most Σ w*f^2 times Σ w*g^2."""
    scalars = [each for each in atoms if each.shape == SCALAR and not each.indices]
    if not search.has_indices or atom not in scalars or len(scalars) > _MOST_SCALARS:
        return
    for way in of_term(atom.poly):
        k, body = way.k, way.body
        if way.is_plain or len(body.terms) != 1 or count_of(k).mentions or inhabited(frozenset({k})):
            continue
        column = unit(as_size(count_of(k)), at(k))
        others = [other.body for each in scalars for other in of_term(each.poly) if other.k == k]
        for other in dict.fromkeys([*others, UNIT]):
            if other != body and len(other.terms) == 1 and (found := _halves(body, other)):
                weight, a, b = (laws.summed(k, factor * column) for factor in found)
                if gap := search.use(norms.cauchy_schwarz, diag(weight), a, b):
                    _take_in_neighbours(search, [gap])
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
