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
