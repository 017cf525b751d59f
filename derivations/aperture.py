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
        .equals("-x/norm(x)", "the positive factor cancels")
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
        t = board.chain("t").equals(board.solve("t*(g'*g) = v", "t"), r"$\mathbf{g}$ is a unit vector")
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
    board.chain("b").equals("[-g[2], g[1]]", "in coordinates")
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
    board.define(E="sum(w[k]*(G[k, :]*d + r[k])^2 for k in 1..n)/2")
    (
        board.chain("grad(E, d)")
        .equals("sum(w[k]*(G[k, :]*d + r[k])*G[k, :]' for k in 1..n)", "chain rule")
        .equals("G'*diag(w)*(G*d + r)", "as a product")
    )
    board.say(
        r"Setting this to zero gives a system for $\mathbf{d}$. Its matrix is the Hessian, which is the"
        r" Gramian $\sum w\,\nabla I\,\nabla I^\top$:"
    )
    board.state("A", "hess(E, d)").equals("sum(w[k]*G[k, :]'*G[k, :] for k in 1..n)", "differentiate").equals(
        "G'*diag(w)*G", "as a product"
    ).conclude("A", {"leaves out the weights": ("G'*G", 0.5), "squares the weights": ("G'*diag(w)^2*G", 0.5)})
    board.conclusion("grad(E, d) = A*d + G'*diag(w)*r")


@derivation
def step(board: Board) -> None:
    """Result: `d`, the displacement at which the gradient of the weighted error vanishes."""
    board.let("G: matrix(n, 2)", "w, r: vector(n)", "d: vector(2)")
    slope = board.derivative("sum(w[k]*(G[k, :]*d + r[k])^2 for k in 1..n)", "d")
    board.derive(
        f"solve {slope} = 0 for d",
        "d",
        {
            "moves against the motion": "(G'*diag(w)*G)^-1*G'*diag(w)*r",
            "leaves out the weights": "-(G'*G)^-1*G'*r",
        },
    )


@derivation
def gramian_eigenvalues(board: Board) -> None:
    """An eigenvalue of the Gramian is the weighted sum of squared slopes along its eigenvector."""
    board.let("G: matrix(n, 2)", "w: vector(n)", "e: vector(2) unit", "A := G'*diag(w)*G")
    board.say(
        r"Take the Gramian $A$ of Problem 4.3 and a unit vector $\mathbf{e}$. The image's slopes along"
        r" $\mathbf{e}$ are $G_{k,:}\mathbf{e}$, and the weighted sum of their squares is"
    )
    board.chain("sum(w[k]*(G[k, :]*e)^2 for k in 1..n)").equals("e'*A*e")
    board.say("It lies between the two eigenvalues, and reaches each along its eigenvector:")
    board.conclusion("eigmin(A) <= e'*A*e <= eigmax(A)")
    board.let("lam: real")
    with board.supposing("A*e = lam*e"):
        board.chain("e'*A*e").equals("lam", r"$\mathbf{e}^\top\mathbf{e} = 1$")


@derivation
def contrast(board: Board) -> None:
    board.let("G: matrix(n, 2)", "w: vector(n)", "s: real positive", "A := G'*diag(w)*G")
    board.say(
        r"The groups are grades of contrast. Multiplying the contrast by $s$ does the same to every gradient,"
        r" so $\lambda_0$ grows as its square:"
    )
    board.chain("eigmax((s*G)'*diag(w)*(s*G))").equals("eigmax(s^2*A)").equals("s^2*eigmax(A)")


@derivation
def noise(board: Board) -> None:
    """Along an eigenvector of the Gramian, the variance of the answer is that of the noise over lam."""
    board.let("G: matrix(n, 2)", "sigma, lam: real positive", "r: vector(n) normal(0, sigma^2*I)")
    board.let("e: vector(2) unit", "A := G'*G")
    board.say(
        r"Let the weights be 1, and let the changes of brightness $\mathbf{r}$ be only noise, of deviation"
        r" $\sigma$. Lucas--Kanade then finds the false motion"
    )
    board.define(d="-A^-1*G'*r")
    board.say(r"Along a unit eigenvector $\mathbf{e}$ of $A$, its variance is")
    with board.supposing("A*e = lam*e"):
        (
            board.chain("var(e'*d)")
            .equals("e'*A^-1*G'*cov(r)*G*A^-1*e", r"$\mathbf{d}$ is linear in $\mathbf{r}$")
            .equals("sigma^2*e'*A^-1*e", r"$G^\top G = A$")
            .equals("sigma^2/lam", r"$A^{-1}\mathbf{e} = \mathbf{e}/\lambda$")
        )
