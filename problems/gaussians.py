"""Gaussian classification."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import product

import numpy as np

from .. import impl
from ..algebra.evaluation import evaluate
from ..algebra.terms import Term
from ..authoring.blocks import Figure
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import gaussians
from .figures import gaussians as drawings
from .variance import eigenpairs_of

CLASSES = {
    "mu_1": "[3, 6]",
    "Sigma_1": "[[1/2, 0], [0, 2]]",
    "mu_2": "[3, -2]",
    "Sigma_2": "[[2, 0], [0, 2]]",
}
TWO_CLASSES = "Two Gaussian classes have equal priors, and these means and covariances:"


def name_the_classes(page: Page) -> tuple[np.ndarray, np.ndarray]:
    """Names the sheet's numbers on the page, and returns the means and the covariances."""
    page.let(*(f"{name} := {value}" for name, value in CLASSES.items()))
    mu_1, Sigma_1, mu_2, Sigma_2 = (evaluate(page.read(name), {}).to_list() for name in CLASSES)
    return np.array([mu_1, mu_2]), np.array([Sigma_1, Sigma_2])


@cache
def parabola() -> Term:
    """The boundary's x_2 as a function of x_1, from Problem 1b."""
    return boundary.solve().results["x_2"].term


def heights(x_1: np.ndarray) -> np.ndarray:
    return np.array([evaluate(parabola(), {"x_1": float(x)}).to_list() for x in x_1])


def curve() -> np.ndarray:
    x_1 = np.linspace(-6, 11, 120)
    return np.array([x_1, heights(x_1)])


@problem("discriminants/1a", "The shapes of two classes", points=6)
def contours(page: Page) -> None:
    means, covs = name_the_classes(page)
    page.ask(TWO_CLASSES, *CLASSES)
    page.ask(
        r"Find the eigenvalues $\lambda_1 \geq \lambda_2$ and eigenvectors $\mathbf{u}_1, \mathbf{u}_2$ of"
        r" $\Sigma_1$, and likewise $\kappa_1, \kappa_2$ and $\mathbf{v}_1, \mathbf{v}_2$ of $\Sigma_2$. Use"
        r" them to sketch the contours of each class."
    )
    page.let("lam: real")
    for k, factored, values, vectors in (
        (1, "(1/2 - lam)*(2 - lam)", ("lam_1", "lam_2"), ("u_1", "u_2")),
        (2, "(2 - lam)^2", ("kappa_1", "kappa_2"), ("v_1", "v_2")),
    ):
        page.part(f"Class {k}")
        page.chain(f"det(Sigma_{k} - lam*I)").equals(factored, "the matrix is diagonal")
        pairs = list(zip(values, vectors, page.eigenpairs(f"Sigma_{k}"), strict=True))
        page.say("The eigenvalues are its roots, and the coordinate axes are eigenvectors:")
        for value, vector, (root, axis) in pairs:
            page.let(f"{value} := {root}", f"{vector} := {axis}")
            page.chain(f"Sigma_{k}*{vector}").puts_in().equals(f"({root})*{axis}")
        for value, _, (root, _) in pairs:
            page.result(value, {"gives the standard deviation": (f"sqrt({root})", 0.5)})
        page.conclusion(f"det(Sigma_{k} - lam*I) = ({values[0]} - lam)*({values[1]} - lam)", defines=values)
        for value, vector, _ in pairs:
            page.box(page.results[value], points=0.5)
            conditions = [f"Sigma_{k}*{vector} = {value}*{vector}", f"{vector} != 0"]
            # Any vector meets these for class 2. That the two are independent is for a marker to see.
            page.box(page.result(vector), points=0.5 if k == 1 else 0, conditions=conditions)
    with page.supposing():
        page.work(gaussians.contours())
    page.say(
        "So class 1 is twice as tall as it is wide. For class 2 every direction is an eigenvector, and the"
        " contours are circles."
    )
    page.show(
        Figure(
            partial(drawings.contours, means=means, covs=covs),
            r"Contours at one and two standard deviations. Each arrow is an eigenvector of length"
            r" $\sqrt{\lambda}$.",
            "Upright ellipses about (3, 6) for class 1, and circles about (3, -2) for class 2.",
            (4.0, 3.0),
        )
    )
    page.guide(
        "2 points for each class's eigenvalues and eigenvectors, and 2 for the sketch. An eigenvector may"
        " have any length but zero, and for class 2 any two independent ones are right.",
        "Makes the axes as long as the eigenvalues, not as their square roots.",
    )


def covariances_with_whole_eigenvalues() -> Iterator[dict[str, object]]:
    for (x, y), sign, smaller, gap in product(
        [(1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)], (1, -1), range(1, 14), (1, 2)
    ):
        axis = np.array([x, sign * y])
        yield {"Sigma": smaller * np.eye(2, dtype=int) + gap * np.outer(axis, axis)}


@contours.varies(covariances_with_whole_eigenvalues)
def axes_of_a_class(page: Page) -> None:
    page.ask(
        r"A Gaussian class has the covariance $\Sigma$. Find its eigenvalues $\lambda_1 > \lambda_2$, and a"
        r" vector $\mathbf{v}_1$ along the long axis of its contours.",
        "Sigma",
    )
    eigenpairs_of(page, "Sigma", vectors=["1"], points=2)


@problem("discriminants/1b", "The decision boundary", points=8)
def boundary(page: Page) -> None:
    name_the_classes(page)
    page.ask(TWO_CLASSES, *CLASSES)
    page.ask(
        r"Let $d_k$ be the natural logarithm of class $k$'s density. Show that the decision boundary"
        r" $d_1(\mathbf{x}) = d_2(\mathbf{x})$ in the plane of $\mathbf{x} = (x_1, x_2)$ is the parabola \["
        r" x_2 = \frac{3}{16}x_1^2 - \frac{9}{8}x_1 + \frac{59}{16} - \frac{1}{4}\log 2. \]"
    )
    page.part("In general")
    with page.supposing():
        page.work(gaussians.discriminant())
        general = page.work(gaussians.boundary())
    page.part("With the given numbers")
    for k in (1, 2):
        page.chain(f"det(Sigma_{k})").evaluates()
        page.chain(f"Sigma_{k}^-1").evaluates()
        page.chain(f"mu_{k}'*Sigma_{k}^-1*mu_{k}").evaluates()
    names = ("W", "w", "w_0")
    page.box(*(page.state(name, page.instance(general[name])).evaluates().conclude(name) for name in names))
    page.let("x_1, x_2: real", "x := [x_1, x_2]")
    difference = page.chain("x'*W*x + w'*x + w_0").simplifies("multiply out")
    page.say(r"On the boundary this is zero, and it has degree one in $x_2$:")
    with page.supposing(f"{difference.end} = 0"):
        height = page.chain("x_2").equals(page.solve(f"{difference.end} = 0", "x_2"), "solve for $x_2$")
        mistakes = {
            "leaves out the determinants": (page.substituted(height.end, {"log(2)": "0"}), 0.5),
            "gives the determinants the wrong sign": (
                page.substituted(height.end, {"log(2)": "-log(2)"}),
                0.5,
            ),
        }
        page.box(height.conclude("x_2", mistakes))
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


@problem("discriminants/1c", "A plot of the boundary", points=3)
def plot(page: Page) -> None:
    means, covs = name_the_classes(page)
    page.ask(TWO_CLASSES, *CLASSES)
    page.ask("Plot the decision boundary between them.")
    page.let("x_1: real")
    page.say(
        "By Problem 1b the boundary is a parabola that opens upwards. Its vertex is where the slope vanishes:"
    )
    page.let(f"x_2 := {parabola()}")
    page.chain("x_2").equals(page.read("x_2").parts[0])
    slope = page.chain("grad(x_2, x_1)").equals(page.derivative("x_2", "x_1"), "differentiate")
    across = page.solve(f"{slope.end} = 0", "x_1")
    with page.supposing("grad(x_2, x_1) = 0"):
        vertex = page.chain("[x_1, x_2]").equals(
            page.simplified(f"[{across}, {page.substituted(parabola(), {'x_1': across})}]")
        )
        page.box(vertex.conclude("vertex", {"puts it half way between the means": "(mu_1 + mu_2)/2"}))
    page.show(
        Figure(
            partial(drawings.boundary, means=means, covs=covs, curve=curve()),
            "The boundary, with each class's contours at one and two standard deviations.",
            "A parabola that opens upwards around the ellipses of class 1. The circles of class 2 lie below"
            " it.",
        )
    )
    page.explain(
        "The parabola bends around class 1, which is the narrower in $x_1$. Far to either side, the wider"
        " class wins."
    )
    page.guide(
        "2 points for the curve, and 1 for labelled axes. The vertex is not asked for.",
        "Takes the logarithm to base 10.",
    )


@problem("discriminants/1d", "An image that spans the feature space", points=3)
def ramps(page: Page) -> None:
    page.ask(
        "Make an image of two bands whose pixels are all the feature vectors with whole entries from $-10$"
        " to $10$. Band 1 is to be a horizontal ramp, and band 2 a vertical one."
    )
    image = impl.gaussians.feature_ramps(10)
    page.listing(impl.gaussians.feature_ramps)
    page.show(
        Figure(
            partial(drawings.ramps, image=image),
            "The two bands. The first row is drawn at the bottom, so that the image lies as the feature"
            " plane does.",
            "Two square images: one brightens from left to right, the other from bottom to top.",
            (5.2, 2.3),
        )
    )
    pixels, distinct = image[:, :, 0].size, len(np.unique(image.reshape(-1, 2), axis=0))
    page.observe(
        f"The image has {pixels} pixels and {distinct} different feature vectors.",
        "So each point of the grid occurs once.",
        holds=pixels == distinct == 21**2,
        pixels=pixels,
    )
    page.guide(
        r"1 point for each ramp, and 1 for the range. Check the code with \texttt{workings check"
        r" feature-ramps}.",
        "Stops the ramps at 9.",
        "Exchanges the two bands.",
    )


@problem("discriminants/1e", "Classifying the image", points=5)
def classify(page: Page) -> None:
    means, covs = name_the_classes(page)
    page.ask(
        "Classify each pixel of the image of Problem 1d, and check that the classes meet along the boundary"
        " of Problem 1c."
    )
    page.say("Give each pixel the class with the larger discriminant.")
    page.listing(impl.gaussians.discriminants, impl.gaussians.classify)
    image = impl.gaussians.feature_ramps(10)
    classes = impl.gaussians.classify(image.reshape(-1, 2), means, covs).reshape(image.shape[:2])
    above = image[:, :, 1] > heights(image[0, :, 0])
    first, second = np.bincount(classes.ravel()).tolist()
    disagreements = int(np.sum(above != (classes == 0)))
    page.show(
        Figure(
            partial(drawings.class_map, classes=classes, curve=curve()),
            "The class of each pixel, with the parabola of Problem 1b drawn over it.",
            "A grid whose darker pixels, class 1, fill the inside of the parabola.",
            (3.2, 3.0),
        )
    )
    page.observe(
        f"Class 1 gets {first} pixels and class 2 gets {second}."
        f" The number on the wrong side of the parabola is {disagreements}.",
        "So the classifier changes class exactly where the derivation says.",
        holds=disagreements == 0,
        class_1_pixels=first,
        class_2_pixels=second,
        disagreements=disagreements,
    )
    page.guide(
        r"3 points for the classifier, and 2 for the comparison. Check the code with \texttt{workings check"
        r" gaussian-classify}.",
        "Draws the map upside down, since an image's rows run downwards.",
        "Leaves out the determinants, which moves the boundary.",
    )
