"""Gaussian classes with equal priors: their discriminants, and the boundary between two of them."""

from ..authoring.boards import Board, derivation


@derivation
def discriminant(board: Board) -> None:
    """Result: `d`, the log-density of x. The class with the largest wins."""
    board.let("x, mu: vector(n)", "Sigma: matrix(n, n) posdef")
    board.say(
        r"With equal priors the likeliest class is the one of highest density. The logarithm keeps that"
        r" order, so for a class with mean $\boldsymbol{\mu}$ and covariance $\Sigma$ in $n$ dimensions we"
        r" compare"
    )
    density = "exp(-(x - mu)'*Sigma^-1*(x - mu)/2)/sqrt((2*pi)^n*det(Sigma))"
    board.let("d := log(gaussian(x, mu, Sigma))")
    board.chain("d").equals("log(gaussian(x, mu, Sigma))").equals(f"log({density})", "the density").equals(
        "-n*log(2*pi)/2 - (x - mu)'*Sigma^-1*(x - mu)/2 - log(det(Sigma))/2", "the logarithm of a quotient"
    ).conclude(
        "d",
        {
            "leaves out the determinant": "-(x - mu)'*Sigma^-1*(x - mu)/2",
            "adds the log-determinant": "-(x - mu)'*Sigma^-1*(x - mu)/2 + log(det(Sigma))/2",
            "does not halve the log-determinant": "-(x - mu)'*Sigma^-1*(x - mu)/2 - log(det(Sigma))",
            "does not invert the covariance": "-(x - mu)'*Sigma*(x - mu)/2 - log(det(Sigma))/2",
            "takes the nearest mean": "-norm(x - mu)^2/2",
        },
    )


@derivation
def boundary(board: Board) -> None:
    """Results: `W`, `w` and `w_0`. The boundary is x'Wx + w'x + w_0 = 0."""
    board.let("x, mu_1, mu_2: vector(n)", "Sigma_1, Sigma_2: matrix(n, n) posdef")
    d = discriminant().results["d"]
    for k in (1, 2):
        board.scope.bind(f"d_{k}", board.instance(d, mu=f"mu_{k}", Sigma=f"Sigma_{k}"))

    board.say(r"The boundary between two classes is where $d_1 - d_2 = 0$. The constants cancel:")
    difference = board.chain("d_1 - d_2").equals(
        "(x - mu_2)'*Sigma_2^-1*(x - mu_2)/2 - (x - mu_1)'*Sigma_1^-1*(x - mu_1)/2"
        " + log(det(Sigma_2))/2 - log(det(Sigma_1))/2"
    )
    slope = board.derivative(difference.end, "x")
    coefficients = {
        "W": f"({board.coefficient(slope, 'x')})/2",
        "w": board.substituted(slope, {"x": "0"}),
        "w_0": board.substituted(difference.end, {"x": "0"}),
    }
    board.say(r"Multiply out, and collect the terms of degree two, one and zero in $\mathbf{x}$:")
    uninverted = {f"Sigma_{k}^-1": f"Sigma_{k}" for k in (1, 2)}
    for name, coefficient in coefficients.items():
        line = board.state(name, coefficient)
        mistakes = {
            "swaps the classes": (f"-{name}", 0.5),
            "forgets the half in the exponent": (f"2*{name}", 0.5),
            "does not invert the covariances": (board.substituted(str(coefficient), uninverted), 0.25),
        }
        line.conclude(name, mistakes)
    board.say("So the boundary is a quadric:")
    board.conclusion("d_1 - d_2 = x'*W*x + w'*x + w_0", defines=list(coefficients))


@derivation
def contours(board: Board) -> None:
    """A contour reaches along each eigenvector in proportion to the root of its eigenvalue."""
    board.let("x, mu: vector(n)", "Sigma: matrix(n, n) posdef", "v: vector(n) unit", "lam, r: real")
    board.say(
        r"A contour is an ellipse $(\mathbf{x} - \boldsymbol{\mu})^\top\Sigma^{-1}(\mathbf{x} -"
        r" \boldsymbol{\mu}) = r^2$ about the mean. Along a unit eigenvector it reaches $r\sqrt{\lambda}$:"
    )
    with board.supposing("Sigma*v = lam*v", "lam > 0", "x = mu + r*sqrt(lam)*v"):
        (
            board.chain("(x - mu)'*Sigma^-1*(x - mu)")
            .equals("r^2*lam*v'*Sigma^-1*v", r"put in $\mathbf{x}$")
            .equals("r^2", r"$\Sigma^{-1}\mathbf{v} = \mathbf{v}/\lambda$")
        )
