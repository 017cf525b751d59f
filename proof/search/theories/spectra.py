"""The signs of traces and determinants of definite and semidefinite matrices."""

from collections.abc import Iterator

from ...kernel.polynomials import Atom, identity, of_word, squared_norm, trace
from ...kernel.theories import determinants, norms
from ...kernel.theories import spectra as laws
from ..agenda import ATOM_SIGNS, BOUNDS, sign_by
from ..orders import readings
from ..squares import hermitian_halves
from ..state import Instance, Search

sign_by("det >", laws.definite_has_positive_determinant)
sign_by("det >=", laws.semidefinite_has_nonnegative_determinant)


@ATOM_SIGNS.add("tr >", "tr >=")
def _for_trace(search: Search, atom: Atom, sign: str, depth: int) -> Iterator[object]:
    use = search.use
    for word in readings(atom):
        for weight, half in hermitian_halves(word):
            if sign == ">":
                yield squared_norm(half) != atom.poly and use(norms.squares_are_positive, weight, half)
            elif square := use(norms.squares_are_nonnegative, weight, half):
                yield use(determinants.trace_is_nonnegative, square)
        if not word[0].is_row:
            yield use(
                determinants.trace_is_positive if sign == ">" else determinants.trace_is_nonnegative,
                of_word(word),
            )
            for cut in range(1, min(len(word), 3)) if sign == ">=" else ():
                yield use(laws.trace_of_semidefinite_product, of_word(word[:cut]), of_word(word[cut:]))


@BOUNDS.add("tr")
def _by_largest_eigenvalue(search: Search, atom: Atom, atoms: list[Atom]) -> Iterator[Instance]:
    """tr(A*B) is at most tr(A)*tr(B), for semidefinite A and B."""
    for word in readings(atom) if len(atoms) < 30 else ():
        for cut in range(2, len(word) - 1):
            front, back = of_word(word[:cut]), of_word(word[cut:])
            if front.shape.is_square and search.holds(laws.trace_bounds_semidefinite, front):
                yield (
                    laws.trace_of_semidefinite_product,
                    trace(front) * identity(front.shape.rows) - front,
                    back,
                )
