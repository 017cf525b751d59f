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
    board.conclusion("v = A*[1, x, y]", defines="A")


@derivation
def fit(board: Board) -> None:
    """Result: `A`, the least-squares model for points in the rows of X and their flow in the rows of V."""
    board.let("X, V: matrix(n, 2)", "A: matrix(2, 3)")
    board.say(
        r"Put the $n$ positions $(x, y)$ in the rows of $X$, and their velocities $(v_x, v_y)$ in the rows"
        r" of $V$. Each point gives a row $(1, x, y)$ of the design matrix $D$, and the model predicts the"
        r" velocities $DA^\top$. Minimise the sum of the squared errors:"
    )
    board.define(D="[[ones(n), X]]", E="norm(D*A' - V)^2")
    board.say(r"Row by row of $A$, these are two ordinary regressions, of $v_x$ and of $v_y$ on $(1, x, y)$:")
    board.chain("E").equals("norm(D*A[1, :]' - V[:, 1])^2 + norm(D*A[2, :]' - V[:, 2])^2")
    slope = board.derivative("E", "A")
    board.chain("grad(E, A)").equals(slope, "differentiate")
    board.say(
        r"The error is convex, so it is least where its gradient vanishes. These are the normal equations,"
        r" and $D^\top D$ is invertible unless the points all lie on one line:"
    )
    with board.supposing(f"{slope} = 0", "det(D'*D) != 0"):
        board.chain("A").equals(board.solve(f"{slope} = 0", "A"), "solve for $A$").conclude(
            "A",
            {
                "takes (row, column) for (x, y)": "V'*D*(D'*D)^-1*[[1, 0, 0], [0, 0, 1], [0, 1, 0]]",
                "swaps the two components of the flow": "[[0, 1], [1, 0]]*V'*D*(D'*D)^-1",
                "fits no constant term": "[[[0, 0], V'*X*(X'*X)^-1]]",
            },
        )


@derivation
def predicted_flow(board: Board) -> None:
    """Result: `V`, whose rows are the velocities that the model A gives the points in the rows of X."""
    board.let("X: matrix(n, 2)", "A: matrix(2, 3)", "i: index(n)")
    board.state("V", "[[ones(n), X]]*A'").conclude("V")
    board.conclusion("V[i, :]' = A*[1, X[i, :]']", defines="V")


def _carry_model(board: Board, forward: str, back: str) -> str:
    """The model [a B] once positions and velocities are multiplied by `forward`, which `back` undoes."""
    board.let("a, xprime: vector(k)", "B: matrix(k, k)", "X, V: matrix(n, k)")
    board.define(x=back)
    flow = board.state("vprime", f"{forward}*(a + B*x)").puts_in(r"put in $\mathbf{x}$")
    board.say(r"Read off the constant term, and the matrix that multiplies $\mathbf{x}'$:")
    constant, linear = board.substituted(flow.end, {"xprime": "0"}), board.coefficient(flow.end, "xprime")
    board.define(aprime=constant, Bprime=linear)
    return f"[[{constant}, {linear}]]"


def _stays_the_best(board: Board, forward: str) -> None:
    """If the old model meets its normal equations, so does the new one. `forward` moves rows of data."""
    X, V = (forward.format(rows) for rows in "XV")
    board.say("So the best goes with the best. If the old model meets its normal equations, so does the new:")
    with board.supposing("[[ones(n), X]]'*(ones(n)*a' + X*B' - V) = 0"):
        board.chain(f"[[ones(n), {X}]]'*(ones(n)*aprime' + ({X})*Bprime' - {V})").equals("0")


@derivation
def scaled_fit(board: Board) -> None:
    """Result: `A_s`, what the fitted model [a B] becomes when the image is scaled by s."""
    board.let("s: real positive")
    board.say(
        r"Write $A = [\mathbf{a} \;\; B]$, so that $\mathbf{v} = \mathbf{a} + B\mathbf{x}$. The point"
        r" $\mathbf{x}'$ of the new image has $s$ times the velocity that the old one had at"
    )
    model = _carry_model(board, "s", "xprime/s")
    board.say("The flow need not be exactly affine, so compare the errors of the two models on their data:")
    (
        board.chain("norm(ones(n)*aprime' + (s*X)*Bprime' - s*V)^2")
        .equals("norm(s*(ones(n)*a' + X*B' - V))^2", "take out $s$")
        .equals("s^2*norm(ones(n)*a' + X*B' - V)^2")
    )
    _stays_the_best(board, "s*{}")
    board.say("The constant terms are multiplied by $s$, and the four slopes do not change:")
    board.state("A_s", model).conclude(
        "A_s",
        {
            "scales all six coefficients": "[[s*a, s*B]]",
            "scales the positions but not the flow": "[[a, B/s]]",
        },
    )
    board.conclusion("vprime = A_s*[1, xprime]", defines="A_s")


@derivation
def rotated_fit(board: Board) -> None:
    """Result: `A_R`, what the fitted model [a B] becomes when the image is turned by R about its origin."""
    board.let("R: matrix(k, k) rotation")
    board.say(r"Now the point $\mathbf{x}'$ has $R$ times the velocity that the old image had at")
    model = _carry_model(board, "R", "R'*xprime")
    board.say(r"The rows of data become $XR^\top$ and $VR^\top$, and the error is the same as before:")
    (
        board.chain("norm(ones(n)*aprime' + (X*R')*Bprime' - V*R')^2")
        .equals("norm((ones(n)*a' + X*B' - V)*R')^2", r"$R^\top R = I$")
        .equals("norm(ones(n)*a' + X*B' - V)^2", "a rotation keeps lengths")
    )
    _stays_the_best(board, "{}*R'")
    board.say("The constant terms turn as a vector does, and $B$ is the same map in turned coordinates:")
    board.state("A_R", model).conclude(
        "A_R",
        {
            "turns the flow but not the positions": ("[[R*a, R*B]]", 0.25),
            "turns the positions but not the flow": ("[[a, B*R']]", 0.25),
            "does not turn the constant terms": ("[[a, R*B*R']]", 0.5),
        },
    )
    board.conclusion("vprime = A_R*[1, xprime]", defines="A_R")


@derivation
def model_distance(board: Board) -> None:
    """The distance between two models that measures how much their flows differ."""
    board.let("A_1, A_2: matrix(2, 3)", "D: matrix(n, 3)")
    board.say(
        r"The six coordinates have different units: a small change of slope moves a distant pixel a long way."
        r" A fair distance compares the flows that two models predict. With a row $(1, x, y)$ of $D$ for each"
        r" pixel, its square is"
    )
    board.chain("norm(D*A_1' - D*A_2')^2").equals(
        "tr((A_1 - A_2)*(D'*D)*(A_1 - A_2)')", r"a weighted Euclidean distance in $\mathbb{R}^6$"
    )
