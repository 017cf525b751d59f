"""Gaussian classification."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import gaussians

if TYPE_CHECKING:
    pass

CLASSES = {
    "mu_1": "[3, 6]",
    "Sigma_1": "[[1/2, 0], [0, 2]]",
    "mu_2": "[3, -2]",
    "Sigma_2": "[[2, 0], [0, 2]]",
}
TWO_CLASSES = "Two Gaussian classes have equal priors, and these means and covariances:"


@problem("discriminants/1b", "The decision boundary", points=8)
def boundary(page: Page) -> None:
    page.let(*(f"{name} := {value}" for name, value in CLASSES.items()))
    page.ask(TWO_CLASSES, *CLASSES)
    page.ask(
        r"Show that the decision boundary $d_1(\mathbf{x}) = d_2(\mathbf{x})$ in the plane of"
        r" $\mathbf{x} = (x_1, x_2)$ is the parabola \[ x_2 = \frac{3}{16}x_1^2 - \frac{9}{8}x_1 +"
        r" \frac{59}{16} - \frac{1}{4}\log 2. \]"
    )
    with page.supposing():
        page.work(gaussians.discriminant())
        general = page.work(gaussians.boundary())
    page.say("With the given numbers:")
    for name in ("W", "w", "w_0"):
        page.state(name, page.instance(general[name])).puts_in().evaluates()
    page.let("x_1, x_2: real", "x := [x_1, x_2]")
    difference = page.chain("x'*W*x + w'*x + w_0").simplifies("multiply out")
    with page.supposing(f"{difference.end} = 0"):
        parabola = page.chain("x_2").equals(page.solve(f"{difference.end} = 0", "x_2"), "solve for $x_2$")
        mistakes = {
            "leaves out the determinants": (page.substituted(parabola.end, {"log(2)": "0"}), 0.5),
            "gives the determinants the wrong sign": (
                page.substituted(parabola.end, {"log(2)": "-log(2)"}),
                0.5,
            ),
        }
        page.box(parabola.conclude("x_2", mistakes))
    page.guide(
        "3 points for the discriminants, 3 for their difference in numbers, and 2 for solving for $x_2$."
    )


def pairs_of_classes() -> Iterator[dict[str, object]]:
    """Diagonal covariances whose inverses are halves and whole numbers."""
    covariances = [(("1/2", 2), (2, 2)), ((2, "1/2"), (1, 2)), ((2, 1), ("1/2", 2)), ((1, "1/2"), (2, 2))]
    firsts, seconds = product((1, 2, 3), (2, 4, 6)), product((-3, -1, 2, 4), (-4, -2, -1))
    for spreads, mu_1, mu_2 in product(covariances, firsts, seconds):
        Sigma_1, Sigma_2 = ([[a, 0], [0, b]] for a, b in spreads)
        yield {"mu_1": mu_1, "Sigma_1": Sigma_1, "mu_2": mu_2, "Sigma_2": Sigma_2}


@boundary.varies(pairs_of_classes)
def another_boundary(page: Page) -> None:
    page.ask(TWO_CLASSES, *CLASSES)
    page.ask(
        r"Let $d_k$ be the natural logarithm of class $k$'s density. Find the symmetric matrix $W$, the"
        r" vector $\mathbf{w}$ and the number $w_0$ for which"
        r" $d_1 - d_2 = \mathbf{x}^\top W\mathbf{x} + \mathbf{w}^\top\mathbf{x} + w_0$."
    )
    general = gaussians.boundary().results
    page.apply(general["W"], points=2)
    page.apply(general["w"], points=3)
    page.apply(general["w_0"], points=3, decimals=3)
