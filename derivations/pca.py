"""Principal component analysis."""

from ..authoring.boards import Board, derivation


@derivation
def covariance(board: Board) -> None:
    """Results: `c` and `C`, the centroid and covariance of the points in the rows of Q."""
    board.let("Q: matrix(n, d)")
    board.say("Take the centroid from every row, and average the outer products of what is left:")
    board.state("c", "Q'*ones(n)/n").conclude("c")
    board.define(Qtilde="Q - ones(n)*c'")
    board.state("C", "Qtilde'*Qtilde/n").conclude(
        "C",
        {
            "divides by n−1": ("Qtilde'*Qtilde/(n - 1)", 0.75),
            "does not divide by n": ("Qtilde'*Qtilde", 0.5),
            "does not centre the points": "Q'*Q/n",
        },
    )
    board.say("In terms of the single rows, that is")
    board.chain("C").equals("sum((Q[i, :]' - c)*(Q[i, :]' - c)' for i in 1..n)/n")


@derivation
def divisor(board: Board) -> None:
    """Dividing by n gives too small a covariance, on average."""
    board.let("mu: vector(d)", "Sigma: matrix(d, d) posdef", "q: family(n) of vector(d) normal(mu, Sigma)")
    board.say(
        r"This key divides by $n$, as the original card does. Many libraries divide by $n - 1$, which is"
        r" right on average for $n$ independent samples of a Gaussian with the covariance $\Sigma$:"
    )
    board.define(qbar="sum(q[i] for i in 1..n)/n")
    (
        board.chain("expect(sum((q[i] - qbar)*(q[i] - qbar)' for i in 1..n))")
        .equals("n*Sigma - n*cov(qbar)", r"measure from $\boldsymbol{\mu}$")
        .equals("(n - 1)*Sigma", "the samples are independent")
    )


@derivation
def best_subspace(board: Board) -> None:
    """The nearest affine subspace passes through the centroid, and keeps the most variance."""
    board.let("q: family(n) of vector(d)", "a, x: vector(d)", "W: matrix(d, e) orthonormal")
    board.let("alpha: vector(e)")
    board.say(r"The points $\mathbf{q}_1, \dots, \mathbf{q}_n$ have the centroid and covariance")
    board.define(c="sum(q[i] for i in 1..n)/n", C="sum((q[i] - c)*(q[i] - c)' for i in 1..n)/n")
    board.say(
        r"Take \emph{any} affine subspace $\mathbf{a} + W\boldsymbol{\alpha}$ of dimension $e$, with"
        r" orthonormal columns in $W$. The part of a vector that lies across it is picked out by"
    )
    board.define(R="I - W*W'")
    board.say(r"So the squared distance of a point $\mathbf{x}$ from the subspace is the last line of")
    (
        board.chain("norm(x - (a + W*alpha))^2")
        .equals("norm(R*(x - a))^2 + norm(W'*(x - a) - alpha)^2", "Pythagoras")
        .at_least("norm(R*(x - a))^2", r"equal at $\boldsymbol{\alpha} = W^\top(\mathbf{x} - \mathbf{a})$")
    )
    board.say("The mean squared distance of the points is therefore")
    about_c = "sum(norm(R*(q[i] - c))^2 for i in 1..n)/n"
    (
        board.chain("sum(norm(R*(q[i] - a))^2 for i in 1..n)/n")
        .equals(f"{about_c} + norm(R*(c - a))^2", "deviations sum to zero")
        .at_least(about_c, r"equal at $\mathbf{a} = \mathbf{c}$")
        .equals("tr(R*C)", r"$R^\top R = R$")
        .equals("tr(C) - tr(W'*C*W)", "the trace is cyclic")
    )
    board.say("The covariance is symmetric, so it has real eigenvalues and orthonormal eigenvectors:")
    board.chain("C'").equals("C", "each term is symmetric")


@derivation
def most_variance(board: Board) -> None:
    """No orthonormal basis keeps more variance than the leading eigenvectors do."""
    board.let("C: matrix(d, d) symmetric", "W: matrix(d, e) orthonormal", "lam, Z := eigh(C)")
    board.say(
        r"So the best subspace passes through the centroid, and keeps the most variance"
        r" $\operatorname{tr}(W^\top CW)$. With the eigenvalues $\lambda_1 \geq \dots \geq \lambda_d$ of $C$,"
    )
    most = "sum(lam[j] for j in 1..e)"
    board.chain("tr(W'*C*W)").at_most(most, "Ky Fan's inequality")
    board.say(
        r"PCA reaches that bound. With the orthonormal eigenvectors in the columns of $Z$, its basis is the"
        r" first $e$ of them:"
    )
    board.define(V="[[Z[i, j] for j in 1..e] for i in 1..d]")
    board.conclusion("V'*V = I", f"tr(V'*C*V) = {most}")


@derivation
def singular_vectors(board: Board) -> None:
    """The right singular vectors of the centred points are eigenvectors of their covariance."""
    board.let("Qtilde: matrix(n, d)", "U, s, Vtilde := svd(Qtilde)")
    board.say(
        r"The SVD $\tilde{Q} = U\operatorname{diag}(\mathbf{s})\tilde{V}^\top$ of the centred points finds"
        " these eigenvectors without forming the covariance:"
    )
    (
        board.chain("(Qtilde'*Qtilde/n)*Vtilde")
        .equals("Vtilde*diag(s)*U'*U*diag(s)*Vtilde'*Vtilde/n", "put in the SVD")
        .equals("Vtilde*diag(s)^2/n", r"$U^\top U = \tilde{V}^\top\tilde{V} = I$")
    )
    board.say(
        r"So $\lambda_j = s_j^2/n$, in the same order, and the first $e$ columns of $\tilde{V}$ make $V$."
    )


@derivation
def compression(board: Board) -> None:
    """Results: `alpha`, the coordinates of q in the subspace c + V*alpha, and `p`, its embedding."""
    board.let("c, q: vector(d)", "V: matrix(d, e) orthonormal")
    board.say(
        r"Compression picks the point $\mathbf{c} + V\boldsymbol{\alpha}$ of the subspace that is nearest to"
        r" $\mathbf{q}$. So it minimises"
    )
    with board.supposing():
        board.let("alpha: vector(e)")
        board.define(E="norm(V*alpha - (q - c))^2")
        slope = board.chain("grad(E, alpha)").equals("2*V'*(V*alpha - (q - c))", "chain rule")
        slope.equals("2*alpha - 2*V'*(q - c)", r"$V^\top V = I$")
        board.say("This vanishes at the minimum:")
        board.given("grad(E, alpha) = 0")
        alpha = (
            board.chain("alpha")
            .equals(board.solve(f"{slope.end} = 0", "alpha"))
            .conclude(
                "alpha",
                {
                    "does not take away the centroid": ("V'*q", 0.25),
                    "takes c − q for q − c": ("V'*(c - q)", 0.5),
                },
            )
        )
        board.say("Embedding goes back to the large space:")
        board.let("p := c + V*alpha")
        board.chain("p").equals("c + V*alpha").equals(
            f"c + V*({alpha.term})", r"put in $\boldsymbol{\alpha}$"
        ).conclude(
            "p",
            {"does not add the centroid back": ("V*V'*(q - c)", 0.5), "expects to get q itself back": "q"},
        )


@derivation
def compressed_rows(board: Board) -> None:
    """Result: `A`, the compressed rows of Q."""
    board.let("Q: matrix(n, d)", "c: vector(d)", "V: matrix(d, e) orthonormal")
    board.say("For points in the rows of $Q$, the coordinates are the rows of")
    board.state("A", "(Q - ones(n)*c')*V").conclude("A", {"does not take away the centroid": "Q*V"})


@derivation
def embedded_rows(board: Board) -> None:
    """Result: `P`, the embeddings of the rows of A."""
    board.let("A: matrix(n, e)", "c: vector(d)", "V: matrix(d, e) orthonormal")
    board.say("With coordinates in the rows of $A$, the embedded points are the rows of")
    board.state("P", "ones(n)*c' + A*V'").conclude("P", {"does not add the centroid back": "A*V'"})
    board.say("Compressing these points again loses nothing more:")
    board.chain("(P - ones(n)*c')*V").equals("A*V'*V", "the centroid cancels").equals("A", r"$V^\top V = I$")


@derivation
def larger_subspace(board: Board) -> None:
    """More basis vectors never make the reconstruction worse."""
    board.let("qtilde: vector(d)", "V: matrix(d, e) orthonormal", "W: matrix(d, k) orthonormal")
    board.say(
        r"Let $\tilde{\mathbf{q}} = \mathbf{q} - \mathbf{c}$, and add further orthonormal columns $W$ to the"
        r" basis $V$:"
    )
    board.given("V'*W = 0")
    (
        board.chain("norm(qtilde - V*V'*qtilde - W*W'*qtilde)^2")
        .equals("norm(qtilde)^2 - norm(V'*qtilde)^2 - norm(W'*qtilde)^2", "multiply out")
        .equals("norm(qtilde - V*V'*qtilde)^2 - norm(W'*qtilde)^2", "the same, for $V$ alone")
        .at_most("norm(qtilde - V*V'*qtilde)^2", "a square is not negative")
    )
