"""Affine motion and motion segmentation."""

from collections.abc import Iterator
from itertools import product

from ..authoring.nice import integer_vectors
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import affine_motion

MOVING_PLANE = (
    r"The plane $Z = c_x X + c_y Y + c_0$ moves rigidly. Its point $\mathbf{X} = (X, Y, Z)$ has the velocity"
    r" $\Omega\mathbf{X} + \mathbf{T}$, where $\mathbf{T} = (T_X, T_Y, T_Z)$ and"
    r" \[ \Omega = \begin{bmatrix} 0 & -\omega_Z & \omega_Y \\ \omega_Z & 0 & -\omega_X \\"
    r" -\omega_Y & \omega_X & 0 \end{bmatrix}. \]"
    r" An orthographic camera sees that point at $(x, y) = (X, Y)$. "
)
AFFINE_MOTION = (
    r" \[ \mathbf{v} = A \begin{bmatrix} 1 \\ x \\ y \end{bmatrix}, \qquad"
    r" A = \begin{bmatrix} a_{x,0} & a_{x,x} & a_{x,y} \\ a_{y,0} & a_{y,x} & a_{y,y} \end{bmatrix}, \] "
)


@problem("motion/3a", "A moving plane gives affine image motion", points=8)
def moving_plane(page: Page) -> None:
    page.ask(
        MOVING_PLANE
        + r"Show that the velocity $\mathbf{v} = (v_x, v_y)$ in the image is an affine function of position,"
        + AFFINE_MOTION
        + r"with coefficients that do not depend on $x$ or $y$."
    )
    page.box(page.work(affine_motion.moving_plane())["A"], points=3)
    page.guide(
        "2 points for the velocity in space, 1 for dropping its third component, 2 for eliminating $Z$,"
        " and 3 for the six coefficients.",
        "Leaves $Z$ in the coefficients, although it depends on $x$ and $y$.",
    )


def planes_and_motions() -> Iterator[dict[str, object]]:
    names = ("c_x", "c_y", "c_0", "omega_X", "omega_Y", "omega_Z", "T_X", "T_Y", "T_Z")
    slopes, turns = [(2, -1), (-1, 3), (3, 2), (-2, 1)], integer_vectors(3, 2)
    for slope, offset, turn, shift in product(slopes, (2, 5), turns, [(1, -3, 2), (-2, 4, 1)]):
        yield dict(zip(names, (*slope, offset, *turn, *shift), strict=True))


@moving_plane.varies(planes_and_motions)
def another_plane(page: Page) -> None:
    page.ask(
        MOVING_PLANE + "The velocity in the image is" + AFFINE_MOTION + "for some $A$. Find $A$ when",
        *page.given_values,
    )
    page.apply(affine_motion.moving_plane().results["A"], points=6)
