"""What normal components of motion say about the motion itself."""

from ..authoring.boards import Board, derivation


@derivation
def star(board: Board) -> None:
    """Results: `g`, the unit gradient at x, and `d`, the displacement with normal components d_p and d_q."""
    board.let("x, p, q: vector(2) nonzero", "sigma: real positive", "d: vector(2)", "d_p, d_q: real")
    board.say(
        r"A normal component is measured along the unit gradient of the first image, so find that first."
    )
    board.define(I_0="exp(-norm(x)^2/sigma^2)")
    gradient = board.derivative("I_0", "x")
    board.chain("grad(I_0, x)").equals(gradient, "chain rule")
    board.let("g := grad(I_0, x)/norm(grad(I_0, x))")
    g = (
        board.chain("g")
        .equals("grad(I_0, x)/norm(grad(I_0, x))")
        .equals(board.simplified(f"({gradient})/norm({gradient})"), "the positive factor cancels")
        .conclude("g", {"takes the gradient to point away from the peak": ("x/norm(x)", 0.5)})
    )
    board.say(
        r"It points towards the peak, whatever $\sigma$ is. Each measurement is one linear equation,"
        r" $\mathbf{g}^\top\mathbf{d}$ equal to the normal component:"
    )
    board.define(g_p=board.instance(g, x="p"), g_q=board.instance(g, x="q"))
    measurements = "[[g_p'], [g_q']]*d = [d_p, d_q]"
    with board.supposing(measurements, "det([[g_p'], [g_q']]) != 0"):
        board.chain("d").equals(
            board.solve(measurements, "d"), r"$\mathbf{p}$ and $\mathbf{q}$ are not parallel"
        ).conclude(
            "d",
            {
                "takes the gradient to point away from the peak": ("-[[g_p'], [g_q']]^-1*[d_p, d_q]", 0.5),
                "does not make the gradients unit vectors": ("-[[p'], [q']]^-1*[d_p, d_q]", 0.25),
                "adds the normal components as if they were perpendicular": "d_p*g_p + d_q*g_q",
            },
        )


@derivation
def constraint_line(board: Board) -> None:
    """Results: `u_0` and `b`. The motions with normal component v are u_0 + alpha*b."""
    board.let("g: vector(2) unit", "u: vector(2)", "v, t, alpha: real")
    board.say(r"First find the multiple $t\mathbf{g}$ of the gradient that has the given normal component:")
    with board.supposing("t*(g'*g) = v"):
        found = board.solve("t*(g'*g) = v", "t")
        t = (
            board.chain("t")
            .equals(found)
            .equals(board.substituted(found, {"g'*g": "1"}), r"$\mathbf{g}$ is a unit vector")
        )
    board.say(r"Take that for $\mathbf{u}_0$, and turn $\mathbf{g}$ through a right angle for $\mathbf{b}$:")
    board.state("u_0", f"{t.end}*g").conclude(
        "u_0", {"points against the gradient": ("-v*g", 0.25), "leaves out v": "g"}
    )
    board.state("b", "[[0, -1], [1, 0]]*g").conclude(
        "b",
        {
            "runs along the gradient": "g",
            "exchanges the entries without a change of sign": "[[0, 1], [1, 0]]*g",
        },
    )
    board.say(
        r"Then $\mathbf{b}$ is a unit vector, and every point of the line has the right normal component:"
    )
    board.conclusion("norm(b) = 1", "g'*(u_0 + alpha*b) = v")
    board.say(r"The point $\mathbf{u}_0$ is where the line meets the perpendicular from the origin:")
    board.conclusion("g'*u_0 = v", "det([[g, u_0]]) = 0", defines="u_0")
    board.say(
        r"Conversely, every motion with that normal component is on the line, and none is shorter than"
        r" $\mathbf{u}_0$:"
    )
    with board.supposing("g'*u = v"):
        board.chain("u").equals(
            "(g'*u)*g + (b'*u)*b", r"$\mathbf{g}$ and $\mathbf{b}$ are an orthonormal basis"
        ).equals("u_0 + (b'*u)*b")
        board.chain("norm(u)^2").equals("norm(u_0)^2 + (b'*u)^2", "Pythagoras").at_least("norm(u_0)^2")


@derivation
def gramian(board: Board) -> None:
    """Result: `A`, for gradients in the rows of G and weights w."""
    board.let("G: matrix(n, 2)", "w, r: vector(n)", "d: vector(2)")
    board.say(
        r"Put the window's gradients $\nabla I$ into the rows of $G$, its weights into $\mathbf{w}$, and its"
        r" changes of brightness into $\mathbf{r}$. Lucas--Kanade minimises the weighted error of the"
        r" linearised motion,"
    )
    board.define(E="(G*d + r)'*diag(w)*(G*d + r)/2")
    slope = board.derivative("E", "d")
    board.chain("grad(E, d)").equals(slope, "differentiate")
    board.say(
        r"Setting this to zero gives a system for $\mathbf{d}$, whose matrix is the Gramian"
        r" $\sum w\,\nabla I\,\nabla I^\top$:"
    )
    board.state("A", board.coefficient(slope, "d")).conclude(
        "A", {"leaves out the weights": ("G'*G", 0.5), "squares the weights": ("G'*diag(w)^2*G", 0.5)}
    )
    board.conclusion("grad(E, d) = A*d + G'*diag(w)*r", defines="A")


@derivation
def gramian_eigenvalues(board: Board) -> None:
    """An eigenvalue of the Gramian is the weighted sum of squared slopes along its eigenvector."""
    board.recall(gramian())
    board.let("e: vector(2) unit", "lam: real")
    board.say(
        r"Let $\mathbf{e}$ be a unit eigenvector of the Gramian $A$ of Problem 4.3. The entries of"
        r" $G\mathbf{e}$ are the image's slopes along $\mathbf{e}$, and"
    )
    with board.supposing("A*e = lam*e"):
        (
            board.chain("lam")
            .equals("e'*A*e", r"$\mathbf{e}^\top\mathbf{e} = 1$")
            .equals("(G*e)'*diag(w)*(G*e)", "the weighted sum of the squared slopes")
        )
