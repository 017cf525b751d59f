"""The order in which things are tried: rewriting first, then the laws of each atom, then completion."""

from collections.abc import Callable, Iterable
from itertools import combinations
from time import process_time

from ...algebra.claims import Claim
from ...algebra.sizes import SCALAR
from ...algebra.terms import Apply, Block, Constant, Symbol
from ..kernel import Certificate, Rejected, Step, Theorem
from ..kernel.polynomials import Atom, Poly
from ..kernel.reading import read
from ..kernel.statements import Statement, zero
from . import determinants, elementary, fourier, inference, inverses, ranks, structures
from .ledger import Exhausted
from .orders import by_size, words
from .partitions import blocks_of, partition
from .state import Search

WORK = 250_000  # terms handled in one attempt
_EFFORTS = 8


# The laws of each kind of atom. A stage waits until those before it have nothing to add.
STAGES: tuple[dict[str, Callable[[Search, Atom], None]], ...] = (
    {"inverse": inverses.relations, **dict.fromkeys(("dft", "conjugate dft", "reversal"), fourier.constants)},
    {"kron": structures.kronecker, "vec": structures.stacked},
    {"circ": fourier.circulant},
    dict.fromkeys(("diag", "conv", "reciprocal"), lambda search, atom: None),  # only their arguments
    {
        "tr": structures.traced,
        "diag": structures.diagonal,
        "hadamard": structures.entrywise_product,
        **dict.fromkeys(("norm1", "norminf", "rownorms", "median"), structures.homogeneous),
    },
    {
        "inverse": elementary.reciprocal,
        "sqrt": elementary.root,
        "log": elementary.logarithm,
        "exp": elementary.exponential,
        "sin": elementary.angle,
        "cos": elementary.angle,
        "power": elementary.symbolic_power,
    },
    {"inverse": inverses.from_another},
    {"det": determinants.determinant, "rank": ranks.exact_rank},
)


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
    fixed = [
        t
        for t in parts
        if isinstance(t, Symbol | Constant) and any((size.fixed or 0) > 1 for size in t.shape)
    ]
    if not fixed:
        return [(False, WORK)]
    if any(isinstance(t, Block) or isinstance(t, Apply) and t.operation == "cross" for t in parts):
        return [(True, WORK), (False, WORK)]
    return [(False, WORK // 50), (True, WORK), (False, WORK)]


def _search(claim: Claim, entrywise: bool, work: int, deadline: float) -> tuple[Step, ...] | None:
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
        while _explore(search, goal.poly, *(known.poly for known in search.signs.known)):
            pass
        inference.inequalities(search, goal.poly)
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
        while (rest := links[-1].after) and (_explore(search, rest) or algebra.reduce(rest) != rest):
            links += algebra.links(rest)
        if partition(rest):
            if not _prove_zero(search, rest):
                return False
        elif rest and not inference.indirectly(search, rest):
            _deepen(search, rest)
            links += algebra.links(rest)
        if zero(links[-1].after) in search.ledger:
            algebra.retrace(links)
            return True
    return False


def _deepen(search: Search, goal: Poly) -> None:
    algebra = search.algebra
    atoms = sorted(goal.inside, key=by_size)
    inference.from_hypotheses(search, goal)
    algebra.join_traces(atoms)
    if search.effort:
        _identify(search, atoms)
        determinants.of_pairs(search, atoms)
        elementary.logarithms_together(search, atoms)
        algebra.close(sorted(search.seen, key=by_size))
    if search.effort > 2:
        while algebra.postponed:
            algebra.learn(algebra.postponed.pop())
    for _ in range(2**search.effort):
        if not algebra.complete(8) or algebra.reduce(goal) != goal:
            break


def _explore(search: Search, *polys: Poly) -> bool:
    """Applies the laws of the atoms in sight, stage by stage, until one changes the rewrites."""
    algebra = search.algebra
    version = algebra.version
    in_sight = [algebra.reduce(poly) for poly in (*polys, *search.sought)]
    in_sight += [rewrite.relation for rewrite in algebra.rewrites if not rewrite.defines]
    atoms = sorted(frozenset().union(*(poly.inside for poly in in_sight)), key=by_size)
    search.seen.update(atoms)
    search.ledger.spend(len(atoms))
    for stage in STAGES:
        for atom in atoms:
            if (
                atom.operation in stage
                and not algebra.is_defined(atom)
                and not _reduce_arguments(search, atom)
            ):
                if search.first_time(stage[atom.operation], atom, min(search.effort, 3)):
                    stage[atom.operation](search, atom)
        if "det" in stage:  # one that was solved for may be another's form, once it is rewritten inside
            for atom in [r.monomial[0][0] for r in algebra.rewrites if r.defines and r.monomial]:
                _reduce_arguments(search, atom) if atom.operation in stage else None
        if "kron" in stage and any(atom.operation in stage for atom in atoms):
            structures.in_words(search, (word for poly in in_sight for word in words(poly)))
        algebra.settle()
        if algebra.version != version:
            return True
    return False


def _reduce_arguments(search: Search, atom: Atom) -> bool:
    """Rewrites inside an atom. True if that did away with it."""
    if atom.operation != "tr":
        reduced = tuple(map(search.algebra.reduce, atom.parts))
        if reduced != atom.parts and not any(atom in part.inside for part in reduced):
            if search.first_time("congruence", atom, reduced):
                search.algebra.define(atom, search.congruence(atom.operation, atom.parts, reduced))
    return search.algebra.is_defined(atom)


def _identify(search: Search, atoms: Iterable[Atom]) -> None:
    """Equates atoms whose arguments differ only in how their fractions are written."""
    for a, b in combinations(
        [atom for atom in atoms if atom.parts and atom.operation not in ("tr", "transpose")], 2
    ):
        if a.operation == b.operation and [p.shape for p in a.parts] == [p.shape for p in b.parts]:
            search.algebra.define(b, search.congruence(a.operation, b.parts, a.parts))
