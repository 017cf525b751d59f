"""Two views of one scene: the epipolar constraint, homographies, triangulation and reprojection.

A point at X in the first camera's frame is at R X + t in the second's.
"""

from ..authoring.boards import Board, derivation


@derivation
def essential(board: Board) -> None:
    """Result: `E`, with y'*E*x = 0 for the rays x and y on which the two cameras see a point."""
    board.let("R: matrix(3, 3) rotation", "t: vector(3) nonzero", "X: vector(3)")
    board.state("E", "skew(t)*R").conclude(
        "E",
        {
            "factors in the wrong order": ("R*skew(t)", 0.25),
            "swaps the views": ("R'*skew(t)", 0.5),
            "inverts the rotation": ("skew(t)*R'", 0.25),
        },
    )
    (
        board.chain("(R*X + t)'*E*X")
        .equals("(R*X + t)'*cross(t, R*X)")
        .equals("0", "a cross product is perpendicular to both its factors")
    )
    board.conclusion("t'*E = 0")


@derivation
def fundamental(board: Board) -> None:
    """Result: `F`, which does for pixels what E does for rays."""
    board.recall(essential())
    board.let("K_1, K_2: matrix(3, 3) upper invertible")
    board.state("F", "K_2^-T*E*K_1^-1").conclude(
        "F",
        {
            "swaps the calibrations": ("K_1^-T*E*K_2^-1", 0.5),
            "does not transpose": ("K_2^-1*E*K_1^-1", 0.25),
            "does not invert the calibrations": "K_2'*E*K_1",
            "swaps the views": ("F'", 0.5),
        },
    )
    board.chain("(K_2*(R*X + t))'*F*(K_1*X)").equals("(R*X + t)'*E*X", "the calibrations cancel").equals("0")


@derivation
def plane_homography(board: Board) -> None:
    """Result: `H`, which takes the first image of the plane u'*X = d to the second."""
    board.let("K_1, K_2: matrix(3, 3) upper invertible", "R: matrix(3, 3) rotation")
    board.let("t, X: vector(3)", "u: vector(3) unit", "d: real positive")
    board.state("H", "K_2*(R + t*u'/d)*K_1^-1").conclude(
        "H",
        {
            "takes the plane with the other sign": ("K_2*(R - t*u'/d)*K_1^-1", 0.5),
            "leaves out the distance": ("K_2*(R + t*u')*K_1^-1", 0.25),
        },
    )
    with board.supposing("u'*X = d"):
        board.chain("H*(K_1*X)").equals("K_2*(R*X + t*(u'*X)/d)").equals("K_2*(R*X + t)", "on the plane")


@derivation
def linear_equations(board: Board) -> None:
    """Each match of x with y gives equations that are linear in the entries of F, or of H."""
    board.let("F, H: matrix(3, 3)", "x, y: vector(3)", "lam: real")
    board.chain("y'*F*x").equals("kron(x, y)'*vec(F)")
    with board.supposing("H*x = lam*y"):
        board.chain("kron(x', skew(y))*vec(H)").equals("skew(y)*H*x").equals("0", "they are parallel")


@derivation
def triangulation(board: Board) -> None:
    """Result: `Xhat`, the point that the cameras P_1 and P_2 see at the pixels x_1 and x_2."""
    board.let("P_1, P_2: matrix(3, 4)", "x_1, x_2: vector(2)", "X: vector(3)", "z_1, z_2: real")
    board.say("Multiply each pixel by its depth. That gives four equations which are linear in the point:")
    board.define(C="[[[[I(2), -x_1]]*P_1], [[[I(2), -x_2]]*P_2]]")
    board.define(A="C*[[I(3)], [zeros(1, 3)]]", b="-C*[0, 0, 0, 1]")
    with board.supposing("P_1*[X, 1] = z_1*[x_1, 1]", "P_2*[X, 1] = z_2*[x_2, 1]"):
        board.chain("A*X - b").equals("C*[X, 1]").equals("0", "the depths cancel")
    board.say(r"Unless the two rays are parallel, $A$ has independent columns. For any such matrix $B$,")
    with board.supposing():
        board.let("B: matrix(m, 3)")
        board.given("det(B'*B) != 0")
        board.chain("(B'*B)^-1*B'*(B*X)").equals("X", "so the normal equations give the point")
    board.state("Xhat", "(A'*A)^-1*A'*b").conclude(
        "Xhat", {"moves the last column over without its sign": "-Xhat"}
    )


@derivation
def perspective(board: Board) -> None:
    """Result: `J`, the Jacobian of the pixel by Y, a point in the frame of a camera with focal lengths f."""
    board.let("f: vector(2) positive", "c: vector(2)", "Y: vector(3)")
    board.given("Y[3] != 0")
    board.chain("jac(diag(f)*[Y[1], Y[2]]/Y[3] + c, Y)").equals(
        "diag(f)*[[1, 0, -Y[1]/Y[3]], [0, 1, -Y[2]/Y[3]]]/Y[3]", "the quotient rule"
    ).conclude("J")


@derivation
def reprojection(board: Board) -> None:
    """Results: `J_X` and `J_pose`, the Jacobians of the pixel of R X + t by the point and by the pose."""
    board.let("f: vector(2) positive", "R: matrix(3, 3) rotation", "t, X, w, v: vector(3)", "Y := R*X + t")
    board.given("Y[3] != 0")
    board.define(J=board.instance(perspective().results["J"]))
    board.chain("J*jac(Y, X)").equals("J*R", "the chain rule").conclude(
        "J_X",
        {
            "leaves out the rotation": ("J", 0.25),
            "takes the depth for a constant": ("diag(f)*[[1, 0, 0], [0, 1, 0]]*R/Y[3]", 0.25),
        },
    )
    board.say(r"A small turn $\mathbf{w}$ and shift $\mathbf{v}$, made after the pose, move the point to")
    board.define(Z="Y + cross(w, Y) + v")
    board.chain("J*[[jac(Z, w), jac(Z, v)]]").equals("J*[[-skew(Y), I(3)]]", "the chain rule").conclude(
        "J_pose",
        {
            "has the wrong sign in the turn": ("J*[[skew(Y), I(3)]]", 0.5),
            "puts the shift first": ("J*[[I(3), -skew(Y)]]", 0.5),
            "moves the point before the pose": ("J*R*[[-skew(X), I(3)]]", 0.5),
        },
    )
