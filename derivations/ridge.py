"""Ridge regression, and the correlation filter that it becomes over circular shifts."""

from ..authoring.boards import Board, derivation


@derivation
def solution(board: Board) -> None:
    """Result: `g`, the ridge filter for samples in the columns of X."""
    board.let("X: matrix(D, N)", "y: vector(N)", "g: vector(D)", "lam: real positive")
    board.define(E="norm(y - X'*g)^2/2 + lam*norm(g)^2/2", S="X*X'")
    slope = (
        board.chain("grad(E, g)")
        .equals(board.derivative("E", "g"), "differentiate")
        .equals("(S + lam*I)*g - X*y", r"collect $\mathbf{g}$")
    )
    board.chain("hess(E, g)").equals("S + lam*I", "differentiate again")
    board.say(r"For $\lambda > 0$ this Hessian can be inverted, since")
    board.conclusion("S + lam*I is posdef")
    board.say("The gradient vanishes at a minimum:")
    with board.supposing("grad(E, g) = 0"):
        best = (
            board.chain("g")
            .equals(board.solve(f"{slope.end} = 0", "g"), r"solve for $\mathbf{g}$")
            .conclude(
                "g",
                {
                    "subtracts the penalty": ("(S - lam*I)^-1*X*y", 0.5),
                    "doubles the penalty, having lost a half": ("(S + 2*lam*I)^-1*X*y", 0.5),
                    "leaves out the penalty": ("S^-1*X*y", 0.25),
                    "adds the penalty to every entry, not to the diagonal": (
                        "(S + lam*ones(D)*ones(D)')^-1*X*y",
                        0.25,
                    ),
                },
            )
        )
    board.scope.bind("gstar", best.term)
    board.scope.bind("Estar", board.read("norm(y - X'*gstar)^2/2 + lam*norm(gstar)^2/2"))
    board.say(
        r"Call this $\mathbf{g}^*$, and its cost $E^*$. It is the minimum, since no other $\mathbf{g}$ does"
        r" better:"
    )
    (
        board.chain("E")
        .equals("Estar + norm(X'*(g - gstar))^2/2 + lam*norm(g - gstar)^2/2", "complete the square")
        .at_least("Estar", "squares are not negative")
    )


@derivation
def without_penalty(board: Board) -> None:
    board.let("X: matrix(D, N)", "y: vector(N)", "g: vector(D)", "S := X*X'")
    board.say(r"For $\lambda = 0$ the same formula holds, provided that $S$ can be inverted:")
    with board.supposing("det(S) != 0", "grad(norm(y - X'*g)^2/2, g) = 0"):
        board.chain("g").equals("S^-1*X*y", r"solve for $\mathbf{g}$")


@derivation
def damping(board: Board) -> None:
    """With no penalty a square X fits every label, and the penalty damps the weak directions of S."""
    board.let("X: matrix(D, D) invertible", "y: vector(D)", "u: vector(D) unit", "lam, s: real positive")
    board.let("S := X*X'")
    board.say(r"There are as many weights as samples, so with $\lambda = 0$ the filter fits every label:")
    board.chain("X'*(S^-1*X*y)").equals("y", "$X$ is square")
    board.say(r"Along a unit eigenvector $\mathbf{u}$ of $S$, the penalty is added to the eigenvalue $s$:")
    board.define(g="(S + lam*I)^-1*X*y")
    with board.supposing("S*u = s*u"):
        board.chain("u'*g").equals("u'*(S + lam*I)*g/(s + lam)", "$S$ is symmetric").equals(
            "u'*X*y/(s + lam)", r"put in $\mathbf{g}$"
        )


@derivation
def kernel_weights(board: Board) -> None:
    """Result: `alpha`, the weights of the samples, from their kernel matrix alone."""
    board.let("K: matrix(n, n)", "y, alpha: vector(n)", "lam: real positive")
    board.derive(
        "solve K*alpha + lam*alpha = y for alpha", "alpha", {"subtracts the penalty": "(K - lam*I)^-1*y"}
    )


@derivation
def correlation(board: Board) -> None:
    """Results: `r` and `c`, the circular correlation and convolution of a signal x with a filter g."""
    board.let("x, g: vector(D)")
    board.let("r := circ(g)'*x")
    board.chain("r").equals("circ(g)'*x").equals("circ(flip(g))*x", "transposing reverses the shifts").equals(
        "conv(x, flip(g))", "convolution commutes"
    ).conclude(
        "r",
        {"convolves instead": "conv(x, g)", "reverses the signal, not the filter": ("conv(flip(x), g)", 0.5)},
    )
    board.let("c := conv(x, g)")
    board.result("c", {"correlates instead": "r", "multiplies entry by entry": "hadamard(x, g)"})


@derivation
def fourier(board: Board) -> None:
    """Results, for m-by-n patches: the spectrum `shat`, the filter's vec `g`, and its transform `ghat`."""
    board.let("x, y: matrix(m, n)", "lam: real positive")
    board.say(r"For patches of $m \times n$ pixels, $F$ is the two-dimensional transform and $D = mn$. Write")
    board.define(F="kron(dft(n), dft(m))", X="circ(x)", S="X*X'")
    board.define(xhat="F*vec(x)", yhat="F*vec(y)", shat="hadamard(xhat, conj(xhat))")
    board.result("shat", {"leaves out the conjugate": "hadamard(xhat, xhat)"})
    board.let("D := m*n")
    board.say("The transform makes both $X$ and $S$ diagonal:")
    board.chain("F*X").equals("F*F^H*diag(xhat)*F/D", "Property 3").equals(
        "diag(xhat)*F", r"Property 1: $FF^{\mathsf{H}} = DI$"
    )
    (
        board.chain("F*S")
        .equals("diag(xhat)*F*X^H", r"the line above; $X$ is real, so $X^\top = X^{\mathsf{H}}$")
        .equals("diag(xhat)*F*F^H*diag(conj(xhat))*F/D", "Property 3")
        .equals("diag(xhat)*diag(conj(xhat))*F", "Property 1")
        .equals("diag(shat)*F", "diagonal matrices multiply entry by entry")
    )
    board.say(
        r"Now transform the equation $(S + \lambda I)\mathbf{g} = X\mathbf{y}$ that the ridge solution meets."
    )
    board.scope.bind("g", board.instance(solution().results["g"], y="vec(y)"))
    board.let("ghat := F*g")
    board.chain("ghat").equals("F*g")
    (
        board.chain("diag(shat + lam*ones(m*n))*ghat")
        .equals("F*(S + lam*I)*g", "$S$ is made diagonal")
        .equals("F*X*vec(y)", "the ridge equation")
        .equals("diag(xhat)*yhat", "$X$ is made diagonal")
    )
    board.say(
        r"Each entry of $\hat{\mathbf{s}}$ is a squared magnitude, so with $\lambda > 0$ we may divide."
    )
    slips = {
        "leaves the conjugate out of the spectrum": (
            "hdiv(hadamard(xhat, yhat), hadamard(xhat, xhat) + lam*ones(m*n))"
        ),
        "conjugates x in the numerator": "hdiv(hadamard(conj(xhat), yhat), shat + lam*ones(m*n))",
        "conjugates y in the numerator": "hdiv(hadamard(xhat, conj(yhat)), shat + lam*ones(m*n))",
        "leaves out the penalty": "hdiv(hadamard(xhat, yhat), shat)",
    }
    ghat = board.chain("ghat").equals("hdiv(hadamard(xhat, yhat), shat + lam*ones(m*n))", "entry by entry")
    ghat.conclude("ghat", slips)
    board.chain("g").equals(f"F^H*({ghat.end})/D", "Property 1: the inverse transform").conclude(
        "g", {name: f"F^H*({slip})/D" for name, slip in slips.items()}
    )


@derivation
def over_shifts(board: Board) -> None:
    """Result: `g` of `fourier` and its mistakes, in real numbers, which are quick to evaluate."""
    board.let("x, y: vector(D)", "lam: real positive", "X := circ(x)", "S := X*X'")
    board.state("g", board.instance(solution().results["g"])).conclude(
        "g",
        {
            "leaves the conjugate out of the spectrum": "(X*X + lam*I)^-1*X*y",
            "conjugates x in the numerator": "(S + lam*I)^-1*X'*y",
            "conjugates y in the numerator": "(S + lam*I)^-1*X*flip(y)",
            "leaves out the penalty": "S^-1*X*y",
        },
    )


@derivation
def correlation_of_images(board: Board) -> None:
    board.let("x, g: matrix(m, n)")
    board.say(r"In an image the same holds, and $\operatorname{flip}$ reverses both axes:")
    board.chain("circ(g)'*vec(x)").equals("circ(flip(g))*vec(x)").equals("vec(conv(x, flip(g)))")


@derivation
def shifts(board: Board) -> None:
    """Result: `X`, the matrix that convolves with x. Its columns are the circular shifts of x."""
    board.let("x, g: matrix(m, n)")
    board.state("X", "circ(x)").conclude("X", {"puts the shifts in the rows": "circ(x)'"})
    board.conclusion("X*vec(g) = vec(conv(x, g))", defines="X")
