"""Lucas-Kanade alignment."""

from collections.abc import Iterator
from itertools import product

from ..authoring.nice import matrices_of_determinant
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import alignment

PROXY = (
    r"Source coordinates $\mathbf{x}'$ and template coordinates $\mathbf{x}$ are each an affine warp of"
    r" proxy coordinates $\mathbf{x}^*$. In homogeneous coordinates,"
    r" $\tilde{\mathbf{x}}' = M\tilde{\mathbf{x}}^*$ and"
    r" $\tilde{\mathbf{x}} = \Delta M\,\tilde{\mathbf{x}}^*$. "
)


@problem("alignment/1b", "The inverse-compositional update", points=5)
def update(page: Page) -> None:
    page.ask(
        PROXY + r"Show how to update $M$ by $\Delta M$, so that"
        r" $\tilde{\mathbf{x}}' = M_{\mathrm{new}}\tilde{\mathbf{x}}$."
    )
    page.box(page.work(alignment.update())["M_new"], points=2)
    page.guide(
        "2 points for solving for the proxy, 1 for substituting it, and 2 for the update in the right order."
    )


def pairs_of_warps() -> Iterator[dict[str, object]]:
    """The increment has determinant 1, so its inverse is a matrix of integers."""
    warps = [
        [[2, 1, 3], [-1, 1, 2]],
        [[1, -2, 4], [1, 3, -1]],
        [[3, 1, -2], [2, -1, 1]],
        [[1, 2, -3], [-2, 1, 5]],
    ]
    for M, (upper, lower), (s, t) in product(warps, matrices_of_determinant(1), [(1, -2), (2, 1), (-1, 3)]):
        yield {"M": [*M, [0, 0, 1]], "DeltaM": [[*upper, s], [*lower, t], [0, 0, 1]]}


@update.varies(pairs_of_warps)
def compose_two_warps(page: Page) -> None:
    page.ask(
        PROXY + r"Find the warp $M_{\mathrm{new}}$ for which"
        r" $\tilde{\mathbf{x}}' = M_{\mathrm{new}}\tilde{\mathbf{x}}$.",
        "M",
        "DeltaM",
    )
    page.apply(alignment.update().results["M_new"], points=5)
