"""K-means by hand, and how it gets stuck."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, product

import numpy as np

from .. import impl
from ..algebra.evaluation import evaluate
from ..authoring.blame import Degenerate
from ..authoring.blocks import Figure, Table
from ..authoring.pages import Page
from ..authoring.problems import problem
from ..derivations import kmeans
from .figures import kmeans as figures
from .kmeans import YES_OR_NO

Clusters = Sequence[Sequence[str]]

POINTS = {"x_1": (0, 16), "x_2": (0, 9), "x_3": (-4, 0), "x_4": (4, 0)}
OPTIONS = {name: rf"\mathbf{{x}}_{name[-1]}" for name in POINTS}
START: Clusters = [["x_1"], ["x_2", "x_3", "x_4"]]
PAIRS: Clusters = [["x_1", "x_2"], ["x_3", "x_4"]]
RUN = (
    r"K-means, with the Euclidean distance and the mean, is to put four points into two clusters. It starts"
    r" with $\mathbf{x}_1$ in cluster 1 and the others in cluster 2. Write out its steps, and give the final"
    r" assignment"
)
COSTS = (
    "Let $J$ be the sum of the Euclidean distances from the points to the means of their clusters, and $S$"
    " the sum of their squares. "
)


def in_latex(clusters: Clusters) -> str:
    return ", ".join(r"$\{" + ", ".join(OPTIONS[name] for name in cluster) + r"\}$" for cluster in clusters)


def mean_of(cluster: Sequence[str]) -> str:
    return f"({' + '.join(cluster)})/{len(cluster)}" if len(cluster) > 1 else cluster[0]


def in_rows(cluster: Sequence[str]) -> str:
    return "[" + ", ".join(f"[{name}']" for name in cluster) + "]"


def one_round(page: Page, clusters: Clusters) -> Clusters:
    """Works out the means, and returns the clusters that the exact distances from them make."""
    with page.supposing():
        for number, cluster in enumerate(clusters, 1):
            page.state(f"mu_{number}", mean_of(cluster)).evaluates()
        page.say("The squared distances, with a row for each point and a column for each mean, are")
        rows = ", ".join(f"[norm({name} - mu_1)^2, norm({name} - mu_2)^2]" for name in POINTS)
        squares = evaluate(page.chain(f"[{rows}]").evaluates().end, {}).to_array()
    if (squares[:, 0] == squares[:, 1]).any():
        raise Degenerate("a point is as near to one mean as to the other")
    nearest = dict(zip(POINTS, squares.argmin(axis=1), strict=True))
    return [[name for name in POINTS if nearest[name] == label] for label in (0, 1)]


def run_kmeans(page: Page) -> Clusters:
    clusters, number = START, 1
    while True:
        page.say(rf"\textbf{{Round {number}.}} The clusters {in_latex(clusters)} have the means")
        before, clusters, number = clusters, one_round(page, clusters), number + 1
        if clusters == before:
            page.say("Each point is already nearer to its own mean. Nothing moves, so K-means stops.")
            return clusters
        page.say("Each point joins the cluster of the nearer mean.")


def work_out_costs(page: Page, label: str, clusters: Clusters, points: float) -> None:
    """Boxes J and S for these clusters, with the label as their subscript."""
    page.say(rf"\textbf{{{label}.}} The clusters {in_latex(clusters)} have the means")
    gaps = []
    for number, cluster in enumerate(clusters, 1):
        page.state(centre := f"mu_{label}{number}", mean_of(cluster)).evaluates()
        gaps += [f"norm({name} - {centre})" for name in cluster]
    lengths = [page.simplified(gap) for gap in gaps]
    page.say("The distances of the points from their means are")
    page.chain(f"[{', '.join(gaps)}]").equals(f"[{', '.join(map(str, lengths))}]")
    where = dict(zip("XY", map(in_rows, clusters), strict=True))
    for name, power in (("J", ""), ("S", "^2")):
        total = " + ".join(f"({length}){power}" for length in lengths)
        page.apply(
            kmeans.costs().results[name], name=f"{name}_{label}", where=where, via=total, points=points
        )


def compare_costs(page: Page) -> dict[str, str]:
    """For J and for S, the label of the assignment that costs less."""
    gaps = evaluate(page.read("[J_A - J_B, S_A - S_B]"), {}).to_array().ravel()
    if not gaps.all():
        raise Degenerate("both assignments have the same cost")
    orders = {name: "AB" if gap < 0 else "BA" for name, gap in zip("JS", gaps, strict=True)}
    page.conclusion(*(f"{name}_{lower} < {name}_{higher}" for name, (lower, higher) in orders.items()))
    return {name: order[0] for name, order in orders.items()}


def name_the_points(page: Page) -> None:
    page.let(*(f"{name} := {list(point)}" for name, point in POINTS.items()))


@problem("motion/4a", "K-means by hand", points=4)
def by_hand(page: Page) -> None:
    name_the_points(page)
    page.ask(RUN + ".", *POINTS)
    clusters = run_kmeans(page)
    page.partition(
        "clusters",
        clusters,
        OPTIONS,
        points=1,
        mistakes={"gives the best assignment, not the one that K-means reaches": PAIRS},
    )
    for number, cluster in enumerate(clusters, 1):
        page.let(f"mu_{number} := {page.simplified(mean_of(cluster))}")
        page.box(page.result(f"mu_{number}"))
    page.guide(
        "1 point for the means, 2 for comparing the distances, and 1 for stopping with the right assignment.",
        r"Moves $\mathbf{x}_2$ because its nearest \emph{point} is $\mathbf{x}_1$. Only the means count.",
    )


def one_point_moves() -> Iterator[dict[str, object]]:
    """All means are whole. One point joins x_1 in the first round, and none moves in the second."""
    movers = [(2, 2), (-2, 4), (4, -2), (0, 2)]
    others = [(x, y) for x, y in product(range(2, 10), range(-3, 9)) if 40 < x * x + y * y < 100]
    fours = np.array([((0, 0), b, *rest) for b in movers for rest in combinations(others, 2)])

    def settles_in_pairs(sizes: tuple[int, int]) -> np.ndarray:
        means = np.stack([part.mean(axis=1) for part in np.split(fours, sizes[:1], axis=1)], axis=1)
        squares = ((fours[:, :, None] - means[:, None]) ** 2).sum(axis=3)
        is_paired = (np.sign(squares[..., 0] - squares[..., 1]) == [-1, -1, 1, 1]).all(axis=1)
        return is_paired & (means % 1 == 0).all(axis=(1, 2))

    orders, shifts = [(0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 2, 1)], [(-3, 1), (1, -2), (-4, -1)]
    for four, order, shift in product(
        fours[settles_in_pairs((1, 3)) & settles_in_pairs((2, 2))], orders, shifts
    ):
        yield dict(zip(POINTS, (four[list(order)] + shift).tolist(), strict=True))


@by_hand.varies(one_point_moves)
def other_points_by_hand(page: Page) -> None:
    page.ask(RUN + r" and the final means $\boldsymbol{\mu}_1$ and $\boldsymbol{\mu}_2$.", *POINTS)
    clusters = run_kmeans(page)
    page.partition(
        "clusters", clusters, OPTIONS, points=2, mistakes={"stops before any point has moved": START}
    )
    for number, cluster in enumerate(clusters, 1):
        mean = kmeans.centre().results["mu"]
        page.apply(mean, name=f"mu_{number}", where={"X": in_rows(cluster)}, via=mean_of(cluster), points=1)
        members = "clusters*[1, 0, 0, 0]" if number == 1 else "(ones(4) - clusters*[1, 0, 0, 0])"
        page.follow(
            f"[[{', '.join(POINTS)}]]*{members}/(ones(4)'*{members})",
            provided="ones(4)'*clusters*ones(4) < 16",
        )


def compare_all_assignments(page: Page) -> None:
    x, costs = np.array(list(POINTS.values()), dtype=float), {}
    for rest in list(product((0, 1), repeat=3))[1:]:
        clustering = next(impl.kmeans.kmeans_steps(x, (0, *rest)))
        clusters = [[name for name, own in zip(POINTS, (0, *rest), strict=True) if own == c] for c in (0, 1)]
        costs[in_latex(clusters)] = [impl.kmeans.cost(x, clustering, power=power) for power in (1, 2)]
    page.observe(
        f"There are {len(costs)} ways to split the four points, and the table gives the costs of all.",
        "B is the best by either cost.",
        holds=costs[in_latex(PAIRS)] == np.min(list(costs.values()), axis=0).tolist(),
        assignments=len(costs),
    )
    ranked = sorted(costs.items(), key=lambda item: item[1])
    page.show(
        Table(("Clusters", "$J$", "$S$"), tuple((split, f"{J:.2f}", f"{S:.2f}") for split, (J, S) in ranked)),
        Figure(
            partial(figures.assignments, points=x, labels={"A": [0, 1, 1, 1], "B": [0, 0, 1, 1]}),
            "Where K-means stops (A), and the best assignment (B). Crosses are the means.",
            "Four points, twice. In A the top point is alone. In B the upper two and the lower two are"
            " paired.",
            (3.8, 2.6),
        ),
    )


@problem("motion/4b", "How good is the clustering?", points=6)
def local_minimum(page: Page) -> None:
    name_the_points(page)
    page.ask(
        COSTS
        + r"K-means starts with $\mathbf{x}_1$ in one cluster and the other points in a second. Does it end"
        r" at the assignment that minimises $J$? Or $S$?",
        *POINTS,
    )
    page.erratum(
        "The original sheet asks only about $J$, its Equation 1. But the mean is the best centre for $S$,"
        " not for $J$, so $S$ is what K-means lowers. We answer for both."
    )
    page.say("Let A be the assignment at which K-means stops in Problem 4a, and compare it with another, B.")
    work_out_costs(page, "A", START, 0.5)
    work_out_costs(page, "B", PAIRS, 0.5)
    page.say("B costs less either way:")
    for name, lower in compare_costs(page).items():
        page.choose(
            f"minimises_{name}",
            "yes" if lower == "A" else "no",
            YES_OR_NO,
            points=0.5,
            mistakes={"takes convergence for optimality": "yes"},
        )
    page.explain(
        "K-means stops as soon as neither of its two steps helps, which is only a local minimum. So it is"
        " usual to run it from several starts and keep the best result."
    )
    compare_all_assignments(page)
    page.part("Why the mean belongs with squared distances")
    page.work(kmeans.best_centre())
    page.say("Without the squares this fails. For the larger cluster of A, another centre beats the mean:")
    name_the_points(page)
    page.define(z="[0, 2]")
    total = " + ".join(f"norm({name} - z)" for name in START[1])
    page.chain(total).evaluates().is_below(
        page.simplified(total.replace("z", mean_of(START[1]))), "the sum for the mean"
    )
    page.guide(
        "2 points for the costs of A, 2 for those of a better assignment, and 2 for the verdicts. On the"
        " original sheet, either cost alone earns full marks if it is used for both assignments.",
        "Says that K-means can get stuck, and shows no better assignment.",
        "Measures the new clusters from the old means.",
    )


def stuck_points() -> Iterator[dict[str, object]]:
    """x_3 and x_4 make a Pythagorean triangle with their mean, and x_1 is too far off to attract x_2."""
    legs = [(4, 3), (3, 4), (8, 6), (6, 8), (12, 5), (15, 8), (12, 9)]
    turns = [
        np.array(turn) for turn in ([[1, 0], [0, 1]], [[0, 1], [1, 0]], [[1, 0], [0, -1]], [[0, 1], [-1, 0]])
    ]
    for (a, h), turn, shift in product(legs, turns, [(1, -2), (-3, 1), (2, 3)]):
        for gap in range(2 * h + 2, 4 * h + 1, 2):
            if gap != 2 * (h + round(np.hypot(a, h)) - a):
                points = np.array([(0, 3 * h + gap), (0, 3 * h), (-a, 0), (a, 0)]) @ turn + shift
                yield dict(zip(POINTS, points.tolist(), strict=True))


@local_minimum.varies(stuck_points)
def other_local_minimum(page: Page) -> None:
    page.ask(
        COSTS + f"K-means has stopped at the assignment A, with the clusters {in_latex(START)}. Another"
        f" assignment, B, has {in_latex(PAIRS)}. Find $J_A$, $S_A$, $J_B$ and $S_B$. Which assignment has the"
        " lower $J$, and which the lower $S$?",
        *POINTS,
    )
    work_out_costs(page, "A", START, 1)
    work_out_costs(page, "B", PAIRS, 1)
    for name, lower in compare_costs(page).items():
        page.choose(f"lower_{name}", lower, ("A", "B"), points=0.5)
