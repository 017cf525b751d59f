"""Chooses the instances of classical inequalities that bear on a goal."""

from collections.abc import Iterator
from typing import Any

from ...algebra.sizes import Size
from ..kernel.operations import cos, sin
from ..kernel.polynomials import Atom, Poly, constant, identity, of_word, trace
from ..kernel.statements import nonnegative
from .orders import by_size, only_word, readings
from .state import Search

_BETWEEN_NORMS = ("norm1_is_largest", "norminf_is_smallest", "norminf_bounds_the_norm")


def gather(search: Search, goal: Poly) -> None:
    atoms = sorted(goal.inside | search.algebra.reduce(goal).inside, key=by_size)
    for atom in atoms:
        for instance in _instances(search, atom, atoms):
            if search.first_time(*instance) and (gap := search.use(*instance)):
                search.signs.learn(nonnegative(gap))


def _instances(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[tuple[Any, ...]]:
    match atom.operation:
        case "size":
            yield "size_is_at_least_one", identity(Size.of(atom.arguments[0]))
        case "exp" | "log":
            yield "exp_is_convex" if atom.operation == "exp" else "log_is_concave", *atom.parts
        case "sin" | "cos":
            search.learn("pythagoras", *atom.parts)
            search.algebra.settle()
            yield from (("squares_are_nonnegative", constant(1), f(*atom.parts)) for f in (sin, cos))
            yield from (("smaller_by_squares", constant(1), atom.poly * sign) for sign in (1, -1))
        case "norm1" | "norminf":
            yield from ((rule, *atom.parts) for rule in _BETWEEN_NORMS)
            for other in atoms:
                if (
                    other.operation == atom.operation
                    and other < atom
                    and other.parts[0].shape == atom.parts[0].shape
                ):
                    for b in (other.parts[0], -other.parts[0]):
                        if len((atom.parts[0] + b).terms) <= max(
                            len(c.parts[0].terms) for c in atoms if c.parts
                        ):
                            yield f"triangle_for_{atom.operation}", atom.parts[0], b
        case "median":
            centres = (
                value for value in search.values if value.shape == atom.shape and atom not in value.inside
            )
            yield from (("median_minimises_norm1", atom.parts[0], centre) for centre in centres)
        case "tr":
            yield from _for_trace(search, atom) if len(atoms) < 30 else ()


def _for_trace(search: Search, atom: Atom) -> Iterator[tuple[Any, ...]]:
    for word in readings(atom):
        if word[-1].operation == "rownorms":
            yield "weighted_rownorms_are_nonnegative", *word[-1].parts, of_word(word[:-1]).T
        for cut in range(2, len(word) - 1):
            front, back = of_word(word[:cut]), of_word(word[cut:])
            if front.shape.is_square and search.holds("trace_bounds_semidefinite", front):
                yield "trace_of_semidefinite_product", trace(front) * identity(front.shape.rows) - front, back
    word = only_word(atom.parts[0])
    for cut in range(1, len(word) + (not word[0].is_row)) if search.effort else ():
        left, right = of_word(word[:cut]).H, of_word(word[cut:], word[0].shape.rows)
        yield "cauchy_schwarz", identity(left.shape.rows), left, right
        if cut > 1 and word[cut - 1].shape.is_square:
            yield "cauchy_schwarz", word[cut - 1].poly, of_word(word[: cut - 1]).H, right
