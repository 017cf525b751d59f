"""The projection of a point onto a line, and its matrix."""

from ..authoring.boards import Board, derivation


@derivation
def nearest_point(board: Board) -> None:
    """Results: `alphastar`, the parameter of the nearest point, and `p`, the point."""
    board.let("v: vector(n) nonzero", "c, q: vector(n)", "alpha: real")
    board.say(r"The distance is least where its square is, so minimise")
    (
        board.state("f", "norm(c + alpha*v - q)^2")
        .equals("(alpha*v - (q - c))'*(alpha*v - (q - c))", r"$\|\mathbf{w}\|^2 = \mathbf{w}^\top\mathbf{w}$")
        .equals("alpha^2*v'*v - 2*alpha*v'*(q - c) + norm(q - c)^2", "multiply out")
    )
    slope = board.chain("grad(f, alpha)").equals("2*alpha*(v'*v) - 2*v'*(q - c)", "term by term")
    [root] = board.roots(f"{slope.end} = 0", "alpha")

    board.say(
        r"The derivative vanishes at a minimum. As $\mathbf{v}$ is not zero, we may divide by"
        r" $\mathbf{v}^\top\mathbf{v}$."
    )
    with board.supposing("grad(f, alpha) = 0"):
        best = (
            board.chain("alpha")
            .equals(root, r"solve for $\alpha$")
            .conclude(
                "alphastar",
                {
                    "divides by the length of v, not by its square": ("v'*(q - c)/norm(v)", 0.5),
                    "measures q from the origin, not from c": ("v'*q/(v'*v)", 0.25),
                    "takes c − q for q − c": ("v'*(c - q)/(v'*v)", 0.5),
                },
            )
        )
    board.scope.bind("alphastar", best.term)

    board.say(r"Call this value $\alpha^*$. It is the minimum, since no other $\alpha$ does better:")
    (
        board.chain("f")
        .equals("norm(c + alphastar*v - q)^2 + (alpha - alphastar)^2*norm(v)^2", "complete the square")
        .at_least("norm(c + alphastar*v - q)^2", "a square is not negative")
    )
    board.say("The projection is the point of the line with that parameter:")
    with board.supposing("alpha = alphastar"):
        board.let("p := c + alpha*v")
        board.chain("p").equals("c + alpha*v").equals("c + alphastar*v").puts_in(
            r"put in $\alpha^*$"
        ).conclude(
            "p",
            {
                "divides by the length of v, not by its square": ("c + v'*(q - c)/norm(v)*v", 0.5),
                "measures q from the origin, not from c": ("c + v'*q/(v'*v)*v", 0.25),
                "takes c − q for q − c": ("c + v'*(c - q)/(v'*v)*v", 0.5),
                "forgets to add c back": ("v'*(q - c)/(v'*v)*v", 0.5),
                "takes v for a unit vector": ("c + v'*(q - c)*v", 0.25),
            },
        )


@derivation
def matrix(board: Board) -> None:
    """Result: `P`, which projects onto the line along v through the origin."""
    board.let("v: vector(n) nonzero", "c, q: vector(n)")
    through_origin = board.instance(nearest_point().results["p"], c="zeros(n, 1)")
    board.say(r"With $\mathbf{c} = \mathbf{0}$ the projection is")
    p = (
        board.state("p", through_origin)
        .equals("v*(v'*q)/(v'*v)", r"$\mathbf{v}^\top\mathbf{q}$ is a number, so it may stand on the right")
        .equals("(v*v'/(v'*v))*q", "regroup the product")
    )
    p.conclude("p", {"divides by the length of v, not by its square": ("v*v'*q/norm(v)", 0.5)})
    board.say(r"The matrix that multiplies $\mathbf{q}$ does not depend on it. So with")
    board.state("P", "v*v'/(v'*v)").conclude(
        "P",
        {
            "divides by the length of v, not by its square": ("v*v'/norm(v)", 0.5),
            "takes v for a unit vector": ("v*v'", 0.25),
            "projects across the line, not onto it": "I - v*v'/(v'*v)",
        },
    )
    board.say(r"we have, for every $\mathbf{q}$,")
    board.conclusion("P*q = p", defines="P")


@derivation
def matrix_properties(board: Board) -> None:
    """P is symmetric, idempotent and of rank 1. Result: `rank_P`."""
    board.recall(matrix())
    board.say(r"\textbf{Symmetric.}")
    (
        board.chain("P'")
        .equals("(v*v')'/(v'*v)", "the denominator is a number")
        .equals("(v')'*v'/(v'*v)", r"$(AB)^\top = B^\top A^\top$")
        .equals("P", r"$(\mathbf{v}^\top)^\top = \mathbf{v}$")
    )
    board.say(r"\textbf{Idempotent.}")
    (
        board.chain("P^2")
        .equals("(v*v')*(v*v')/(v'*v)^2", "put in $P$")
        .equals("v*(v'*v)*v'/(v'*v)^2", "regroup the product")
        .equals("v*v'/(v'*v)", r"cancel the number $\mathbf{v}^\top\mathbf{v}$, which is not zero")
        .equals("P")
    )
    board.say(
        r"\textbf{Rank 1.} The range of $P$ holds only multiples of $\mathbf{v}$, and it holds $\mathbf{v}$"
        r" itself:"
    )
    board.chain("P*q").equals("(v'*q/(v'*v))*v", r"for every $\mathbf{q}$")
    board.chain("P*v").equals("(v'*v/(v'*v))*v", r"take $\mathbf{q} = \mathbf{v}$").simplifies("cancel")
    board.say(r"So the range is the line along $\mathbf{v}$, and")
    board.chain("rank(P)").equals("rank(v)", "the ranges are the same").equals(
        "1", r"$\mathbf{v}$ is not zero"
    ).conclude("rank_P")


@derivation
def unit_matrix(board: Board) -> None:
    """Result: `P`, for a unit vector v."""
    board.let("v: vector(n) unit")
    P = board.state("P", board.instance(matrix().results["P"]))
    P.equals(board.substituted(P.end, {"v'*v": "1"}), r"$\mathbf{v}^\top\mathbf{v} = 1$").conclude(
        "P", {"takes the inner product for the outer": "v'*v", "cancels v with its transpose": "I(n)"}
    )
