"""What the eigenvalues and eigenvectors of a covariance matrix say about the spread of points."""

from ..authoring.boards import Board, derivation


@derivation
def characteristic_equation(board: Board) -> None:
    board.let("A: matrix(n, n)", "v: vector(n) nonzero", "lam: real")
    board.say(r"An eigenvector $\mathbf{v}$ is not zero, yet $A - \lambda I$ sends it to zero:")
    with board.supposing("A*v = lam*v"):
        board.chain("(A - lam*I)*v").equals("0")
        board.chain("det(A - lam*I)").equals("0", "so the matrix is singular")
    board.say(
        r"So solve $\det(A - \lambda I) = 0$ for the eigenvalues, and then"
        r" $(A - \lambda I)\mathbf{v} = \mathbf{0}$ for each."
    )


@derivation
def eigenpairs(board: Board) -> None:
    """Results: `lam_1` >= `lam_2`, and eigenvectors `v_1` and `v_2`, of a 2×2 matrix A."""
    board.let("A: matrix(2, 2)", "lam: real")
    board.say(r"For a $2 \times 2$ matrix the determinant is a quadratic:")
    polynomial = board.chain("det(A - lam*I)").equals("lam^2 - tr(A)*lam + det(A)", "expand the determinant")
    smaller, larger = board.roots(f"{polynomial.end} = 0", "lam")
    board.say("Its roots are")
    for name, root, other in (("lam_1", larger, smaller), ("lam_2", smaller, larger)):
        mistakes = {
            "gives the trace the wrong sign": (f"-({other})", 0.5),
            "gives the eigenvalues in the other order": (other, 0.75),
        }
        board.state(name, root).conclude(name, mistakes)
    board.conclusion(
        "(lam_1 - lam)*(lam_2 - lam) = det(A - lam*I)", "lam_1 >= lam_2", defines=["lam_1", "lam_2"]
    )
    board.say(
        r"Where they are real, each column of $A - \lambda_2 I$ that is not zero is an eigenvector for"
        r" $\lambda_1$, and the other way round:"
    )
    for own, other in ((1, 2), (2, 1)):
        mistakes = {
            "gives the eigenvector of the other eigenvalue": (f"(A - lam_{own}*I)*[1, 0]", 0.5),
            "exchanges the two entries": f"[[0, 1], [1, 0]]*(A - lam_{other}*I)*[1, 0]",
        }
        board.state(f"v_{own}", f"(A - lam_{other}*I)*[1, 0]").conclude(f"v_{own}", mistakes)
    board.conclusion("A*v_1 = lam_1*v_1", "A*v_2 = lam_2*v_2")


@derivation
def coordinate(board: Board) -> None:
    """Result: `alpha`, the position of q along the line through c with the unit direction v."""
    board.let("c, q: vector(n)", "v: vector(n) unit", "t: real")
    board.say(
        r"Let the line pass through the centroid $\mathbf{c}$ in the unit direction $\mathbf{v}$. The point"
        r" $\mathbf{c} + t\mathbf{v}$ is nearest to $\mathbf{q}$ where"
    )
    slope = board.chain("grad(norm(t*v - (q - c))^2, t)").equals("2*t*(v'*v) - 2*v'*(q - c)", "differentiate")
    board.say(r"vanishes. That value of $t$ is the one number that stands for $\mathbf{q}$:")
    with board.supposing(f"{slope.end} = 0"):
        alpha = (
            board.chain("t")
            .equals(board.solve(f"{slope.end} = 0", "t"), r"solve, with $\mathbf{v}^\top\mathbf{v} = 1$")
            .conclude("alpha", {"keeps the distance from the line": "norm(q - c - v*v'*(q - c))"})
        )
    board.scope.bind("alpha", alpha.term)
    board.say("The distance from the line is the part that is thrown away:")
    board.conclusion("norm(q - c)^2 = alpha^2 + norm(q - c - alpha*v)^2")


@derivation
def along_an_eigenvector(board: Board) -> None:
    """The variance along a unit eigenvector is its eigenvalue, and none is more than the largest."""
    board.let("qtilde: family(n) of vector(d)", "v: vector(d) unit", "lam: real")
    board.say(r"The $n$ centred points $\tilde{\mathbf{q}}_i$ have the covariance")
    board.define(C="sum(qtilde[i]*qtilde[i]' for i in 1..n)/n")
    board.say(r"The variance of their coordinates along any unit vector $\mathbf{v}$ is")
    (
        board.chain("sum((v'*qtilde[i])^2 for i in 1..n)/n")
        .equals("v'*C*v", "the definition of $C$")
        .at_most("eigmax(C)", "Rayleigh's inequality")
    )
    board.say("Along an eigenvector it is the eigenvalue, so the first one reaches that bound:")
    board.given("C*v = lam*v")
    (board.chain("v'*C*v").equals("lam*v'*v", r"$\mathbf{v}$ is an eigenvector").equals("lam", "of length 1"))


@derivation
def total(board: Board) -> None:
    """Results: `T`, the total variance, and `p`, the share of it along the first of two eigenvectors."""
    board.let("V: matrix(2, 2) orthonormal", "lam_1, lam_2: real positive")
    board.say(
        "The total variance is the sum of the coordinates' variances, which lie on the diagonal of the"
        " covariance $C$. Put its orthonormal eigenvectors into the columns of $V$:"
    )
    board.define(Lambda="[[lam_1, 0], [0, lam_2]]", C="V*Lambda*V'")
    (
        board.state("T", "tr(C)")
        .equals("tr(Lambda*V'*V)", r"$\operatorname{tr}(AB) = \operatorname{tr}(BA)$")
        .equals("tr(Lambda)", "the eigenvectors are orthonormal")
        .simplifies("")
        .conclude("T", {"multiplies the eigenvalues": "lam_1*lam_2", "adds the squares": "lam_1^2 + lam_2^2"})
    )
    board.state("p", "lam_1/T").equals(f"lam_1/({board.results['T'].term})").conclude(
        "p",
        {
            "gives the share of the other eigenvector": ("lam_2/(lam_1 + lam_2)", 0.5),
            "divides by the other eigenvalue, not by the total": "lam_1/lam_2",
        },
    )


@derivation
def components(board: Board) -> None:
    """The principal components are uncorrelated, and centring only shifts them."""
    board.let("Qtilde: matrix(n, d)", "x, c: vector(d)")
    board.say(
        r"Let the rows of $\tilde{Q}$ be the $n$ pixels less their mean $\mathbf{c}$. The columns of $A$ are"
        r" orthonormal eigenvectors of their covariance, for the eigenvalues $\boldsymbol{\lambda}$:"
    )
    board.define(C="Qtilde'*Qtilde/n")
    board.let("lam, A := eigh(C)")
    board.say("The components of a pixel differ from those of the centred pixel by a constant,")
    board.chain("A'*x").equals("A'*(x - c) + A'*c")
    board.say("so centring changes no image's contrast. The components' covariance is")
    (
        board.chain("(Qtilde*A)'*(Qtilde*A)/n")
        .equals("A'*C*A", "the definition of $C$")
        .equals("A'*A*diag(lam)", "the columns are eigenvectors")
        .equals("diag(lam)", "and orthonormal")
    )
    board.say("They are uncorrelated, and their variances are the eigenvalues.")
