"""Contracts for rotations of space. Where many answers are right, they ask for what defines one."""

from .. import derivations
from ..checking.contracts import Contract, Law
from ..checking.styles import strains

_TURNS = "The 3 x 3 matrix turns columns, by the right-hand rule."
_QUATERNION = "A quaternion is Hamilton's, (w, x, y, z), of length 1."
_TURNS_AT_THE_EDGES = [style for style in strains(1) if style.pattern == "turns"]

rotation_exp = Contract(
    "rotation-exp",
    "rotation_exp(w)",
    f"The rotation about w by its length, in radians. w may be zero. {_TURNS}",
    formula=lambda: derivations.rotations.exponential().results["R"],
    reference="workings.impl.rotations:rotation_exp",
    count=50,
    styles=strains(1),
    laws=[Law("the opposite vector gives the inverse", lambda w: ({"w": -w}, lambda R: R.T))],
)

rotation_log = Contract(
    "rotation-log",
    "rotation_log(R)",
    f"The axis of R times its angle, from 0 to pi. At a half turn either sign is right. {_TURNS}",
    let=["R: matrix(3, 3) rotation"],
    returns=["w: vector(3)"],
    properties=["expm(skew(w)) = R", "norm(w) <= pi"],
    reference="workings.impl.rotations:rotation_log",
    count=50,
    styles=_TURNS_AT_THE_EDGES,
)

quaternion_to_matrix = Contract(
    "quaternion-to-matrix",
    "quaternion_to_matrix(q)",
    f"The rotation of q. {_QUATERNION} {_TURNS}",
    formula=lambda: derivations.rotations.quaternion_matrix().results["R"],
    reference="workings.impl.rotations:quaternion_to_matrix",
    count=50,
    styles=strains(1)[::2],
    laws=[Law("it does not depend on the sign of q", lambda q: {"q": -q})],
)

matrix_to_quaternion = Contract(
    "matrix-to-quaternion",
    "matrix_to_quaternion(R)",
    f"The quaternion of R, with either sign. {_QUATERNION} {_TURNS}",
    let=["R: matrix(3, 3) rotation"],
    returns=["q: vector(4) unit", "v := [q[2], q[3], q[4]]"],
    properties=["I + 2*q[1]*skew(v) + 2*skew(v)^2 = R"],
    reference="workings.impl.rotations:matrix_to_quaternion",
    count=50,
    styles=_TURNS_AT_THE_EDGES,
)

quaternion_product = Contract(
    "quaternion-product",
    "quaternion_product(p, q)",
    f"The quaternion that turns by q and then by p, with either sign. {_QUATERNION}",
    formula=lambda: derivations.rotations.quaternion_product().results["r"],
    up_to="sign",
    reference="workings.impl.rotations:quaternion_product",
    count=50,
    styles=strains(2)[::2],
)

kabsch = Contract(
    "kabsch",
    "kabsch(P, Q)",
    "The rotation R and the shift t with the least sum of |R p + t - q|^2, over the rows p of P and q of Q."
    " Both are n x 3, with n >= 3. R is never a reflection. If several are best, any is right.",
    let=["P, Q: matrix(n, 3)", "p := P'*ones(n)/n", "q := Q'*ones(n)/n"],
    given=["n >= 3"],
    returns=["R: matrix(3, 3) rotation", "t: vector(3)", "S := R'*(Q - ones(n)*q')'*(P - ones(n)*p')"],
    # The derivation shows that no motion does better than one with these, so none need be searched for.
    properties=["S = S'", "tr(S)*I - S is psd", "R*p + t = q"],
    reference="workings.impl.rotations:kabsch",
    count=30,
    styles=strains(2)[::6],
)
