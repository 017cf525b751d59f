"""The aperture problem."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from pathlib import Path

import numpy as np

from .. import impl
from ..authoring.blocks import Figure, Table
from ..authoring.nice import integer_vectors, pythagorean_vectors
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import aperture
from . import data
from .figures import aperture as drawings

NORMAL_COMPONENT = (
    r"Where the unit gradient of an image is $\mathbf{g}$, the \emph{normal component} of a motion"
    r" $\mathbf{u}$ is $v = \mathbf{g}^\top\mathbf{u}$. Write the line of all motions with a given normal"
    r" component as $\mathbf{u}_0 + \alpha\mathbf{b}$, with $\mathbf{u}_0$ as short as it can be and"
    r" $\mathbf{b}$ a unit vector."
)


@problem("subspaces/4.1", "All motions with one normal component", points=4)
def constraint_line(page: Page) -> None:
    page.ask(NORMAL_COMPONENT)
    results = page.work(aperture.constraint_line())
    page.box(results["u_0"], points=2)
    page.box(results["b"], conditions=["g'*b = 0", "norm(b) = 1"])
    page.say(r"The opposite of $\mathbf{b}$ is the other right answer.")
    page.show(
        Figure(
            drawings.constraint_line,
            r"Every motion $\mathbf{u}$ on the dashed line has the same normal component.",
            "A line perpendicular to g. The vector u0 reaches it along g, and b runs along it.",
            (3.0, 2.2),
        )
    )
    page.guide(r"2 points for $\mathbf{u}_0$, and 2 for $\mathbf{b}$ with either sign.")


def gradients_and_components() -> Iterator[dict[str, object]]:
    for length, v in product((5, 13, 17), (-9, -8, -7, -6, -4, -3, -2, 2, 3, 4, 6, 7, 8, 9)):
        for g in pythagorean_vectors(length):
            yield {"g": [Fraction(entry, length) for entry in g], "v": v}


@constraint_line.varies(gradients_and_components)
def another_line(page: Page) -> None:
    page.ask(NORMAL_COMPONENT, "g", "v")
    general = aperture.constraint_line().results
    page.apply(general["u_0"], points=2)
    page.apply(general["b"], points=2, conditions=["g'*b = 0", "norm(b) = 1"])


STAR = (
    r"A star, slightly out of focus, forms the image $I_0(\mathbf{x}) = e^{-\|\mathbf{x}\|^2/\sigma^2}$, with"
    r" $\sigma = 7$ mm. A minute later the whole image has moved by $\mathbf{d}$. The peak is saturated, so"
    r" the motion is measured away from it: the normal component of $\mathbf{d}$, which is its component"
    r" along the unit gradient of the first image, is $d_p$ at $\mathbf{p}$ and $d_q$ at $\mathbf{q}$. Find"
    r" $\mathbf{d}$ exactly. In millimetres,"
)


def solve_star(page: Page, points: float) -> None:
    star = aperture.star().results
    page.apply(star["g"], name="g_p", where={"x": "p", "sigma": "7"}, points=points / 4)
    page.apply(star["g"], name="g_q", where={"x": "q", "sigma": "7"}, points=points / 4)
    page.state("G", "[[g_p'], [g_q']]").evaluates()
    page.chain("G^-1").evaluates()
    page.apply(
        star["d"],
        points=points / 2,
        via="G^-1*[d_p, d_q]",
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
            drawings.star,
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
        d_p, d_q = (Fraction(-int(np.dot(x, d)), round(np.hypot(x[0], x[1]))) for x in (p, q))
        yield {"p": p, "d_p": f"{float(d_p):g}", "q": q, "d_q": d_q}


@star.varies(star_measurements)
def another_star(page: Page) -> None:
    page.ask(STAR, "p", "d_p", "q", "d_q")
    page.ask(r"Also give the unit gradients $\mathbf{g}_p$ and $\mathbf{g}_q$ at the two points.")
    solve_star(page, 8)


# Centres (row, column) in the bundled photograph.
WINDOWS = {
    "backdrop": (100, 125),
    "hair": (25, 235),
    "sleeve": (400, 100),
    "stripe": (137, 60),
    "badge": (385, 175),
    "eye": (101, 203),
}
HALF, SMOOTHING = 15, 5


@cache
def study_windows(own: Path | None) -> tuple[dict[str, tuple[int, int]], dict[str, np.ndarray]]:
    """Each window's centre, and its Gramian's eigenvalues from the larger."""
    photograph, weights = data.photograph("astronaut", own), impl.aperture.gauss(HALF)
    gr, gc = impl.aperture.gradient(photograph.grey, SMOOTHING)
    centres = WINDOWS
    if photograph.is_own:
        rows, columns = (
            np.linspace(0, side, count + 2)[1:-1].astype(int).tolist()
            for side, count in zip(gr.shape, (2, 3), strict=True)
        )
        centres = {
            f"window {k}": centre
            for k, centre in enumerate(zip(np.repeat(rows, 3).tolist(), columns * 2, strict=True), 1)
        }
    gramians = {
        name: impl.aperture.gramian(gr, gc, p, np.outer(weights, weights)) for name, p in centres.items()
    }
    return centres, {name: np.linalg.eigvalsh(A)[::-1] for name, A in gramians.items()}


def windows_figure(own: Path | None) -> Figure:
    photograph, (centres, _) = data.photograph("astronaut", own), study_windows(own)
    pixels = {
        name: impl.aperture.window(photograph.grey, p, (2 * HALF + 1,) * 2) for name, p in centres.items()
    }
    return Figure(
        partial(drawings.windows, pixels=pixels),
        "The six windows, on one grey scale.",
        f"Six square patches: {', '.join(pixels)}.",
        (3.4, 2.5),
        photograph.credit,
    )


@problem("subspaces/4.3", "The Gramian of a window", points=10)
def gramian(page: Page) -> None:
    centres, eigenvalues = study_windows(page.data)
    page.ask(
        r"Take six windows of $31 \times 31$ pixels from a photograph, its gradient smoothed by a Gaussian"
        r" of half-width 5, and Gaussian weights $w$ over a window. Write \texttt{gramian(gr, gc, p, w)},"
        r" which returns $A = \sum w\,\nabla I\,\nabla I^\top$ for the window centred on \texttt{p}. List"
        r" each window's eigenvalues $\lambda_0 \geq \lambda_1$, plot its name at"
        r" $(\log\lambda_0, \log\lambda_1)$, and show the windows."
    )
    page.ask(
        "The windows' centres, as (row, column), are: "
        + ", ".join(f"{name} {centre}" for name, centre in centres.items())
        + "."
    )
    page.erratum("The original sheet's photographs are not available, so the windows come from another.")
    page.box(page.work(aperture.gramian())["A"])
    page.listing(impl.aperture.window, impl.aperture.gramian)
    rows = tuple(
        (name, str(centres[name]), *(f"{value:.3g}" for value in pair)) for name, pair in eigenvalues.items()
    )
    page.observe(
        "The weights add up to 1, so the eigenvalues are in squared grey levels per squared pixel.",
        **{name.replace(" ", "_"): pair.tolist() for name, pair in eigenvalues.items()},
    )
    page.show(
        Table(("window", "(row, column)", r"$\lambda_0$", r"$\lambda_1$"), rows),
        Figure(
            partial(drawings.eigenvalue_plot, eigenvalues=eigenvalues),
            "The windows by their eigenvalues. None can lie above the line.",
            "Six names plotted below the diagonal of a square with logarithmic axes.",
            (3.4, 3.2),
        ),
        windows_figure(page.data),
    )
    page.guide(
        r"4 points for the function, and 2 each for the list, the plot and the windows. Check the code with"
        r" \texttt{workings check gramian}.",
        r"Takes \texttt{p} as $(x, y)$, not as (row, column).",
        "Cuts a window that is one pixel short.",
    )


def gradients_and_weights() -> Iterator[dict[str, object]]:
    for G, w in product(combinations(integer_vectors(2, 2), 3), [(1, 2, 1)]):
        if np.linalg.matrix_rank(G) == 2:
            yield {"G": G, "w": w}


@gramian.varies(gradients_and_weights)
def a_small_gramian(page: Page) -> None:
    page.ask(
        r"A window has three pixels. The rows of $G$ are their gradients $\nabla I$, and $\mathbf{w}$ holds"
        r" their weights. Find the Gramian $A = \sum w\,\nabla I\,\nabla I^\top$.",
        "G",
        "w",
    )
    page.apply(aperture.gramian().results["A"], points=4)


def tracking_error(grey: np.ndarray, p: tuple[int, int]) -> float:
    """How far noise moves a window that has not moved: the root mean square of 40 Lucas-Kanade steps."""
    patch = impl.aperture.window(grey, p, (2 * HALF + 11,) * 2)
    smooth = partial(impl.images.blur, kernel=impl.aperture.gauss(SMOOTHING))
    weights, random = impl.aperture.gauss(HALF), np.random.default_rng(0)
    try:
        steps = [
            impl.aperture.lucas_kanade_step(
                smooth(patch),
                smooth(patch + random.normal(0, 4, patch.shape)),
                (HALF + 5,) * 2,
                np.outer(weights, weights),
            )
            for _ in range(40)
        ]
    except np.linalg.LinAlgError:
        return np.inf
    return float(np.sqrt(np.mean(np.sum(np.square(steps), axis=1))))


@problem("subspaces/4.4", "Which windows can be tracked?", points=9)
def tracking(page: Page) -> None:
    photograph, (centres, eigenvalues) = data.photograph("astronaut", page.data), study_windows(page.data)
    page.ask(
        r"For each of these windows, let $\lambda_0 \geq \lambda_1$ be the eigenvalues of the Gramian"
        r" $A = \sum w\,\nabla I\,\nabla I^\top$, the weighted sum over its pixels.",
        windows_figure(page.data),
    )
    page.ask(
        r"\begin{enumerate} \item What do the gradients in a window look"
        r" like when $\lambda_0$ and $\lambda_1$ are both large, when only $\lambda_0$ is, and when neither"
        r" is? Relate each case to the aperture problem. \item The windows fall into three groups by"
        r" $\lambda_0$. What in their appearance explains that? \item Lucas--Kanade can track four of the"
        r" six reliably. Which four, and what number tells them from the others? \end{enumerate}"
    )
    page.part("1. What the eigenvalues measure")
    page.work(aperture.gramian_eigenvalues())
    page.explain(
        r"So $\lambda_0$ measures the slopes in the steepest direction, and $\lambda_1$ those across it."
        r" \begin{itemize} \item \emph{Both large:} strong gradients in several directions, as at a corner"
        r" or in texture. The motion is fully determined. \item \emph{Only $\lambda_0$ large:} strong"
        r" gradients along one line, as at a straight edge. Only the normal component can be measured. This"
        r" is the aperture problem. \item \emph{Both small:} hardly any gradient. Neither component can be"
        r" measured. \end{itemize}"
    )
    page.part("2. The three groups")
    by_first = sorted(eigenvalues, key=lambda name: eigenvalues[name][0])
    page.observe(
        r"In order of $\lambda_0$, the windows are "
        + ", ".join(f"{name} ({eigenvalues[name][0]:.3g})" for name in by_first)
        + ".",
        ""
        if photograph.is_own
        else "The backdrop is nearly uniform. The hair and the sleeve have"
        " faint texture. The stripe, the badge and the eye each set bright against dark.",
        holds=photograph.is_own or (by_first[0] == "backdrop" and set(by_first[1:3]) == {"hair", "sleeve"}),
    )
    page.work(aperture.contrast())
    page.part("3. The four that can be tracked")
    page.work(aperture.noise())
    page.say(r"So track a window when $\lambda_1$, the \emph{smaller} eigenvalue, passes a threshold.")
    errors = {name: tracking_error(photograph.grey, p) for name, p in centres.items()}
    by_second = sorted(eigenvalues, key=lambda name: -eigenvalues[name][1])
    good, bad = by_second[:4], by_second[4:]
    page.say(
        "As a test, track each window into a copy of itself with noise of 4 grey levels. The error is the"
        " root mean square over 40 trials."
    )
    page.show(
        Table(
            ("window", r"$\lambda_1$", "error (pixels)"),
            tuple((name, f"{eigenvalues[name][1]:.3g}", f"{errors[name]:.2f}") for name in by_second),
        )
    )
    worst, best = max(errors[name] for name in good), min(errors[name] for name in bad)
    page.observe(
        rf"The four windows with the largest $\lambda_1$ are misplaced by at most {worst:.2f} pixels."
        f" The other two are misplaced by at least {best:.2f}.",
        r"So $\lambda_1$ tells them apart."
        + (
            ""
            if photograph.is_own
            else r" The backdrop has nothing to track. The stripe has a large $\lambda_0$, but it can slide"
            r" along itself."
        ),
        holds=best > 2 * worst and (photograph.is_own or set(bad) == {"backdrop", "stripe"}),
        worst_error_of_the_four=worst,
        least_error_of_the_others=best,
    )
    strongest = by_first[2:]
    mistakes = {"goes by the larger eigenvalue": strongest} if set(strongest) != set(good) else {}
    page.select("trackable", good, list(centres), points=2, mistakes=mistakes)
    page.guide(
        r"3 points for each question. In the third, 2 are for the windows and 1 for the criterion.",
        "Takes a straight edge for a good feature, since its contrast is high.",
    )
