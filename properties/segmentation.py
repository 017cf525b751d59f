"""The contract for motion segmentation: it recovers motions that were planted."""

from itertools import combinations
from typing import Any

import numpy as np

from ..checking.comparing import conformed
from ..checking.contracts import Contract, Convention, Law
from ..checking.inputs import Array, Draw
from ..checking.running.calls import Arguments

STRAYS = 0.05  # the share of the pixels whose velocity may go unexplained
MISFIT = 0.05  # how far a model's flow may be from the planted one, relative to the fastest pixel


def _flows(models: Array, shape: tuple[int, ...]) -> Array:
    """Each model's flow over the whole frame, as k x h x w x 2."""
    y, x = np.indices(shape[:2])
    return np.dstack([np.ones_like(x), x, y]) @ models.swapaxes(1, 2)[:, None]


def _planted(draw: Draw) -> Arguments:
    """Regions turn and stretch about their own centres, so velocities alone do not part them."""
    k, shape = draw.choice(2, 3), (draw.size(48, 64), draw.size(64, 80))
    y, x = np.indices(shape)
    regions = (x >= draw.rng.integers(24, 36)).astype(int)
    regions[(regions == 1) & (y >= draw.rng.integers(22, 27))] = k - 1
    models = draw.rng.uniform(-0.2, 0.2, (k, 2, 3))
    for c, model in enumerate(models):
        model[:, 0] = draw.rng.uniform(-1, 1, 2) - model[:, 1:] @ [
            x[regions == c].mean(),
            y[regions == c].mean(),
        ]
    draw.require(all(np.linalg.norm((a - b)[:, 1:], -2) > 0.06 for a, b in combinations(models, 2)))
    return {"flow": _flows(models, shape)[regions, y, x], "k": k}


def _errors(got: Any, flow: Array, k: int) -> dict[str, float]:
    """The motions differ and the regions are large, so only the planted ones can explain the flow."""
    labels, models = conformed(got, (flow[..., 0], np.empty((k, 2, 3))), [])
    if not np.isin(labels, range(k)).all():
        return {"the labels are 0 to k - 1": 1}
    predicted = _flows(models, flow.shape)[(labels.astype(int), *np.indices(labels.shape))]
    is_explained = np.linalg.norm(predicted - flow, axis=2) <= MISFIT * np.linalg.norm(flow, axis=2).max()
    return {"the model of each pixel's label gives its velocity": 1 - is_explained.mean()}


segment_motion = Contract(
    "motion-segmentation",
    "segment_motion(flow, k)",
    "Splits a flow (h x w x 2, each pixel's (vx, vy), with x the column) into k large regions that each move"
    " affinely. Returns (labels, models): h x w labels from 0, in any order, and for each label its model"
    " [[ax0, axx, axy], [ay0, ayx, ayy]]. At 95% of the pixels, the model's error must be within 5% of the"
    " greatest speed.",
    reference="workings.impl.affine_motion:segment_motion",
    inputs=_planted,
    independent=False,
    errors=_errors,
    tolerance=STRAYS,
    laws=[
        Law(
            "it does not depend on the unit of time",
            lambda flow: ({"flow": 16 * flow}, lambda got: (got[0], 16 * got[1])),
        )
    ],
    conventions=[
        Convention("labels are counted from 1", result=lambda got: [got[0] - 1, got[1]], stated=True),
        Convention(
            "the constant term comes last",
            result=lambda got: [got[0], np.roll(got[1], 1, axis=2)],
            stated=True,
        ),
    ],
    count=12,
    seconds=30,
)
