"""Applies the laws of each atom in sight."""

from collections.abc import Callable
from itertools import combinations

from ..kernel.polynomials import Atom, Poly
from . import (
    angles,
    determinants,
    entrywise,
    exponentials,
    fourier,
    inverses,
    kronecker,
    powers,
    ranks,
    roots,
    traces,
)
from .orders import by_size, words
from .state import Search

# The laws of each kind of atom. A stage waits until those before it have nothing to add.
STAGES: tuple[dict[str, Callable[[Search, Atom], None]], ...] = (
    {"inverse": inverses.relations, **dict.fromkeys(("dft", "conjugate dft", "reversal"), fourier.constants)},
    {"kron": kronecker.product, "vec": kronecker.stacked},
    {"circ": fourier.circulant},
    dict.fromkeys(("diag", "conv", "reciprocal"), lambda search, atom: None),  # only their arguments
    {
        "tr": traces.trace,
        "diag": entrywise.diagonal,
        "hadamard": entrywise.product,
        **dict.fromkeys(("norm1", "norminf", "rownorms"), entrywise.norm),
        "median": entrywise.median,
    },
    {
        "inverse": roots.reciprocal,
        "sqrt": roots.root,
        "log": exponentials.logarithm,
        "exp": exponentials.exponential,
        "sin": angles.angle,
        "cos": angles.angle,
        "arctan": angles.arctangent,
        "power": powers.symbolic_power,
    },
    {"inverse": inverses.eliminate},
    {"det": determinants.determinant, "rank": ranks.exact_rank},
)


def explore(search: Search, *polys: Poly) -> bool:
    """Goes stage by stage, innermost atoms first, until the rewrites change. False if they did not."""
    algebra = search.algebra
    version = algebra.version
    in_sight = [algebra.reduce(poly) for poly in (*polys, *search.sought)]
    in_sight += [rewrite.relation for rewrite in algebra.rewrites if not rewrite.defines]
    atoms = sorted(frozenset().union(*(poly.inside for poly in in_sight)), key=by_size)
    search.seen.update(atoms)
    search.ledger.spend(len(atoms))
    for stage in STAGES:
        present = [atom for atom in atoms if atom.operation in stage]
        for atom in present:
            if not algebra.is_defined(atom):
                _rewrite_inside(search, atom)
            laws = stage[atom.operation]
            if not algebra.is_defined(atom) and search.first_time(laws, atom, min(search.effort, 3)):
                laws(search, atom)
        if "kron" in stage and present:
            kronecker.in_words(search, (word for poly in in_sight for word in words(poly)))
        if "det" in stage:  # one that was solved for may turn out to be another
            solved = [r.monomial[0][0] for r in algebra.rewrites if r.defines and r.monomial]
            for atom in (atom for atom in solved if atom.operation in stage):
                _rewrite_inside(search, atom)
        algebra.settle()
        if algebra.version != version:
            return True
    return False


def _rewrite_inside(search: Search, atom: Atom) -> None:
    reduced = atom.parts if atom.operation == "tr" else tuple(map(search.algebra.reduce, atom.parts))
    is_simpler = reduced != atom.parts and not any(atom in part.inside for part in reduced)
    if is_simpler and search.first_time("congruence", atom, reduced):
        search.algebra.define(atom, search.congruence(atom.operation, atom.parts, reduced))


def identify(search: Search, atoms: list[Atom]) -> None:
    """Equates atoms whose arguments differ only in how their fractions are written."""
    applied = [atom for atom in atoms if atom.parts and atom.operation not in ("tr", "transpose")]
    for a, b in combinations(applied, 2):
        if a.operation == b.operation and [p.shape for p in a.parts] == [p.shape for p in b.parts]:
            search.algebra.define(b, search.congruence(a.operation, b.parts, a.parts))
