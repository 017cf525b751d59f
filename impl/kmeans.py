"""K-means with a choice of distance and of centre. Points are rows."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .arrays import BLOCK, Array, Indices, floats

Distance = Literal["euclidean", "manhattan", "chebyshev", "cosine"]
Centre = Literal["mean", "median"]

METRICS = {
    "euclidean": "sqeuclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "cosine": "sqeuclidean",
}


class Clustering(NamedTuple):
    """A label for each point (n), and the centres (k x d) of the clusters they make."""

    labels: Indices
    centres: Array


def distances(x: ArrayLike, y: ArrayLike, distance: Distance = "euclidean") -> Array:
    """The distance (n x k) from each row of x (n x d) to each row of y (k x d).

    For the cosine distance, 0 counts as pointing along (1, ..., 1): black is a grey.
    """
    d = _measure(floats(x), floats(y), distance)
    return d / 2 if distance == "cosine" else _lengths(d, distance)


def cost(
    x: ArrayLike, clusters: Clustering, distance: Distance = "euclidean", power: int = 1
) -> float:
    """The sum of each point's distance from its centre, raised to the power.

    Steps never raise it for (euclidean, mean, 2) or for (manhattan, median, 1).
    """
    d = distances(x, clusters.centres, distance)
    return float(np.sum(d[np.arange(len(d)), clusters.labels] ** power))


def kmeans(
    x: ArrayLike,
    start: ArrayLike,
    distance: Distance = "euclidean",
    centre: Centre = "mean",
    limit: int = 1000,
) -> Clustering:
    """The last of `kmeans_steps`, or step `limit`: some choices can cycle for ever."""
    return deque(islice(kmeans_steps(x, start, distance, centre), limit), maxlen=1)[0]


def kmeans_steps(
    x: ArrayLike,
    start: ArrayLike,
    distance: Distance = "euclidean",
    centre: Centre = "mean",
) -> Iterator[Clustering]:
    """Each clustering of the rows of x (n x d), until no point changes its cluster.

    start holds labels (n) or centres (k x d). Ties go to the lower label, and an empty
    cluster keeps its centre. A point is measured again only when the centres have moved
    far enough to use up the margin by which its own was nearest (Hamerly's idea).
    """
    x = np.ascontiguousarray(x, dtype=float)
    labels, centres, margin = _begin(x, np.asarray(start), distance, centre)
    k, origin = len(centres), x[0]
    totals = _totals(x - origin, labels, k)
    while True:
        old, centres = centres, centres.copy()
        if centre == "mean":
            full = totals[:, 0] > 0
            centres[full] = origin + totals[full, 1:] / totals[full, :1]
        else:
            for c in np.flatnonzero(totals[:, 0]):
                centres[c] = np.median(x[labels == c], axis=0)
        yield Clustering(labels.copy(), centres)

        shift = _lengths(_measure(old, centres, distance).diagonal(), distance)
        margin -= ((shift + shift.max()) * (1 + 1e-9)).take(labels)
        unsure = np.flatnonzero(margin <= 0)
        nearest, margin[unsure] = _nearest(x.take(unsure, axis=0), centres, distance)
        changed = nearest != labels[unsure]
        if not changed.any():
            return
        moved, to = unsure[changed], nearest[changed]
        movers = x[moved] - origin
        totals += _totals(movers, to, k) - _totals(movers, labels[moved], k)
        labels[moved] = to


def _begin(
    x: Array, start: np.ndarray, distance: Distance, centre: Centre
) -> tuple[Indices, Array, Array]:
    """The first labels, centres and margins."""
    if centre not in ("mean", "median"):
        raise ValueError(f"the centre is the mean or the median, not {centre!r}")
    if start.ndim == 2:
        labels, margin = _nearest(x, floats(start), distance)
        return labels, floats(start), margin
    used = np.unique(start)
    if len(start) != len(x) or not np.array_equal(used, np.arange(len(used))):
        raise ValueError("give each point a label, and use every label from 0 to k - 1")
    return start.astype(np.intp), np.zeros((len(used), x.shape[1])), np.zeros(len(x))


def _totals(x: Array, labels: Indices, k: int) -> Array:
    """A row for each cluster: how many points it has, then their sum."""
    return floats([np.bincount(labels, column, k) for column in [None, *x.T]]).T


def _nearest(x: Array, centres: Array, distance: Distance) -> tuple[Indices, Array]:
    """Each point's nearest centre, and how much farther the next one is."""
    labels, margin = np.empty(len(x), np.intp), np.empty(len(x))
    for start in range(0, len(x), BLOCK):
        part = slice(start, start + BLOCK)
        d = _measure(centres, x[part], distance)
        first, second, nearest = d[0], np.inf, 0
        for c in range(1, len(d)):
            nearest = np.maximum(nearest, c * (d[c] < first))
            second = np.minimum(second, np.maximum(first, d[c]))
            first = np.minimum(first, d[c])
        labels[part] = nearest
        margin[part] = _lengths(second, distance) - _lengths(first, distance)
    return labels, margin


def _measure(x: Array, y: Array, distance: Distance) -> Array:
    """Distances, squared if Euclidean. For cosine, those between the unit vectors."""
    if distance not in METRICS:
        raise ValueError(f"the distance is one of {', '.join(METRICS)}")
    if distance == "cosine":
        x, y = _unit(x), _unit(y)
    return scipy.spatial.distance.cdist(x, y, METRICS[distance])


def _lengths(d: ArrayLike, distance: Distance) -> Array:
    """Measures as lengths, which obey the triangle inequality."""
    return np.sqrt(floats(d)) if METRICS[distance] == "sqeuclidean" else floats(d)


def _unit(x: Array) -> Array:
    x = np.where(x.any(axis=1, keepdims=True), x, 1)
    return x / np.linalg.norm(x, axis=1, keepdims=True)
