"""Contracts for the aperture problem."""

import numpy as np

from .. import derivations
from ..checking.contracts import Contract, Convention, Function, Law
from ..checking.inputs import Array, Draw
from ..checking.running.calls import Arguments


def _measurements(draw: Draw) -> Arguments:
    points = draw.invertible(2)
    # The points lie where the star still gives light: its gradient is a normal float there.
    sigma = float(np.ceil(abs(points).max() / draw.style.scale / 4) + draw.rng.integers(7)) * draw.style.scale
    return {"points": points, "normal_components": draw.array(2), "sigma": sigma}


def _displacement(formula: Function, points: Array, normal_components: Array) -> Array:
    return formula(p=points[0], q=points[1], d_p=normal_components[0], d_q=normal_components[1])


def _turned(draw: Draw, points: Array) -> tuple[Arguments, Function]:
    turn = draw.orthonormal(2, 2)
    return {"points": points @ turn.T}, lambda d: turn @ d


star = Contract(
    "star",
    "star_displacement(points, normal_components, sigma)",
    "The displacement (2 entries) of the star exp(-|x|^2/sigma^2), from its normal components at the two points"
    " in the rows of points (2 x 2). A normal component is measured along the first image's unit gradient.",
    formula=lambda: derivations.aperture.star().results["d"],
    reference="workings.impl.aperture:star_displacement",
    inputs=_measurements,
    answer=_displacement,
    laws=[
        Law("it does not depend on sigma", lambda sigma: {"sigma": 3 * sigma}),
        Law("only the directions of the points matter", lambda points: {"points": points * [[0.5], [1.5]]}),
        Law("it turns with the points", _turned),
    ],
    conventions=[Convention("points are columns", lambda points: {"points": points.T}, stated=True)],
)
