"""The contract for cameras."""

import numpy as np

from .. import derivations
from ..checking.contracts import Contract, Function, Law
from ..checking.inputs import Array, Draw
from ..checking.running.calls import Arguments


def _camera_and_points(draw: Draw) -> Arguments:
    A, points = draw.array(3, 4), draw.points(draw.size(1, 12), 3)
    A[2, :3] *= draw.choice(1, 1, 0)  # an affine camera
    depths = points @ A[2, :3] + A[2, 3]
    draw.require((abs(depths) > 1e-6 * (abs(points) @ abs(A[2, :3]) + abs(A[2, 3]))).all())
    return {"A": A, "points": points}


def _images(formula: Function, A: Array, points: Array) -> Array:
    return np.array([formula(B=A[:2], a=A[2], X=np.append(point, 1)) for point in points])


project_points = Contract(
    "project-points",
    "project_points(A, points)",
    "The images (n x 2) of world points (n x 3) under the 3 x 4 camera matrix A. None is at infinity.",
    formula=lambda: derivations.cameras.freedom().results["x"],
    reference="workings.impl.cameras:project_points",
    inputs=_camera_and_points,
    answer=_images,
    laws=[Law("a multiple of the matrix is the same camera", lambda A: {"A": -3 * A})],
)
