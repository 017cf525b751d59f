"""The motion sheet's contracts, on code as students write it, with their own choices and their slips."""

import math
from functools import partial
from itertools import product

import numpy as np
import pytest
from scipy.cluster.vq import kmeans2
from scipy.ndimage import map_coordinates
from scipy.spatial.distance import cdist

from workings.properties.checks import check


def kmeans(x, start, distance, centre, rounds=100, middle=np.median, manhattan="cityblock", early=0):
    centres = np.array(start, float)
    for _ in range(rounds):
        labels = cdist(x, centres, {"manhattan": manhattan}.get(distance, distance)).argmin(axis=1)
        average = np.mean if centre == "mean" else middle
        old, centres = centres, np.array([average(x[labels == c], axis=0) for c in range(len(start))])
        if abs(old - centres).max() <= early:
            break
    return labels, centres


def lower_median(x, axis):
    return np.sort(x, axis=axis)[(len(x) - 1) // 2]


def forward_warp(i0, flow, t, order=1, rounded=round, least=0, start=np.zeros_like):
    it, (h, w) = start(i0), flow.shape[:2]
    for y, x in list(np.ndindex(h, w))[::order]:
        column, row = rounded(x + t * flow[y, x, 0]), rounded(y + t * flow[y, x, 1])
        if least <= row < h and least <= column < w:
            it[row, column] = i0[y, x]
    return it


def warp_flow(i0, i1, flow, t, norm=1, ways=(math.floor, math.ceil), dtype=float, is_halfway=False):
    h, w = flow.shape[:2]
    carried, best = np.full(flow.shape, np.nan), np.full((h, w), np.inf)
    for y, x in np.ndindex(h, w):
        u, v = flow[y, x]
        share = t if is_halfway else 1
        change = np.subtract(i0[y, x], i1[round(y + share * v), round(x + share * u)], dtype=dtype)
        for across, down in product(ways, ways):
            column, row, difference = across(x + t * u), down(y + t * v), np.linalg.norm(change.ravel(), norm)
            if 0 <= row < h and 0 <= column < w and difference <= best[row, column]:
                best[row, column], carried[row, column] = difference, (u, v)
    return carried


def backward_warp(i0, flow_t, t, order=1, mode="grid-constant", dtype=float):
    places = np.indices(flow_t.shape[:2]) - t * np.moveaxis(flow_t[..., ::-1], 2, 0)
    planes = np.moveaxis(np.atleast_3d(i0), 2, 0).astype(dtype)
    return np.dstack([map_coordinates(p, places, order=order, mode=mode) for p in planes]).reshape(i0.shape)


def backward_warp_in_bytes(i0, flow_t, t):
    return backward_warp(i0, flow_t, t, mode="mirror", dtype=np.uint8 if i0.dtype == np.uint8 else float)


def segment_motion(flow, k, terms=3):
    """K-means on the models of the blocks that fit well. With one term, a model is only a translation."""
    y, x = np.indices(flow.shape[:2])
    design = np.dstack([np.ones_like(x), x, y]) * (np.arange(3) < terms)
    blocks = [
        np.s_[r : r + 8, c : c + 8] for r in range(0, len(x) - 7, 8) for c in range(0, x.shape[1] - 7, 8)
    ]
    rows = [(design[block].reshape(-1, 3), flow[block].reshape(-1, 2)) for block in blocks]
    fits = np.array([np.linalg.lstsq(D, V, rcond=None)[0] for D, V in rows])
    residuals = np.array([abs(D @ fit - V).max() for (D, V), fit in zip(rows, fits, strict=True)])
    good = fits[residuals <= np.median(residuals) + 1e-9].reshape(-1, 6)
    models = kmeans2(good, k, minit="++", seed=0)[0].reshape(k, 3, 2)
    return np.linalg.norm(design @ models[:, None] - flow, axis=3).argmin(axis=0), models.swapaxes(1, 2)


def project_points(A, points, last=1):
    seen = np.column_stack([points, np.full(len(points), last)]) @ A.T
    return seen[:, :2] / seen[:, 2:]


RIGHT = [
    ("kmeans", kmeans),
    ("forward-warp", forward_warp),
    ("forward-warp", partial(forward_warp, order=-1, rounded=lambda z: math.floor(z + 0.5))),
    ("flow-warp", warp_flow),
    ("flow-warp", partial(warp_flow, norm=2)),
    ("backward-warp", backward_warp),
    ("backward-warp", backward_warp_in_bytes),
    ("motion-segmentation", segment_motion),
    ("project-points", project_points),
]
WRONG = [
    ("kmeans", partial(kmeans, rounds=1), "stops after one round"),
    ("kmeans", partial(kmeans, rounds=3), ""),
    ("kmeans", partial(kmeans, middle=np.mean), "always takes the mean"),
    ("kmeans", partial(kmeans, middle=lower_median), "is the median of its cluster"),
    ("kmeans", partial(kmeans, manhattan="euclidean"), ""),
    ("kmeans", partial(kmeans, early=1e-3), ""),
    ("forward-warp", partial(forward_warp, rounded=int), ""),
    ("forward-warp", partial(forward_warp, least=-1), ""),
    ("forward-warp", partial(forward_warp, start=np.copy), "no pixel reaches"),
    ("forward-warp", lambda i0, flow, t: forward_warp(i0, flow, -t), "against the flow"),
    ("forward-warp", lambda i0, flow, t: forward_warp(i0, flow[..., ::-1], t), "rows down"),
    ("flow-warp", partial(warp_flow, ways=[round]), ""),
    ("flow-warp", partial(warp_flow, is_halfway=True), "least colour difference"),
    ("flow-warp", partial(warp_flow, dtype=None), "least colour difference"),
    ("flow-warp", lambda i0, i1, flow, t: np.nan_to_num(warp_flow(i0, i1, flow, t)), "NaN"),
    ("backward-warp", partial(backward_warp, order=0), "bilinearly"),
    ("backward-warp", partial(backward_warp, order=3), "bilinearly"),
    ("backward-warp", lambda i0, flow_t, t: backward_warp(i0, flow_t, -t, mode="nearest"), "along the flow"),
    ("motion-segmentation", partial(segment_motion, terms=1), "gives its velocity"),
    (
        "motion-segmentation",
        lambda flow, k: (0 * flow[..., 0], segment_motion(flow, k)[1]),
        "gives its velocity",
    ),
    ("project-points", partial(project_points, last=0), ""),
    ("project-points", lambda A, points: points @ A[:2, :3].T + A[:2, 3], "does not divide"),
]


@pytest.mark.parametrize(("contract", "function"), RIGHT)
def test_a_right_version_passes(contract, function):
    verdict = check(contract, function)
    assert verdict, str(verdict)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("contract", "function", "cause"), WRONG)
def test_a_slip_is_caught(contract, function, cause):
    verdict = check(contract, function)
    assert verdict.verdict == "wrong"
    assert cause in str(verdict)
