"""Contracts for Lucas-Kanade alignment."""

import numpy as np

from .. import derivations
from ..checking.comparing import AGREES, distance
from ..checking.contracts import Contract, Convention, Function, Law
from ..checking.inputs import Draw
from ..checking.running.calls import Arguments

# Nearly rigid, and its diagonal is cos(pi/2) as floats have it: tiny, but not zero.
_ALMOST_A_QUARTER_TURN = np.array([[6e-17, -1.000001, 0.7], [1.000001, 6e-17, -2.3], [0, 0, 1]])


def _warps(draw: Draw) -> Arguments:
    M, dM = draw.affine(), draw.affine()
    if draw.style.pattern == "near" and not draw.whole:
        M[:2] = draw.array(2, 3)  # a small step from any warp
    if draw.style.pattern == "flat":
        M[:2] += np.array([[2], [1]]) * M[1::-1]  # so that M is not special as well
        dM[:2, 2] *= draw.style.size != 4
    if draw.style.pattern == "thin":  # the first step: M is only a shift, and dM may barely be anything
        M[:2, :2] = np.eye(2)
        step = dM * [[1], [1], [0]] / abs(dM[:2]).max()
        dM = draw.choice(dM, np.eye(3) + step * 1e-9, np.eye(3) + step * 5e-5, _ALMOST_A_QUARTER_TURN.copy())
    if draw.style.pattern == "zeros" and draw.style.size == 4:
        M[:2, 0] = 0  # only dM need be invertible
    if draw.style.pattern == "ties" and draw.choice(True, False):
        dM = M.copy() if draw.whole else M * [1 + 1e-6, 1, 1]
    return {"M": M, "dM": dM}


def _in_another_frame(draw: Draw, M: np.ndarray, dM: np.ndarray) -> Arguments:
    proxy = draw.affine()
    return {"M": M @ proxy, "dM": dM @ proxy}


def _shifted(draw: Draw, dM: np.ndarray) -> tuple[Arguments, Function]:
    shift = np.outer([*draw.array(2), 0], [0, 0, 1])
    return {"dM": dM + shift}, lambda warp: warp - warp @ shift


ic_update = Contract(
    "ic-update",
    "ic_update(M, dM)",
    "The inverse compositional update of the warp M by the increment dM. All three are 3 x 3"
    " homogeneous affine"
    " matrices that act on columns (x, y, 1). dM is invertible, and may be a reflection.",
    formula=lambda: derivations.alignment.update().results["M_new"],
    reference="workings.impl.alignment:ic_update",
    inputs=_warps,
    answer=lambda formula, M, dM: formula(M=M, DeltaM=dM),
    # The last row must not set the scale for a warp with small entries.
    errors=lambda got, expected: {
        AGREES: np.maximum(distance(got, expected), distance(got[:2], expected[:2]))
    },
    methods=[lambda M, dM: np.linalg.solve(dM.T, M.T).T],
    laws=[
        Law("it does not depend on the proxy's frame", _in_another_frame),
        Law("a shift after the increment is undone", _shifted),
    ],
    mistakes={
        "adds the identity twice": lambda M, dM: M @ np.linalg.inv(dM + np.eye(3)),
        "leaves M as it was": lambda M: M,
        "transposes the increment instead of inverting it": lambda M, dM: M @ dM.T,
    },
    conventions=[
        Convention("the result is 2 x 3", result=lambda got: np.vstack([got, [0, 0, 1]]), stated=True),
        Convention(
            "warps are 2 x 3",
            lambda M, dM: {"M": M[:2], "dM": dM[:2]},
            lambda got: np.vstack([got, [0, 0, 1]]),
            stated=True,
        ),
    ],
)

p_to_M = Contract(
    "warp-matrix",
    "p_to_M(p)",
    "The 3 x 3 affine warp [[1 - p1, p2, p3], [p4, 1 - p5, p6], [0, 0, 1]] with the six parameters p.",
    formula="I + [[-p_1, p_2, p_3], [p_4, -p_5, p_6], [0, 0, 0]]",
    let=["p_1, p_2, p_3, p_4, p_5, p_6: real"],
    reference="workings.impl.alignment:p_to_M",
    inputs=lambda draw: {"p": draw.array(6)},
    answer=lambda formula, p: formula(**{f"p_{k}": value for k, value in enumerate(p, 1)}),
    conventions=[
        Convention("p1 and p5 are added to 1", lambda p: {"p": p * [-1, 1, 1, 1, -1, 1]}, stated=True)
    ],
    count=40,
)
