"""Contracts for the covariance and for principal components."""

from dataclasses import replace

import numpy as np

from .. import derivations
from ..checking.comparing import distance
from ..checking.contracts import Contract, Convention, Expected, Function, Law
from ..checking.inputs import Array, Draw
from ..checking.running.calls import Arguments
from ..checking.styles import Style


def _cloud(draw: Draw, least: int) -> Array:
    n, d = draw.size(least, 1200), draw.size(least)
    if draw.style.size == 16:
        n, d = d, n  # more coordinates than points
    if draw.style.pattern == "thin" and draw.style.size and n == least:
        d = 11 * n  # far more, as for images
    if draw.style.size > 100:
        d = min(d, 3)
    if draw.style.pattern == "near":  # eigenvalues that are close, where iterations are slow to settle
        arms = draw.orthonormal(d, d) * (1 + draw.style.gap * np.arange(d))
        return np.vstack([arms.T, -arms.T]) * draw.style.scale + draw.origin(d)
    if draw.style.pattern != "ties" or draw.choice(False, False, True):
        return draw.points(n, d)
    # A point on each side of each axis, with some axes equally long: the eigenvalues repeat.
    lengths = draw.choice(np.ones(d), np.append(np.full(d - 1, 2.0), 1))
    arms = draw.orthonormal(d, d) * lengths
    if d > 1 and draw.style.size == 2:  # along the diagonals, where an axis's entries cancel
        arms = np.eye(d)
        arms[:2, :2] = [[3, 2], [-3, 2]]
    return draw.typed(np.vstack([arms.T, -arms.T]) * draw.style.scale + draw.origin(d) + draw.choice(0, 2))


def _any_points(draw: Draw) -> Arguments:
    """They may be pixels, or have coordinates in very different units."""
    q = _cloud(draw, 1)
    if draw.style.pattern == "graded":
        return {"q": q * np.geomspace(1e3, 1e-3, q.shape[1])}
    return {"q": draw.image(*q.shape) if draw.style.numbers == "uint8" else q}


def _cloud_and_rank(draw: Draw) -> Arguments:
    if draw.style.size == 40:  # few axes out of many, which a randomised method gets only roughly
        return {"q": draw.points(30, 20), "e": draw.choice(1, 2)}
    q = _cloud(draw, 2)
    most = min(q.shape) - 1
    return {
        "q": q,
        "e": most
        if draw.style.pattern in ("ties", "flat") and draw.rng.random() < 0.6
        else int(draw.rng.integers(most)) + 1,
    }


def _leading(q: Array, C: Array, e: int) -> dict[str, Array]:
    return {"centroid": q.mean(axis=0), "basis": np.linalg.eigh(C)[1][:, ::-1][:, :e]}


def _best_subspace(formula: Function, q: Array, e: int) -> Expected:
    C = formula(Q=q)
    return Expected(
        _leading(q, C, e), {"C": C, "variances": np.linalg.eigvalsh(C)[::-1], "reach": abs(q).max()}
    )


def _subspace_errors(
    got: dict, expected: dict, C: Array, variances: Array, reach: float, e: int
) -> dict[str, float]:
    """Any orthonormal basis of any best subspace passes, so signs, order and ties do not matter."""
    V = got["basis"]
    top = variances[0] or np.inf  # if all points coincide, every subspace is best
    spread = V.T @ (CV := C @ V)
    return {
        "the centroid is the mean of the points": abs(got["centroid"] - expected["centroid"]).max()
        / (reach or 1),
        "the basis is orthonormal": distance(V.T @ V, np.eye(e)),
        "the subspace keeps the most variance": abs(variances[:e].sum() - spread.trace()) / top,
        "the basis spans eigenvectors of the covariance": abs(CV - V @ spread).max() / top,
    }


def _angle_off(got: dict, expected: dict, variances: Array, e: int) -> str | None:
    V, best = got["basis"], expected["basis"]
    if (
        not np.allclose(V.T @ V, np.eye(e), atol=1e-5)
        or variances[e - 1] - variances[e] <= 1e-6 * variances[0]
    ):
        return None
    sine = np.linalg.norm(V - best @ (best.T @ V), 2)
    return (
        f"Its subspace is {np.degrees(np.arcsin(min(sine, 1))):.3g}° from the best one."
        if sine > 1e-9
        else None
    )


def _by_svd(q: Array, e: int) -> dict[str, Array]:
    return {
        "centroid": q.mean(axis=0),
        "basis": np.linalg.svd(q - q.mean(axis=0), full_matrices=False)[2][:e].T,
    }


def _turned(draw: Draw, q: Array) -> tuple[Arguments, Function]:
    turn = draw.orthonormal(q.shape[1], q.shape[1])
    return {"q": q @ turn.T}, lambda C: turn @ C @ turn.T


def _moved(draw: Draw, q: Array) -> tuple[Arguments, Function]:
    turn, shift = draw.orthonormal(q.shape[1], q.shape[1]), draw.array(q.shape[1])
    return {"q": q @ turn.T + shift}, lambda space: {
        "centroid": turn @ space["centroid"] + shift,
        "basis": turn @ space["basis"],
    }


def _one_pass(q: Array) -> Array:
    return q.T @ q / len(q) - np.outer(q.mean(axis=0), q.mean(axis=0))


def _biased(got: Array, q: Array) -> Array:
    return np.nan_to_num(got) * (len(q) - 1) / len(q)


_IN_ANY_ORDER = Law("it does not depend on the order of the points", lambda q: {"q": q[::-1]})
_AS_COLUMNS = Convention("points are columns", lambda q: {"q": q.T}, stated=True)

covariance = Contract(
    "covariance",
    "covariance(q)",
    "The d x d covariance of the n points in the rows of q (n x d), divided by n.",
    formula=lambda: derivations.pca.covariance().results["C"],
    reference="workings.impl.pca:covariance",
    inputs=_any_points,
    about=(),
    styles=[Style(size, "real", "graded") for size in (2, 4)],
    free=["q"],
    answer=lambda formula, q: formula(Q=q),
    laws=[
        Law("it does not depend on where the origin is", lambda draw, q: {"q": q + draw.array(q.shape[1])}),
        Law("it turns with the points", _turned),
        _IN_ANY_ORDER,
    ],
    mistakes={"centres after the product, which cancels far from the origin": _one_pass},
    conventions=[
        Convention("it divides by n−1", result=_biased, stated=True),
        _AS_COLUMNS,
        Convention("points are columns, and it divides by n−1", _AS_COLUMNS.arguments, _biased, stated=True),
    ],
)

pca = Contract(
    "pca",
    "pca(q, e)",
    "The affine subspace of dimension e nearest to the points in the rows of q (n x d), for 0 < e < min(n,"
    " d), as {'centroid': d entries, 'basis': d x e}. Any orthonormal basis of a best subspace is right.",
    formula=lambda: derivations.pca.covariance().results["C"],
    reference="workings.impl.pca:pca",
    inputs=_cloud_and_rank,
    free=["q"],
    answer=_best_subspace,
    errors=_subspace_errors,
    remark=_angle_off,
    methods=[_by_svd],
    laws=[Law("it moves with a rigid motion of the points", _moved), _IN_ANY_ORDER],
    mistakes={
        "takes the smallest eigenvalues": lambda q, C, e: {
            "centroid": q.mean(axis=0),
            "basis": np.linalg.eigh(C)[1][:, :e],
        },
        "takes rows of the eigenvector matrix for its columns": lambda q, C, e: {
            "centroid": q.mean(axis=0),
            "basis": np.linalg.eigh(C)[1][::-1][:e].T,
        },
        "leaves the eigenvectors unsorted": lambda q, C, e: {
            "centroid": q.mean(axis=0),
            "basis": np.real(np.linalg.eig(C)[1][:, :e]),
        },
    },
    conventions=[
        Convention(
            "the basis vectors are rows", result=lambda got: {**got, "basis": got["basis"].T}, stated=True
        ),
        _AS_COLUMNS,
    ],
)


pca_by_svd = replace(
    pca, name="pca-by-svd", signature="pca_by_svd(q, e)", reference="workings.impl.pca:pca_by_svd"
)


def _large_cloud(draw: Draw) -> Arguments:
    """Its spread falls off from axis to axis, but the first few may be equally long."""
    draw.require(draw.style.offset <= 1e9 * draw.style.scale)  # past that, the float answer is inexact
    d, is_tall = 230, draw.choice(True, False)
    arms = draw.orthonormal(d, d) * 0.9 ** np.maximum(np.arange(d), draw.choice(0, 0, 5))
    q = np.vstack([arms.T, -arms.T]) if is_tall else draw.rng.normal(size=(d - 5, d)) @ arms.T
    return {"q": q * draw.style.scale + draw.origin(d), "e": draw.choice(1, 4, 2, 3, 4)}


pca_large = replace(
    pca,
    name="pca-large",
    description=f"{pca.description} Here n and d are in the hundreds, as they are for images.",
    formula=None,
    inputs=_large_cloud,
    independent=False,
    free=(),
    answer=lambda q, e: _best_subspace(lambda Q: np.cov(Q.T, bias=True), q, e),
    tolerance=1e-8,
    laws=(),
    count=8,
    seconds=30,
)


def _space(draw: Draw) -> tuple[int, dict[str, Array]]:
    """A number of rows, and a subspace."""
    n, d = draw.size(1, 300), draw.size(2, 20)
    return n, {"centroid": draw.points(d), "basis": draw.orthonormal(d, int(draw.rng.integers(1, d)))}


def _points_and_space(draw: Draw) -> Arguments:
    n, space = _space(draw)
    return {"q": draw.points(n, len(space["basis"])), "space": space}


def _coordinates_and_space(draw: Draw) -> Arguments:
    n, space = _space(draw)
    return {"alpha": draw.array(n, space["basis"].shape[1]), "space": space}


compress = Contract(
    "compress",
    "compress(q, space)",
    "The coordinates (n x e) of the rows of q (n x d) in a space {'centroid', 'basis'}, as pca returns it.",
    formula=lambda: derivations.pca.compressed_rows().results["A"],
    reference="workings.impl.pca:compress",
    inputs=_points_and_space,
    answer=lambda formula, q, space: formula(Q=q, c=space["centroid"], V=space["basis"]).reshape(len(q), -1),
)

embed = Contract(
    "embed",
    "embed(alpha, space)",
    "The points (n x d) whose coordinates in a space {'centroid', 'basis'} are the rows of alpha (n x e).",
    formula=lambda: derivations.pca.embedded_rows().results["P"],
    reference="workings.impl.pca:embed",
    inputs=_coordinates_and_space,
    answer=lambda formula, alpha, space: formula(A=alpha, c=space["centroid"], V=space["basis"]),
)
