"""Frames between two frames."""

from ..authoring.boards import Board, derivation


@derivation
def cross_fade(board: Board) -> None:
    """Result: `I_t`, the frame that lies the share t of the way from I_0 to I_1."""
    board.let("I_0, I_1: matrix(m, n)", "t: real")
    board.say("Each pixel goes the share $t$ of the way from its first value to its second:")
    board.state("I_t", "I_0 + t*(I_1 - I_0)").equals("(1 - t)*I_0 + t*I_1", "collect each frame").conclude(
        "I_t",
        {
            "puts the weight t on the first frame": ("t*I_0 + (1 - t)*I_1", 0.5),
            "does not fade the first frame out": "I_0 + t*I_1",
            "takes the average whatever t is": "(I_0 + I_1)/2",
        },
    )
