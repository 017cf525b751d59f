"""The matrix exponential, which solves x' = A*x."""

from typing import Any

from flint import arb_mat, ctx, fmpq_mat

from ..errors import InputError
from ..exact.duals import Quantity, assemble, plain, smooth
from ..exact.failures import Imprecise
from ..exact.matrices import Matrix, eye, weigh, zeros
from ..exact.places import Window
from ..exact.scalars import moderate
from ..records.bounds import ANY, POSITIVE, everywhere
from ..records.operations import Primitive
from ..shapes import ShapeRule


def _finite_series(a: fmpq_mat) -> fmpq_mat | None:
    """The exponential of a nilpotent matrix, which is rational."""
    size = a.nrows()
    if sum(a[i, i] for i in range(size)):
        return None
    term = result = eye(size)
    for k in range(1, size + 1):
        weigh(size**3, term)
        if not (term := term * a / k):
            return result
        result = result + term
    return None


def _exponential(a: Matrix) -> Matrix:
    if type(a) is fmpq_mat:
        if (exact := _finite_series(a)) is not None:
            return exact
        a = arb_mat(a)
    for entry in a.entries():
        moderate(entry)
    weigh(a.nrows() ** 3 * int(ctx.prec**0.5), a)
    result = a.exp()
    if not all(entry.is_finite() for entry in result.entries()):
        raise Imprecise("its argument is not known closely enough")
    return result


def _slope(a: Quantity, _: Quantity, da: Quantity) -> Quantity:
    """The top right block of the exponential of [[A, dA], [0, A]]."""
    size = plain(a).nrows()
    return Window(range(size), range(size, 2 * size)).read(expm(assemble(2, [a, da, zeros(size, size), a])))


expm = smooth(_exponential, _slope)


def _in_floats(_: Any, a: Any) -> Any:
    from scipy import linalg

    return linalg.expm(a)


def _in_sympy(sp: Any, a: Any) -> Any:
    entries = sp.entries(a)
    if entries.rows > 2 and len(entries.free_symbols) > 2:  # it would look for the eigenvalues without end
        raise InputError(f"SymPy has no closed form for the exponential of {a}")
    return entries.exp()


RECORDS = [
    Primitive(
        name="expm",
        calls=("expm", "matrix_exp"),
        shapes=ShapeRule("n×n -> n×n", need="needs a square matrix"),
        domain=everywhere,
        has_kinks=False,
        exact=expm,
        code=_in_floats,
        sympy=_in_sympy,
        bounds=lambda known, a: POSITIVE if a.shape.is_scalar or known.has(a, "symmetric") else ANY,
        is_invertible=lambda *_: True,
        is_unlike_at_extremes=True,
        cost="elimination",
    ),
]
