"""Small nonlinear systems: Newton's method finds a root, and Krawczyk's test confirms it."""

from collections.abc import Callable, Sequence

from flint import arb, arb_mat, ctx

from ...algebra.exact.duals import Dual, Quantity, split
from ...algebra.exact.matrices import Matrix, eye, scalar

Residuals = Callable[[Sequence[Quantity]], Quantity]  # from k reals to a column of k residuals
_WANDERING_STEPS = 25


def _linearise(system: Residuals, at: Matrix) -> tuple[Matrix, Matrix]:
    """The residuals and their Jacobian, over the whole of a column of balls."""
    unknowns = [scalar(x) for x in at.entries()]
    passes = [
        split(system([*unknowns[:j], Dual(1, x, scalar(1)), *unknowns[j + 1 :]]), 1)
        for j, x in enumerate(unknowns)
    ]
    return arb_mat(passes[0][0]), arb_mat([slope.entries() for _, slope in passes]).transpose()


def _newton(system: Residuals, count: int, tolerance: arb) -> Matrix | None:
    at = arb_mat(count, 1)
    for turn in range(_WANDERING_STEPS + ctx.prec.bit_length()):
        residual, jacobian = _linearise(system, at)
        step = jacobian.solve(residual)
        at = (at - step).mid()
        length = max(entry.abs_upper() for entry in step.entries())
        if length < tolerance:
            return at
        if length > (10**6 if turn < _WANDERING_STEPS else 1e-3):
            break
    return None


def enclose_root(system: Residuals, count: int) -> list[arb] | None:
    """Narrow balls that are sure to contain a root, sought from zero."""
    radius = arb(2) ** (128 - ctx.prec)
    try:
        if (centre := _newton(system, count, radius)) is None:
            return None
        spread = arb_mat(count, 1, [arb(0, radius)] * count)
        residual, jacobian = _linearise(system, centre)
        inverse = jacobian.inv().mid()
        image = (arb_mat(eye(count)) - inverse * _linearise(system, centre + spread)[1]) * spread
    except ZeroDivisionError:
        return None
    inside = all(entry.abs_upper() < radius for entry in (image - inverse * residual).entries())
    return (centre + spread).entries() if inside else None
