"""The aperture problem."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from .. import impl
from ..authoring.blocks import Figure
from ..authoring.nice import integer_vectors, pythagorean_vectors
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import aperture

if TYPE_CHECKING:
    import matplotlib.figure

STAR = (
    r"A star, slightly out of focus, forms the image $I(\mathbf{x}) = e^{-\|\mathbf{x}\|^2/\sigma^2}$, with"
    r" $\sigma = 7$ mm. A minute later the whole image has moved by $\mathbf{d}$. The peak is saturated, so"
    r" the motion is measured away from it: the normal component of $\mathbf{d}$, which is its component"
    r" along the unit gradient of the first image, is $d_p$ at $\mathbf{p}$ and $d_q$ at $\mathbf{q}$. Find"
    r" $\mathbf{d}$ exactly. In millimetres,"
)


def draw_star(figure: "matplotlib.figure.Figure") -> None:
    points, components = np.array([[3.0, 4.0], [0.0, 4.0]]), np.array([-0.2, 2.0])
    d = impl.aperture.star_displacement(points, components, 7.0)
    image, motion = figure.subplots(1, 2)
    x, y = np.meshgrid(*[np.linspace(-6, 6, 61)] * 2)
    image.contour(x, y, np.exp(-(x**2 + y**2) / 49), levels=6, colors="0.7", linewidths=0.7)
    arrow = {"arrowstyle": "-|>", "color": "black"}
    for name, point, component, style in zip("pq", points, components, ("--", ":"), strict=True):
        g = -point / np.linalg.norm(point)
        image.plot(*point, "o", color="black", markersize=4)
        image.annotate("", tuple(point + 2 * g), tuple(point), arrowprops=arrow)
        image.annotate(rf"$\mathbf{{{name}}}$", tuple(point), (3, 4), textcoords="offset points")
        label = rf"$\mathbf{{g}}_{name}^\top\mathbf{{d}} = d_{name}$"
        motion.axline(tuple(component * g), tuple(d), linestyle=style, color="0.3", label=label)
    motion.annotate("", tuple(d), (0, 0), arrowprops=arrow)
    motion.annotate(r"$\mathbf{d}$", tuple(d), (3, 4), textcoords="offset points")
    motion.legend(loc="upper right")
    image.set(aspect="equal", xlabel="$x_1$ (mm)", ylabel="$x_2$ (mm)")
    motion.set(aspect="equal", xlim=(-2, 5), ylim=(-4, 3), xlabel="$d_1$ (mm)", ylabel="$d_2$ (mm)")


def solve_star(page: Page, points: float) -> None:
    star = aperture.star().results
    page.apply(star["g"], name="g_p", where={"x": "p"}, points=points / 4)
    page.apply(star["g"], name="g_q", where={"x": "q"}, points=points / 4)
    page.apply(
        star["d"],
        points=points / 2,
        via="[[g_p'], [g_q']]^-1*[d_p, d_q]",
        provided=["det([[g_p, g_q]]) != 0"],
    )


@problem("subspaces/4.2", "The displacement of a star", points=8)
def star(page: Page) -> None:
    page.let("p := [3, 4]", "d_p := -0.2", "q := [0, 4]", "d_q := 2")
    page.ask(STAR, "p", "d_p", "q", "d_q")
    with page.supposing():
        page.work(aperture.star())
    page.say("With the given numbers:")
    solve_star(page, 4)
    page.show(
        Figure(
            draw_star,
            r"Left: level curves of the first image, and its gradient's direction at $\mathbf{p}$ and"
            r" $\mathbf{q}$. Right: each measurement confines $\mathbf{d}$ to a line.",
            "Circular level curves with arrows at p and q that point to the centre; two lines that cross at"
            " d = (3, -2).",
            (5.4, 2.6),
        )
    )
    page.guide(
        "2 points for the gradient, 2 for the unit gradients with their signs, 2 for the equations, 2 for"
        " the result."
    )


def star_measurements() -> Iterator[dict[str, object]]:
    for p, q, d in product(pythagorean_vectors(), [(0, 4), (0, -3), (2, 0), (-6, 0)], integer_vectors(2, 3)):
        d_p, d_q = (Fraction(-int(np.dot(x, d)), round(np.hypot(*x))) for x in (p, q))
        yield {"p": p, "d_p": f"{float(d_p):g}", "q": q, "d_q": d_q}


@star.varies(star_measurements)
def another_star(page: Page) -> None:
    page.ask(STAR, "p", "d_p", "q", "d_q")
    page.ask(r"Also give the unit gradients $\mathbf{g}_p$ and $\mathbf{g}_q$ at the two points.")
    solve_star(page, 8)
