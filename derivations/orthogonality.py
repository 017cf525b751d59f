"""Matrices with orthonormal columns."""

from ..authoring.boards import Board, derivation


@derivation
def pseudo_right_inverse(board: Board) -> None:
    """Results: `Y`, the only candidate for a solution of V*Y = J, and `Z`, which is V*Y for it."""
    board.let("V: matrix(3, 2) orthonormal", "J: matrix(3, 2)")
    board.say(r"The student's steps are sound as far as they go. \emph{Suppose} that there is such a $Y$:")
    with board.supposing():
        board.let("Y: matrix(2, 2)")
        with board.supposing("V*Y = J"):
            board.chain("V'*V*Y").equals("V'*J", r"multiply by $V^\top$")
        board.say("The student solves this second equation in place of the first:")
        board.given("V'*V*Y = V'*J")
        Y = (
            board.chain("Y")
            .equals("V'*V*Y", r"$V^\top V = I$")
            .equals("V'*J", "the equation")
            .conclude(
                "Y",
                {"takes the first two rows of V, untransposed": ("J'*V", 0.25), "changes the sign": "-V'*J"},
            )
        )
        board.say(r"But the step cannot be reversed. For that $Y$, the left side of the first equation is")
        board.let("Z := V*Y")
        board.chain("Z").equals("V*Y").equals("V*V'*J", "put in $Y$").conclude(
            "Z",
            {
                "takes the student's word for it": "J",
                "takes the first two rows of V, untransposed": ("V*J'*V", 0.25),
            },
        )
    board.scope.bind("Y", Y.term)
    board.say("What is left over is perpendicular to the columns of $V$, and need not be zero:")
    board.conclusion("V'*(J - V*Y) = 0")
    board.let("W: matrix(2, 2)")
    board.say(
        r"Multiplying by $V^\top$ turned six equations into four, and lost this part of $J$. No other matrix"
        r" $W$ comes nearer. So unless $VY = J$, the equation has no solution at all:"
    )
    (
        board.chain("norm(J - V*W)^2")
        .equals("norm(J - V*Y)^2 + norm(Y - W)^2", "Pythagoras")
        .at_least("norm(J - V*Y)^2", "a square is not negative")
    )
