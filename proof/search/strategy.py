"""The order in which things are tried: rewriting first, then the laws of each atom, then completion."""

from time import process_time

from ...algebra.claims import Claim
from ...algebra.sizes import SCALAR
from ...algebra.terms import Apply, Block, Constant, Symbol, Term
from ..kernel import Certificate, Rejected, Step, Theorem
from ..kernel.polynomials import Poly
from ..kernel.reading import read
from ..kernel.statements import Statement, zero
from . import exponentials, hypotheses, inequalities, products
from .exploration import explore, identify
from .indirect import indirectly
from .ledger import Exhausted
from .orders import by_size
from .partitions import blocks_of, partition
from .state import Search

WORK = 250_000  # terms handled in one attempt
_EFFORTS = 8


def find_proof(claim: Claim, seconds: float = 10.0) -> Theorem | None:
    """A theorem for a claim of one step, or None if no proof was found.

    The work is bounded by a count, so the result does not depend on the machine unless `seconds` runs out.
    """
    deadline = process_time() + seconds
    for entrywise, work in _attempts(claim):
        try:
            if (steps := _search(claim, entrywise, work, deadline)) is not None:
                return Theorem(claim, Certificate(steps, entrywise))
        except (Rejected, Exhausted, RecursionError):
            continue
    return None


def _attempts(claim: Claim) -> list[tuple[bool, int]]:
    """Whether to write fixed sizes out entry by entry, and how much work to allow."""
    sides = [side for relation in (*claim.givens, *claim.steps) for side in (relation.left, relation.right)]
    parts = [term for side in sides for term in side.walk()]
    sizes = (size for term in parts if isinstance(term, Symbol | Constant) for size in term.shape)
    if not any((size.fixed or 0) > 1 for size in sizes):
        return [(False, WORK)]
    if any(map(_has_entries, parts)):
        return [(True, WORK), (False, WORK)]
    return [(False, WORK // 10), (True, WORK), (False, WORK)]


def _has_entries(term: Term) -> bool:
    if isinstance(term, Block):
        return all(entry.shape == SCALAR for entry in term.parts)
    return isinstance(term, Apply) and term.operation == "cross"


def _search(claim: Claim, entrywise: bool, work: int, deadline: float) -> tuple[Step, ...] | None:
    if process_time() > deadline:
        raise Exhausted
    reading = read(claim, entrywise)
    owed, goal = reading.goal
    if goal.is_evident and not owed:
        return ()
    search = Search(claim, reading, work, deadline)
    for premises, conclusion in reading.hypotheses:
        if not premises:
            search.assume(conclusion)
    for index, (premises, conclusion) in enumerate(reading.hypotheses):
        if premises and all(_prove(search, premise) for premise in premises):
            search.ledger.record(conclusion, Step("hypothesis", (index,)))
            search.assume(conclusion)
    if not all(_prove(search, statement) for statement in (*owed, goal)):
        return None
    return search.ledger.steps_to((*owed, goal), search.show)


def _prove(search: Search, goal: Statement) -> bool:
    if goal in search.ledger:
        return True
    if goal.sign == "=":
        return _prove_zero(search, goal.poly)
    for effort in range(_EFFORTS):
        search.effort, search.signs.depth = effort, min(effort + 1, 5)
        search.algebra.settle()
        if search.show(goal):
            return True
        while explore(search, goal.poly, *(known.poly for known in search.signs.known)):
            pass
        inequalities.gather(search, goal.poly)
        if effort:
            _deepen(search, goal.poly)
    return search.show(goal)


def _prove_zero(search: Search, goal: Poly) -> bool:
    algebra = search.algebra
    algebra.settle()
    if algebra.is_zero(goal):
        return True
    if cuts := partition(goal):
        parts = (left * goal * right for left, right in blocks_of(*cuts))
        return all(_prove_zero(search, part) for part in parts) and search.holds("by_blocks", goal, *cuts)
    links = algebra.links(goal)
    for effort in range(_EFFORTS):
        search.effort = effort
        while (rest := links[-1].after) and (explore(search, rest) or algebra.reduce(rest) != rest):
            links += algebra.links(rest)
        if partition(rest):
            if not _prove_zero(search, rest):
                return False
        elif rest and not indirectly(search, rest):
            _deepen(search, rest)
            links += algebra.links(rest)
        if zero(links[-1].after) in search.ledger:
            algebra.retrace(links)
            return True
    return False


def _deepen(search: Search, goal: Poly) -> None:
    algebra = search.algebra
    atoms = sorted(goal.inside, key=by_size)
    hypotheses.draw_on(search, goal)
    algebra.join_traces(atoms)
    if search.effort:
        identify(search, atoms)
        products.in_pairs(search, atoms)
        exponentials.logarithms_together(search, atoms)
        exponentials.exponentials_together(search, goal)
        algebra.close(sorted(search.seen.union(*(p.atoms for p, _ in search.signs.known)), key=by_size))
    if search.effort > 2:
        while algebra.postponed:
            algebra.learn(algebra.postponed.pop())
    for _ in range(2**search.effort):
        if not algebra.complete(8) or algebra.reduce(goal) != goal:
            break
