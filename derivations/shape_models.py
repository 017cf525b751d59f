"""Active shape models: a mean shape, its modes of variation, and a pose."""

from ..authoring.boards import Board, derivation
from . import pca


@derivation
def pose_is_rigid(board: Board) -> None:
    """A pose multiplies every distance between landmarks by the same s."""
    board.let("x, y, r: vector(2)", "R: matrix(2, 2) rotation", "s: real positive")
    board.say(
        "Scaling, turning and moving a shape multiplies all distances between its landmarks by one factor:"
    )
    (
        board.chain("norm((s*R*x + r) - (s*R*y + r))")
        .equals("s*norm(R*(x - y))", "the translation cancels")
        .equals("s*norm(x - y)", "a rotation keeps lengths")
    )


@derivation
def shape_parameters(board: Board) -> None:
    """Result: `b`, the parameters of the model shape that is nearest to x."""
    board.let("x, xbar: vector(m)", "V: matrix(m, t) orthonormal", "b: vector(t)")
    board.say(r"The columns of $V$ are orthonormal, so a change of $\mathbf{b}$ moves the shape just as far:")
    board.chain("norm((xbar + V*b) - xbar)").equals("norm(V*b)").equals("norm(b)", r"$V^\top V = I$")
    board.say(r"The parameters of a given shape $\mathbf{x}$ are those of the nearest model shape:")
    nearest = board.instance(pca.compression().results["alpha"], q="x", c="xbar")
    with board.supposing("grad(norm(xbar + V*b - x)^2, b) = 0"):
        board.chain("b").equals(nearest, "its coordinates along the modes").conclude(
            "b",
            {
                "does not take away the mean shape": ("V'*x", 0.25),
                "subtracts the shape from the mean": ("V'*(xbar - x)", 0.5),
            },
        )


@derivation
def posed_landmark(board: Board) -> None:
    """Results: `x`, a landmark of the model shape, and `X`, where the pose puts it."""
    board.let(
        "xbar, r: vector(2)",
        "V: matrix(2, t)",
        "b: vector(t)",
        "R: matrix(2, 2) rotation",
        "s: real positive",
    )
    board.say(
        r"For one landmark, with its two rows of $\bar{\mathbf{x}}$ and $V$, and the rotation $R$ by"
        r" $\theta$:"
    )
    board.state("x", "xbar + V*b").conclude("x", {"leaves out the mean shape": "V*b"})
    board.state("X", "s*R*x + r").puts_in("first the shape, then the pose").conclude(
        "X",
        {
            "translates before it scales and turns": ("s*R*(xbar + V*b + r)", 0.25),
            "turns the wrong way": ("s*R'*(xbar + V*b) + r", 0.5),
            "deforms after the pose": ("s*R*xbar + V*b + r", 0.25),
        },
    )


@derivation
def modes(board: Board) -> None:
    """Each shape parameter moves the shape along its mode, and has that mode's eigenvalue as its variance."""
    board.let("xbar: vector(m)", "V: matrix(m, t) orthonormal", "b: vector(t)", "i: index(t)")
    board.say(r"Changing $b_i$ moves all landmarks along mode $i$:")
    board.chain("deriv(xbar + V*b, b[i])").equals("V[:, i]")
    board.let("x: vector(m) random", "v: vector(m) unit", "lam: real")
    board.say(
        r"Over the training shapes $\mathbf{x}$, the parameter of a mode $\mathbf{v}$ has the mode's"
        r" eigenvalue as its variance. So it is usual to keep it within $\pm 3\sqrt{\lambda}$."
    )
    with board.supposing("cov(x)*v = lam*v"):
        board.chain("var(v'*(x - xbar))").equals("v'*cov(x)*v").equals("lam")


@derivation
def best_pose(board: Board) -> None:
    """Result: `p`, the pose [s cos(theta), s sin(theta), r] that brings the rows of X nearest to Y's."""
    board.let("X, Y: matrix(m, 2)", "a, b: real", "r: vector(2)")
    board.define(J="[[0, -1], [1, 0]]", x="X'*ones(m)/m", y="Y'*ones(m)/m")
    board.define(P="X - ones(m)*x'", Q="Y - ones(m)*y'", M="a*I + b*J")
    board.say("The best translation matches the centroids, whatever the scale and the angle are:")
    board.chain("norm(X*M' + ones(m)*r' - Y)^2").equals("norm(P*M' - Q)^2 + m*norm(M*x + r - y)^2")
    board.given("P != 0")
    board.define(astar="tr(P'*Q)/norm(P)^2", bstar="tr(J*P'*Q)/norm(P)^2", Mstar="astar*I + bstar*J")
    board.say("What is left is a quadratic in $a$ and $b$:")
    (
        board.chain("norm(P*M' - Q)^2")
        .equals("norm(P*Mstar' - Q)^2 + norm(P)^2*((a - astar)^2 + (b - bstar)^2)", "complete the square")
        .at_least("norm(P*Mstar' - Q)^2", "squares are not negative")
    )
    board.state("p", "[astar, bstar, y - Mstar*x]").conclude(
        "p", {"turns the wrong way": "[astar, -bstar, y - Mstar'*x]"}
    )
    board.define(D="X*(p[1]*I + p[2]*J)' + ones(m)*[p[3], p[4]]' - Y")
    board.say("It meets the normal equations:")
    board.conclusion("D'*ones(m) = 0", "tr(X'*D) = 0", "tr(J*X'*D) = 0", defines="p")
