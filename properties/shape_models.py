"""Contracts for the pose and the instances of a shape model."""

import numpy as np

from .. import derivations
from ..checking.comparing import distance
from ..checking.contracts import Contract, Convention, Function, Law
from ..checking.inputs import Array, Draw
from ..checking.running.calls import Arguments


def _rotation(theta: float) -> Array:
    return np.array([[np.cos(theta), -np.sin(theta)], [np.sin(theta), np.cos(theta)]])


def _pose(draw: Draw) -> Arguments:
    theta = draw.choice(*draw.rng.uniform(-np.pi, np.pi, 3).tolist(), 0.0, np.pi / 2)
    return {"s": draw.positive(0), "theta": theta, "r": draw.array(2)}


def _model_and_pose(draw: Draw) -> Arguments:
    m, t = draw.size(2), draw.size(1, 4)
    return {"mean": draw.points(m, 2), "modes": draw.orthonormal(2 * m, t), "b": draw.array(t), **_pose(draw)}


def _landmarks(
    formula: Function, mean: Array, modes: Array, s: float, theta: float, r: Array, b: Array
) -> Array:
    rows = modes.reshape(len(mean), 2, -1)
    return np.array(
        [formula(xbar=x, V=V, b=b, s=s, R=_rotation(theta), r=r) for x, V in zip(mean, rows, strict=True)]
    )


shape_instance = Contract(
    "shape-instance",
    "shape_instance(mean, modes, s, theta, r, b)",
    "The landmarks (m x 2) of the shape mean + modes b, scaled by s, turned by theta from x towards y, and"
    " moved by r. mean is m x 2, modes is 2m x t with rows x1, y1, x2 and so on, and b has t entries.",
    formula=lambda: derivations.shape_models.posed_landmark().results["X"],
    reference="workings.impl.shape_models:shape_instance",
    inputs=_model_and_pose,
    answer=_landmarks,
    laws=[Law("a whole turn changes nothing", lambda theta: {"theta": theta + 2 * np.pi})],
    conventions=[Convention("theta is in degrees", lambda theta: {"theta": np.degrees(theta)})],
)


def _two_shapes(draw: Draw) -> Arguments:
    source, pose = draw.array(draw.size(2, 40), 2), _pose(draw)
    spread = source.std(axis=0).max()
    draw.require(spread > 1e-2 * abs(source).max())
    noise = draw.rng.uniform(-0.1, 0.1, source.shape) * spread
    return {"source": source, "target": pose["s"] * (source + noise) @ _rotation(pose["theta"]).T + source[0]}


def _by_regression(source: Array, target: Array) -> tuple[float, float, Array]:
    """A pose is linear in s cos(theta), s sin(theta) and r."""
    unit = abs(source).max()
    design = np.vstack([[[x, -y, 1, 0], [y, x, 0, 1]] for x, y in source / unit])
    a, b, *r = np.linalg.lstsq(design, target.ravel() / unit, rcond=None)[0]
    return np.hypot(a, b), np.arctan2(b, a), np.array(r) * unit


def _misplacement(got: tuple, expected: tuple, source: Array) -> dict[str, float]:
    """Poses are compared by where they put the shape, so angles may differ by whole turns."""
    ours, theirs = (s * source @ _rotation(theta).T + r for s, theta, r in (expected, got))
    return {"the pose is the least-squares one": distance(theirs, ours), "s is positive": float(got[0] <= 0)}


fit_pose = Contract(
    "fit-pose",
    "fit_pose(source, target)",
    "The scale s > 0, angle theta and translation r that bring the landmarks of source (m x 2) nearest to"
    " those of target, in least squares, as (s, theta, r).",
    reference="workings.impl.shape_models:fit_pose",
    inputs=_two_shapes,
    answer=_by_regression,
    errors=_misplacement,
    tolerance=1e-7,
)
