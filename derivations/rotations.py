"""Rotations of space: rotation vectors, unit quaternions, and the rotation that best aligns two point sets.

A rotation turns columns, by the right-hand rule. A quaternion is Hamilton's, with its real part first.
"""

from ..authoring.boards import Board, derivation


@derivation
def rodrigues(board: Board) -> None:
    """Result: `R`, the turn by theta about the unit vector u."""
    board.let("u: vector(3) unit", "theta: real")
    board.chain("skew(u)^3").equals("-skew(u)", "so the powers repeat")
    board.chain("expm(theta*skew(u))").equals(
        "I + sin(theta)*skew(u) + (1 - cos(theta))*skew(u)^2", "collect the odd and the even powers"
    ).conclude("R")


@derivation
def exponential(board: Board) -> None:
    """Result: `R`, the turn about w by its length. `rodrigues` works it out."""
    board.let("w: vector(3)")
    board.state("R", "expm(skew(w))").conclude(
        "R",
        {
            "turns the other way": ("expm(-skew(w))", 0.5),
            "stops at the first order": "I + skew(w)",
            "does not normalise the axis": "I + sin(norm(w))*skew(w) + (1 - cos(norm(w)))*skew(w)^2",
        },
    )
    board.conclusion("R'*R = I", "det(R) = 1", "R*w = w")


@derivation
def logarithm(board: Board) -> None:
    """How the angle and the axis are read from a rotation."""
    board.let("u: vector(3) unit", "theta: real")
    board.define(R=board.instance(rodrigues().results["R"]))
    board.say("The trace gives the cosine. The skew part gives the sine and the axis:")
    board.chain("tr(R)").equals("1 + 2*cos(theta)")
    board.chain("(R - R')/2").equals("sin(theta)*skew(u)")
    board.say("That vanishes at a half turn, where the symmetric part still holds the axis:")
    board.chain("(R + R')/2 - cos(theta)*I").equals("(1 - cos(theta))*u*u'")


@derivation
def quaternion_matrix(board: Board) -> None:
    """Result: `R`, the rotation of the unit quaternion q."""
    board.let("q: vector(4) unit", "v := [q[2], q[3], q[4]]")
    board.state("R", "I + 2*q[1]*skew(v) + 2*skew(v)^2").conclude(
        "R",
        {
            "turns the other way": ("R'", 0.5),
            "takes the real part last": "I + 2*q[4]*skew([q[1], q[2], q[3]]) + 2*skew([q[1], q[2], q[3]])^2",
        },
    )
    board.conclusion("R'*R = I", "det(R) = 1", "R*v = v")
    board.say("The products of the quaternion's entries are linear in $R$, so it is fixed up to its sign:")
    board.chain("1 + tr(R)").equals("4*q[1]^2")
    board.chain("R - R'").equals("4*q[1]*skew(v)")
    board.chain("R + R' + (1 - tr(R))*I").equals("4*v*v'")


@derivation
def half_angle(board: Board) -> None:
    """The turn by theta about u has the quaternion (cos(theta/2), sin(theta/2) u)."""
    board.let("u: vector(3) unit", "theta: real", "v := sin(theta/2)*u")
    board.chain("I + 2*cos(theta/2)*skew(v) + 2*skew(v)^2").equals(
        board.instance(rodrigues().results["R"]), "the double-angle formulas"
    )


@derivation
def quaternion_product(board: Board) -> None:
    """Result: `r`, the quaternion that turns by q and then by p."""
    board.let("p, q: vector(4) unit", "u := [p[2], p[3], p[4]]", "v := [q[2], q[3], q[4]]")
    board.define(s="p[1]*q[1] - u'*v", w="p[1]*v + q[1]*u + cross(u, v)")
    board.state("r", "[s, w]").conclude(
        "r",
        {
            "factors in the wrong order": ("[s, w - 2*cross(u, v)]", 0.5),
            "adds the dot product": ("[s + 2*u'*v, w]", 0.25),
        },
    )
    board.chain("I + 2*s*skew(w) + 2*skew(w)^2").equals(
        "(I + 2*p[1]*skew(u) + 2*skew(u)^2)*(I + 2*q[1]*skew(v) + 2*skew(v)^2)", "multiply out"
    )


@derivation
def kabsch(board: Board) -> None:
    """What makes R and t the motion that takes the rows of P nearest to those of Q."""
    board.let("P, Q: matrix(n, 3)", "R: matrix(3, 3) rotation", "t, p, q: vector(3)")
    board.say(r"Let the rows of $P$ and $Q$ be measured from their centroids $\mathbf{p}$ and $\mathbf{q}$.")
    with board.supposing("P'*ones(n) = 0", "Q'*ones(n) = 0"):
        (
            board.chain("norm((P + ones(n)*p')*R' + ones(n)*t' - (Q + ones(n)*q'))^2")
            .equals("norm(P*R' - Q)^2 + n*norm(R*p + t - q)^2", "the mixed terms sum to zero")
            .equals("norm(P)^2 + norm(Q)^2 - 2*tr(R'*Q'*P) + n*norm(R*p + t - q)^2", "$R$ keeps lengths")
        )
    board.say(
        r"So $\mathbf{t} = \mathbf{q} - R\mathbf{p}$, and $R$ makes the trace of $S = R^\top Q^\top P$"
        r" largest. Any other rotation is $RT$, where $T$ has a quaternion $(s, \mathbf{v})$. If $S$ is"
        r" symmetric, it loses"
    )
    board.let("S: matrix(3, 3) symmetric", "s: real", "v: vector(3)", "T := I + 2*s*skew(v) + 2*skew(v)^2")
    board.chain("tr(S) - tr(T'*S)").equals("2*v'*(tr(S)*I - S)*v", "the skew part has no trace")
    with board.supposing("tr(S)*I - S is psd"):
        board.conclusion("2*v'*(tr(S)*I - S)*v >= 0")
