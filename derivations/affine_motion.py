"""Affine image motion: where it comes from, and how it is fitted."""

from ..authoring.boards import Board, derivation


@derivation
def moving_plane(board: Board) -> None:
    """Result: `A`, the coefficients [[a_x0, a_xx, a_xy], [a_y0, a_yx, a_yy]]."""
    board.let("x, y, c_x, c_y, c_0, omega_X, omega_Y, omega_Z, T_X, T_Y, T_Z: real")
    board.say(
        "The camera drops $Z$. So the point of the plane that is seen at $(x, y)$, and its motion, are"
        " given by"
    )
    board.define(
        X="[x, y, c_x*x + c_y*y + c_0]",
        Omega="[[0, -omega_Z, omega_Y], [omega_Z, 0, -omega_X], [-omega_Y, omega_X, 0]]",
        T="[T_X, T_Y, T_Z]",
    )
    board.say(r"The camera is linear and does not move, so it drops the third component of the velocity too:")
    v = board.state("v", "[[1, 0, 0], [0, 1, 0]]*(Omega*X + T)").equals(
        "[-omega_Z*y + omega_Y*(c_x*x + c_y*y + c_0) + T_X, omega_Z*x - omega_X*(c_x*x + c_y*y + c_0) + T_Y]",
        "multiply",
    )
    board.say(r"Collect the constant terms, those in $x$ and those in $y$, as the columns of")
    columns = [
        board.substituted(v.end, {"x": "0", "y": "0"}),
        board.coefficient(v.end, "x"),
        board.coefficient(v.end, "y"),
    ]
    A = board.simplified(f"[[{', '.join(map(str, columns))}]]")
    board.state("A", A).conclude(
        "A",
        {
            "forgets that Z varies along the plane": (board.substituted(A, {"c_x": "0", "c_y": "0"}), 0.25),
            "leaves out the plane's offset": (board.substituted(A, {"c_0": "0"}), 0.5),
            "turns the plane the wrong way": (
                board.substituted(A, {f"omega_{axis}": f"-omega_{axis}" for axis in "XYZ"}),
                0.5,
            ),
        },
    )
    board.say(r"No entry of $A$ depends on $x$ or $y$, and the motion is affine:")
    board.chain("v").equals("A*[1, x, y]")


@derivation
def fit(board: Board) -> None:
    """Result: `A`, the least-squares model for points in the rows of X and their flow in the rows of V."""
    board.let("X, V: matrix(n, 2)", "A: matrix(2, 3)")
    board.say(
        "Each point gives a row $(1, x, y)$ of the design matrix $D$. Minimise the squared error of the flow:"
    )
    board.define(D="[[ones(n), X]]", E="norm(D*A' - V)^2")
    slope = board.derivative("E", "A")
    board.chain("grad(E, A)").equals(slope, "differentiate")
    board.say("The gradient vanishes at a minimum. These are the normal equations:")
    with board.supposing(f"{slope} = 0"):
        board.chain("A").equals(board.solve(f"{slope} = 0", "A"), "unless the points are collinear").conclude(
            "A",
            {
                "takes (row, column) for (x, y)": "V'*D*(D'*D)^-1*[[1, 0, 0], [0, 0, 1], [0, 1, 0]]",
                "swaps the two components of the flow": "[[0, 1], [1, 0]]*V'*D*(D'*D)^-1",
                "fits no constant term": "[[[0, 0], V'*X*(X'*X)^-1]]",
            },
        )
