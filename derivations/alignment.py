"""Lucas-Kanade alignment with affine warps."""

from ..authoring.boards import Board, derivation


@derivation
def update(board: Board) -> None:
    """Result: `M_new`, the inverse-compositional update of M by DeltaM."""
    board.let(
        "M: matrix(3, 3)", "DeltaM: matrix(3, 3) invertible", "xtilde, xtildeprime, xtildestar: vector(3)"
    )
    board.say("Both frames are known in terms of the proxy coordinates:")
    source, template = "xtildeprime = M*xtildestar", "xtilde = DeltaM*xtildestar"
    with board.supposing(source, template):
        board.say(r"Eliminate the proxy. A warp that does not flatten the template can be inverted, so")
        proxy = board.solve(template, "xtildestar")
        board.chain("xtildestar").equals("DeltaM^-1*DeltaM*xtildestar").equals(proxy, "the second equation")
        direct = (
            board.chain("xtildeprime")
            .equals("M*xtildestar", "the first equation")
            .equals(board.substituted("M*xtildestar", {"xtildestar": proxy}), "put in the proxy")
        )
    board.say("This holds at every point, so the warp that takes the template straight to the source is")
    board.state("M_new", board.coefficient(direct.end, "xtilde")).conclude(
        "M_new",
        {
            "factors in the wrong order": ("DeltaM^-1*M", 0.5),
            "does not invert the increment": ("M*DeltaM", 0.25),
            "inverts the whole product": ("DeltaM*M^-1", 0.25),
            "subtracts the increment instead of composing": "M - (DeltaM - I)",
        },
    )
