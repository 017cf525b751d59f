"""Uses a gradient to find the point about which a quadratic is a square."""

from collections.abc import Iterator

from ....algebra.sizes import SCALAR
from ...kernel.limits import Rejected
from ...kernel.polynomials import Poly, constant, identity
from ...kernel.theories.calculus import gradient
from ..agenda import CENTRES, Cost
from ..ledger import HALF
from ..squares import Square
from ..state import Search


@CENTRES.add(cost=Cost.DEFINITIONS)
def _about_a_point(search: Search, poly: Poly) -> Iterator[Square]:
    """For a quadratic in x whose gradient vanishes at some p of the claim, (x - p)'*H*(x - p)."""
    unknowns = [atom for atom in sorted(poly.inside) if atom.operation == "symbol" and atom.shape != SCALAR]
    for x in unknowns:
        try:
            slope = gradient(poly, x, owed := [])
        except Rejected:
            continue
        ending = {(m, w[:-1]): c for (m, w), c in slope.terms.items() if w[-1:] == (x,)}
        hessian = Poly(identity(x.shape.rows).shape, ending)
        if owed or not hessian or x in hessian.inside or x in (slope - hessian * x.poly).inside:
            continue
        for point in (value for value in search.values if value.shape == x.shape and x not in value.inside):
            if search.algebra.is_zero(slope - hessian * (x.poly - point)):
                yield constant(HALF), hessian, x.poly - point
