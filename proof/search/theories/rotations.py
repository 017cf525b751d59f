"""The singular values and the rank of skew(t), of an essential matrix, and of others that are written out."""

from ...kernel import logic
from ...kernel.blocks import entries, is_literal, spelled, units
from ...kernel.indices import at, fresh
from ...kernel.polynomials import Atom, Poly, identity
from ...kernel.statements import nonzero, zero
from ...kernel.theories import determinants, eigenvalues, norms, rankings, ranks, roots
from ...kernel.theories.entries import diag
from ..agenda import LAWS, STUCK, Cost
from ..ledger import UNIT
from ..orders import only_atom
from ..state import Search
from .proportions import factor_between


def _turn_gram(search: Search, a: Poly) -> None:
    """A'*A has the characteristic polynomial of A*A', in which a rotation on the right cancels."""
    t, eye = at(fresh(a.shape.rows, a)), identity(a.shape.rows)
    for letter in sorted(a.atoms):
        if letter.shape == a.shape and search.invert(letter.poly):
            search.algebra.complete(8)
    outer = search.algebra.reduce(a * a.H)
    if not is_literal(a) and is_literal(outer):
        for v in (v for v in search.values if v.shape.is_column and v.shape.rows.fixed and only_atom(v)):
            if search.show(zero(gap := v - spelled(v))) and (length := only_atom(v.H * v)):
                search.algebra.define(length, search.ledger.add((v.H, gap)))
        search.learn(determinants.sylvester, t, -a.H, a)
        search.learn(logic.congruence, "det", (t * eye - a * a.H,), (t * eye - outer,))
        search.algebra.settle()


@LAWS.add("svals", cost=Cost.DEFINITIONS, efforts=[0, 1])
def _named_singular_values(search: Search, atom: Atom) -> None:
    """Those that the claim names, if their squares are the roots of the characteristic polynomial."""
    (a,) = atom.parts
    named = (v for v in search.values if v.shape == atom.shape and v.atoms and is_literal(v))
    for values in (v for v in named if atom not in v.inside and a.shape.is_square):
        _turn_gram(search, a)
        if squares := search.use(rankings.eigenvalues_are_roots, a.H * a, diag(values) * values):
            search.algebra.learn(squares)
            search.learn(eigenvalues.squared_singular_values, a)
            search.algebra.settle()
            signs = search.use(eigenvalues.singular_values_are_nonnegative, a) or a * 0
            for place, (found,), (value,) in zip(
                units(atom.shape.rows), entries(atom.poly), entries(values), strict=True
            ):
                search.use(norms.squares_are_nonnegative, signs, place)
                both = [search.use(roots.square_root, value * value, root) for root in (value, found)]
                if both[0] is not None and both[1] is not None:
                    search.algebra.learn(search.ledger.add(both[0], (-UNIT, both[1])))
            return


@STUCK.add("rank", cost=Cost.MATRICES)
def _rank_of_partial_isometry(search: Search, goal: Poly) -> None:
    """If A*A'*A = c*A, as for skew(t) and an essential matrix, then A'/c undoes A."""
    for atom in sorted(
        atom for atom in goal.inside if atom.operation == "rank" and atom.parts[0].shape.rows.fixed
    ):
        (a,) = atom.parts
        c = factor_between(search, a * search.algebra.reduce(a.H * a), a) if len(a.terms) <= 20 else None
        if c and search.show(nonzero(c)) and (scale := search.inverse(c)):
            search.define(atom, ranks.rank_as_trace, a, a.H * scale)
