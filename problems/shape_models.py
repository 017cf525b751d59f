"""Active shape models."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from .. import impl
from ..authoring.blocks import Figure
from ..authoring.nice import integer_vectors, pythagorean_vectors
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import shape_models
from .figures.shape_models import outlines

if TYPE_CHECKING:
    from ..impl.shape_models import ShapeModel


def leaf(bend: float, width: float) -> np.ndarray:
    """The 20 landmarks of a made-up leaf."""
    turn = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    x = np.cos(turn)
    return np.column_stack([x, width * np.sin(turn) * np.sqrt(1.05 - x**2) * (1 - 0.3 * x) + bend * x**2])


@cache
def leaf_model() -> "ShapeModel":
    """Trained on 60 leaves, each in a random pose but the first."""
    random = np.random.default_rng(0)
    leaves = [leaf(random.normal(0, 0.2), random.normal(0.4, 0.07)) for _ in range(59)]
    poses = [(random.uniform(0.5, 2), random.uniform(-3, 3), random.normal(size=2)) for _ in leaves]
    posed = [impl.shape_models.pose(shape, *pose) for shape, pose in zip(leaves, poses, strict=True)]
    return impl.shape_models.train_shape_model([leaf(0, 0.4), *posed])


@problem("shapes/7", "The name ASM", points=1)
def name(page: Page) -> None:
    page.ask("In model-based vision, what is ASM short for?")
    page.explain(
        "An active shape model learns from examples how the landmarks of an outline vary together. It is"
        " called active because it moves and deforms itself, step by step, to fit an image."
    )
    options = ["affine shape matching", "active surface model", "active shape model", "average shape model"]
    page.choose(
        "ASM", options[2], options, points=1, mistakes={"takes the model for its mean shape": options[3]}
    )
    page.guide("1 point for the name.")


@problem("shapes/8", "The kind of matching", points=2)
def non_rigid(page: Page) -> None:
    page.ask("Is the matching that an active shape model allows rigid or non-rigid, and what does that mean?")
    page.work(shape_models.pose_is_rigid())
    page.explain(
        "So a pose alone never changes a shape's proportions. An active shape model can: parts of the"
        " outline may move relative to one another, in the ways seen in its training examples."
    )
    page.choose(
        "matching",
        "non-rigid",
        ["rigid", "non-rigid"],
        points=1,
        mistakes={"thinks of the pose alone": "rigid"},
    )
    plain = leaf(0, 0.4)
    shapes = {
        "A change of pose": impl.shape_models.pose(plain, 0.8, 0.5, (0.2, 0.1)),
        "A change of shape": leaf(0.45, 0.3),
    }
    page.show(
        Figure(
            partial(outlines, shapes=shapes, reference=plain),
            "A made-up leaf of 20 landmarks (dotted), and two ways to change it.",
            "On the left the leaf is smaller and turned. On the right it is thinner and bent.",
            (4.2, 1.6),
        )
    )
    page.guide(
        "1 point for the word, and 1 for parts that move relative to one another.",
        "Describes only scaling, rotation and translation, which keep the proportions.",
    )


@problem("shapes/9", "The modes of a shape", points=4)
def modes(page: Page) -> None:
    page.ask(
        r"In the model $\mathbf{x} = \bar{\mathbf{x}} + V\mathbf{b}$, the vector $\bar{\mathbf{x}}$ is the"
        r" mean shape. What are $V$ and $\mathbf{b}$, and what happens when they change?"
    )
    page.explain(
        r"The columns of $V$ are the leading eigenvectors of the covariance of the aligned training shapes:"
        r" the \emph{modes} of variation. Training fixes them, and another $V$ is a model of other shapes."
        r" The \emph{shape parameters} $\mathbf{b}$ say how much of each mode is added to the mean."
    )
    with page.supposing():
        page.work(shape_models.modes())
    page.erratum("The original card says that $V$ holds eigenvalues. It holds eigenvectors.")
    page.box(page.work(shape_models.shape_parameters())["b"])
    page.listing(impl.shape_models.train_shape_model)
    model = leaf_model()
    steps = np.diag(np.sqrt(model.variances))
    shapes = {
        rf"$b_{i + 1} = {times}\sqrt{{\lambda_{i + 1}}}$" if times else f"$b_{i + 1} = 0$": (
            impl.shape_models.shape_instance(model.mean, model.modes, 1, 0, (0, 0), times * steps[i])
        )
        for i, times in product(range(2), (-3, 0, 3))
    }
    page.show(
        Figure(
            partial(outlines, shapes=shapes, reference=model.mean, rows=2),
            "The first two modes of a model of 60 made-up leaves. The mean is dotted.",
            "In the top row the leaf bends one way and then the other. In the bottom row it grows wider or"
            " thinner.",
            (5.0, 2.7),
        )
    )
    count = len(model.variances)
    page.observe(
        rf"A leaf has {model.mean.size} coordinates, and {count} modes keep at least 95\% of the variance.",
        "They match the two ways, bend and width, in which the leaves were made to differ.",
        holds=count == 2,
        modes=count,
    )
    page.guide(
        r"2 points for $V$, and 2 for $\mathbf{b}$ and its effect.", "Says that $V$ holds the eigenvalues."
    )


def shapes_and_modes() -> Iterator[dict[str, object]]:
    """Two landmarks and two orthonormal modes, whose entries are halves."""
    signs = [
        ((1, 1, 1, 1), (1, -1, 1, -1)),
        ((1, 1, -1, -1), (1, -1, -1, 1)),
        ((1, -1, 1, -1), (1, 1, -1, -1)),
    ]
    for columns, xbar, b in product(signs, [(1, 2, 4, 2), (3, 1, 0, 5), (2, 0, 5, 1)], integer_vectors(2, 3)):
        x = xbar + np.dot(b, columns) + np.prod(columns, axis=0)  # a little off the model, too
        yield {"xbar": xbar, "V": f"{np.transpose(columns).tolist()}/2", "x": x}


@modes.varies(shapes_and_modes)
def fit_the_modes(page: Page) -> None:
    page.ask(
        r"A shape model has the mean $\bar{\mathbf{x}}$ and the orthonormal modes $V$. Find the parameters"
        r" $\mathbf{b}$ for which $\bar{\mathbf{x}} + V\mathbf{b}$ is nearest to the shape $\mathbf{x}$.",
        *page.given_values,
    )
    page.apply(shape_models.shape_parameters().results["b"], points=4)


@problem("shapes/10", "The parameters of an active shape model", points=4)
def parameters(page: Page) -> None:
    page.ask("Which parameters does an active shape model adjust to fit an image, and what does each do?")
    page.explain(
        r"They are $(s, \theta, \mathbf{r}, \mathbf{b})$. The scale $s$, the angle $\theta$ and the"
        r" translation $\mathbf{r}$ are the \emph{pose}, four numbers in the plane. The shape parameters"
        r" $\mathbf{b}$ add one number for each mode."
    )
    page.box(page.work(shape_models.posed_landmark())["X"])
    page.listing(
        impl.shape_models.pose,
        impl.shape_models.shape_instance,
        impl.shape_models.fit_pose,
        impl.shape_models.fit_shape,
    )
    model, planted = leaf_model(), (1.5, 0.6, (4.0, -2.0), (0.5, -0.2))
    found = impl.shape_models.fit_shape(
        model, impl.shape_models.shape_instance(model.mean, model.modes, *planted)
    )
    s, theta, r, b = found
    page.observe(
        rf"A leaf was made with $s = 1.5$, $\theta = 0.6$, $\mathbf{{r}} = (4, -2)$"
        rf" and $\mathbf{{b}} = (0.5, -0.2)$. Fitting gives"
        rf" $s = {s:.4f}$, $\theta = {theta:.4f}$, $\mathbf{{r}} = ({r[0]:.4f}, {r[1]:.4f})$"
        rf" and $\mathbf{{b}} = ({b[0]:.4f}, {b[1]:.4f})$.",
        "So the landmarks determine all the parameters.",
        holds=np.allclose(np.hstack(found), np.hstack(planted)),
        fitted=np.hstack(found).tolist(),
    )
    page.guide(
        r"1 point for each parameter with its meaning. Check code with \texttt{workings check"
        r" shape-instance} and \texttt{fit-pose}.",
        r"Counts $V$ and $\bar{\mathbf{x}}$, which training has fixed.",
    )


def poses_and_shapes() -> Iterator[dict[str, object]]:
    """The scale is 5, so that sR is a matrix of integers."""
    for (cos, sin), b, r in product(pythagorean_vectors(), integer_vectors(2, 2), [(3, -1), (-2, 4), (1, 2)]):
        R = [[Fraction(cos, 5), Fraction(-sin, 5)], [Fraction(sin, 5), Fraction(cos, 5)]]
        yield {"xbar": (2, 1), "V": "[[1, 1], [1, -1]]/2", "b": np.multiply(2, b), "s": 5, "R": R, "r": r}


@parameters.varies(poses_and_shapes)
def pose_a_landmark(page: Page) -> None:
    page.ask(
        r"One landmark of an active shape model has the mean $\bar{\mathbf{x}}$, and $V$ holds its two rows"
        r" of the modes. Find its position $\mathbf{x}$ for the shape parameters $\mathbf{b}$, and its"
        r" position $\mathbf{X}$ in the image under the scale $s$, the rotation $R$ and the translation"
        r" $\mathbf{r}$.",
        *page.given_values,
    )
    general = shape_models.posed_landmark().results
    page.apply(general["x"], points=1)
    page.apply(general["X"], points=3, via="s*R*x + r", provided=["x != 0"])
