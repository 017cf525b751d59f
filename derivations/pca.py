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


@derivation
def singular_vectors(board: Board) -> None:
    """The right singular vectors of the centred points are eigenvectors of their Gram matrix."""
    board.let(
        "U: matrix(n, k) orthonormal", "Vtilde: matrix(d, k) orthonormal", "Sigma: matrix(k, k) diagonal"
    )
    board.say(r"The same basis can be had from an eigenproblem, which is often quicker. With the SVD")
    board.define(Qtilde="U*Sigma*Vtilde'")
    (
        board.chain("Qtilde'*Qtilde*Vtilde")
        .equals("Vtilde*Sigma*U'*U*Sigma*Vtilde'*Vtilde", "put in the SVD")
        .equals("Vtilde*Sigma^2", r"$U^\top U = \tilde{V}^\top\tilde{V} = I$")
    )
    board.say(
        r"So the columns of $\tilde{V}$ are eigenvectors of $\tilde{Q}^\top\tilde{Q}$, in the same order."
        r" The first $e$ of them make $V$."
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
        slope = board.chain("grad(E, alpha)").equals(board.derivative("E", "alpha"), "differentiate")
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
