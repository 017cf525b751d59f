"""K-means: its centres, its costs, and what they are blind to. A cluster's points are the rows of X."""

from ..authoring.boards import Board, derivation
from .distances import distance


def mean(X: str, m: str = "m") -> str:
    """The mean of the m rows of X, in the notation."""
    return f"{X}'*ones({m})/{m}"


@derivation
def best_centre(board: Board) -> None:
    """Result: `mu`, the centre with the least sum of squared distances."""
    board.let("X: matrix(m, n)", "c: vector(n)")
    board.say(r"For a cluster whose $m$ points are the rows of $X$, the mean is")
    board.state("mu", mean("X")).conclude("mu", {"does not divide by the number of points": "X'*ones(m)"})
    board.say(r"No other centre $\mathbf{c}$ has a smaller sum of \emph{squared} distances:")
    (
        board.chain("norm(X - ones(m)*c')^2")
        .equals("norm(X - ones(m)*mu')^2 + m*norm(mu - c)^2", "deviations from the mean sum to zero")
        .at_least("norm(X - ones(m)*mu')^2")
    )


@derivation
def costs(board: Board) -> None:
    """Results: `J` and `S`, the sums of distances and of their squares, for two clusters X and Y."""
    board.let("X: matrix(m, n)", "Y: matrix(k, n)")
    board.define(P=f"X - ones(m)*({mean('X')})'", Q=f"Y - ones(k)*({mean('Y', 'k')})'")
    plain, squared = "sum(rownorms(P)) + sum(rownorms(Q))", "norm(P)^2 + norm(Q)^2"
    board.state("J", plain).conclude(
        "J", {"squares the distances": squared, "averages the distances": (f"({plain})/(m + k)", 0.5)}
    )
    board.state("S", squared).conclude(
        "S", {"squares the sum, not each distance": f"({plain})^2", "does not square the distances": plain}
    )


@derivation
def scaled_mean(board: Board) -> None:
    """Scaling a cluster by s scales its mean, and its sum of Euclidean distances."""
    board.let("X: matrix(m, n)", "s: real positive")
    board.say(
        r"Write $\mathbf{1}_m$ for a column of ones, and rownorms for the lengths of a matrix's rows. The"
        r" cluster's mean, and the sum of its distances from the mean, are"
    )
    board.define(mu=mean("X"), J="sum(rownorms(X - ones(m)*mu'))")
    board.say("After scaling they are")
    board.state("muprime", mean("(s*X)")).equals("s*mu", "the mean is linear")
    (
        board.state("Jprime", "sum(rownorms(s*X - ones(m)*muprime'))")
        .equals("sum(rownorms(s*(X - ones(m)*mu')))", "take out $s$")
        .equals("s*J", "each length is multiplied by $s > 0$")
    )
    board.conclusion("muprime = s*mu", "Jprime = s*J")


@derivation
def scaled_median(board: Board) -> None:
    """Scaling a cluster by s scales its median, and its sum of Manhattan distances."""
    board.let("X: matrix(m, n)", "s: real positive")
    board.say(
        r"The median is taken down each column. The Manhattan distances from it add up to the sum of the"
        r" magnitudes of all entries of one matrix:"
    )
    board.define(mu="median(X)", J="norm1(X - ones(m)*mu')")
    board.say("After scaling,")
    board.state("muprime", "median(s*X)").equals("s*mu", "$s > 0$ keeps each column in order")
    (
        board.state("Jprime", "norm1(s*X - ones(m)*muprime')")
        .equals("norm1(s*(X - ones(m)*mu'))", "take out $s$")
        .equals("s*J", "each magnitude is multiplied by $s > 0$")
    )
    board.conclusion("muprime = s*mu", "Jprime = s*J")


@derivation
def order_of_costs(board: Board) -> None:
    board.let("J_1, J_2: real", "s: real positive")
    board.explain(
        r"An assignment's cost is the sum over its clusters, so in both cases \emph{every} assignment's cost"
        r" is multiplied by the same $s$. Let $J_1$ be the least cost and $J_2$ any other:"
    )
    with board.supposing("J_1 <= J_2"):
        board.chain("s*J_1").at_most("s*J_2", "$s > 0$")


@derivation
def doubled_colours(board: Board) -> None:
    board.let("X: matrix(m, 3)", "x, c: vector(3)", f"mu := {mean('X')}")
    board.say(
        r"Let the $m$ colours of a cluster be the rows of $X$, with the mean $\boldsymbol{\mu}$. Both kinds"
        r" of centre are doubled:"
    )
    board.chain(mean("(2*X)")).equals("2*mu")
    board.chain("median(2*X)").equals("2*median(X)")
    board.say(
        r"So the Euclidean, Manhattan and Chebyshev distances from a colour $\mathbf{x}$ to a centre"
        r" $\mathbf{c}$ are all doubled, and the cosine distance stays as it is:"
    )
    board.conclusion(
        *(
            f"{distance(name, '2*x', '2*c')} = 2*{distance(name, 'x', 'c')}"
            for name in ("Euclidean", "Manhattan", "Chebyshev")
        ),
        f"{distance('cosine', '(2*x)', '(2*c)')} = {distance('cosine', 'x', 'c')}",
    )


@derivation
def tinted_colours(board: Board) -> None:
    board.let("X: matrix(m, 3)", "x, c, t: vector(3)", f"mu := {mean('X')}")
    board.say(r"The tint adds $\mathbf{t} = (r, 0, 0)$ to every colour. Both kinds of centre move with them:")
    board.chain(mean("(X + ones(m)*t')")).equals("mu + t", r"$\mathbf{1}^\top\mathbf{1} = m$")
    board.chain("median(X + ones(m)*t')").equals("median(X) + t", "each column stays in order")
    board.say("The Euclidean, Manhattan and Chebyshev distances see only differences, so no cost changes:")
    board.conclusion(
        *(
            f"{distance(name, '(x + t)', '(c + t)')} = {distance(name, 'x', 'c')}"
            for name in ("Euclidean", "Manhattan", "Chebyshev")
        )
    )


@derivation
def tinted_directions(board: Board) -> None:
    """Three colours whose best two clusters, by the cosine distance, change with a tint."""
    board.let("x_1: vector(3) nonzero", "t: vector(3)")
    board.say(
        "A tint changes the angles between colours. To see that this can change the best assignment, and not"
        r" just its cost, put three pixels into two clusters: $\mathbf{x}_1$ and"
    )
    board.define(x_2="2*x_1", x_3="2*x_1 + t")
    board.say("The first two point the same way before the tint, and the first and third do after it:")
    board.chain(distance("cosine", "x_1", "x_2")).equals("0")
    board.chain(distance("cosine", "(x_1 + t)", "(x_3 + t)")).equals("0")
    board.say(r"But the first two need not stay parallel. A counterexample, with a grey and a red tint, is")
    grey = Board()
    grey.let("g, r: real positive")
    grey.define(x_1="[g, g, g]")
    grey.define(x_2="2*x_1", t="[r, 0, 0]")
    grey.disprove(f"{distance('cosine', '(x_1 + t)', '(x_2 + t)')} = {distance('cosine', 'x_1', 'x_2')}")
    board.blocks += grey.blocks
    board.explain(
        r"A cluster costs 0 exactly when its colours all point the same way, for then so does their mean. So"
        r" $\{\mathbf{x}_1, \mathbf{x}_2\}, \{\mathbf{x}_3\}$ is a best assignment before the tint. After it,"
        r" that costs more than 0, and loses to $\{\mathbf{x}_1, \mathbf{x}_3\}, \{\mathbf{x}_2\}$."
    )
