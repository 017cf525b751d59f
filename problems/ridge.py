"""Ridge regression and correlation filters."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ..authoring.nice import integer_vectors, matrices_of_determinant
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import ridge

OBJECTIVE = (
    r"The columns of $X$ are samples, and $\mathbf{y}$ holds their labels. The filter $\mathbf{g}$ is to"
    r" minimise \[ \tfrac12\|\mathbf{y} - X^\top\mathbf{g}\|^2 + \tfrac{\lambda}{2}\|\mathbf{g}\|^2. \] "
)


@problem("alignment/2a", "The ridge solution", points=5)
def solution(page: Page) -> None:
    page.ask(OBJECTIVE + r"Write down the solution in terms of $S = XX^\top$, $X$ and $\mathbf{y}$.")
    page.erratum(
        r"The original sheet puts the samples in the rows of $X$. Its formulas need them in the columns, so"
        r" that $X$ is $D \times N$ for $N$ samples of $D$ pixels."
    )
    page.box(page.work(ridge.solution())["g"], points=3)
    page.explain(r"For $\lambda = 0$ the same formula holds, provided that $S$ can be inverted.")
    page.guide("2 points for the gradient set to zero, and 3 for the solution.")


def small_regressions() -> Iterator[dict[str, object]]:
    """The matrix to invert has a small determinant."""
    for X, y, lam in product(matrices_of_determinant(-2, -1, 1, 2, limit=2), integer_vectors(2, 2), (1, 2)):
        if np.linalg.det(np.dot(X, np.transpose(X)) + lam * np.eye(2)) < 20.5:
            yield {"X": X, "y": y, "lam": lam}


@solution.varies(small_regressions)
def a_small_regression(page: Page) -> None:
    page.ask(OBJECTIVE + r"Find $\mathbf{g}$ exactly.", "X", "y", "lam")
    page.apply(ridge.solution().results["g"], points=5)


@problem("alignment/3b", "The filter in the Fourier domain", points=15)
def fourier(page: Page) -> None:
    page.ask(
        "Let the columns of $X$ be all circular shifts of a patch $x$. Use Properties 1 and 3 to find the"
        " ridge filter without forming $X$."
    )
    results = page.work(ridge.fourier())
    page.box(results["ghat"])
    page.guide("4 points for diagonalising $X$ and $S$, 4 for the transformed equation, 2 for the division.")
