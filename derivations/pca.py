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
