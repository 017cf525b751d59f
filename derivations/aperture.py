"""What normal components of motion say about the motion itself."""

from ..authoring.boards import Board, derivation


@derivation
def star(board: Board) -> None:
    """Results: `g`, the unit gradient at x, and `d`, the displacement with normal components d_p and d_q."""
    board.let("x, p, q: vector(2) nonzero", "sigma: real positive", "d: vector(2)", "d_p, d_q: real")
    board.say(
        r"A normal component is measured along the unit gradient of the first image, so find that first."
    )
    board.define(I_0="exp(-norm(x)^2/sigma^2)")
    gradient = board.derivative("I_0", "x")
    board.chain("grad(I_0, x)").equals(gradient, "chain rule")
    g = (
        board.state("g", "grad(I_0, x)/norm(grad(I_0, x))")
        .equals(board.simplified(f"({gradient})/norm({gradient})"), "the positive factor cancels")
        .conclude("g", {"takes the gradient to point away from the peak": ("x/norm(x)", 0.5)})
    )
    board.say(
        r"It points towards the peak, whatever $\sigma$ is. Each measurement is one linear equation,"
        r" $\mathbf{g}^\top\mathbf{d}$ equal to the normal component:"
    )
    board.define(g_p=board.instance(g, x="p"), g_q=board.instance(g, x="q"))
    measurements = "[[g_p'], [g_q']]*d = [d_p, d_q]"
    with board.supposing(measurements, "det([[g_p'], [g_q']]) != 0"):
        board.chain("d").equals(
            board.solve(measurements, "d"), r"$\mathbf{p}$ and $\mathbf{q}$ are not parallel"
        ).conclude(
            "d",
            {
                "takes the gradient to point away from the peak": ("-[[g_p'], [g_q']]^-1*[d_p, d_q]", 0.5),
                "does not make the gradients unit vectors": ("-[[p'], [q']]^-1*[d_p, d_q]", 0.25),
                "adds the normal components as if they were perpendicular": "d_p*g_p + d_q*g_q",
            },
        )
