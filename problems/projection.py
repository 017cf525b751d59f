"""Projection onto a line."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from ..authoring.blocks import Figure
from ..authoring.nice import integer_vectors, pythagorean_vectors
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import projection
from .figures.projection import point_and_line


@problem("subspaces/2.1", "The nearest point of a line", points=6)
def nearest_point(page: Page) -> None:
    page.ask(
        r"The line $\ell$ consists of the points $\mathbf{c} + \alpha\mathbf{v}$ for real $\alpha$, where"
        r" $\mathbf{v}$ is not zero. The \emph{projection} of a point $\mathbf{q}$ is the point $\mathbf{p}$"
        r" of $\ell$ nearest to it. Find $\mathbf{p}$ in terms of $\mathbf{c}$, $\mathbf{v}$ and"
        r" $\mathbf{q}$ by calculus, in vector notation.",
        Figure(
            point_and_line,
            r"The projection $\mathbf{p}$ of $\mathbf{q}$ onto $\ell$.",
            "A line through c with direction v. A dashed segment joins q to its nearest point p on the line.",
            (3.0, 1.6),
        ),
    )
    page.box(page.work(projection.nearest_point())["p"], points=2)
    page.guide(
        "1 point for the squared distance, 2 for its derivative and zero, 1 for saying why that is a"
        " minimum, and 2 for the result.",
        r"Assumes that $\mathbf{q} - \mathbf{p}$ is perpendicular to $\mathbf{v}$, where the question asks"
        r" for calculus.",
    )


def points_off_a_line() -> Iterator[dict[str, object]]:
    """q is a whole number of steps along v and across it, so the answers are integers."""
    for v, c, along, across in product(pythagorean_vectors(), integer_vectors(2, 2), (-2, 2, 3), (-1, 1)):
        yield {"c": c, "v": v, "q": np.add(c, along * np.array(v) + across * np.array([-v[1], v[0]]))}


@nearest_point.varies(points_off_a_line)
def project_a_point(page: Page) -> None:
    page.ask(
        r"Find the point $\mathbf{p} = \mathbf{c} + \alpha\mathbf{v}$ of a line that is nearest to"
        r" $\mathbf{q}$. Give both $\alpha$ and $\mathbf{p}$.",
        *"cvq",
    )
    general = projection.nearest_point().results
    page.apply(general["alphastar"], name="alpha", points=3)
    page.apply(general["p"], points=3, via="c + alpha*v", provided=["alpha != 0"])


@problem("subspaces/2.2", "The projection matrix", points=4)
def projection_matrix(page: Page) -> None:
    page.ask(
        r"Let the line along $\mathbf{v}$ pass through the origin, so that $\mathbf{c} = \mathbf{0}$. The"
        r" projection of $\mathbf{q}$ can then be written $\mathbf{p} = P\mathbf{q}$. Find the"
        r" \emph{projection matrix} $P$."
    )
    page.erratum("The original sheet refers to Problem 1.2 here. It means Problem 2.1.")
    page.box(page.work(projection.matrix())["P"], points=2)
    page.guide(r"2 points for moving $\mathbf{q}$ to the right of the product, and 2 for the matrix.")


def directions_and_points() -> Iterator[dict[str, object]]:
    for v, q in product(integer_vectors(2, 3), integer_vectors(2, 3)):
        if abs(v[0]) != abs(v[1]) and np.dot(v, q) and v[0] * q[1] != v[1] * q[0]:
            yield {"v": v, "q": q}


@projection_matrix.varies(directions_and_points)
def project_by_matrix(page: Page) -> None:
    page.ask(
        r"Find the matrix $P$ that projects onto the line along $\mathbf{v}$ through the origin, and the"
        r" projection $\mathbf{p}$ of $\mathbf{q}$.",
        *"vq",
    )
    page.apply(projection.matrix().results["P"], points=2)
    page.apply(projection.matrix().results["p"], points=2, via="P*q", provided=["P != 0", "P != I"])


@problem("subspaces/2.3", "Symmetric, idempotent, and of rank 1", points=6)
def matrix_properties(page: Page) -> None:
    page.ask(
        r"Prove that the matrix $P$ that projects onto the line along $\mathbf{v}$ through the origin is"
        r" symmetric, has rank 1, and is idempotent: $P^2 = P$."
    )
    page.recall(projection.matrix())
    page.say("From Problem 2.2,")
    page.chain("P").puts_in("")
    page.work(projection.matrix_properties())
    page.conclusion("P' = P", "P^2 = P", "rank(P) = 1")
    page.guide(
        "2 points for each property.",
        r"Shows that the rank is at most 1, and never that $P$ is not zero.",
        r"Cancels $\mathbf{v}\mathbf{v}^\top$, a matrix, against $\mathbf{v}^\top\mathbf{v}$, a number.",
        r"Checks one numerical example, or takes $\mathbf{v}$ for a unit vector.",
    )


@problem("subspaces/2.4", "Projection along a unit vector", points=2)
def unit_projection_matrix(page: Page) -> None:
    page.ask(
        r"The matrix $P$ projects onto the line along $\mathbf{v}$ through the origin. What is its simplest"
        r" form when $\mathbf{v}$ is a unit vector?"
    )
    page.box(page.work(projection.unit_matrix())["P"], points=2)
    page.guide("2 points for the matrix, with the denominator gone.")


def unit_directions() -> Iterator[dict[str, object]]:
    """Unit vectors of space with small rational entries."""
    for v in integer_vectors(3, 14):
        if (length := math.hypot(*v)) in (7, 9, 11, 13, 15) and math.gcd(*v) == 1:
            yield {"v": [f"{entry}/{length:g}" for entry in v]}


@unit_projection_matrix.varies(unit_directions)
def unit_matrix_in_space(page: Page) -> None:
    page.ask(r"Find the matrix $P$ that projects onto the line along the unit vector $\mathbf{v}$.", "v")
    page.apply(projection.unit_matrix().results["P"], points=2)
